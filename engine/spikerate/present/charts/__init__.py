"""Functions from a result to a Plotly figure."""
