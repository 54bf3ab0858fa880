"""A team's five, and the what-if of a stand-in, which carries over to Head to head."""

from functools import lru_cache

import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard import address, selection
from spikerate.dashboard.sections import rankings
from spikerate.dashboard.selection import StandIn
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.players import player_ratings
from spikerate.results.panel import NONE

_NO_ONE, _NEWCOMER = "No one", "An unknown newcomer"

_swapped = lru_cache(maxsize=2)(Forecaster.with_stand_in)


def show(forecaster: Forecaster, team: int) -> None:
    panel, squad = forecaster.panel, forecaster.squads(team)
    if "players" not in forecaster.layers or squad.seen_in[0] == NONE:
        draw.note("No line-up is known for this team, or the players layer is off.")
        return
    five = squad.players[0][squad.players[0] != NONE]
    if (seen := panel.day_of(int(squad.seen_in[0]))) and panel.last_day:
        age = (panel.last_day - seen).days
        stale = f", {age} days before the results end, so it may have changed" if age > 45 else ""
        draw.note(f"This line-up was last seen on {written(seen)}{stale}.")
    rankings.player_table(player_ratings(forecaster, five).drop(columns="team"), "Line-up")

    names, name = [panel.players[player] for player in five], panel.teams[team]
    saved, swapped = selection.STAND_IN.get(), forecaster
    if saved and saved.team == name:
        swapped = apply(forecaster)
        if not swapped.stand_in:
            address.say(_left_out(saved))
    _, out, into = saved if saved and swapped.stand_in else (name, _NO_ONE, _NEWCOMER)

    def keep(out: str, into: str) -> None:
        selection.STAND_IN.set(None if out == _NO_ONE else StandIn(name, out, into))

    with st.container(horizontal=True):
        state = controls.showing("benched", out, lambda new: keep(new, into))
        st.selectbox("What if this player is out", [_NO_ONE, *names], **state)
        if out == _NO_ONE:
            return
        others = {*panel.players[: panel.box_scores["player"].max() + 1], into} - {
            *names,
            _NEWCOMER,
        }
        state = controls.showing("joining", into, lambda new: keep(out, new))
        st.selectbox(
            "and this one stands in", [_NEWCOMER, *sorted(others, key=str.casefold)], **state
        )
    change = Interval.of(swapped.strengths(team)[0] - forecaster.strengths(team)[0])
    st.markdown(
        f"The rating would change by **{change.mean:+.2f}** (90% interval {change.low:+.2f} to "
        f"{change.high:+.2f}). Head to head uses this line-up too."
    )


def apply(forecaster: Forecaster) -> Forecaster:
    """With the visitor's stand-in, if there is one and it fits these results."""
    panel, saved = forecaster.panel, selection.STAND_IN.get()
    if not saved or saved.team not in panel.teams or "players" not in forecaster.layers:
        return forecaster
    team, players = panel.teams.index(saved.team), [*panel.players, _NEWCOMER]
    if not {saved.out, saved.into} <= set(players):
        return forecaster
    out, into = players.index(saved.out), players.index(saved.into)
    five = forecaster.squads(team).players
    return _swapped(forecaster, team, out, into) if out in five and into not in five else forecaster


def say_stand_in(forecaster: Forecaster, teams: tuple[int, int]) -> None:
    """Say that the stand-in plays in this match or that it cannot be used, and offer to remove it."""
    saved = selection.STAND_IN.get()
    if not saved or (forecaster.stand_in and forecaster.stand_in[0] not in teams):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if forecaster.stand_in:
            what = f"What if: {_described(saved)}. Only the hierarchy knows of it."
            st.info(plain(what), icon=":material/swap_horiz:")
        else:
            st.warning(plain(_left_out(saved)), icon=":material/link_off:")
        st.button("Remove", "remove_stand_in", on_click=selection.STAND_IN.set, args=[None])


def _described(saved: StandIn) -> str:
    return f"{saved.into} stands in for {saved.out} at {saved.team}"


def _left_out(saved: StandIn) -> str:
    return (
        f"This what-if is left out: {_described(saved)}. It needs the players layer, a player of "
        "that line-up and a stand-in from outside it."
    )
