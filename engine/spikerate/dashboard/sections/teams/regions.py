"""Showing a comparison of regions, ours or the study's."""

import streamlit as st

from spikerate.dashboard.widgets import draw
from spikerate.forecast.ratings.rankings import Regions
from spikerate.present.answers.regions import tables
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.frame import region_colours
from spikerate.results.panel import Panel


def show(regions: Regions, panel: Panel, title: str, scale: charts.Scale) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        colours = region_colours(panel.regions)
        draw.chart(charts.region_posteriors(regions, colours, title, scale), "regions")
    with right:
        draw.chart(charts.region_gaps(regions, scale), "gaps")
    for table in tables(regions, scale):
        draw.table(table)
