"""Bars in plain HTML. A changed Plotly chart costs the browser about 40 ms, and these next to none.

The first team is blue and on the left, and the second is orange and on the right.
"""

from collections.abc import Iterable
from html import escape

import streamlit as st

from spikerate.common.words import sides


def split(p: float) -> str:
    """One bar, shared between the two teams."""
    return f'<span class="split"><i style="width:{p:.1%}"></i><i></i></span>'


def both_sides(p: float) -> str:
    """A split bar between the two teams' chances."""
    one, two = map(escape, sides(p))
    return f'<span class="figure">{one}</span>{split(p)}<span class="figure">{two}</span>'


def filled(share: float, figure: str, *, second: bool = False) -> str:
    """A bar that fills this share of its track, and the figure that it stands for."""
    bar = f'<i class="{"two" * second}" style="width:{share:.1%}"></i>'
    return f'<span class="fill">{bar}</span><span class="figure wide">{escape(figure)}</span>'


def pull(share: float, figure: str) -> str:
    """A bar from the middle, toward the first team if `share`, from -1 to 1, is above zero."""
    place = f"margin-left:{0.5 - max(share, 0) / 2:.1%};width:{abs(share) / 2:.1%}"
    bar = f'<span class="fill centred"><i class="{"two" if share < 0 else ""}" style="{place}"></i></span>'
    ends = [f'<span class="figure">{escape(text)}</span>' for text in (figure, "")]
    return bar.join(ends if share >= 0 else ends[::-1])


def rows(
    title: str,
    lines: Iterable[tuple[str, str, str]],
    note: str = "",
    teams: tuple[str, str] | None = None,
) -> None:
    """Each line is a label, a bar from this module and a tooltip. `teams` head the bars' two ends."""
    ends = "".join(f"<span>{escape(team)}</span>" for team in teams or ())
    body = "".join(
        f'<div class="row" title="{escape(tooltip)}"><span class="label">{escape(label)}</span>'
        f"{bar}</div>"
        for label, bar, tooltip in lines
    )
    heading = f"<h4>{escape(title)}</h4>" + f'<div class="ends">{ends}</div>' * bool(teams)
    st.html(f'<div class="bars">{heading}{body}<p>{escape(note)}</p></div>')
