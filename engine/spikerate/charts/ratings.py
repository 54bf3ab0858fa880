"""Charts of teams and regions."""

from collections.abc import Mapping

import pandas as pd

from spikerate.charts.basic import NO_AXIS, PERCENT, density, intervals
from spikerate.charts.frame import Chart, Spec, rule, safe, short
from spikerate.forecast.rankings import Regions

Colours = Mapping[str | None, str]

ENDS = 12
_RATING = {"title": "Rating, 90% interval"}


def top_and_bottom(table: pd.DataFrame, colours: Colours, label: str = "team") -> list[Chart]:
    """The best and the worst twelve on one scale, or all in one chart if there are no more."""
    x = _RATING | {"range": [table["low"].min() - 0.05, table["high"].max() + 0.05]}
    rest = table.iloc[ENDS:].tail(ENDS)
    ends = {f"Top {ENDS}": table.head(ENDS), f"Bottom {len(rest)}": rest}
    if len(rest) < 2:
        ends = {f"All {label}s": table}
    return [
        intervals(t, rows, label, x, group="region", colours=colours) for t, rows in ends.items()
    ]


def uncertainty(table: pd.DataFrame, colours: Colours) -> Chart:
    """The standard deviation of each rating against the maps behind it."""
    traces = _dots(table, "maps", "sd", colours, "±{y:.2f} after {x} maps")
    x = {"title": "Maps played", "rangemode": "tozero"}
    y = {"title": "Standard deviation of the rating", "rangemode": "tozero"}
    return Chart("Uncertainty against appearances", traces, x, y, 260)


def attack_and_defence(table: pd.DataFrame, colours: Colours, map_name: str) -> Chart:
    traces = _dots(table, "attack", "defence", colours, "{x:.0%} on attack, {y:.0%} on defence")
    x, y = (PERCENT | {"title": f"Rounds won on {side}"} for side in ("attack", "defence"))
    layout = {"shapes": [rule("x", 0.5), rule("y", 0.5)]}
    return Chart(f"Attack and defence on {map_name}", traces, x, y, 300, layout)


def _dots(table: pd.DataFrame, x: str, y: str, colours: Colours, hover: str) -> list[Spec]:
    """One dot per team, coloured by region."""
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": short(region) if region else "No region",
            "x": teams[x].round(4).tolist(),
            "y": teams[y].round(4).tolist(),
            "marker": {"color": colours[str(region) or None], "size": 8, "opacity": 0.8},
            "hoverinfo": "text",
            "hovertext": [
                f"{safe(team)}: {hover.format(x=across, y=up)}"
                for team, across, up in zip(teams["team"], teams[x], teams[y], strict=True)
            ],
        }
        for region, teams in table.groupby(table["region"].fillna(""))
    ]


def region_posteriors(regions: Regions, colours: Colours, title: str) -> Chart:
    traces = [
        density(draws, name, colours[name])
        for name, draws in zip(regions.names, regions.draws, strict=True)
    ]
    x = {"title": "Rating"}
    return Chart(title, traces, x, NO_AXIS, 200, {"shapes": [rule("x", 0)]})


def region_gaps(regions: Regions) -> Chart:
    gaps = regions.gaps.assign(pair=regions.gaps["first"] + " − " + regions.gaps["second"])
    return intervals("Gaps between regions", gaps, "pair", _RATING | {"title": "Gap, 90% interval"})
