"""The button on Head to head that saves the forecast as an image."""

import streamlit as st

from spikerate.dashboard import view
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.match.prediction import Prediction
from spikerate.present.card import draw_card, missing_letters


def button(prediction: Prediction) -> None:
    """The image is drawn only when the button is clicked."""
    source = view.source_line()
    st.download_button(
        "Save as image",
        lambda: draw_card(prediction, source).png,
        "forecast.png",
        "image/png",
        key="download_card",
        on_click="ignore",
        type="tertiary",
        icon=":material/image:",
        help=plain(" ".join(missing_letters(prediction))) or None,
    )
