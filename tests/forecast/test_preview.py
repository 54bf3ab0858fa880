"""The preview's counts, against loops over the records that were stored."""

from collections import Counter
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

import spikerate
from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.match.reasons import reasons
from spikerate.ingest.imports import add_reading
from spikerate.present.html import preview_page
from spikerate.results.records import SCRIM, MapResult, Reading, Series


def stored(series):
    add_reading(Reading(series, []), "own")
    return spikerate.load("own")


def played(number, *maps, teams=("A", "B"), **more):
    when = datetime(2024, 1, 1, 23) + timedelta(days=number)
    return Series(str(number), when, *teams, maps=maps, **more)


def nonzero(table, keys, columns):
    rows = table.to_dict("records")
    return {(*(r[k] for k in keys), c): r[c] for r in rows for c in columns if r[c]}


@pytest.mark.parametrize("seed", range(3))
def test_every_count_is_that_of_the_records(small, league, seed):
    rng = np.random.default_rng(seed)
    first, last = (league[i] for i in sorted(rng.choice(len(league), 2, replace=False)))
    teams, since, until = (last.team1, last.team2), first.played_at.date(), last.played_at.date()
    found = small.preview(*teams, since=since, until=until)
    maps, vetoes, fives, totals = Counter(), Counter(), Counter(), Counter()
    held = [series for series in league if since <= series.played_at.date() <= until]
    for series in (view for s in held for view in (s, s.swapped()) if view.team1 in teams):
        team = series.team1
        won = sum(m.winner == 1 for m in series.maps) > len(series.maps) / 2
        totals[team, "series_won" if won else "series_lost"] += 1
        for m in series.maps:
            outcome = "won" if m.winner == 1 else "lost"
            maps[team, m.map_name, outcome] += 1
            maps[team, m.map_name, "attack_won"] += m.attack1
            maps[team, m.map_name, "attack_played"] += m.attack1 + m.defence2
            maps[team, m.map_name, "defence_won"] += m.defence1
            maps[team, m.map_name, "defence_played"] += m.defence1 + m.attack2
            if all(agents := [b.agent for b in m.box_scores if b.team == 1]):
                fives[team, m.map_name, ", ".join(sorted(agents)), outcome] += 1
        bans = [step.map_name for step in series.veto if step[:2] == (1, "ban")]
        picks = [step.map_name for step in series.veto if step[:2] == (1, "pick")]
        named = [step.map_name for step in series.veto]
        steps = {"bans": bans, "first_bans": bans[:1], "picks": picks, "vetoes": named}
        vetoes.update((team, name, kind) for kind, names in steps.items() for name in names)

    sides = ["attack_won", "attack_played", "defence_won", "defence_played"]
    assert nonzero(found.maps, ["team", "map"], ["won", "lost", *sides]) == +maps
    assert nonzero(found.vetoes, ["team", "map"], list(steps)) == vetoes
    assert nonzero(found.compositions, ["team", "map", "agents"], ["won", "lost"]) == fives
    assert nonzero(found.teams, ["team"], ["series_won", "series_lost"]) == totals
    assert len(found.meetings) == sum({s.team1, s.team2} == set(teams) for s in held)
    assert len(found.line_ups) == 10
    for row in found.line_ups.itertuples():
        own = [b for s in held for m in s.maps for b in m.box_scores if b.player == row.player]
        assert row.maps == len(own)


def test_scrims_are_counted_as_they_would_be_alone_and_change_no_official_count(league):
    league = [s._replace(kind=SCRIM) if i % 3 == 0 else s for i, s in enumerate(league[:150])]
    parts = {
        "mixed": league,
        "official": [s for s in league if s.kind != SCRIM],
        "practice": [s._replace(kind=league[1].kind) for s in league if s.kind == SCRIM],
    }
    found, teams = {}, (league[-3].team1, league[-3].team2)
    for name, series in parts.items():
        add_reading(Reading(series, []), name)
        found[name] = spikerate.load(name).preview(*teams, since="2000-01-01")
    mixed = found["mixed"]
    for name, prefix in (("official", ""), ("practice", "scrim_")):
        for table, keys, columns in [
            ("teams", ["team"], ["series_won", "series_lost", "maps_won", "maps_lost"]),
            ("maps", ["team", "map"], ["won", "lost", "attack_won", "defence_played"]),
            ("vetoes", ["team", "map"], ["vetoes", "first_bans", "bans", "picks"]),
        ]:
            ours = getattr(mixed, table)
            ours = ours.assign(**{column: ours[prefix + column] for column in columns})
            alone = nonzero(getattr(found[name], table), keys, columns)
            assert nonzero(ours, keys, columns) == alone != {}
        for table in ("form", "meetings", "compositions"):
            ours, alone = getattr(mixed, table), getattr(found[name], table)
            ours = ours[ours["scrim"] == bool(prefix)]
            columns = alone.columns.intersection(["team", "won", "lost", "maps", "agents"])
            assert ours[columns].to_numpy().tolist() == alone[columns].to_numpy().tolist()
    for row in mixed.line_ups.itertuples():
        own = [
            s.kind == SCRIM
            for s in league
            for m in s.maps
            for b in m.box_scores
            if b.player == row.player
        ]
        assert (row.maps, row.scrim_maps) == (own.count(False), own.count(True))


def test_a_new_years_scrims_are_marked_and_hide_neither_the_season_nor_its_pool(cli):
    official = [played(i, MapResult(1, "Lotus", 13, 4)) for i in range(5)]
    scrims = [played(400 + i, MapResult(2, "Bind", 9, 15), kind=SCRIM) for i in range(6)]
    found = stored(official + scrims).preview("A", "B")
    assert list(found.maps["map"][found.maps["in_pool"]]) == ["Lotus"] * 2
    for said in (
        preview_page(found),
        cli("preview", "A", "B", "--dataset", "own", "--markdown").out,
    ):
        assert "A is 5–0 in series and 5–0 in maps in official matches, and 0–6 in series" in said
        assert (
            "In official matches, A has won 5 and lost 0. In scrims, A has won 0 and lost 6."
            in said
        )
        assert (said.count("L 0–1 (scrim)"), said.count("W 1–0 (scrim)")) == (5 + 6, 5)


def test_a_pool_of_ones_own_sets_the_maps_and_the_veto(vct):
    pool = ["Atlantis", "Bind", "Icebox", "Lotus", "Pearl"]
    found = vct.preview("NRG", "G2", pool=pool, opens="G2")
    assert list(found.match_ups["map"][found.match_ups["in_pool"]]) == pool
    assert sorted(found.outlook.likeliest_steps["map"]) == pool
    assert found.pool_day is None
    assert "If G2 Esports vetoes first".lower() in preview_page(found).lower()
    assert found.prediction.bayes == vct.predict("NRG", "G2").bayes


def test_nrg_in_2026(vct):
    found = vct.preview("NRG", "G2")
    assert found.period.since == date(2026, 1, 1)
    records = found.maps.set_index(["team", "map"]).loc["NRG", ["won", "lost"]]
    assert records.loc[["Lotus", "Ascent"]].to_numpy().tolist() == [[14, 2], [1, 5]]
    assert "on Ascent after going 1–5" in preview_page(found)
    lotus = found.match_ups.set_index("map").loc["Lotus", "p"]
    assert lotus == pytest.approx(vct.predict("NRG", "G2", map_name="Lotus").bayes.p)
    assert found.compositions["played"].sum() == found.maps[["won", "lost"]].sum().sum()

    forecaster, teams = vct.forecaster(), [vct.panel.find_team(t) for t in ("NRG", "G2")]
    why = reasons(forecaster, *teams, [], predict_match(forecaster, *teams).draws)
    assert "Region" not in set(why["reason"])  # both are of the Americas


def test_both_teams_are_sent_to_the_side_that_wins_the_rounds():
    maps = MapResult(1, "Lotus", 13, 11, None, 10, 3, 9, 2), MapResult(1, "Ascent", 13, 11, None, 3, 10, 2, 9)  # fmt: skip
    data = stored([played(i, *maps, teams=("AB", "BA")[i % 2]) for i in range(20)])
    ours, theirs = (data.preview(*teams).match_ups.set_index("map") for teams in ("AB", "BA"))
    assert dict(ours["start"]) == dict(theirs["start"]) == {"Lotus": "attack", "Ascent": "defence"}
    assert list(ours["attack"]) == pytest.approx(list(1 - theirs["defence"]), abs=1e-5)
    assert 0.6 < ours.loc["Lotus", "attack"] < 19 / 24  # the real rate, shrunk toward even


def test_patches_dates_draws_and_scrims():
    patches = ["9.8", "9.9", "9.10", "10.0", None]
    series = [played(i, MapResult(1, "Lotus"), patch=patch) for i, patch in enumerate(patches)]
    data = stored([*series, played(5, MapResult(0, "Lotus", 12, 12), kind=SCRIM)])
    found = data.preview("A", "B", patches="9.9-10.0")
    assert found.period.patches == ("9.9", "9.10", "10.0")
    assert list(found.teams["maps_won"]) == [3, 0]
    assert "known patch: 2 series" in found.notes[0]
    whole = data.preview("B", "A")
    records = whole.maps[["won", "lost", "drawn", "scrim_drawn"]]
    assert records.to_numpy().tolist() == [[0, 5, 0, 1], [5, 0, 0, 1]]
    assert len(data.preview("A", "B", until="2024-01-02").meetings) == 2
    assert len(data.preview("A", "B", until="2024-01-04", as_of="2024-01-03").meetings) == 2
    assert "Neither team played" in preview_page(data.preview("A", "B", since="2030-01-01"))
    with pytest.raises(spikerate.SpikerateError, match="not a patch"):
        data.preview("A", "B", patches="9.1")
    with pytest.raises(spikerate.SpikerateError, match="Swap them"):
        data.preview("A", "B", since="2024-02-01", until="2024-01-01")


def test_bare_results_and_odd_names_print_as_text(cli, tmp_path):
    teams, out = ("<img src=x>", "{{ 7 }} & Co"), tmp_path / "preview.html"
    stored([Series(str(i), None, *teams, maps=(MapResult(1 + i % 2),)) for i in range(3)])
    asked = "preview", *teams, "--dataset", "own"
    document = cli(*asked, "--out", out, "--json").json
    assert (document["files"], document["maps"]) == ([str(out)], [])
    page = LexborHTMLParser(out.read_text(encoding="utf-8"))
    assert not page.css("img, script, link")
    assert tuple(heading.text() for heading in page.css("h3")) == teams
    assert "is 2–1 in series" in cli(*asked).out
    assert "no dates" in cli(*asked, "--since", "2024-01-01").err
    assert "must end in .html" in cli(*asked, "--out", tmp_path / "preview.pdf").err
