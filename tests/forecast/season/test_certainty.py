"""Through and out are claimed only when they are true, and the ordinary ones are found."""

import random
from datetime import date, datetime, timedelta
from itertools import combinations, permutations, product

import numpy as np
import pytest

import spikerate
from spikerate.forecast.season import point_bounds
from spikerate.forecast.season.certainty import certain
from spikerate.forecast.season.file import parse_season, shipped
from spikerate.forecast.season.odds import SeasonOdds
from spikerate.forecast.tournament import table_bounds
from spikerate.forecast.tournament.bracket import Pairing, Standings
from spikerate.forecast.tournament.file import Result, Tournament
from spikerate.forecast.tournament.odds import Odds
from spikerate.forecast.tournament.tiebreaks import Game, Scoring
from spikerate.query.seasons import season_odds
from spikerate.results.events.catalogue import Event
from spikerate.results.events.phases import Meeting

CHAIN = """
goals = [
    {{ id = "top", event = "league", top = 2 }},
    {{ id = "cup", event = "cup", top = 1 }},
    {{ id = "final", event = "final" }},
]
[[events]]
id = "league"
name = "League"
teams = {teams}
stages = [{{ type = "round-robin", tiebreakers = [] }}]
points_per_win = {per_win}
[[events]]
id = "cup"
name = "Cup"
format = "single-elimination"
teams = [{{ from = "league", places = [1, 4, 2, 3] }}]
points = {prizes}
[[events]]
id = "final"
name = "Final"
format = "single-elimination"
teams = [{{ from = "cup", places = [1] }}, {{ points = 1 }}]
"""


def won(winner, loser, maps=(2, 0)):
    return Meeting(winner, loser, datetime(2020, 1, 1), maps=maps)


def odds_of(dataset, season, runs=100, **meetings):
    events = tuple(Event(name, tuple(own)) for name, own in meetings.items())
    return SeasonOdds(dataset.forecaster(), season, events, runs)


def claims(odds):
    words = certain(odds).set_axis(odds.table["team"]).stack()
    return dict(words[words != ""].items())


def every_ending(teams, per_win, prizes):
    """Of `CHAIN`: the league's results, the cup's, and who reaches each goal."""
    for league in product(*((pair, pair[::-1]) for pair in combinations(teams, 2))):
        wins = {team: sum(winner == team for winner, _ in league) for team in teams}
        for order in permutations(teams):
            if [wins[team] for team in order] != sorted(wins.values(), reverse=True):
                continue
            for one, other in product(permutations(order[::3]), permutations(order[1:3])):
                for final in permutations((one[0], other[0])):
                    points = {team: per_win * wins[team] for team in teams if team != final[0]}
                    points[final[1]] += prizes[1]
                    for team in (t for t in points if points[t] == max(points.values())):
                        goals = {"top": order[:2], "cup": final[:1], "final": (final[0], team)}
                        yield league, (one, other, final), goals


@pytest.mark.parametrize("most", [0, table_bounds.MOST_ENDINGS])
def test_claims_agree_with_brute_force(small, monkeypatch, most):
    for module in (table_bounds, point_bounds):
        monkeypatch.setattr(module, "MOST_ENDINGS", most)
    rng, teams, found, true = random.Random(most), list(small.panel.teams[:4]), 0, 0
    for _ in range(6):
        per_win, prizes = rng.choice([0.5, 1, 2]), [5, rng.choice([0, 1, 2, 4])]
        season = parse_season(CHAIN.format(teams=teams, per_win=per_win, prizes=prizes))
        endings = list(every_ending(teams, per_win, prizes))
        league, cup, _ = rng.choice(endings)
        league = rng.sample(league, len(league))
        for played in range(3, 10):
            ours, later = league[:played], cup[: max(played - 6, 0)]
            left = [
                goals
                for a, b, goals in endings
                if set(ours) <= set(a) and set(later[:2]) <= set(b[:2]) and later[2:] in ((), b[2:])
            ]
            truth = {
                (team, goal): "through" if True in seen else "out"
                for team, goal in product(teams, left[0])
                if len(seen := {team in goals[goal] for goals in left}) == 1
            }
            results = {"League": [won(*r) for r in ours], "Cup": [won(*r) for r in later]}
            said = claims(odds_of(small, season, **results))
            assert said.items() <= truth.items()
            if played == 9:  # only a lot drawn in the league may be left unknown
                assert {goal for _, goal in truth.keys() - said.keys()} <= {"top"}
            found, true = found + len(said), true + len(truth)
    assert found > 0.85 * true


RING = ", ".join(
    f"{{ teams = [{n + 1}, {(n + k) % 8 + 1}], best_of = 2 }}" for k in (1, 2) for n in range(8)
)
FORMATS = [
    'format = "double-elimination"\npots = [[1, 2, 3, 4], [5, 6, 7, 8]]',
    'stages = [{ type = "swiss" }, { type = "single-elimination", draw = true }]',
    'stages = [{ type = "gsl" }, { type = "single-elimination", halves = true }]',
    'stages = [{ type = "round-robin", groups = 2 }, { type = "single-elimination" }]\npoints_per_win = 1',
    f'stages = [{{ type = "league", matches = [{RING}] }}, {{ type = "gsl" }}]',
    'stages = [{ type = "round-robin" }]\npoints_per_win = 1',
]


@pytest.mark.parametrize("form", FORMATS)
def test_no_run_and_no_later_result_contradicts_a_claim(small, form):
    rng, teams = random.Random(form), [f"Side {n}" for n in range(8)]
    season = parse_season(
        'tiebreakers = ["head-to-head", "open"]\ngoals = [{ id = "three", event = "open", top = 3 }, '
        '{ id = "final", event = "final" }, { id = "title", event = "final", top = 1 }]\n'
        f'[[events]]\nid = "open"\nname = "Open"\nteams = {teams}\npoints = [4, 3, 2, 2]\n{form}\n'
        '[[events]]\nid = "final"\nname = "Final"\nformat = "single-elimination"\n'
        'teams = [{ from = "open", places = [1] }, { points = 1 }]'
    )
    results, before = [won(teams[0], teams[3 if "gsl" in form or "groups" in form else 1])], {}
    results = results[: "groups" in form or "best_of" in form]
    while True:
        odds = odds_of(small, season, 1000, Open=results)
        said, chances = claims(odds), odds.chances.set_axis(odds.table["team"])
        assert all(chances.at[key] == (word == "through") for key, word in said.items())
        assert before.items() <= said.items()
        first, before = odds.played[0], said
        names = first.plan.tournament.teams if first.plan else teams
        match = next(
            (m for m in first.state.bracket.matches if m.winner not in first.state.known), 0
        )
        if not match:
            break
        pair = [names[first.slots[side][0]] for side in match.sides]
        scores = [(2, 0), (1, 1) if match.best_of == 2 else (2, 1)]
        results.append(won(*rng.sample(pair, 2), rng.choice(scores)))
    assert list(before.values()).count("through") >= 2


def test_a_head_to_head_win_clinches_and_a_tie_on_maps_does_not(small):
    a, b, c, d = teams = list(small.panel.teams[:4])
    text = 'goals = [{ id = "first", event = "l", top = 1 }]\n[[events]]\nid = "l"\nname = "L"\n'
    text += f'teams = {teams}\nstages = [{{ type = "round-robin", tiebreakers = ["RULE"] }}]'
    results = [won(a, b), won(a, c), won(b, d), won(c, d)]
    for rule, word in (("head-to-head", "through"), ("maps", None)):
        odds = odds_of(small, parse_season(text.replace("RULE", rule)), L=results)
        assert claims(odds).get((a, "first")) == word


def test_a_field_that_is_partly_guessed_proves_nothing_of_the_guess(small):
    a, b, c, d = teams = list(small.panel.teams[:4])
    season = parse_season(CHAIN.format(teams=teams, per_win=1, prizes=[5, 1]))
    odds = odds_of(small, season, Cup=[Meeting(a, b)], Final=[])
    assert not claims(odds)
    season = parse_season(season.text.replace("[1, 4, 2, 3]", "[1, 2]"))
    said = claims(odds_of(small, season, Cup=[Meeting(a, "Guest")]))
    assert {said.get((team, "top")) for team in (b, c, d)} == {None}


@pytest.mark.parametrize("year", [2025, 2026])
def test_what_was_claimed_on_any_day_really_happened(vct, shared, year):
    spikerate.import_results(shared / "samples" / "stage-2-2026-end.csv", "vct")
    vct, season = spikerate.load(), shipped(f"vct-{year}")
    end = season_odds(vct, vct.forecaster(), season, 100)
    truth = claims(end)
    real = end.chances.set_axis(end.table["team"]).drop(columns="title").stack()
    assert all(truth[key] == ("through" if p else "out") for key, p in real.items())
    early = 0
    for day in (date(year, 1, 28) + timedelta(days) for days in (12, 70, 84, 105, 182, 194, 206)):
        # The proofs use no rating, so one fit serves every day.
        cut = datetime(day.year, day.month, day.day)
        events = [
            Event(e.name, tuple(m for m in e.series if m.played_at < cut)) for e in end.events
        ]
        odds = SeasonOdds(end.forecaster, season, tuple(events), 100)
        said = {key: word for key, word in claims(odds).items() if key in truth}
        assert said.items() <= truth.items(), day
        if day < date(year, 8, 12):
            early = sum(w == "through" and goal == "champions" for (_, goal), w in said.items())
    assert early, "Some could not be caught on points, weeks before the end."


@pytest.mark.parametrize("most", [0, table_bounds.MOST_ENDINGS])
def test_a_table_s_bounds_hold_with_its_own_points_docks_and_withdrawals(monkeypatch, most):
    monkeypatch.setattr(table_bounds, "MOST_ENDINGS", most)
    rng, pairs = random.Random(0), list(combinations(range(5), 2))
    matches = tuple(Pairing("", "", 2, pair, 0, 0) for pair in pairs)
    for _ in range(30):
        worth = rng.choice([(3, 1, 0), (2, 1, 1), (1, 0.5, 0), (0.3, 0.2, 0.1)])
        docked, gone = rng.choice([-1, 0.1, 3]), tuple(rng.sample(range(5), rng.randrange(2)))
        table = Standings(
            "", (0, 1, 2, 3, 4), matches, (), (), Scoring(*worth, ((0, docked),), gone)
        )
        leads = {match: rng.choice([1, 0, -1]) for match in rng.sample(matches, 6)}
        left, places = [m for m in matches if m not in leads], [set() for _ in range(5)]
        for rest in product([1, 0, -1], repeat=4):
            points = [-docked, 0, 0, 0, 0]
            for match, lead in (*leads.items(), *zip(left, rest, strict=True)):
                points[match.sides[0]] += worth[1 - lead]
                points[match.sides[1]] += worth[1 + lead]
            merits = [(team not in gone, round(own, 3)) for team, own in enumerate(points)]
            for own, seen in zip(merits, places, strict=True):
                seen |= {sum(m > own for m in merits), sum(m >= own for m in merits) - 1}
        games = {match: Game(match.sides, (lead, 0, 0)) for match, lead in leads.items()}
        for best, worst, seen in zip(*table_bounds.place_bounds(table, games), places, strict=True):
            assert best <= min(seen) <= max(seen) <= worst
            assert not most or (best, worst) == (min(seen), max(seen))


def test_a_tournament_gives_none_or_all_only_when_it_is_proved(small, monkeypatch):
    """The teams are so far apart that every run goes the same way."""
    monkeypatch.setattr(Odds, "strengths", np.arange(8.0)[:, None] * 9 + np.eye(8))
    teams = tuple(small.panel.teams[:8])
    results = (Result(teams[0], teams[1]), Result(teams[2], teams[3]))
    cup = Odds(small.forecaster(), Tournament("single-elimination", teams, 9, results=results), 100)
    title = cup.table["p_win"].sort_index()
    assert 0.999 < title[7] < 1
    assert title.index[title == 0].tolist() == [1, 3]
    assert cup.table["Semifinals"].sort_index()[:4].tolist() == [1, 0, 1, 0]
    assert cup.next_matches["p_win_if_won"].dropna().between(0, 1, "neither").all()
    assert (cup.next_matches["p_win_if_lost"].dropna() == 0).all()
    league = Odds(small.forecaster(), Tournament("round-robin", teams, 9), 100)
    (places,) = league.places.values()
    assert (places.drop(columns="team") > 0).all(axis=None)
    assert (league.occupants[list(league.state.bracket.tables[0].places)] == 0).any()


@pytest.mark.parametrize(
    ("ruling", "through", "out"),
    [
        ('[[penalties]]\npoints = 9\nof = "season"', "top", "final"),
        ("[[penalties]]\npoints = 9", None, "top"),
        ("[[withdrawals]]", None, "final"),
    ],
)
def test_claims_follow_an_organiser_s_rulings(small, ruling, through, out):
    a, b, c, d = teams = list(small.panel.teams[:4])
    text = CHAIN.format(teams=teams, per_win=1, prizes=[5, 1])
    text = text.replace('{ from = "cup", places = [1] }, { points = 1 }', "{ points = 2 }")
    season = parse_season(f'{text}{ruling}\nteam = "{a}"\ndate = 2020-02-01\nevent = "league"')
    odds = odds_of(small, season, 2000, League=[won(a, b), won(a, c), won(a, d)])
    said, chances = claims(odds), odds.chances.set_axis(odds.table["team"])
    assert all(chances.at[key] == (word == "through") for key, word in said.items())
    assert not through or said[a, through] == "through"
    assert (said.get((a, out)) == "out") == (chances.at[a, out] == 0)
