"""Rating systems for any game: duels, teams, free-for-all and ties.

Importing this needs neither the dashboard nor JAX. `docs/rating-systems.md` has examples.
"""

from spikerate.games.halite_ladder import simulate_ladder
from spikerate.games.ladder import Ladder
from spikerate.games.log_file import read_games
from spikerate.games.ratings import Ratings, rate
from spikerate.games.records import Games
from spikerate.games.systems import SYSTEMS

__all__ = ["SYSTEMS", "Games", "Ladder", "Ratings", "rate", "read_games", "simulate_ladder"]
