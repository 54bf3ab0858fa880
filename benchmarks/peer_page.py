"""The least that a Streamlit page can be: one widget and one 200-point chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

name = st.selectbox("Team", [f"Team {number:02}" for number in range(60)], key="team1")
y = np.random.default_rng(int(name[-2:])).normal(size=200).cumsum()
st.plotly_chart(go.Figure(go.Scatter(y=y), {"title": {"text": name}}), key="posterior")
