"""Where a match stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from spikerate.common.errors import SpikerateError
from spikerate.forecast.live.rounds import Score, attacks, is_over
from spikerate.results.scores import is_possible

MOST_ROUNDS = 200
_SIDES = {"attack": True, "defence": False, "": None}

TypedScore = str | Sequence[int] | None


@dataclass(frozen=True)
class Moment:
    """Everything is from team 1's side.

    Attributes
    ----------
    won
        The maps won and lost before the one in play.
    round_score
        The score of that map.
    attacking
        Whether team 1 attacks in the next round, if that is known.
    latest
        Whether it won each of the last rounds of this map, oldest first, as far as that is known.
    """

    won: Score = (0, 0)
    round_score: Score = (0, 0)
    attacking: bool | None = None
    latest: tuple[bool, ...] = ()

    def after(self, won: bool) -> "Moment":
        """One round later. The sides swap when they should."""
        ours, theirs = self.round_score
        return replace(self.at((ours + won, theirs + (not won))), latest=(*self.latest, won))

    def at(self, score: Score) -> "Moment":
        """Another score of this map, with the sides as they are then."""
        swap = attacks(sum(self.round_score)) != attacks(sum(score))
        return Moment(self.won, score, None if self.attacking is None else self.attacking != swap)

    def trail(self) -> list["Moment"]:
        """The moment before each of the `latest` rounds, and then this one."""
        ours, theirs = self.round_score
        score = ours - sum(self.latest), theirs - self.latest.count(False)
        moments = [self.at(score)]
        for won in self.latest:
            moments.append(moments[-1].after(won))
        return moments

    def next_map(self) -> "Moment":
        """The start of the map after this one, which is over."""
        ours, theirs = self.round_score
        return Moment((self.won[0] + (ours > theirs), self.won[1] + (ours < theirs)))

    def swapped(self) -> "Moment":
        """The same moment from team 2's side."""
        attacking = None if self.attacking is None else not self.attacking
        latest = tuple(not won for won in self.latest)
        return Moment(self.won[::-1], self.round_score[::-1], attacking, latest)

    def __str__(self) -> str:
        """Such as `1-0_7-5_attack_121`, which `read_moment` reads."""
        side = next(word for word, attacking in _SIDES.items() if attacking is self.attacking)
        rounds = "".join("21"[won] for won in self.latest)
        return "{}-{}_{}-{}_{}_{}".format(*self.won, *self.round_score, side, rounds).rstrip("_")

    def checked(self, best_of: int) -> "Moment":
        if max(self.won) > best_of // 2:
            raise SpikerateError(
                f"A best of {best_of} is not still being played at {_written(self.won)} in maps. "
                "Count only the maps before the one in play, or give the series' length."
            )
        score = self.round_score
        if sum(score) > MOST_ROUNDS or (is_over(score) and not is_possible(*score)):
            raise SpikerateError(
                f"No map can stand at {_written(score)}. A map ends at 13 rounds, or with a lead "
                "of two in overtime."
            )
        *earlier, _ = trail = self.trail()
        if min(trail[0].round_score) < 0 or any(is_over(each.round_score) for each in earlier):
            raise SpikerateError(
                f"Those rounds cannot lead to {_written(score)}. Correct the score or the rounds."
            )
        return self


def undone(entered: Sequence[Moment]) -> list[Moment]:
    """Without the last action. A round extends the last moment, and any other action adds one."""
    *earlier, last = entered
    chose_side = any(
        each != last and replace(each, attacking=last.attacking) == last for each in earlier[-1:]
    )
    return earlier if chose_side else [*earlier, *last.trail()[-2:-1]]


def course(entered: Sequence[Moment]) -> list[Moment]:
    """The moments that led to the last, in order. Those that a later entry corrected are left out."""
    found: list[Moment] = []
    for step in reversed([step for each in entered for step in each.trail()]):
        if not found or _precedes(step, found[-1]):
            found.append(step)
    return found[::-1]


def _precedes(one: Moment, other: Moment) -> bool:
    same_map = one.won == other.won
    early, late = (each.round_score if same_map else each.won for each in (one, other))
    return early != late and early[0] <= late[0] and early[1] <= late[1]


def parse_moment(
    won: TypedScore, round_score: TypedScore, attacking: bool | None, rounds: str | None
) -> Moment:
    """`rounds` holds a 1 or a 2 for the winner of each. Without a score, they are the whole map."""
    winners = re.sub(r"[\s,]", "", rounds or "")
    if set(winners) - set("12") or len(winners) > MOST_ROUNDS:
        raise SpikerateError(
            "The rounds are a 1 or a 2 for the team that won each, in order, such as 11212."
        )
    score = _score(round_score, "The round score") or (winners.count("1"), winners.count("2"))
    latest = tuple(winner == "1" for winner in winners)
    return Moment(_score(won, "The score in maps") or (0, 0), score, attacking, latest)


def read_moment(text: str) -> Moment:
    won, score, side, rounds, *_ = [*text.split("_"), "", "", ""]
    if side not in _SIDES:
        raise SpikerateError(f"The side cannot be {side!r}. Write attack or defence.")
    return parse_moment(won, score or None, _SIDES[side], rounds)


def _score(typed: TypedScore, what: str) -> Score | None:
    if typed is None:
        return None
    text = "-".join(map(str, typed)) if isinstance(typed, tuple | list) else str(typed)
    if not (found := re.fullmatch(r"\s*([0-9]{1,3})\s*[-–:]\s*([0-9]{1,3})\s*", text)):
        raise SpikerateError(
            f"{what} cannot be {text!r}. Give two whole numbers with the first team's first, as in 1-0."
        )
    return int(found[1]), int(found[2])


def _written(score: Score) -> str:
    return f"{score[0]}–{score[1]}"
