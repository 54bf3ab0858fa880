"""Widgets whose value lives in the URL and follows the visitor from page to page."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

import streamlit as st

from spikerate.errors import SpikerateError
from spikerate.panel.panel import Panel
from spikerate.predict.forecaster import Forecaster
from spikerate.predict.rankings import top_match_up
from spikerate.ui.text import plain


def choice(
    label: str,
    key: str,
    options: Sequence[str],
    default: str,
    *,
    resolve: Callable[[str], str] | None = None,
    help: str | None = None,
) -> str:
    """A select box whose value is in the URL from the visitor's first change of anything.

    Streamlit leaves a widget's default out of the URL, so a default that follows the data would
    change what an old link shows. This box has none, and is given its first value instead.
    """
    value = st.session_state.get(key) or st.query_params.get(key)
    if value and value not in options and resolve:
        with contextlib.suppress(SpikerateError):
            value = resolve(value)
    if value not in options:
        if value and key not in st.session_state:
            st.toast(plain(f"The link's {value!r} is not in these results. Showing {default}."))
        value = default
    if st.session_state.get(key) != value or key not in st.query_params:
        st.session_state[key] = value
    chosen = st.selectbox(
        label, options, index=None, key=key, help=help, required=True, bind="query-params"
    )
    return str(chosen or value)


def segments(label: str, key: str, options: Sequence[str], *, help: str | None = None) -> str:
    """A row of buttons, of which the first is the default. The options must not be users' text."""
    chosen = st.segmented_control(
        label, options, default=options[0], required=True, key=key, help=help, bind="query-params"
    )
    return chosen or options[0]


def team(label: str, key: str, panel: Panel, default: int) -> int:
    def resolve(typed: str) -> str:
        return panel.teams[panel.find_team(typed)]

    chosen = choice(label, key, _team_options(panel), panel.teams[default], resolve=resolve)
    return panel.find_team(chosen)


def match_up(panel: Panel, forecaster: Forecaster) -> tuple[int, int]:
    """Two teams. At first, the best two that are active."""
    first, second = _top_match_up(forecaster)
    team1 = team("Team", "team1", panel, first)
    return team1, team("Opponent", "team2", panel, second if team1 != second else first)


def as_of(panel: Panel, width: int | Literal["stretch"] = 180) -> date | None:
    if panel.first_day is None or panel.last_day is None:
        return None
    chosen = st.date_input(
        "As known on",
        value=None,
        min_value=panel.first_day + timedelta(days=1),
        max_value=panel.last_day + timedelta(days=366),
        format="YYYY-MM-DD",
        width=width,
        key="as_of",
        bind="query-params",
        help="Use only what was played before this day in UTC. Leave it empty for the latest.",
    )
    return chosen if isinstance(chosen, date) else None


_top_match_up = lru_cache(maxsize=8)(top_match_up)


@lru_cache(maxsize=4)
def _team_options(panel: Panel) -> list[str]:
    """Active teams first."""
    active = panel.standing["active"].to_numpy()
    order = sorted(range(len(active)), key=lambda i: (not active[i], panel.teams[i].casefold()))
    return [panel.teams[i] for i in order]
