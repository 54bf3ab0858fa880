"""The dashboard's navigation. `spikerate` serves it, and so does `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from spikerate.dashboard.shell import run_page

FOLDER = Path(__file__).resolve().parent / "pages"

# File, title and address. No icons: Streamlit would fetch each from Google for the browser tab.
PAGES = (
    ("head_to_head", "Head to head", ""),
    ("rankings", "Rankings", "rankings"),
    ("team", "Team", "team"),
    ("tournament", "Tournament", "tournament"),
    ("regions", "Regions", "regions"),
    ("calibration", "Calibration", "calibration"),
    ("layers", "Layers", "layers"),
    ("study", "2023 study", "study"),
    ("rating_systems", "Rating systems", "rating-systems"),
    ("data", "Data", "data"),
)


def main() -> None:
    pages = [
        st.Page(
            FOLDER / f"{file}.py",
            title=title,
            url_path=address or None,
            default=not address,
        )
        for file, title, address in PAGES
    ]
    run_page(pages)


# A callable entry point: otherwise a cold server runs a deep link's page without this navigation.
app = st.App(main)
