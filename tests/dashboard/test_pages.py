"""Every page's script, without a browser, on data of every shape."""

import numpy as np
import pytest

import app
import spikerate
from spikerate.dashboard import access, gate
from spikerate.dashboard.sections.data import lab
from spikerate.evaluate.as_games import games_of
from spikerate.games.comparison.compare import compare
from spikerate.model.layers import LAYERS
from visiting import lead_of, opened

PAGES = [file for file, *_ in app.PAGES if file != "study"]
TINY = {
    "undated": "team1,team2,winner\nA,B,A\nB,C,B\nA,C,C\n",
    "one-map": "date,team1,team2,score1,score2\n2025-01-01,A,B,13,2\n",
    "three-maps": "date,map,team1,team2,score1,score2\n"
    "2025-01-01,Bind,A,B,13,2\n2025-01-02,Bind,A,C,13,11\n2025-01-09,Lotus,C,B,3,13\n",
}


def test_the_shell_marks_the_demo_as_simulated(demo):
    assert "Simulated" in opened("data").warning[0].value


@pytest.mark.parametrize("page", PAGES)
def test_pages_work_with_every_layer_off(small, page):
    test = opened(page, **{f"layer_{name}": "false" for name in LAYERS})
    assert not any(switch.value for switch in test.sidebar.toggle)
    assert lead_of(test)


def test_inactive_teams_are_hidden_until_asked_for(small):
    test = opened("rankings")
    assert len(test.dataframe[0].value) == small.panel.standing["active"].sum()
    everyone = test.toggle(key="inactive").set_value(True).run().dataframe[0].value
    assert len(everyone) == len(small.panel.teams)
    assert "Inactive" in set(everyone["status"])


TABS = {
    "head_to_head": "Why|Preview|Live|Scores|Veto outlook|Line-ups|Past meetings|Method",
    "events": "Standings|Odds|Results|Upsets",
    "tournament": "Bracket|Pick'em|This week's matches",
    "rankings": "Teams|Players|Attack and defence",
    "team": "Line-up|Maps and sides|Veto habits|Recent results",
    "players": "By role|History|Agents",
    "player": "Events|Teams|Agents",
    "rosters": "Transfers|New team|Published|File",
    "calibration": "Backtest|Rivals|Stated chances|Scores|Vetoes|Upsets|Season odds|"
    "Frozen forecasts|Against others",
    "diagnostics": "Predictive checks|Scales",
    "data": "Fits|Import|Results|Changes",
    "rating_systems": "Accuracy and speed|Leaderboard|Margin and first side|Order|Holdouts|"
    "Whole games",
}


def tabs_of(test):
    return [tab.label for tab in test.tabs]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", ["small", *TINY])
def test_every_page_and_tab_draws(request, kept, write, name, page):
    """A few maps may leave a page with nothing to put in tabs, but a league has them all."""
    if name in TINY:
        kept(name, lambda: spikerate.import_results(write(f"{name}.csv", TINY[name])))
    else:
        request.getfixturevalue(name)
    test = opened(page)
    assert lead_of(test)
    tabs = tabs_of(test)
    if name == "small":
        assert "|".join(tabs) == TABS.get(page, "")
    for tab in tabs[1:]:
        test.query_params["part"] = tab
        assert not test.run().exception, tab
        assert not test.error, tab
        rows = [key for key in ("part", "outer_part") if key in test.session_state]
        assert tab in [test.session_state[key] for key in rows]


@pytest.mark.parametrize("allowed", [False, True])
def test_visitors_write_only_if_allowed(small, monkeypatch, allowed):
    monkeypatch.setattr(gate.Gate, "standing", True)
    monkeypatch.setenv(access.SERVED, "small")
    if allowed:
        monkeypatch.setenv(access.ALLOW_WRITES, "1")
    test = opened("data")
    assert [button.disabled for button in test.button] == [False] * 3 * allowed
    test.query_params["part"] = "Changes"
    assert ({"undo_1", "delete_dataset"} <= {b.key for b in test.run().button}) == allowed
    assert bool(test.button) == allowed
    test.query_params["part"] = "Results"
    assert len(test.run().main.selectbox) == 3 * allowed
    assert test.dataframe
    test.query_params["part"] = "Import"
    assert len(test.run().get("file_uploader")) == allowed


@pytest.mark.parametrize("occasion", ["Best of 1", "Best of 3", "Best of 5", "Grand final"])
def test_every_tab_draws_at_every_step_of_a_veto(small, occasion):
    test = opened("head_to_head", map=occasion)
    for step in range(6):
        next(b for b in test.button if b.key.startswith("take_") and not b.disabled).click()
        for tab in ["Why", "Scores", "Veto outlook"]:  # the past meetings ignore the veto
            test.query_params["part"] = tab
            assert not test.run().exception, (step, tab)
            assert not test.error, (step, tab)
    assert any("is the decider" in text.value for text in test.markdown)


def test_a_long_log_is_compared_on_its_latest_games_and_rated_on_all(small, monkeypatch):
    every = games_of(small.panel, by_player=False)
    monkeypatch.setattr(lab, "_MOST_COMPARED", 60)
    latest = every.take(np.arange(len(every) - 60, len(every)))
    best = compare(latest, protocols="forecast").table("forecast")["log_loss"].min()
    test = opened("rating_systems")
    assert test.dataframe[0].value["log_loss"].min() == pytest.approx(best)
    assert any("the latest 60 games" in note.value for note in test.caption)
    rated = opened("rating_systems", part="Leaderboard").dataframe[0].value
    assert rated["games"].sum() == 2 * len(every)
