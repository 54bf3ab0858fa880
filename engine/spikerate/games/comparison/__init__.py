"""Which rating system suits these games? The comparisons of two articles, and what they lack."""
