"""The Pick'em tab: the picks, what they are worth, and changing them."""

from dataclasses import replace
from functools import partial
from itertools import groupby

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.dashboard import selection
from spikerate.dashboard.sections.tournament.changes import offer_undo, pick
from spikerate.dashboard.sections.tournament.current import odds_of, whole
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.draw import Card
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.tournament.bracket import Pairing
from spikerate.forecast.tournament.file import Tournament
from spikerate.forecast.tournament.pickem import Pickem
from spikerate.forecast.tournament.points import MOST_POINTS, points_by_round
from spikerate.present.table import Column, Columns, Table

_POINTS = (
    "Each right pick earns its round's points. This is the average over simulated tournaments."
)
_MOST_PICKS = 200
"""More would not fit in an address."""

_OUTCOMES = {"right": ":green[Right]", "wrong": ":red[Wrong]", "out": ":red[Can no longer score]"}
_COLUMNS: Columns = {
    "round": "Round",
    "winner": "Pick",
    "loser": "To beat",
    "points": Column("Points", "%g", "What this pick earns if it is right."),
    "chance": Column("Scores", "percent", "The chance that this team wins this match."),
    "status": "Status",
    "stage": "Stage",
}


def show(forecaster: Forecaster, event: Tournament, answer: DeltaGenerator) -> None:
    odds = odds_of(forecaster, replace(event, picks=(), points=()))  # so a pick costs no new runs
    try:
        points = points_by_round(odds.state.bracket)
    except SpikerateError as error:
        with answer:
            draw.lead("Correct this tournament on the Bracket tab before you pick.")
        st.error(plain(str(error)), icon=":material/error:")
        return
    try:
        points = points_by_round(odds.state.bracket, dict(event.points))
    except SpikerateError as error:
        st.warning(plain(f"{error} The usual points are shown."))
    pickem = Pickem(odds, points, event.picks)
    with answer:
        _lead(pickem)
    if pickem.rows:
        _figures(pickem)
    for note in pickem.notes:
        st.info(plain(note))
    if not pickem.rows:
        return
    if len(pickem.rows) > _MOST_PICKS:
        draw.note(
            f"With over {_MOST_PICKS} matches, change picks and points in the tournament file."
        )
    else:
        if selection.TOURNAMENT.get() in (None, event):  # else the address holds more than is shown
            selection.TOURNAMENT.pin(_holding(event, pickem))
        _actions(event, pickem)
        _rounds(event, pickem)
    picks = pickem.picks
    draw.table(
        Table(picks if picks["stage"].any() else picks.drop(columns="stage"), _COLUMNS, "Picks")
    )


def _holding(event: Tournament, pickem: Pickem) -> Tournament:
    return replace(event, picks=pickem.kept().picks)


def _lead(pickem: Pickem) -> None:
    statuses = [row.status for row in pickem.rows.values()]
    expected = f"{pickem.expected_points:,.1f} points"
    if not statuses:
        draw.lead("No match of this tournament is open for a pick.")
    elif decided := statuses.count("right") + statuses.count("wrong"):
        record = f"Your picks have {statuses.count('right')} right of {decided} played, and"
        if "open" in statuses:
            draw.lead(f"{record} are on course for {{}}.", expected)
        else:
            draw.lead(f"{record} score {{}}.", f"{pickem.scored:g}")
    elif _gain(pickem) > 0:
        draw.lead(
            f"Your picks should score {{}}, {_gain(pickem):.2f} fewer than the best.", expected
        )
    else:
        draw.lead(f"The best picks{' found' * (not pickem.exact)} should score {{}}.", expected)


def _gain(pickem: Pickem) -> float:
    return round(pickem.best.expected_points - pickem.expected_points, 6)


def _figures(pickem: Pickem) -> None:
    draw.cards(
        Card(
            "Expected points",
            f"{pickem.expected_points:,.1f}",
            f"At most {pickem.most_points:g}",
            _POINTS,
        ),
        Card("Scored", f"{pickem.scored:g}", "So far"),
        Card("Perfect bracket", pickem.perfect_in_words, "Chance that no pick misses"),
    )


def _actions(event: Tournament, pickem: Pickem) -> None:
    forecaster, rounds = pickem.odds.forecaster, set(map(fold, pickem.points))

    def set_points(name: str, value: float) -> None:
        points = {each: n for each, n in event.points if fold(each) in rounds} | {name: value}
        changed = replace(event, points=tuple(points.items()))
        pick(forecaster, event, changed, f"changing the points for {name}")

    def use_best() -> None:
        pick(forecaster, event, _holding(event, pickem.best), "using the best picks")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Use the best picks",
            "best_picks",
            help="Picks for matches that have been played stay as they are.",
            on_click=use_best,
            disabled=_gain(pickem) <= 0 and not pickem.unplaced,
        )
        text = whole(forecaster, _holding(event, pickem)).as_toml()
        st.download_button(
            "Save with picks", text, "tournament.toml", key="save_picks", on_click="ignore"
        )
        offer_undo()
    with st.expander("Points per round"), st.container(horizontal=True):
        for number, (name, value) in enumerate(pickem.points.items()):
            state = controls.showing(f"points_{number}", value, partial(set_points, name))
            st.number_input(
                plain(name), 0.0, float(MOST_POINTS), step=1.0, format="%g", width=150, **state
            )
    draw.note(
        "A pick scores if that team wins that match, whoever it meets. Your picks stay as they are "
        "when you enter results on the Bracket tab."
    )


def _rounds(event: Tournament, pickem: Pickem) -> None:
    numbered = list(enumerate(pickem.rows))
    with st.container(horizontal=True, key="picks"):
        for (stage, name), matches in groupby(numbered, lambda item: item[1][:2]):
            with st.container(border=True, width=240, gap="xsmall"):
                title = plain(" · ".join(filter(None, [stage, name])))
                st.markdown(f"**{title}** · {pickem.points[name]:g} pt")
                for number, match in matches:
                    _match(event, pickem, match, f"pick_{number}")


def _match(event: Tournament, pickem: Pickem, match: Pairing, key: str) -> None:
    row = pickem.rows[match]

    def choose(team: str) -> None:
        if team == row.loser:
            changed = _holding(event, pickem.switched(match))
            pick(pickem.odds.forecaster, event, changed, f"picking {team}")

    st.radio(
        _OUTCOMES.get(row.status, f":gray[{row.chance:.0%} to score]"),
        sorted([row.winner, row.loser], key=pickem.odds.names.index),
        format_func=plain,
        disabled=row.status in ("right", "wrong"),
        **controls.showing(key, row.winner, choose),
    )
