"""The JSON that the first Halite competition published its games in."""

from typing import Any

from spikerate.common.errors import SpikerateError
from spikerate.common.names import Register

_LAST_GOOD_WORKER = 160


def flattened(records: list[Any]) -> list[Any]:
    """Halite's games as rows, each game once and by number. Any other list is left as it is.

    A game in which a bot crashed is flagged `error`, and `suspect` too if its worker was unknown or
    one of those found faulty.
    """
    if not records or not isinstance(records[0], dict) or "users" not in records[0]:
        return records
    games: dict[int, Any] = {}
    register = Register()
    for position, game in enumerate(records, 1):
        try:
            users, worker = game["users"], game.get("workerID")
            flags = ["error"] if any(user.get("errorLogName") for user in users) else []
            if flags and (worker is None or int(worker) > _LAST_GOOD_WORKER):
                flags.append("suspect")
            seats = [
                (register.number(str(u["username"]), str(u["userID"])), u["rank"]) for u in users
            ]
            games.setdefault(int(game["gameID"]), (seats, flags))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise SpikerateError(
                f"Entry {position} is not a Halite game ({error!r}). Each needs a gameID, and users "
                "with a username, userID and rank."
            ) from None
    names = register.names()
    return [
        {"game": number, "player": names[player], "rank": rank, "flag": flags}
        for number, (seats, flags) in sorted(games.items())
        for player, rank in seats
    ]
