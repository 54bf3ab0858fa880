"""Showing a comparison of regions, ours or the study's."""

import streamlit as st

from spikerate.dashboard.widgets import draw, text
from spikerate.forecast.ratings.leaderboard import SCALE
from spikerate.forecast.ratings.rankings import Regions
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.frame import region_colours
from spikerate.present.table import Column, Table, ranges
from spikerate.results.panel import Panel


def show(regions: Regions, panel: Panel, title: str, scale: charts.Scale) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        colours = region_colours(panel.regions)
        draw.chart(charts.region_posteriors(regions, colours, title, scale), "regions")
    with right:
        draw.chart(charts.region_gaps(regions, scale), "gaps")

    gaps, table = scale.of(regions.gaps), scale.of(regions.table)
    interval = Column("90% interval", help=text.INTERVAL)
    pattern, gap, rating = "+.2f", Column("Gap", "%+.2f"), Column("Skill", "%+.2f")
    if scale.column:
        pattern, rating = ".0%", Column("Rating", "percent", SCALE)
        gap = Column("A wins a map", "percent", "The chance that A's team beats B's on one map.")
    draw.table(
        Table(
            gaps.assign(
                interval=ranges(gaps["low"], gaps["high"], pattern),
                clear=gaps["clear"].map({True: "Yes", False: "No"}),
                record=gaps["won"].astype(str) + "–" + (gaps["maps"] - gaps["won"]).astype(str),
            ),
            {
                "first": "Region A",
                "second": "Region B",
                "mean": gap,
                "interval": interval,
                "clear": Column("Larger than noise", help="The interval leaves out an even game."),
                "p_stronger": Column("A is stronger", "chance", "The chance that A really is."),
                "article": Column("In the article", "percent", "Its chance that A is stronger."),
                "maps": Column(
                    "Maps between them", "%d", "The direct evidence that the gap rests on."
                ),
                "record": "A's map record",
            },
            "Region gaps",
        ),
    )
    draw.table(
        Table(
            table.assign(interval=ranges(table["low"], table["high"], pattern)),
            {
                "region": "Region",
                "mean": rating,
                "article": Column("Article", "%+.2f"),
                "interval": interval,
                "maps": Column("Maps against other regions", "%d"),
            },
            "Region ratings",
        ),
    )
