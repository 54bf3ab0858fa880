"""Widgets whose value lives in the URL and follows the visitor from page to page."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

import streamlit as st

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.rankings import top_match_up
from spikerate.results import known
from spikerate.results.panel import Panel

_ALSO = " · "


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


def carried(key: str) -> list[str]:
    """A list that has no widget of its own, from the visitor's session or else from the link."""
    values: list[str] = st.session_state.get(f"carried_{key}", st.query_params.get_all(key))
    carry(key, values)
    return values


def carry(key: str, values: list[str]) -> None:
    st.session_state[f"carried_{key}"] = values
    if values and st.query_params.get_all(key) != values:
        st.query_params[key] = values
    elif not values:
        st.query_params.pop(key, None)


def team(label: str, key: str, panel: Panel, default: int) -> int:
    labels = team_labels(panel)
    in_order = {team: label for label, team in labels.items()}

    def resolve(typed: str) -> str:
        return in_order[panel.find_team(typed.split(_ALSO)[0])]

    return labels[choice(label, key, list(labels), in_order[default], resolve=resolve)]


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


_top_match_up = lru_cache(maxsize=2)(top_match_up)


@lru_cache(maxsize=4)
def team_labels(panel: Panel) -> dict[str, int]:
    """Active teams first. A search matches only the label, so that holds each other spelling."""
    active, labels = panel.standing["active"].to_numpy(), {}
    for team in sorted(range(len(active)), key=lambda i: (not active[i], fold(panel.teams[i]))):
        name = panel.teams[team]
        tags = [tag for tag, owner in known.TAGS.items() if owner == name]
        plainly = [] if name.casefold() == fold(name) else [fold(name).title()]
        former = [
            old for old in known.FORMER_NAMES.get(name, ())[:1] if fold(name) not in fold(old)
        ]
        others = [*tags, *plainly, *former]
        others = [other for other in others if other.casefold() not in name.casefold()]
        labels[_ALSO.join(filter(None, [name, ", ".join(others)]))] = team
    return labels
