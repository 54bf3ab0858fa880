"""The dashboard's navigation. `spikerate` serves it, and so does `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from spikerate.dashboard import gate
from spikerate.dashboard.shell import run_page

FOLDER = Path(__file__).resolve().parent / "pages"

# File, title and address. No icons: Streamlit would fetch each from Google for the browser tab.
MENU = {
    "Forecasts": (
        ("head_to_head", "Head to head", ""),
        ("matches", "Matches", "matches"),
        ("season", "Season", "season"),
        ("events", "Events", "events"),
        ("tournament", "Tournament", "tournament"),
    ),
    "Teams": (
        ("rankings", "Rankings", "rankings"),
        ("team", "Team", "team"),
        ("players", "Players", "players"),
        ("player", "Player", "player"),
        ("rosters", "Rosters", "rosters"),
        ("candidates", "Candidates", "candidates"),
        ("regions", "Regions", "regions"),
    ),
    "Your data": (("data", "Data", "data"),),
    "The model and the lab": (
        ("calibration", "Calibration", "calibration"),
        ("layers", "Layers", "layers"),
        ("diagnostics", "Diagnostics", "diagnostics"),
        ("study", "2023 study", "study"),
        ("rating_systems", "Rating systems", "rating-systems"),
    ),
}
PAGES = tuple(page for group in MENU.values() for page in group)


def main() -> None:
    groups = {
        heading: [
            st.Page(
                FOLDER / f"{file}.py", title=title, url_path=address or None, default=not address
            )
            for file, title, address in pages
        ]
        for heading, pages in MENU.items()
    }
    run_page(groups)


# A callable entry point: otherwise a cold server runs a deep link's page without this navigation.
app = st.App(main, middleware=gate.MIDDLEWARE, lifespan=gate.lifespan)
