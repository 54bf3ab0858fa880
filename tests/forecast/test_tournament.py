import itertools
from collections import Counter
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from spikerate.forecast.tournament.file import FORMATS, Result, Tournament, parse_tournament
from spikerate.forecast.tournament.placement import settle
from spikerate.forecast.tournament.runs import play
from spikerate.forecast.tournament.state import Entry

STRENGTHS = np.array([[1.0, -1.0], [0.3, 0.9], [0.0, 0.2], [-0.6, 0.4]])


def bracket_of(name, teams, **options):
    return Tournament(name, tuple(map(str, range(teams))), **options).bracket()


def single(beats):
    return {beats(beats(0, 1)[0], beats(2, 3)[0])[0]: 1}


def with_a_bye(beats):
    return {beats(0, beats(1, 2)[0])[0]: 1}


def double(beats):
    (a, b), (c, d) = beats(0, 1), beats(2, 3)
    upper, dropped = beats(a, c)
    return {beats(upper, beats(dropped, beats(b, d)[0])[0])[0]: 1}


def round_robin(beats):
    results = [beats(*pair) for pair in itertools.combinations(range(4), 2)]
    wins = Counter(winner for winner, _ in results)
    merit = {t: (wins[t], sum(w == t and wins[o] == wins[t] for w, o in results)) for t in range(4)}
    top = [team for team in merit if merit[team] == max(merit.values())]
    return dict.fromkeys(top, 1 / len(top))


def enumerated(rules):
    """Every way that six matches can go, in each draw of strengths."""
    chances = np.zeros(4)
    for strength, outcome in itertools.product(STRENGTHS.T, itertools.product([0, 1], repeat=6)):
        flips, weights = iter(outcome), []

        def beats(a, b, flips=flips, weights=weights, strength=strength):
            winner, loser = (a, b) if next(flips) else (b, a)
            weights.append(stats.binom.sf(1, 3, special.expit(strength[winner] - strength[loser])))
            return winner, loser

        for team, share in rules(beats).items():
            chances[team] += share * np.prod(weights) / 2 ** (6 - len(weights)) / 2
    return chances


@pytest.mark.parametrize(
    ("name", "teams", "rules"),
    [
        ("single-elimination", 4, single),
        ("single-elimination", 3, with_a_bye),
        ("double-elimination", 4, double),
        ("round-robin", 4, round_robin),
    ],
)
def test_simulation_matches_enumeration(name, teams, rules):
    stage = {"type": name, "tiebreakers": ["head-to-head"]}
    bracket = bracket_of("custom", teams, stages=(stage,))
    champions = play(settle(bracket, [], "abcd"), STRENGTHS[:teams], 200_000, 0)[bracket.champion]
    assert np.bincount(champions, minlength=4) / 200_000 == pytest.approx(
        enumerated(rules), abs=0.004
    )


@pytest.mark.parametrize(
    ("name", "teams", "series"),
    [("champions", 16, 34), ("masters", 12, 24), ("masters-8", 8, 16), ("swiss", 8, 10), ("gsl", 4, 5),
     ("double-elimination", 8, 14), ("double-elimination", 12, 22), ("league-playoffs", 8, 12),
     ("single-elimination", 32, 31), ("round-robin", 10, 45), ("swiss", 16, 33), ("kickoff", 12, 30)],
)  # fmt: skip
def test_formats_have_the_real_number_of_series(name, teams, series):
    assert len(bracket_of(name, teams).matches) == series


@given(st.sampled_from(list(FORMATS)), st.integers(2, 13), st.randoms())
def test_any_tournament_can_be_entered_to_its_end(name, size, random):
    spec = FORMATS[name]
    teams = spec.get("size") or (spec["usual_size"] if name in ("gsl", "swiss") else size)
    bracket, entries, names = bracket_of(name, teams), [], list(map(str, range(teams)))
    while playable := (state := settle(bracket, entries, names)).playable():
        if len(entries) % 5 == 0:
            slots = play(state, np.zeros((teams, 1)), 20, 0)
            assert all((slots[m.sides[0]] != slots[m.sides[1]]).all() for m in bracket.matches)
        entries.append(Entry(*random.sample(random.choice(playable)[1:], 2)))
    assert len(entries) == len(bracket.matches)
    if name == "double-elimination":
        losses = Counter(entry.loser for entry in entries)
        assert sum(losses[team] == 2 for team in range(teams)) >= teams - 2


@pytest.mark.parametrize(
    ("event", "name"),
    [
        ("Valorant Champions 2025", "champions"),
        ("Valorant Masters Santiago 2026", "masters"),
        ("Valorant Masters London 2026", "masters"),
    ],
)
def test_real_events_fit_their_presets(vct, event, name):
    series = vct.panel.series.query("event == @event")
    pairs = series[["team1", "team2"]].to_numpy().tolist()
    if name == "champions":
        openers = series[series["stage"].str.contains("Opening")].sort_values(
            "stage", kind="stable"
        )
        teams = openers[["team1", "team2"]].to_numpy().ravel().tolist()
    else:
        arrivals = list(dict.fromkeys(itertools.chain(*pairs)))
        teams = arrivals[8:] + arrivals[:8]
    won = (series["wins1"] > series["wins2"]).tolist()
    entries = [
        Entry(*map(teams.index, pair if w else pair[::-1]))
        for pair, w in zip(pairs, won, strict=True)
    ]
    state = settle(bracket_of(name, len(teams)), entries, list(map(str, teams)))
    assert state.known[state.bracket.champion] == entries[-1][0]


def test_a_file_survives_being_saved():
    stages = ({"type": "round-robin", "groups": 2, "advance": 1}, {"type": "single-elimination"})
    first = Result(
        'O"Neil\\',
        "KRÜ",
        maps=(3, 1),
        rounds=(40, 41),
        rated=True,
        date=date(2026, 6, 21),
        what_if=True,
    )
    results = (Result("b", "c", played=False), first, Result("b", "KRÜ", False, anywhere=True))
    event = Tournament("custom", ('O"Neil\\', "KRÜ", "b", "c"), 5, 7, results, "Cup", stages)
    assert parse_tournament(event.as_toml()) == event
    assert len(event.bracket().matches) == 3


def test_a_final_between_two_is_their_series_and_is_seeded(small, cli, write):
    a, b = small.panel.teams[:2]
    file = write("t.toml", f'format = "single-elimination"\nbest_of = 5\nteams = ["{a}", "{b}"]')
    printed = cli("simulate", file, "--dataset", "small", "--json").json
    assert printed == cli("simulate", file, "--dataset", "small", "--json").json
    [row], expected = (
        [r for r in printed["teams"] if r["team"] == a],
        small.predict(a, b, best_of=5).bayes,
    )
    assert row["p_win"] == pytest.approx(expected.p, abs=0.007)
    assert (row["low"], row["high"]) == pytest.approx((expected.low, expected.high), abs=0.03)
    assert "Wins it" in cli("simulate", file, "--dataset", "small").out


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ('teams = ["{0}", "{1}", "{0}"]', "{0} is listed twice"),
        ('teams = ["{0}", "{1}x"]', "Nearest names: {1}"),
        (
            'teams = ["{0}", "{1}", "{2}", "{3}"]\n[[results]]\nwinner = "{0}"\nloser = "{2}"',
            "{0} cannot beat {2}",
        ),
        (
            'teams = ["{0}", "{1}"]\n[[results]]\nwinner = "{3}"\nloser = "{0}"',
            "{3} has a result but",
        ),
        ('teams = ["{0}", "{1}"]\nbestof = 3', "unknown key 'bestof'"),
        ('teams = ["{0}", "{1}"]\nbest_of = 2', "odd number"),
        (
            'teams = ["{0}", "{1}"]\n[[results]]\nwinner = "{0}"\nloser = "{1}"\nmaps = [1, 2]',
            "the winner's count",
        ),
        (
            'teams = ["{0}", "{1}"]\n[[results]]\nwinner = "{0}"\nloser = "{1}"\nmaps = [1, 1]',
            "cannot draw",
        ),
        (
            'teams = ["{0}", "{1}"]\n[[results]]\nwinner = "{0}"\nloser = "{1}"\ndate = "June"',
            "YYYY-MM-DD",
        ),
        (
            'teams = ["{0}", "{1}"]\n[[stages]]\ntype = "single-elimination"\nhalves = true',
            "two or four groups",
        ),
        ("teams = [", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_by_name(small, cli, write, rest, message):
    file = write("t.toml", 'format = "single-elimination"\n' + rest.format(*small.panel.teams))
    ran = cli("simulate", file, "--dataset", "small")
    assert ran.status == 2
    assert message.format(*small.panel.teams) in ran.err
