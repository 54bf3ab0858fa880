"""A team's five, and the what-if of a stand-in, which carries over to Head to head."""

from functools import lru_cache

import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard.sections import rankings
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.players import player_ratings
from spikerate.results.panel import NONE

_KEY, _NO_ONE, _NEWCOMER = "stand_in", "No one", "An unknown newcomer"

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
    saved = controls.carried(_KEY)
    _, benched, joining = saved if len(saved) == 3 and saved[0] == name else (name, "", "")
    with st.container(horizontal=True):
        with st.container(key="benched"):
            options = [_NO_ONE, *names]
            out = st.selectbox(
                "What if this player is out", options, _at(options, benched), key=f"out_{team}"
            )
        if out != _NO_ONE:
            with st.container(key="joining"):
                seen_so_far = panel.players[: panel.box_scores["player"].max() + 1]
                options = [_NEWCOMER, *sorted(set(seen_so_far) - set(names), key=str.casefold)]
                into = st.selectbox(
                    "and this one stands in", options, _at(options, joining), key=f"in_{team}"
                )
    if out != _NO_ONE:
        controls.carry(_KEY, [name, out, into])
        change = Interval.of(apply(forecaster).strengths(team)[0] - forecaster.strengths(team)[0])
        st.markdown(
            f"The rating would change by **{change.mean:+.2f}** (90% interval {change.low:+.2f} to "
            f"{change.high:+.2f}). Head to head now uses this line-up."
        )
    elif benched:
        controls.carry(_KEY, [])


def apply(forecaster: Forecaster) -> Forecaster:
    """With the visitor's stand-in, if there is one and it fits these results."""
    panel, saved = forecaster.panel, controls.carried(_KEY)
    if len(saved) != 3 or saved[0] not in panel.teams or "players" not in forecaster.layers:
        return forecaster
    team, numbers = panel.teams.index(saved[0]), [*panel.players, _NEWCOMER]
    if not set(saved[1:]) <= set(numbers):
        return forecaster
    out, into = map(numbers.index, saved[1:])
    return (
        _swapped(forecaster, team, out, into)
        if out in forecaster.squads(team).players
        else forecaster
    )


def say_stand_in(forecaster: Forecaster, teams: tuple[int, int]) -> None:
    if forecaster.stand_in and forecaster.stand_in[0] in teams:
        team, out, into = controls.carried(_KEY)
        with st.container(horizontal=True, vertical_alignment="center"):
            what = f"What if: {into} stands in for {out} at {team}. Only the hierarchy knows of it."
            st.info(plain(what), icon=":material/swap_horiz:")
            st.button("Remove", "remove_stand_in", on_click=controls.carry, args=[_KEY, []])


def _at(options: list[str], value: str) -> int:
    return options.index(value) if value in options else 0
