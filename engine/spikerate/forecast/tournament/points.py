"""What a right pick is worth in each round."""

from collections.abc import Mapping, Sequence

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.forecast.tournament.bracket import Bracket

MOST_POINTS = 1000


def points_by_round(bracket: Bracket, *chosen: Mapping[str, object]) -> dict[str, float]:
    """Every round in order of play. Each of `chosen` overrides the usual points and those before."""
    points = _usual(bracket)
    rounds = {fold(name): name for name in points}
    for name, value in (item for table in chosen for item in table.items()):
        if name not in points and fold(name) not in rounds:
            raise SpikerateError(
                f"There are points for {name!r}, which is not a round of this tournament. "
                f"Choose from {', '.join(list(points)[:30])}."
            )
        points[name if name in points else rounds[fold(name)]] = checked_points(name, value)
    return points


def checked_points(name: str, value: object) -> float:
    try:
        if 0 <= (number := float(str(value))) <= MOST_POINTS:
            return number
    except ValueError:
        pass
    raise SpikerateError(
        f"{name} cannot be worth {value!r} points. Give a number from 0 to {MOST_POINTS:,}."
    )


def parse_points(texts: Sequence[str]) -> dict[str, float]:
    """From texts such as `Final=8`."""
    points = {}
    for text in texts:
        name, _, value = text.rpartition("=")
        if not name.strip():
            raise SpikerateError(
                f'Give points as a round and a number, as in "Final=8", not {text!r}.'
            )
        points[name.strip()] = checked_points(name.strip(), value)
    return points


def _usual(bracket: Bracket) -> dict[str, float]:
    """They double each round where every defeat is final, and otherwise rise by one."""
    read = {side for match in bracket.matches for side in match.sides}
    forgiving = {match.section for match in bracket.matches if match.loser in read}
    depth: dict[int, int] = {}
    points: dict[str, float] = {}
    for match in bracket.matches:
        before = max(depth.get(side, 0) for side in match.sides)
        depth[match.winner] = depth[match.loser] = before + 1
        worth = min(before + 1 if match.section in forgiving else 2**before, MOST_POINTS)
        points[match.round] = float(max(worth, points.get(match.round, 0)))
    return points
