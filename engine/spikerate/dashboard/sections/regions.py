"""Showing a comparison of regions, ours or the study's."""

import streamlit as st

from spikerate.charts import ratings as charts
from spikerate.charts.frame import region_colours
from spikerate.dashboard.widgets import draw, text
from spikerate.dashboard.widgets.draw import Column
from spikerate.forecast.rankings import Regions
from spikerate.results.panel import Panel


def show(regions: Regions, panel: Panel, title: str) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        draw.chart(
            charts.region_posteriors(regions, region_colours(panel.regions), title), "regions"
        )
    with right:
        draw.chart(charts.region_gaps(regions), "gaps")

    gaps, table = regions.gaps, regions.table
    interval = Column("90% interval", help=text.INTERVAL)
    draw.table(
        gaps.assign(
            interval=draw.ranges(gaps["low"], gaps["high"], "+.2f"),
            record=gaps["won"].astype(str) + "–" + (gaps["maps"] - gaps["won"]).astype(str),
        ),
        {
            "first": "Region A",
            "second": "Region B",
            "p_stronger": Column(
                "P(A > B)", "percent", "The chance that A is really the stronger."
            ),
            "article": Column("Article's P(A > B)", "percent"),
            "mean": Column("Gap", "%+.2f", "In log odds of winning a map."),
            "interval": interval,
            "maps": Column("Maps between them", "%d", "The direct evidence that the gap rests on."),
            "record": "A's map record",
        },
        "Region gaps",
    )
    draw.table(
        table.assign(interval=draw.ranges(table["low"], table["high"], "+.2f")),
        {
            "region": "Region",
            "mean": Column("Rating", "%+.2f", text.RATING),
            "article": Column("Article", "%+.2f"),
            "interval": interval,
            "maps": Column("Maps against other regions", "%d"),
        },
        "Region ratings",
    )
