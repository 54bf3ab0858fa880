"""One player's report, and candidates for a seat, on results small enough to count by eye."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.forecast.ratings.players import player_draws
from spikerate.model.strengths import strength
from spikerate.present.answers.player import answer

TOP, CUP = "Champions Tour 2024 EMEA Kickoff", "Champions Tour 2024 EMEA Stage 1"
LOW = "Challengers League 2024 Italy"


def five(team, *others):
    return "|".join([*others, *(f"{team}{seat}" for seat in range(len(others), 5))])


@pytest.fixture
def circuit(write):
    """`mover` plays three maps for C in Tier 2 and then two and a scrim for A, in place of A0."""
    a, moved, c = five("A"), five("A", "mover"), five("C", "mover")
    games = [
        *[(TOP, "A", "B", 13, 9, a, five("B")), (TOP, "B", "A", 13, 11, five("B"), a)] * 3,
        (LOW, "C", "D", 13, 5, c, five("D")),
        (LOW, "D", "C", 13, 9, five("D"), c),
        (LOW, "D", "C", 4, 13, five("D"), c),
        (LOW, "C", "D", 13, 9, five("C"), five("D")),
        (CUP, "A", "B", 13, 7, moved, five("B")),
        (CUP, "B", "A", 13, 10, five("B"), moved),
        ("", "A", "B", 13, 11, moved, five("B")),
    ]
    rows = ["date,kind,event,team1,team2,score1,score2,players1,players2"]
    for number, game in enumerate(games):
        kind = "official" if game[0] else "scrim"
        day = date(2024, 3, 1) + timedelta(days=3 * number)
        rows.append(",".join(map(str, (day, kind, *game))))
    spikerate.import_results(write("circuit.csv", "\n".join(rows)))
    return spikerate.load("circuit")


def listed(table, *columns):
    return table[list(columns)].to_numpy().tolist()


def test_a_career_is_counted_by_event_and_team_with_scrims_apart(circuit):
    report = circuit.player("MOVER")
    assert listed(report.events, "event", "team", "maps", "wins", "losses") == [
        ["Scrims", "A", 1, 0, 0],
        [CUP, "A", 2, 1, 1],
        [LOW, "C", 3, 2, 1],
    ]
    assert listed(report.teams, "team", "tier", "maps") == [["A", "Tier 1", 3], ["C", "Tier 2", 3]]
    _, events, teams, _ = answer(report, tiers=True).sections
    for part, counts in ((events, [["", "", "1"], ["2", "1–1", ""]]), (teams, [["2", "1–1", "1"]])):
        shown = pd.DataFrame(part.tables[0].cells, columns=part.tables[0].headers)
        assert listed(shown, "Maps", "Record", "Scrims")[:-1] == counts
    assert [report.summary[key] for key in ("wins", "losses", "among")] == [3, 2, 10]
    assert "".join(report.ratings["team"]) == "CCCAAA"


def test_a_former_player_has_a_report_and_a_future_one_has_none(circuit, cli):
    summary = circuit.player("A0").summary
    assert (summary["current"], summary["rank"], summary["wins"]) == (False, None, 3)
    assert "A0 last played for A on 16 Mar 2024" in cli("player", "a0", "--dataset", "circuit").out
    with pytest.raises(SpikerateError, match="had not played by then"):
        circuit.player("mover", as_of="2024-03-10")


def test_players_lists_one_tier_on_the_top_tiers_scale(circuit):
    top, second = circuit.players(), circuit.players(tier="2")
    assert (set(top["team"]), set(second["team"])) == ({"A", "B"}, {"C", "D"})
    assert top["mean"].mean() == pytest.approx(0, abs=1e-5)
    assert set(circuit.players(team="D")["player"]) == set(five("D").split("|"))


def test_the_gap_between_two_ratings_is_what_swapping_the_players_does_to_a_team(circuit):
    forecaster = circuit.forecaster()
    team, pair = forecaster.panel.find_team("B"), map(forecaster.panel.players.index, ("B0", "D0"))
    out, into = pair = np.array(list(pair))
    squad = forecaster.squads(team)
    swapped = squad._replace(players=np.where(squad.players == out, into, squad.players))
    old, new = (forecaster.draws.of(strength(s, forecaster.layers))[0] for s in (squad, swapped))
    assert np.diff(player_draws(forecaster, pair), axis=0)[0] == pytest.approx(new - old, abs=1e-4)


def test_a_past_rating_is_the_one_that_was_known_then(small):
    name = small.players()["player"].iloc[0]
    last = small.player(name).ratings.iloc[-3]
    then = small.player(name, as_of=last["played_at"].date() + timedelta(days=1)).summary
    for key in ("adds", "adds_low", "adds_high"):
        assert last[key] == pytest.approx(then[key], abs=0.004)


def test_a_duelist_plays_duelists_most(pros):
    report = pros.player(pros.players(role="duelist")["player"].iloc[0])
    assert report.agents["role"].iloc[0] == "Duelist"
    assert report.agents["maps"].sum() <= report.events["maps"].sum() == report.summary["maps"]


def test_each_candidate_is_worth_what_the_same_transfer_is(circuit, cli):
    table = circuit.candidates("b", "b0", ["D0", "A1", "a1", "A0"])
    assert dict(listed(table, "player", "tier")) == {"D0": "Tier 2", "A1": "Tier 1", "A0": "Tier 1"}
    assert table["chance_change"].is_monotonic_decreasing
    for row in table.to_dict("records"):
        moved = circuit.roster_changes({"B": ["B1", "B2", "B3", "B4", row["player"]]})
        same = moved.set_index("team").loc["B"]
        for key in ("chance_change", "chance_change_low", "chance_change_high", "rank"):
            assert row[key] == pytest.approx(same[key])
        assert not same["caution"] or same["caution"] in row["cautions"]
        assert f"Has played only {row['maps']} maps." in row["cautions"]
    command = "candidates", "B", "D0", "A1", "A0", "--leaves", "B0", "--dataset", "circuit"
    assert [each["player"] for each in cli(*command, "--json").json["candidates"]] == [
        *table["player"]
    ]
    assert "In place of **B0** at **B**" in cli(*command, "--markdown").out


@pytest.mark.parametrize("names", [["moverr"], ["moverr", "D0"]])
def test_a_name_that_is_not_in_the_results_is_a_newcomer_and_says_so(circuit, cli, names):
    said = cli("candidates", "B", *names, "--leaves", "B0", "--dataset", "circuit").out
    assert "counts as a newcomer" in said and "Did you mean mover?" in said


def test_a_newcomer_from_a_lower_tier_is_worth_less(circuit):
    top, low = (circuit.candidates("B", "B0", "rookie", tier=tier).iloc[0] for tier in (None, "2"))
    assert low["tier"] == "Tier 2" and low["chance"] < top["chance"]


def test_an_open_seat_of_a_new_team_needs_no_one_to_leave(circuit, cli, write):
    rosters = write("new.toml", '[teams.New]\nplayers = ["B0"]')
    ran = cli("candidates", "New", "A1", "D1", "--rosters", rosters, "--dataset", "circuit")
    assert "In New's open seat, A1 fits best" in ran.out


@pytest.mark.parametrize(
    ("leaves", "names", "said"),
    [
        ("A1", ["D0"], "not in B's line-up"),
        (None, ["D0"], "Say who leaves"),
        ("B0", ["B1"], "already plays for B"),
        ("B0", [], "from 1 to 12"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(circuit, leaves, names, said):
    with pytest.raises(SpikerateError, match=said):
        circuit.candidates("B", leaves, names)
