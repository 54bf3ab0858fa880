"""Which region is strongest, and on how much evidence?"""

import streamlit as st

from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections import regions
from spikerate.dashboard.widgets import controls, draw
from spikerate.forecast.rankings import region_ratings

MEASURES = ("Average team", "Region layer alone")


@shell.page
def show() -> None:
    current = view.current()
    answer = st.container()
    with st.container(horizontal=True):
        forecaster = current.forecaster(controls.as_of(current.dataset.panel))
        measure = MEASURES[0]
        if "region" in forecaster.layers:
            measure = controls.segments(
                "Measure",
                selection.MEASURE,
                MEASURES,
                help="The average team counts everything the model knows, with teams weighted by their "
                "recent maps. The layer alone is what belonging to the region adds to any team.",
            )

    compared = region_ratings(forecaster, layer_only=measure != MEASURES[0])
    if len(compared.names) < 2:
        with answer:
            draw.lead(
                "These results have fewer than two active regions, so there is none to compare."
            )
        draw.note("Import a file with the columns region1 and region2 to fill this page.")
        return

    closest = compared.gaps.iloc[0]
    with answer:
        draw.lead(
            "{} looks the strongest region, with a {} chance of really being ahead of {}.",
            closest["first"],
            f"{closest['p_stronger']:.0%}",
            closest["second"],
        )
    regions.show(compared, current.dataset.panel, f"Each region: {measure.lower()}")
    current.say_basis(forecaster)
