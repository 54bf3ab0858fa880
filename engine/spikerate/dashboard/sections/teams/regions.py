"""Showing a comparison of regions, ours or the study's, or of tiers."""

from spikerate.dashboard.widgets import draw
from spikerate.forecast.ratings.rankings import Regions
from spikerate.present.answers.regions import tables
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.frame import region_colours
from spikerate.results.panel import Panel


def show(regions: Regions, panel: Panel, title: str, scale: charts.Scale) -> None:
    tiered = regions.noun == "tier"
    colours = region_colours(panel.tiers if tiered else panel.regions)
    drawn = (
        charts.region_posteriors(regions, colours, title, scale),
        charts.region_gaps(regions, scale),
    )
    keys = ("tiers", "tier_gaps") if tiered else ("regions", "gaps")
    draw.side_by_side(dict(zip(keys, drawn, strict=True)))
    for table in tables(regions, scale):
        draw.table(table)
