"""Every page's script, without a browser, on data of every shape."""

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import app
import spikerate
from spikerate.dashboard import server

PAGES = [file for file, *_ in app.PAGES if file != "study"]
TINY = {
    "undated": "team1,team2,winner\nA,B,A\nB,C,B\nA,C,C\n",
    "one-map": "date,team1,team2,score1,score2\n2025-01-01,A,B,13,2\n",
    "three-maps": "date,map,team1,team2,score1,score2\n"
    "2025-01-01,Bind,A,B,13,2\n2025-01-02,Bind,A,C,13,11\n2025-01-09,Lotus,C,B,3,13\n",
}


def opened(page, **query):
    test = AppTest.from_string("import app; app.main()", default_timeout=180)
    test.query_params.update(query)
    test.run().switch_page(str(app.FOLDER / f"{page}.py")).run()
    assert not test.exception
    assert not test.error
    return test


def lead_of(test):
    return next(html.proto.body for html in test.get("html") if 'class="lead"' in html.proto.body)


@pytest.mark.parametrize("page", PAGES)
def test_every_page_marks_the_demo_as_simulated(demo, page):
    test = opened(page)
    assert "<b>" in lead_of(test)
    assert "Simulated" in test.warning[0].value


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", TINY)
def test_tiny_datasets_give_working_pages(write, name, page):
    spikerate.import_results(write(f"{name}.csv", TINY[name]))
    assert lead_of(opened(page))


@pytest.mark.parametrize("page", PAGES)
def test_pages_work_with_every_layer_off(small, page):
    test = opened(page)
    for switch in [toggle.key for toggle in test.sidebar.toggle]:
        test.session_state[switch] = False
    assert not test.run().exception
    assert lead_of(test)


def test_inactive_teams_are_hidden_until_asked_for(small):
    test = opened("rankings")
    assert len(test.dataframe[0].value) == small.panel.standing["active"].sum()
    everyone = test.toggle(key="inactive").set_value(True).run().dataframe[0].value
    assert len(everyone) == len(small.panel.teams)
    assert "Inactive" in set(everyone["status"])


TABS = {
    "head_to_head": ("detail", ["Scores", "Veto outlook", "Past meetings"]),
    "rankings": ("show", ["Players", "Attack and defence"]),
    "team": ("part", ["Maps and sides", "Veto habits", "Recent results"]),
    "tournament": ("part", ["This week's matches"]),
    "data": ("part", ["Import", "Changes"]),
    "calibration": ("check", ["Scores", "Vetoes", "Upsets"]),
    "rating_systems": ("view", ["Leaderboard", "Order", "Holdouts", "Whole games"]),
}


@pytest.mark.parametrize("page", TABS)
@pytest.mark.parametrize("name", ["small", *TINY])
def test_every_tab_draws(small, write, name, page):
    if name in TINY:
        spikerate.import_results(write(f"{name}.csv", TINY[name]))
    test, (key, tabs) = opened(page, dataset=name), TABS[page]
    for tab in tabs:
        test.session_state[key] = tab
        assert not test.run().exception, tab
        assert not test.error, tab
        assert test.selectbox(key="dataset").value == name


@pytest.mark.parametrize("allowed", [False, True])
def test_on_another_host_visitors_write_only_if_allowed(small, monkeypatch, allowed):
    get_option = st.get_option
    monkeypatch.setattr(
        st, "get_option", lambda key: "0.0.0.0" if key == "server.address" else get_option(key)
    )
    if allowed:
        monkeypatch.setenv(server.ALLOW_WRITES, "1")
    test = opened("data")
    assert [button.disabled for button in test.button] == [not allowed] * 3
    test.session_state["part"] = "Changes"
    assert test.run().button(key="undo_1").disabled != allowed
    test.session_state["part"] = "Import"
    assert len(test.run().get("file_uploader")) == allowed


@pytest.mark.parametrize("occasion", ["Best of 1", "Best of 3", "Best of 5", "Grand final"])
@pytest.mark.parametrize("tab", ["Why", *TABS["head_to_head"][1]])
def test_every_tab_draws_at_every_step_of_a_veto(small, occasion, tab):
    test = opened("head_to_head", map=occasion)
    for step in range(6):
        test.session_state["detail"] = tab
        next(b for b in test.button if b.key.startswith("take_")).click().run()
        assert not test.exception, step
        assert not test.error, step
    assert any("is the decider" in text.value for text in test.markdown)
