"""The meta of one map on one patch."""

import streamlit as st

from spikerate.dashboard import selection
from spikerate.dashboard.widgets import controls, draw
from spikerate.model.layers import Feature, can_give
from spikerate.present.answers import players as answers
from spikerate.present.charts.basic import GAIN, PERCENT, intervals, measuring
from spikerate.query.model import Model
from spikerate.results.period import patches_of

_SHOWN = 12


def show(model: Model) -> None:
    panel = model.contents.known(model.as_of)
    if not can_give(panel, Feature.AGENT_RATINGS):
        return draw.note("These results do not say which agents were played.")
    with st.container(horizontal=True):
        patches = patches_of(panel)[::-1]
        patch = controls.choice("Patch", selection.PATCH, patches) if patches else None
        with st.spinner("Weighing the agents"):
            table = model.agents(patch=patch)
        if table.empty:
            return draw.note("No composition is known on this patch. Choose another.")
        played = table.groupby("map")["compositions"].first().sort_values(ascending=False)
        name = controls.choice("Map", selection.AGENTS_MAP, played.index.tolist())
    table = table[table["map"] == name]
    part = answers.agents(table)
    draw.note(part.text)
    top, where = table.head(_SHOWN), part.title
    rates = top.assign(mean=top["pick_rate"], low=top["pick_low"], high=top["pick_high"])
    x = PERCENT | {"title": "Share of compositions, 90% interval", "range": [0, 1.03]}
    picks = intervals(f"Picks on {where}", rates, "agent", x, reference=None)
    x = GAIN | {"title": "Points added to the chance, 90% interval"}
    effects = intervals(f"Effects on {where}", measuring(top, "adds"), "agent", x)
    draw.side_by_side({"picks": picks, "effects": effects})
    return draw.table(part.tables[0])
