"""Entering a veto as it happens, and showing what is likely and what is best."""

from dataclasses import replace

import streamlit as st

from spikerate.common.cache.memory import kept
from spikerate.common.names import fold, spellings
from spikerate.common.words import listed
from spikerate.dashboard import address, selection
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.draw import Card
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.veto import LARGEST_POOL, Veto, VetoOutlook, pool_note
from spikerate.present.charts import match as charts
from spikerate.present.table import Column, Columns, Table

_SLIGHT = 0.02

_outlook = kept(4)(VetoOutlook)


def enter(
    forecaster: Forecaster, teams: tuple[int, int], best_of: int, *, double_ban: bool
) -> VetoOutlook | None:
    """The veto so far. None if these results have too few maps for one."""
    panel = forecaster.panel
    if len(panel.map_pool) < max(best_of, 2):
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
                pool = _choose_pool(forecaster)
        forecaster = forecaster.knowing(pool)
        names, numbers = forecaster.panel.map_names, tuple(map(forecaster.panel.find_map, pool))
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

        with status:
            _say_status(veto, taken, [panel.teams[team] for team in teams], names)
        with choices:
            for number in veto.left if len(veto.left) > 1 else ():
                steps = [*taken, names[number]]
                st.button(plain(names[number]), f"take_{number}", on_click=keep, args=[steps])
            if taken:
                icon, back = ":material/undo:", taken[:-1]
                st.button("Undo", "undo", on_click=keep, args=[back], type="tertiary", icon=icon)
        if panel.pool_day and set(numbers) == set(panel.map_pool):
            draw.note(f"{pool_note(panel.pool_day)} If it has changed, edit it under Set up.")
    return _outlook(forecaster, *teams, veto)


def say_unused(reason: str) -> None:
    """The steps stay in the address, and count again once they can."""
    if selection.VETO.get():
        address.say(f"The veto is left out. {reason}")


def _choose_pool(forecaster: Forecaster) -> list[str]:
    panel, field = forecaster.panel, selection.POOL
    known = controls.known_maps(panel)
    if (pool := field.get()) and len(pool) > LARGEST_POOL:
        field.refuse(f"It has more than {LARGEST_POOL} maps. Showing the usual pool.")
        pool = None
    if pool is None:
        pool = [panel.map_names[number] for number in panel.map_pool]
    usual = spellings(panel.map_names)
    pool = [usual.get(key, name) for key, name in spellings(pool).items() if key]
    if new := [name for name in pool if name not in known]:
        when = " by then" if forecaster.as_of else ""
        address.say(
            f"The pool has {listed(new)}, which no one had played{when}. No team is given an edge there."
        )
    st.multiselect(
        "Map pool",
        [*known, *new],
        help="From the latest stage in the results. Type a name to add a new map.",
        max_selections=LARGEST_POOL,
        accept_new_options=True,
        **controls.showing(field.key, pool, field.set),
    )
    return pool


def _replayed(veto: Veto, names: tuple[str, ...]) -> Veto:
    """With the address's steps, up to one that cannot be taken: those after it would change hands."""
    steps, pool = selection.VETO.get() or [], {fold(names[number]): number for number in veto.pool}
    for place, name in enumerate(steps, 1):
        if (number := pool.get(fold(name))) is None:
            reason = "is not in the map pool"
        elif number in veto.taken:
            reason = "was taken already"
        elif len(veto.left) == 1:
            reason = "is the decider"
        else:
            veto = veto.then(number)
            continue
        rest = " The steps after it are left out too." if place < len(steps) else ""
        address.say(f"Step {place} of the veto cannot be used: {name} {reason}.{rest}")
        break
    return veto


def _steps(veto: Veto, taken: list[str], teams: list[str]) -> list[str]:
    return [f"{teams[t.side]} {t.verb} {name}" for t, name in zip(veto.turns, taken, strict=False)]


def _say_status(veto: Veto, taken: list[str], teams: list[str], names: tuple[str, ...]) -> None:
    if len(veto.left) == 1:
        now = f"{names[veto.left[0]]} is the decider."
    else:
        turn = veto.turns[len(taken)]
        now = f"{teams[turn.side]} {turn.verb}:"
    steps = "".join(f"{step} · " for step in _steps(veto, taken, teams))
    done = steps or "Enter the veto as it happens. "
    st.markdown(f"{plain(done)} **{plain(now)}**")


def outlook(found: VetoOutlook) -> None:
    panel, veto = found.forecaster.panel, found.veto
    teams = [panel.teams[found.team1], panel.teams[found.team2]]
    likely, advice = found.likely_maps(), found.advice()
    left, right = st.columns(2, gap="medium")
    with left:
        draw.chart(charts.likely_maps(likely, teams), "likely")
    with right:
        gains = advice.one_best[0] - advice.usual, advice.usual - advice.one_best[1]
        worth = "is worth little here" if max(gains) < _SLIGHT else "can matter here"
        best_cases = (advice.usual, advice.one_best[0]), (1 - advice.usual, 1 - advice.one_best[1])
        rises = (
            f"{plain(team)} from {usual:.1%} to {best:.1%}"
            for team, (usual, best) in zip(teams, best_cases, strict=True)
        )
        st.markdown(
            f"**The veto {worth}.** Against the other's habits, the best veto takes "
            f"{', or '.join(rises)}. Map effects are uncertain, and a team may know more than its "
            "results show."
        )
        draw.cards(
            Card("By habit", f"{advice.usual:.1%}", f"for {teams[0]}"),
            Card("Both at their best", f"{advice.both_best:.1%}", f"for {teams[0]}"),
        )
        if not veto.taken:
            draw.note(
                "These count each team's likely maps; the forecast above does once a step is in."
            )
        line = [panel.map_names[number] for number in advice.line]
        best = _steps(replace(veto, taken=()), line, teams)[len(veto.taken) :]
        draw.note(f"Best play from here: {' · '.join([*best, f'{line[-1]} decides'])}.")
    columns: Columns = {
        "map": "Map",
        "any": Column("In the series", "percent"),
        "picked_by_1": Column(f"Picked by {teams[0]}", "percent"),
        "picked_by_2": Column(f"Picked by {teams[1]}", "percent"),
        "decider": Column("Decider", "percent"),
    }
    draw.table(Table(likely, columns, "Likely maps"))
