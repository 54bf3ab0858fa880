from datetime import date, datetime

import pytest

from spikerate import SpikerateError
from spikerate.results import scores
from spikerate.results.build import panel_of
from spikerate.results.line_ups.squads import Squads
from spikerate.results.records import BoxScore, MapResult, Series, VetoStep
from spikerate.results.tables import to_records, to_tables

BIND = MapResult(1, "Bind", 13, 7)


def match(key, team1, team2, day=1, maps=(BIND,), **fields):
    return Series(key, datetime(2025, 1, day, 12), team1, team2, maps=maps, **fields)


def test_possible_scores_are_those_that_play_can_reach():
    live, ends = {(0, 0)}, set()
    for _ in range(60):
        live = {after for a, b in live for after in ((a + 1, b), (a, b + 1))}
        ends |= {(a, b) for a, b in live if max(a, b) >= 13 and abs(a - b) >= 2}
        live -= ends
    grid = [(a, b) for a in range(30) for b in range(30)]
    assert {score for score in grid if scores.is_possible(*score)} == ends & set(grid)
    ends |= {(a, 24 - a) for a in range(25)}
    assert {score for score in grid if scores.is_possible(*score, scrim=True)} == ends & set(grid)


def test_records_come_back_from_their_tables_when_a_field_starts_late():
    scores_given = (None, None, None, 200, 180.5, None)
    lines = [BoxScore(1, f"P{n}", acs=acs) for n, acs in enumerate(scores_given)]
    records = [
        match(str(n), "A", "B", maps=(BIND._replace(box_scores=tuple(lines[:n])),) * n, best_of=n)
        for n in range(1, 7)
    ]
    records[-1] = records[-1]._replace(event="Final", veto=(VetoStep(1, "ban", "Lotus"),) * 3)
    assert to_records(to_tables(records)) == records


def test_names_are_joined_across_renames_case_and_accents():
    panel = panel_of([match("1", "DRX", "Leviatan"), match("2", "kiwoom drx", "LEVIATÁN", 2)])
    assert panel.teams == ("KIWOOM DRX", "LEVIATÁN")
    assert [panel.find_team(name) for name in ("drx", "KRX", " Leviatán ", "LEV")] == [0, 0, 1, 1]
    with pytest.raises(SpikerateError, match="Nearest names: LEVIATÁN"):
        panel.find_team("Leviathan")


def test_a_tag_never_joins_results_or_hides_a_real_name():
    panel = panel_of([match("1", "TS", "Team Secret")])
    assert panel.teams[panel.find_team("TS")] == "TS"


def test_ids_decide_who_is_who():
    panel = panel_of(
        [
            match("1", "Aces", "Aces", team1_id="1", team2_id="2"),
            match("2", "Old", "Aces", 2, team1_id="3", team2_id="1"),
            match("3", "New", "Aces", 3, team1_id="3", team2_id="2"),
        ]
    )
    assert panel.teams == ("Aces (2025)", "Aces", "New")
    assert [panel.find_team(f"Aces ({given})") for given in "12"] == [0, 1]
    assert panel.series[["team1", "team2"]].to_numpy().tolist() == [[0, 1], [2, 0], [2, 1]]


def test_a_region_is_carried_forward_and_never_back():
    panel = panel_of(
        [match("3", "A", "B", 3), match("1", "A", "B"), match("2", "A", "B", 2, region1="emea")]
    )
    assert [panel.region_name(region) for region in panel.series["region1"]] == [
        None,
        "EMEA",
        "EMEA",
    ]
    assert len(panel.before(date(2025, 1, 3)).series) == 2


def test_records_survive_being_tables(league):
    assert to_records(to_tables(league)) == league
    assert all(series.swapped().swapped() == series for series in league)


def test_a_name_and_its_tag_mean_the_team_that_last_played_under_them():
    def g2(year, given, region):
        fields = {"team1_id": given, "region1": region, "maps": (BIND,)}
        return Series(str(year), datetime(year, 6, 1), "G2 Esports", "NRG", **fields)

    early = [g2(2020, None, None), g2(2021, "257", "EMEA"), g2(2022, "257", "EMEA")]
    for ids in ((None, None), (None, "11058"), ("11058", None)):
        panel = panel_of([*early, g2(2024, ids[0], "Americas"), g2(2025, ids[1], None)])
        assert panel.teams == ("G2 Esports (EMEA, 2020-2022)", "NRG", "G2 Esports")
        assert panel.series["team1"].tolist() == [0, 0, 0, 2, 2]
        assert [panel.find_team(name) for name in ("g2", "G2 Esports", panel.teams[0])] == [2, 2, 0]


def test_a_name_is_found_without_its_punctuation_or_filler_unless_two_fit():
    panel = panel_of([match("1", "Team Liquid", "Gen.G"), match("2", "Nova Club", "Team Nova")])
    assert [panel.find_team(name) for name in ("Liquid", "GenG", "gen g")] == [0, 1, 1]
    for typed in ("Nova", "Team", "Liquid Gaming", "."):
        with pytest.raises(SpikerateError, match="Unknown team"):
            panel.find_team(typed)


def test_line_ups_are_found_when_teams_times_series_passes_32_bits():
    five = tuple(BoxScore(1, f"P{n}") for n in range(5))
    records = [match(str(n), f"A{n}", f"B{n}") for n in range(33_000)]
    records.append(match("last", "New", "A0", day=2, maps=(BIND._replace(box_scores=five),)))
    panel = panel_of(records)
    team = panel.find_team("New")
    assert team * len(panel.series) > 2**31
    assert sorted(Squads.latest(panel, team, panel.now()).players[0]) == [0, 1, 2, 3, 4]
