from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import spikerate
from spikerate.forecast.ratings.leaderboard import default_since, movers
from spikerate.forecast.ratings.rankings import compare_regions

LOG = """date,team1,team2,score1,score2
2023-01-05,Gone,Cats,13,2
2023-01-06,Gone,Ants,13,2
2025-03-01,Ants,Bees,13,9
2025-03-02,Ants,Cats,13,9
2025-03-03,Bees,Cats,13,9
2025-03-04,Bees,Ants,13,11
2025-03-04,Bees,Ants,11,13
2025-03-10,Cats,Ants,13,1
2025-03-11,Bees,Cats,0,13
2025-03-12,Ants,Cats,2,13
2025-03-13,Dogs,Ants,13,11
"""


@pytest.fixture
def cup(cli, write):
    cli("import", write("cup.csv", LOG), "--dataset", "cup")
    return spikerate.load("cup")


def test_records_and_form_are_those_counted_by_eye(cup):
    table = cup.ratings().set_index("team")
    counted = table[["wins", "losses", "draws", "last_five"]].agg(tuple, axis=1).to_dict()
    assert counted == {
        "Ants": (2, 3, 1, "WDLLL"),
        "Bees": (1, 2, 1, "LWDL"),
        "Cats": (3, 2, 0, "LLWWW"),
        "Dogs": (1, 0, 0, "W"),
        "Gone": (0, 0, 0, "WW"),
    }
    assert sorted(table["rank"]) == [1, 2, 3, 4, 5] and pd.isna(table["active_rank"]["Gone"])
    assert list(table.drop("Gone").sort_values("chance")["active_rank"]) == [4, 3, 2, 1]
    assert table["thin"].all() and table["rank_change"].isna().all()


def test_movement_is_from_the_ratings_as_known_on_that_day(cup, cli):
    table = cup.ratings(since="2025-03-10").set_index("team")
    then = cup.ratings(as_of="2025-03-10").set_index("team")
    for team in ("Ants", "Bees", "Cats"):
        row = table.loc[team]
        assert row["rank_change"] == then["active_rank"][team] - row["active_rank"]
    both = ["Ants", "Bees", "Cats"]
    before = then["mean"][both] + table["mean"][both].mean() - then["mean"][both].mean()
    gained = expit(table["mean"][both]) - expit(before)  # against the same field on both days
    assert list(table["chance_change"][both]) == pytest.approx(list(gained), abs=0.005)
    assert table.loc[["Dogs", "Gone"], "rank_change"].isna().all()
    risers, fallers = movers(table)
    assert list(risers.index) == ["Cats"] and "Ants" in fallers.index

    arguments = "ratings", "--dataset", "cup", "--since", "2025-03-10"
    teams = {team["team"]: team for team in cli(*arguments, "--json").json["teams"]}
    assert teams["Cats"]["rank_change"] == table["rank_change"]["Cats"] > 0
    assert teams["Gone"]["active_rank"] is None
    assert all(
        word in cli(*arguments).out for word in ("▲", "new", "fewer than 15 maps", "4 active")
    )


@pytest.mark.parametrize(
    "days", [("2023-01-05", None), ("2025-03-15", None), ("2025-03-11", "2025-03-10")]
)
def test_movement_needs_a_past_and_cannot_start_in_the_future(cup, days):
    with pytest.raises(spikerate.SpikerateError, match="Choose a day from 2023-01-06 to 2025-03-1"):
        cup.ratings(since=days[0], as_of=days[1])


def test_the_default_date_always_has_results_before_it(cup):
    assert default_since(cup.panel) == date(2025, 3, 13) - timedelta(days=30)
    assert default_since(cup.known(date(2023, 1, 7))) == date(2023, 1, 6)
    assert default_since(cup.known(date(2023, 1, 6))) is None


def test_a_rating_is_a_chance_in_each_draw(small):
    forecaster, table = small.forecaster(), small.ratings()
    draws = forecaster.ratings([forecaster.panel.find_team(team) for team in table["team"]])
    assert list(table["chance"]) == pytest.approx(expit(draws).mean(axis=1), abs=1e-5)
    assert list(table["chance_low"]) == pytest.approx(expit(table["low"]), abs=1e-4)
    assert list(table["thin"]) == list(table["maps"] < 15)


@pytest.mark.parametrize(
    ("means", "said"),
    [
        ((0.1, 0.0, -0.1), "No gap between regions is larger than noise"),
        ((3.0, 1.5, 0.0), "One gap is larger than noise: A is ahead of C. The other gaps could"),
        ((5.0, 4.9, 0.0), "2 of the 3 gaps are larger than noise: A and B are ahead of C. The"),
        ((10.0, 5.0, 0.0), "Every gap is larger than noise: A is ahead of B and C; B is ahead"),
    ],
)
def test_regions_say_which_gaps_are_larger_than_noise(means, said):
    # With unit noise on each, a gap is clear from 1.645 * sqrt(2) = 2.33 on.
    draws = np.random.default_rng(0).normal(means, size=(4000, 3)).T
    assert compare_regions(list("ABC"), draws, np.zeros((3, 3), int)).verdict.startswith(said)


def test_players_add_what_their_log_odds_add_to_an_even_chance(small):
    table = small.players()
    assert list(table["adds_high"]) == pytest.approx(list(expit(table["high"]) - 0.5), abs=1e-4)
