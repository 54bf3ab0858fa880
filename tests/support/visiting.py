"""Running the dashboard's pages without a browser."""

import re
from urllib.parse import parse_qs, urlsplit

from streamlit.testing.v1 import AppTest

import app

_SCRIPT = """
import streamlit as st
from spikerate.dashboard.shell import run_page
run_page({{"Pages": [st.Page(file) for file in {files!r}]}})
"""
_LINKED = {"events": ["tournament"]}


def opened(page, **query):
    """A new visitor on that page, who meets no error."""
    test = attempted(page, **query)
    assert not test.error
    return test


def attempted(page, **query):
    files = [str(app.FOLDER / f"{name}.py") for name in (page, *_LINKED.get(page, []))]
    script = _SCRIPT.format(files=files)
    test = AppTest.from_string(script, default_timeout=180)
    test.query_params.update(query)
    assert not test.run().exception
    return test


def opened_at(address):
    parts = urlsplit(address)
    page = next(file for file, _, path in app.PAGES if f"/{path}" == parts.path)
    return opened(page, **parse_qs(parts.query, keep_blank_values=True))


def followed(test, page):
    """That page, by the menu's link."""
    (query,) = set(menus_of(test))
    return opened(page, **parse_qs(query, keep_blank_values=True))


def menus_of(test):
    """The query of each link in the menu."""
    return [link.proto.query_string for link in test.sidebar.get("page_link")]


def lead_of(test):
    return next(html.proto.body for html in test.get("html") if 'class="lead"' in html.proto.body)


def forecast_of(test):
    return next(h.proto.body for h in test.get("html") if 'class="forecast"' in h.proto.body)


def chances_of(test):
    """The first team's by spikerate, Elo and win rate, from the bars on Head to head."""
    return re.findall(r'"split"><i style="width:([^"]*)', forecast_of(test))


def warnings_of(test):
    return " ".join(warning.value.replace("\\", "") for warning in test.warning)
