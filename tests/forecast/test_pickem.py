import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from spikerate.common.errors import SpikerateError
from spikerate.forecast.tournament import best_picks
from spikerate.forecast.tournament.file import Pick, Result, Tournament, parse_tournament
from spikerate.forecast.tournament.odds import Odds
from spikerate.forecast.tournament.pickem import Pickem
from spikerate.forecast.tournament.points import parse_points


def cup(format_, size, **options):
    return Tournament(format_, tuple(map(str, range(size))), **options)


def pickem(tournament, means=None, points=None, runs=4000, spread=0.3):
    size, rng = len(tournament.teams), np.random.default_rng(0)
    means = rng.normal(0, 0.4, size) if means is None else np.array(means)
    draws = means[:, None] + rng.normal(0, spread, (size, 200))
    panel = SimpleNamespace(teams=tournament.teams, find_team=int, series=pd.DataFrame())
    forecaster = SimpleNamespace(panel=panel, strengths=lambda teams: draws[teams])
    return Pickem.of(Odds(forecaster, parse_tournament(tournament.as_toml()), runs), points)


def every_bracket(bracket):
    """The winner and the loser of each match, with a column for each way that they can all go."""
    flips = np.array(list(itertools.product([False, True], repeat=len(bracket.matches)))).T
    slots = {team: np.full(flips.shape[1], team) for team in range(bracket.teams)}
    for match, flip in zip(bracket.matches, flips, strict=True):
        one, other = (slots[side] for side in match.sides)
        slots[match.winner], slots[match.loser] = np.where(flip, [one, other], [other, one])
    return slots


def chosen(found):
    return [row[:4] for row in found.rows.values()]


SMALL = [("single-elimination", n) for n in (2, 5, 8, 13)] + [("gsl", 8), ("league-playoffs", 8)]
SMALL += [("double-elimination", n) for n in (3, 6, 8)]


@pytest.mark.parametrize(("format_", "size"), SMALL)
@pytest.mark.parametrize("seed", range(3))
def test_no_bracket_is_worth_more_than_the_chosen_one(format_, size, seed):
    bracket, rng = cup(format_, size).bracket(), np.random.default_rng(seed)
    worth = {match: rng.random(size) for match in bracket.matches}
    winners, exact = best_picks.best_bracket(worth, {team: team for team in range(size)})
    slots = every_bracket(bracket)
    best = sum(worth[match][slots[match.winner]] for match in worth).argmax()
    assert exact
    assert winners == [slots[match.winner][best] for match in worth]


@pytest.mark.parametrize(
    ("format_", "size"), [("single-elimination", 8), ("double-elimination", 5)]
)
def test_expected_points_and_the_perfect_chance_match_enumeration(format_, size):
    found = pickem(cup(format_, size), runs=100_000)
    matches, strengths = list(found.rows), found.odds.strengths
    slots = every_bracket(found.odds.state.bracket)
    gaps = [strengths[slots[m.winner]] - strengths[slots[m.loser]] for m in matches]
    chance = stats.binom.sf(1, 3, special.expit(gaps)).prod(axis=0).mean(axis=1)
    winners = np.array([slots[match.winner] for match in matches])
    points = np.array([found.points[match.round] for match in matches])
    expected = np.tensordot(points, winners[:, :, None] == winners[:, None], 1) @ chance
    (ours,) = np.flatnonzero((found.picks["winner"].to_numpy(int) == winners.T).all(axis=1))
    assert expected[ours] == pytest.approx(expected.max(), abs=0.01)
    assert found.expected_points == pytest.approx(expected[ours], abs=0.04)
    assert found.p_perfect == pytest.approx(chance[ours], rel=1e-4)


def test_the_best_team_is_not_the_pick_when_its_path_is_harder():
    found = pickem(cup("single-elimination", 4), [1, 0.95, 0.9, -2], spread=0)
    assert found.picks["winner"].tolist() == ["0", "2", "2"]
    assert found.points == {"Semifinals": 1, "Final": 2}
    assert found.switched(list(found.rows)[-1]).expected_points < found.expected_points - 0.2


def test_the_largest_presets_are_solved_and_a_cut_search_says_so(monkeypatch):
    for tournament in (cup("single-elimination", 64), cup("kickoff", 12)):
        found = pickem(tournament)
        assert found.exact
        assert 0 < found.p_perfect < 1 / found.odds.played
    monkeypatch.setattr(best_picks, "_MOST_UNKNOWNS", 10)
    cut = pickem(cup("kickoff", 12))
    assert (cut.exact, len(cut.rows)) == (False, 30)
    assert "better picks may exist" in cut.notes[0]
    assert cut.expected_points <= found.expected_points


@pytest.mark.parametrize(
    ("format_", "size"),
    [("double-elimination", 8), ("masters", 12), ("champions", 16), ("round-robin", 4)],
)
def test_kept_picks_never_change_as_results_come_in(format_, size):
    found, rng = pickem(cup(format_, size), runs=400), np.random.default_rng(1)
    while playable := found.odds.state.playable():
        match, *pair = playable[rng.integers(len(playable))]
        result = Result(*map(str, rng.permutation(pair)), played=found.odds.state.is_set(match))
        before, kept = chosen(found), found.kept()
        found = pickem(replace(kept, results=(*kept.results, result)), runs=400)
        assert set(before) <= set(chosen(found))
        assert not found.unplaced
    known = found.odds.state.known
    assert len(found.rows) == len(found.odds.state.bracket.matches)
    right = [row.points for m, row in found.rows.items() if row.winner == str(known[m.winner])]
    assert found.scored == found.expected_points == found.most_points == sum(right)


def test_an_upset_puts_later_picks_out_and_the_rest_can_be_picked_again():
    kept = pickem(cup("single-elimination", 4), [2, 0, 1, 0]).kept()
    found = pickem(replace(kept, results=(Result("1", "0"), Result("2", "3"))), [2, 0, 1, 0])
    assert found.picks["status"].tolist() == ["wrong", "right", "out"]
    assert (found.expected_points, found.p_perfect) == (1, 0)
    assert chosen(found.best) == [*chosen(found)[:2], ("", "Final", "2", "1")]
    with pytest.raises(SpikerateError, match="still to be played"):
        found.switched(next(iter(found.rows)))


def test_any_switch_leaves_a_consistent_bracket():
    found, rng = pickem(cup("double-elimination", 6)), np.random.default_rng(2)
    slots = every_bracket(found.odds.state.bracket)
    brackets = set(zip(*(slots[match.winner] for match in found.rows), strict=True))
    for number in rng.integers(len(found.rows), size=30):
        match, old = list(found.rows.items())[number]
        found = found.switched(match)
        assert (found.rows[match].winner, found.unplaced) == (old.loser, [])
        assert tuple(found.picks["winner"].astype(int)) in brackets


def test_matches_behind_a_draw_wait_and_played_ones_earn_nothing():
    found = pickem(cup("champions", 16, results=(Result("0", "1"),)))
    assert (len(found.rows), found.later, found.scored) == (19, 14, 0)


def test_a_champion_alone_is_built_around_and_a_stray_pick_is_named():
    picks = (Pick("final", "3"), Pick("Finale", "1"), Pick("Semifinals", "9"))
    found = pickem(cup("single-elimination", 4, picks=picks), [2, 0, 1, 0])
    assert found.picks["winner"].tolist() == ["0", "3", "3"]
    assert set(found.unplaced) == set(picks[1:])
    assert "1 in Finale" in found.notes[0]


def test_a_drawn_series_scores_nothing_and_a_pick_stays_with_its_meeting():
    stage = {"type": "league", "matches": [{"round": "Week", "teams": [1, 2], "best_of": 2}] * 3}
    league = cup("custom", 2, stages=(stage,), results=(Result("0", "1", rated=True),))
    found = pickem(league, [0.001, 0], spread=0)
    assert found.expected_points == pytest.approx(0.5, abs=0.001)
    kept = found.switched(next(iter(found.rows))).kept()
    after = pickem(replace(kept, results=(*kept.results, Result("1", "0", maps=(1, 1)))))
    assert after.picks[["winner", "status"]].to_numpy().tolist() == [["1", "wrong"], ["0", "open"]]


def test_points_come_from_the_caller_then_the_file_then_the_default():
    tournament = cup("single-elimination", 8, points=(("final", 10), ("Semifinals", 5)))
    found = pickem(tournament, points=parse_points(["semifinals = 0"]))
    assert found.points == {"Quarterfinals": 1, "Semifinals": 0, "Final": 10}
    for bad in ("Final=-1", "Final=nan", "Final=lots", "8", "Week 1=2"):
        with pytest.raises(SpikerateError):
            pickem(tournament, points=parse_points([bad]))
