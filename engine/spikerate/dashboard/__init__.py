"""The Streamlit dashboard: its server, its shell and what the visitor has selected."""
