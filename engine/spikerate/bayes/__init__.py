"""The hierarchical model: one design, read by the quick filter and by NumPyro."""
