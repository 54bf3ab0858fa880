"""Bars in plain HTML. A changed Plotly chart costs the browser about 40 ms, and these next to none."""

from collections.abc import Iterable

import streamlit as st

from spikerate.present.html import macros

_DRAWN = macros("forecast.html")

both_sides, filled, pull, scoreboard = (
    _DRAWN.both_sides,
    _DRAWN.filled,
    _DRAWN.pull,
    _DRAWN.scoreboard,
)


def rows(
    title: str,
    lines: Iterable[tuple[str, str, str]],
    note: str = "",
    teams: tuple[str, str] | None = None,
) -> None:
    """Each line is a label, a bar from this module and a tooltip. `teams` head the bars' two ends."""
    st.html(_DRAWN.rows(title, lines, note, teams))
