"""A season: events that are chained by places and points, filled in by results and played out."""
