"""The meta of one map on one patch."""

from datetime import date

import streamlit as st

from spikerate.dashboard import selection, view
from spikerate.dashboard.widgets import controls, draw
from spikerate.model.layers import usable
from spikerate.present.charts.basic import GAIN, PERCENT, intervals, measuring
from spikerate.present.table import Column, Columns, Table, ranges
from spikerate.results.period import patches_of

_SHOWN = 12
_COLUMNS: Columns = {
    "agent": "Agent",
    "picks": Column("Picks", "%d"),
    "pick_rate": Column("Pick rate", "percent"),
    "pick_interval": "90% interval of the rate",
    "adds": Column("Effect", "gain", "What it adds to the chance of a map, over the average pick."),
    "interval": "90% interval of the effect",
}


def show(current: view.View, as_of: date | None) -> None:
    panel = current.dataset.known(as_of)
    if not usable(panel, ("agents",)):
        return draw.note("These results do not say which agents were played.")
    with st.container(horizontal=True):
        patches = patches_of(panel)[::-1]
        patch = controls.choice("Patch", selection.PATCH, patches) if patches else None
        with st.spinner("Weighing the agents"):
            table = current.dataset.agents(patch=patch, layers=current.layers, as_of=as_of)
        if table.empty:
            return draw.note("No composition is known on this patch. Choose another.")
        played = table.groupby("map")["compositions"].first().sort_values(ascending=False)
        name = controls.choice("Map", selection.AGENTS_MAP, played.index.tolist())
    table = table[table["map"] == name]
    clear = table.loc[(table["low"] > 0) | (table["high"] < 0), "agent"].tolist()
    draw.note(
        f"{table['agent'].iloc[0]} is the most picked on {name}, in {table['picks'].iloc[0]} of "
        f"{played[name]} compositions. Effects allow for who played, and "
        + (
            f"only these are larger than noise: {', '.join(clear)}."
            if clear
            else "none is larger than noise."
        )
    )
    top, where = table.head(_SHOWN), name + f", patch {patch}" * bool(patch)
    rates = top.assign(mean=top["pick_rate"], low=top["pick_low"], high=top["pick_high"])
    left, right = st.columns(2, gap="medium")
    with left:
        x = PERCENT | {"title": "Share of compositions, 90% interval", "range": [0, 1.03]}
        draw.chart(intervals(f"Picks on {where}", rates, "agent", x, reference=None), "picks")
    with right:
        x = GAIN | {"title": "Chance of the map over the average pick, 90% interval"}
        draw.chart(intervals(f"Effects on {where}", measuring(top, "adds"), "agent", x), "effects")
    table = table.assign(
        pick_interval=ranges(table["pick_low"], table["pick_high"], ".0%"),
        interval=ranges(table["adds_low"], table["adds_high"], "+.1%"),
    )
    return draw.table(Table(table, _COLUMNS, "Agents"))
