"""The hierarchical model: its layers, and the design that they make of a panel."""
