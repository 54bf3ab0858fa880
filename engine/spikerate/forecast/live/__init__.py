"""The chance during a match: within a map, and then over the series."""
