"""Showing a comparison of regions, ours or the study's."""

from spikerate.dashboard.widgets import draw
from spikerate.forecast.ratings.rankings import Regions
from spikerate.present.answers.regions import tables
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.frame import region_colours
from spikerate.results.panel import Panel


def show(regions: Regions, panel: Panel, title: str, scale: charts.Scale) -> None:
    each = charts.region_posteriors(regions, region_colours(panel.regions), title, scale)
    draw.side_by_side({"regions": each, "gaps": charts.region_gaps(regions, scale)})
    for table in tables(regions, scale):
        draw.table(table)
