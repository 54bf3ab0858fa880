"""Everyone's rating in any game. It stands apart from `lab`, so that `games rate` starts sooner."""

import pandas as pd

from spikerate.present.table import Column, Columns, Table


def leaderboard(ratings: pd.DataFrame) -> Table:
    """`ratings` are rows of `Ratings.table`, best first."""
    columns: Columns = {
        "rank": Column("Rank", "%d"),
        "player": "Player",
        "mu": Column("Rating", "%.3f"),
        "sigma": Column("Uncertainty", "%.3f", "One standard deviation."),
        "games": Column("Games", "%d"),
    }
    rows = ratings.assign(rank=range(1, len(ratings) + 1))
    return Table(rows.dropna(axis=1, how="all"), columns, "Ratings")
