"""Entering a veto as it happens, and showing what is likely and what is best."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from spikerate.charts import match as charts
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.draw import Card, Column
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.veto import LARGEST_POOL, Veto, VetoOutlook

_SLIGHT = 0.02

_outlook = lru_cache(maxsize=4)(VetoOutlook)


def enter(
    forecaster: Forecaster, teams: tuple[int, int], best_of: int, *, double_ban: bool
) -> VetoOutlook | None:
    """The veto so far. None if these results have too few maps for one."""
    panel = forecaster.panel
    if len(panel.map_pool) < max(best_of, 2):
        return None
    with st.container(border=True, gap="xsmall", key="veto"):
        status, buttons = st.container(), st.container(horizontal=True, gap="xsmall")
        with buttons:
            choices = st.container(horizontal=True, gap="xsmall", width="content")
            with st.popover("Set up", icon=":material/tune:", type="tertiary"):
                opener = controls.segments("Who vetoes first", "opens", ["Team", "Opponent"])
                pool = st.multiselect(
                    "Map pool",
                    sorted(panel.map_names),
                    [panel.map_names[number] for number in panel.map_pool],
                    key="pool",
                    help="From the latest stage in the results. Type a name to add a new map.",
                    max_selections=LARGEST_POOL,
                    accept_new_options=True,
                    bind="query-params",
                )
        forecaster = forecaster.knowing(pool)
        names, numbers = forecaster.panel.map_names, tuple(map(forecaster.panel.find_map, pool))
        if len(set(numbers)) < max(best_of, 2):
            status.info(f"Add maps to the pool: this veto needs at least {max(best_of, 2)}.")
            return None
        veto = Veto(tuple(dict.fromkeys(numbers)), best_of, int(opener != "Team"), double_ban)
        match = ([panel.teams[team] for team in teams], best_of, double_ban)
        if st.session_state.setdefault("veto_of", match) != match:
            st.session_state["veto_of"] = match
            controls.carry("veto", [])
        for name in controls.carried("veto"):
            if len(veto.left) > 1 and name in [names[number] for number in veto.left]:
                veto = veto.then(names.index(name))
        taken = [names[number] for number in veto.taken]
        with status:
            _say_status(veto, taken, match[0], names)
        with choices:
            for number in veto.left if len(veto.left) > 1 else ():
                step = ["veto", [*taken, names[number]]]
                st.button(
                    plain(names[number]), f"take_{number}", on_click=controls.carry, args=step
                )
            if taken:
                back = ["veto", taken[:-1]]
                st.button(
                    "Undo",
                    "undo",
                    on_click=controls.carry,
                    args=back,
                    type="tertiary",
                    icon=":material/undo:",
                )
    return _outlook(forecaster, *teams, veto)


def _steps(veto: Veto, taken: list[str], teams: list[str]) -> list[str]:
    return [f"{teams[t.side]} {t.verb} {name}" for t, name in zip(veto.turns, taken, strict=False)]


def _say_status(veto: Veto, taken: list[str], teams: list[str], names: tuple[str, ...]) -> None:
    if len(veto.left) == 1:
        now = f"{names[veto.left[0]]} is the decider."
    else:
        turn = veto.turns[len(taken)]
        now = f"{teams[turn.side]} {turn.verb}:"
    done = (
        "".join(f"{step} · " for step in _steps(veto, taken, teams))
        or "Enter the veto as it happens. "
    )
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
        st.markdown(
            f"**The veto {worth}.** Against the other's habits, the best veto gains "
            + " and ".join(
                f"{plain(t)} {100 * g:.1f} points" for t, g in zip(teams, gains, strict=True)
            )
            + ". Map effects are uncertain, and a team may know more than its results show."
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
    columns: draw.Columns = {
        "map": "Map",
        "any": Column("In the series", "percent"),
        "picked_by_1": Column(f"Picked by {teams[0]}", "percent"),
        "picked_by_2": Column(f"Picked by {teams[1]}", "percent"),
        "decider": Column("Decider", "percent"),
    }
    draw.table(likely, columns, "Likely maps")
