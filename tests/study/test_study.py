import pytest

from spikerate.common.progress import silent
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
    assert "Article" in cli("study").out


def test_other_data_gets_the_same_protocol_without_the_articles_column(small, cli, monkeypatch):
    monkeypatch.setattr(rerun, "SCHEDULE", rerun.SCHEDULE._replace(warmup=25, draws=25))
    rerun.fit_study(small.panel, silent)
    study = cli("study", "--dataset", "small", "--json").json
    assert "lack the 2023 season" in study["note"]
    assert study["chronological"]["n"] == pytest.approx(study["maps"] / 5, rel=0.3)
    assert list(study["cross_regional"]["models"]) == ["coin", *ARTICLE["cross_regional"]]
    assert "Article" not in cli("study", "--dataset", "small").out
