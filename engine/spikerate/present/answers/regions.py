"""A comparison of regions, ours or the study's."""

from spikerate.common.words import chance
from spikerate.forecast.ratings.rankings import Regions
from spikerate.present.answer import Card, Lead
from spikerate.present.answers.rankings import RATING
from spikerate.present.charts.ratings import Scale
from spikerate.present.table import INTERVAL, Column, Columns, Table, ranges

_CARDS = 4


def lead(regions: Regions) -> Lead:
    closest = regions.gaps.iloc[0]
    said = "{} looks the strongest region, with a {} chance of really being ahead of {}."
    return Lead(said, closest["first"], chance(closest["p_stronger"], 0), closest["second"])


def cards(regions: Regions) -> list[Card]:
    best = regions.table.head(_CARDS)
    spans = ranges(best["chance_low"], best["chance_high"], ".0%")
    rows = zip(best["region"], best["chance"], spans, strict=True)
    return [Card(name, f"{rating:.0%}", str(span)) for name, rating, span in rows]


def tables(regions: Regions, scale: Scale) -> list[Table]:
    """The gap between each two regions, and each one's rating."""
    gaps, rated = scale.of(regions.gaps), scale.of(regions.table)
    pattern, gap, rating = "+.2f", Column("Gap", "%+.2f"), Column("Skill", "%+.2f")
    if scale.column:
        pattern, rating = ".0%", RATING
        gap = Column("A wins a map", "percent", "The chance that A's team beats B's on one map.")
    gaps = gaps.assign(
        interval=ranges(gaps["low"], gaps["high"], pattern),
        clear=gaps["clear"].map({True: "Yes", False: "No"}),
        record=gaps["won"].astype(str) + "–" + (gaps["maps"] - gaps["won"]).astype(str),
    )
    between: Columns = {
        "first": "Region A",
        "second": "Region B",
        "mean": gap,
        "interval": INTERVAL,
        "clear": Column("Larger than noise", help="The interval leaves out an even game."),
        "p_stronger": Column("A is stronger", "chance", "The chance that A really is."),
        "article": Column("In the article", "percent", "Its chance that A is stronger."),
        "maps": Column("Maps between them", "%d", "The direct evidence that the gap rests on."),
        "record": "A's map record",
    }
    each: Columns = {
        "region": "Region",
        "mean": rating,
        "article": Column("Article", "%+.2f"),
        "interval": INTERVAL,
        "maps": Column("Maps against other regions", "%d"),
    }
    rated = rated.assign(interval=ranges(rated["low"], rated["high"], pattern))
    return [Table(gaps, between, "Region gaps"), Table(rated, each, "Region ratings")]
