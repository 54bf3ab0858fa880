"""From rows of rounds to rows of maps."""

from typing import NamedTuple

from spikerate.common.names import fold
from spikerate.common.tables.cells import BadCellError, whole_number
from spikerate.results import scores
from spikerate.results.records import SIDES
from spikerate.results.sheets.map_rows import grouped, in_turns, meeting
from spikerate.results.sheets.rows import (
    Findings,
    Result,
    Row,
    identities,
    is_attack,
    is_scrim,
    listed_team,
    result_of,
)


class _Round(NamedTuple):
    """Who won it, and who attacked if `side` is that of the row's team 1, or that of the winner."""

    winner: int
    attackers: tuple[int | None, int | None]


def by_map(rows: list[Row]) -> list[list[Row]]:
    """Each round may have a time of its own, so the day stands in for the date."""
    return grouped(rows, lambda row: meeting(row.but(time=row["time"][:10])))


def from_rounds(rows: list[Row], findings: Findings) -> list[Row]:
    """A map starts again where a round's number comes round again."""
    maps = []
    for group in by_map(rows):
        for played in in_turns(group, lambda row: (fold(row["player"]), row["round"] or row.line)):
            with findings.reading(played):
                maps.append((played, *_played(played)))
    # Teams keep a side for a half, which shows whose side the sheet gives.
    whose = max((0, 1), key=lambda each: sum(bool(_sides(rounds, each)) for *_, rounds in maps))
    joined = []
    for played, result, rounds in maps:
        sides = _sides(rounds, whose)
        if not sides and any(each.attackers[whose] for each in rounds):
            findings.note(
                played, "the sides do not change at half time alone, so they are left out."
            )
        joined.append(played[0].but(**result.cells(), **sides))
    return sorted(joined, key=lambda row: row.line)


def _played(rows: list[Row]) -> tuple[Result, list[_Round]]:
    first, rounds, totals = identities(rows[0])[0], dict[int, _Round](), []
    for position, row in enumerate(rows, 1):
        turned = identities(row)[0] != first
        own, other = (2, 1) if turned else (1, 2)
        number = whole_number(row["round"].lower().removeprefix("round").lstrip("r #"), "round")
        attacks, won_by_attack = is_attack(row["side"]), is_attack(row["winner"])
        if named := listed_team(row, "attacker"):
            attacks = named == 1
        winner = listed_team(row, "winner") or listed_team(row, "score")
        if winner is None and attacks is not None and won_by_attack is not None:
            winner = 1 if attacks == won_by_attack else 2
        if winner is None:  # a running score, or the final one, may stand in
            total = result_of(row)
            if None not in total:
                totals.append(total.swapped() if turned else total)
            continue
        winner = own if winner == 1 else other
        by_row = None if attacks is None else own if attacks else other
        by_winner = by_row if named or attacks is None else winner if attacks else 3 - winner
        held = rounds.setdefault(
            position if number is None else number, _Round(winner, (by_row, by_winner))
        )
        if held.winner != winner:
            raise BadCellError(f"round {number} has two winners. Correct one.")
    if rounds:
        start = min(1, *rounds)
        if gap := next((n for n in range(start, max(rounds)) if n not in rounds), None):
            raise BadCellError(f"round {gap} has no winner, so the map's score is unknown. Add it.")
        won = sum(each.winner == 1 for each in rounds.values())
        lost = len(rounds) - won
    elif totals:
        won, lost = max(((t.score1 or 0, t.score2 or 0) for t in totals), key=sum)
    else:
        return Result(), []
    if not scores.is_possible(won, lost, scrim=is_scrim(rows[0]["kind"])):
        raise BadCellError(
            f"the rounds make {won}-{lost}, which ends no map. Add the missing rounds, "
            "or mark a scrim in a kind column."
        )
    return Result(None, won, lost), [rounds[number] for number in sorted(rounds)]


def _sides(rounds: list[_Round], whose: int) -> dict[str, str]:
    halves = rounds[: scores.HALF], rounds[scores.HALF : 2 * scores.HALF]
    attackers = [{each.attackers[whose] for each in half} - {None} for half in halves]
    if attackers not in ([{1}, {2}], [{2}, {1}]):
        return {}
    attack, defence = halves if attackers[0] == {1} else halves[::-1]
    counted = ((attack, 1), (defence, 1), (defence, 2), (attack, 2))
    won = (str(sum(each.winner == team for each in half)) for half, team in counted)
    return dict(zip(SIDES, won, strict=True))
