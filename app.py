"""The dashboard's navigation. `spikerate` serves it, and so does `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from spikerate.ui.shell import run_page

FOLDER = Path(__file__).resolve().parent / "pages"

PAGES = (
    ("head_to_head", "Head to head", "swords", ""),
    ("rankings", "Rankings", "leaderboard", "rankings"),
    ("regions", "Regions", "public", "regions"),
    ("calibration", "Calibration", "target", "calibration"),
    ("layers", "Layers", "layers", "layers"),
    ("study", "2023 study", "science", "study"),
    ("data", "Data", "database", "data"),
)


def main() -> None:
    pages = [
        st.Page(
            FOLDER / f"{file}.py",
            title=title,
            icon=f":material/{icon}:",
            url_path=address or None,
            default=not address,
        )
        for file, title, icon, address in PAGES
    ]
    run_page(st.navigation(pages, expanded=True))


# A callable entry point: otherwise a cold server runs a deep link's page without this navigation.
app = st.App(main)
