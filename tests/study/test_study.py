from zlib import crc32

import pandas as pd
import pytest

from spikerate.common.progress import silent
from spikerate.ingest.imports import stored_series
from spikerate.results.build import panel_of
from spikerate.results.identity.pro_scene import LEAGUES_2023
from spikerate.results.records import MapResult, Series
from spikerate.results.sources.conventions import publisher_id
from spikerate.study import rerun
from spikerate.study.protocol import protocol_for
from spikerate.study.report import Study

ARTICLE = {
    "chronological": {"win_rate": 0.676, "elo": 0.681, "flat": 0.708, "map": 0.706, "full": 0.708},
    "cross_regional": {"win_rate": 0.646, "elo": 0.640, "flat": 0.602, "map": 0.600, "full": 0.600},
}


def test_without_champions_2022_the_note_says_what_is_missing(vct):
    protocol = protocol_for(vct.panel)
    assert len(protocol.core.maps) == 475
    assert "Champions 2022 is not in these results" in Study(protocol, {}).note


def test_the_archives_earlier_seasons_give_the_articles_panel(vct_file, shared):
    """They have ids and no league regions, and begin long before the article's window."""
    rows = pd.read_csv(shared / "samples" / "champions-2022.csv", parse_dates=["date"])
    earlier = []
    for key, maps in rows.groupby("series_id"):
        first = maps.iloc[0]
        teams = first.team1, first.team2
        one, two = (publisher_id(team, str(crc32(team.encode()))) for team in teams)
        played = tuple(MapResult(1 + (m.score2 > m.score1), m.map) for m in maps.itertuples())
        series = Series(str(key), first.date.to_pydatetime(), *teams, first.event, maps=played)
        series = series._replace(team1_id=one, team2_id=two, source="archive")
        year_before = series.played_at.replace(year=2021)
        earlier += [series, series._replace(series_id=f"0{key}", played_at=year_before)]
    protocol = protocol_for(panel_of([*earlier, *stored_series(vct_file)]))
    core = protocol.core
    assert (protocol.is_2023, len(core.maps), core.first_day.year) == (True, 505, 2022)
    assert protocol.holdouts["cross_regional"].test.sum() == 89
    homes = {core.teams[t]: core.region_name(core.standing["region"][t]) for t in protocol.teams}
    assert homes == {team: region for region, teams in LEAGUES_2023.items() for team in teams}


def test_the_article_is_reproduced(vct_2023, cli):
    study = cli("study", "--json").json
    assert (study["maps"], study["teams"]) == (505, 30)
    assert (study["chronological"]["n"], study["cross_regional"]["n"]) == (106, 89)
    for holdout, losses in ARTICLE.items():
        found = {model: study[holdout]["models"][model]["log_loss"] for model in losses}
        assert found == pytest.approx(losses, abs=0.01)
    assert study["through_champions"]["n"] > 89 + 60
    regions = {row["region"]: row["mean"] for row in study["regions"]}
    assert regions == pytest.approx({"Americas": 0.28, "EMEA": -0.02, "Pacific": -0.24}, abs=0.07)
    assert study["skills"][0]["team"] == "FNATIC"
    assert max(fit["rhat_max"] for fit in study["checks"]) < 1.02
    honest = study["past_only"]["cross_regional"]["models"]["full"]["log_loss"]
    assert honest > study["cross_regional"]["models"]["full"]["log_loss"] + 0.02
    assert study["article"]["n"] == {"chronological": 106, "cross_regional": 86}
    assert "(the article's had 86)" in cli("study").out


def test_other_data_gets_the_same_protocol_without_the_articles_column(small, cli, monkeypatch):
    monkeypatch.setattr(rerun, "SCHEDULE", rerun.SCHEDULE._replace(warmup=25, draws=25))
    rerun.fit_study(small.panel, silent)
    study = cli("study", "--dataset", "small", "--json").json
    assert "lack the 2023 season" in study["note"]
    assert study["chronological"]["n"] == pytest.approx(study["maps"] / 5, rel=0.3)
    assert list(study["cross_regional"]["models"]) == ["coin", *ARTICLE["cross_regional"]]
    assert "Article" not in cli("study", "--dataset", "small").out
