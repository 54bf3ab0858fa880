"""Elo on a CSV file of duels, as a user of `evalica` or `riix` would write it."""

import sys

library, file = sys.argv[1:]
if library == "evalica":
    import evalica
    import pandas as pd

    duels = pd.read_csv(file)
    print(
        evalica.elo(duels["winner"], duels["loser"], [evalica.Winner.X] * len(duels)).scores.head()
    )
else:
    import polars as pl
    from riix.models.elo import Elo
    from riix.utils.data_utils import MatchupDataset

    duels = pl.read_csv(file).with_columns(won=1.0, day=pl.date(2026, 1, 1))
    games = MatchupDataset(duels, ["winner", "loser"], "won", datetime_col="day")
    model = Elo(games.competitors)
    model.fit_dataset(games)
    model.print_leaderboard(5)
