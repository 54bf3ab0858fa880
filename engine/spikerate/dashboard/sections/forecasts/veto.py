"""Entering a veto as it happens, and showing what is likely and what is best."""

from dataclasses import replace

import streamlit as st

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.dashboard import address, selection
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.pool import known_maps, unplayed_notes, with_pool
from spikerate.forecast.match.veto import (
    LARGEST_POOL,
    Maps,
    Veto,
    VetoOutlook,
    day_of_pool,
    pool_note,
)
from spikerate.present.answers import veto as answers
from spikerate.present.charts import match as charts

_outlook = kept(4)(VetoOutlook)


def chosen_pool(forecaster: Forecaster) -> tuple[Forecaster, Maps]:
    """The address's pool or else the usual one, with a forecaster that knows its maps."""
    if (names := selection.POOL.get()) and len(names) > LARGEST_POOL:
        selection.POOL.refuse(f"It has more than {LARGEST_POOL} maps. Showing the usual pool.")
        names = None
    forecaster, pool = with_pool(forecaster, names)
    for note in unplayed_notes(forecaster, pool):
        address.say(note)
    return forecaster, pool


def enter(
    forecaster: Forecaster, teams: tuple[int, int], numbers: Maps, best_of: int, *, double_ban: bool
) -> VetoOutlook | None:
    """The veto so far. None if these results have too few maps for one."""
    panel = forecaster.panel
    names, pool = panel.map_names, [panel.map_names[number] for number in numbers]
    if max(len(panel.map_pool), len(pool)) < max(best_of, 2):
        say_unused("These results name too few maps for one.")
        return None
    with st.container(border=True, gap="xsmall", key="veto"):
        status, buttons = st.container(), st.container(horizontal=True, gap="xsmall")
        with buttons:
            choices = st.container(horizontal=True, gap="xsmall", width="content")
            with st.popover("Set up", icon=":material/tune:", type="tertiary"):
                opener = controls.segments(
                    "Who vetoes first", selection.OPENER, ["Team", "Opponent"]
                )
                _edit_pool(known_maps(panel), pool)
        if len(numbers) < max(best_of, 2):
            status.info(f"Add maps to the pool: this veto needs at least {max(best_of, 2)}.")
            say_unused("The pool is too small.")
            return None
        veto = _replayed(Veto(numbers, best_of, int(opener != "Team"), double_ban), names)
        taken = [names[number] for number in veto.taken]

        def keep(steps: list[str]) -> None:
            if steps:  # they make sense only with this pool, and new results may bring another
                selection.POOL.pin(pool)
            selection.VETO.set(steps or None)

        done, now = _status(veto, taken, [panel.teams[team] for team in teams], names)
        status.markdown(f"**{plain(now)}**")
        # Nothing moves as the veto goes on, so a second click cannot land on another map.
        with choices:
            actions = dict(zip(veto.taken, (turn.action for turn in veto.turns), strict=False))
            for number in numbers:
                label = plain(names[number])
                st.button(
                    f"~~{label}~~" if actions.get(number) == "ban" else label,
                    f"take_{number}",
                    on_click=keep,
                    args=[[*taken, names[number]]],
                    disabled=number in actions or len(veto.left) == 1,
                )
            st.button(
                "Undo",
                "undo",
                on_click=keep,
                args=[taken[:-1]],
                type="tertiary",
                icon=":material/undo:",
                disabled=not taken,
            )
        draw.note(done)
        if day := day_of_pool(panel, numbers):
            draw.note(f"{pool_note(day)} If it has changed, edit it under Set up.")
    return _outlook(forecaster, *teams, veto)


def say_unused(reason: str) -> None:
    """The steps stay in the address, and count again once they can."""
    if selection.VETO.get():
        address.say(f"The veto is left out. {reason}")


def _edit_pool(known: list[str], pool: list[str]) -> None:
    st.multiselect(
        "Map pool",
        list(dict.fromkeys([*known, *pool])),
        help="From the latest stage in the results. Type a name to add a new map.",
        max_selections=LARGEST_POOL,
        accept_new_options=True,
        filter_mode="prefix",
        select_all=False,
        **controls.showing(selection.POOL.key, pool, selection.POOL.set),
    )


def _replayed(veto: Veto, names: tuple[str, ...]) -> Veto:
    """With the address's steps, up to one that cannot be taken: those after it would change hands."""
    steps = selection.VETO.get() or []
    for place, name in enumerate(steps, 1):
        try:
            veto = veto.then_named(name, names)
        except SpikerateError as error:
            rest = " The steps after it are left out too." if place < len(steps) else ""
            address.say(f"{error}{rest}")
            break
    return veto


def _status(
    veto: Veto, taken: list[str], teams: list[str], names: tuple[str, ...]
) -> tuple[str, str]:
    """The steps so far, and whose turn it is."""
    if len(veto.left) == 1:
        now = f"{names[veto.left[0]]} is the decider."
    else:
        turn = veto.turns[len(taken)]
        now = f"{teams[turn.side]} {turn.action}s:"
    steps = " · ".join(
        f"{teams[turn.side]} {turn.action}s {name}"
        for turn, name in zip(veto.turns, taken, strict=False)
    )
    return steps or "Enter the veto as it happens.", now


def outlook(found: VetoOutlook) -> None:
    draw.lead(answers.lead(found))
    for column, part in zip(st.columns(2, gap="medium"), answers.leading(found), strict=True):
        with column:
            draw.section(replace(part, tables=()))
            for table in part.tables:
                draw.sheet(table, "preview")
            if part.cards:
                draw.chart(charts.likely_maps(found.likely_maps(), found.teams), "likely")
    draw.table(answers.likely_maps(found))
