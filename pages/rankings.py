"""Who is best, and how sure is that?"""

import streamlit as st

from spikerate.charts import ratings as charts
from spikerate.charts.frame import region_colours
from spikerate.ui import controls, draw, text, view
from spikerate.ui.draw import Column
from spikerate.words import written

EVERYWHERE = "All regions"

current = view.current()
everything = current.dataset.panel
answer = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    region = EVERYWHERE
    if everything.regions:
        region = controls.choice("Region", "region", [region, *sorted(everything.regions)], region)
    forecaster = current.forecaster(controls.as_of(everything))
    inactive = st.toggle(
        "Show inactive teams",
        key="inactive",
        bind="query-params",
        help="Teams that have not played in the last 200 days of results.",
    )

teams = view.team_ratings(forecaster, inactive=inactive)
if region != EVERYWHERE:
    teams = teams[teams["region"] == region]
if teams.empty:
    st.info("No team of this region was active then. Choose another region or date.")
    st.stop()

best = teams.iloc[0]
with answer:
    when = f"As known on {written(forecaster.as_of)}, " if forecaster.as_of else ""
    doubt = f"though its true rank could be anywhere from {best['rank_low']} to {best['rank_high']}"
    if best["rank_high"] == 1:
        doubt = "clear of everyone else"
    draw.lead(
        f"{when}{{}} rates highest{' in its region' * (region != EVERYWHERE)}, {doubt}.",
        best["team"],
    )

colours = region_colours(everything.regions)
labelled = teams.assign(team=teams["team"].where(teams["active"], "† " + teams["team"]))
ends = charts.top_and_bottom(labelled, colours)
for number, (column, chart) in enumerate(
    zip(st.columns(len(ends), gap="medium"), ends, strict=True)
):
    with column:
        draw.chart(chart, f"end_{number}")
draw.note(f"Rating: {text.RATING}" + " † marks an inactive team." * inactive)
current.say_basis(forecaster)

st.header("Every team")
rows = teams.assign(
    interval=draw.ranges(teams["low"], teams["high"], "+.2f"),
    ranks=draw.ranges(teams["rank_low"], teams["rank_high"], "d"),
    status=teams["active"].map({True: "Active", False: "Inactive"}) if inactive else None,
)
columns: dict[str, Column | str] = {
    "rank": Column("Rank", "%d"),
    "team": "Team",
    "mean": Column("Rating", "%+.2f", text.RATING),
    "interval": Column("90% interval", help=text.INTERVAL),
    "ranks": Column(
        "Rank range", help="The model is 90% sure that the true rank is in this range."
    ),
    "region": "Region",
    "maps": Column("Maps", "%d"),
    "last_played": Column("Last played", "date"),
    "status": "Status",
}
draw.table(rows.dropna(axis=1, how="all"), columns, "Team ratings")

draw.chart(charts.uncertainty(labelled, colours), "uncertainty")
draw.note("More maps narrow a rating, but with the time layer on, drift sets a floor.")
