"""Which rows are of one match, and in what order they were played."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

from spikerate.common.names import fold
from spikerate.common.tables.checks import runs_newest_first
from spikerate.results.identity.unnamed import is_unnamed
from spikerate.results.sheets.map_rows import grouped
from spikerate.results.sheets.rows import Result, Row, identities, is_scrim, result_or_none

_BETWEEN_MAPS = timedelta(hours=2, minutes=30)
"""The longest from the start of one map to that of the next."""

_TEAMS = ("team1", "team2", "teams")
_OF_A_MATCH = ("date", "time", "series_id", "kind", "event", "stage", "tier", "best_of")


def fill_continued(rows: list[Row]) -> None:
    """A sheet may give the teams, the date or the event only beside the first map of a match."""
    later = []
    for above, row in pairwise(rows):
        if not row["map"] or row.line > above.line + 1:
            continue
        if any(row[f] not in ("", above[f]) for f in ("date", "series_id") if above[f]):
            continue
        if not row["team2"] and row["team1"] in ("", above["team1"]) and not row["date"]:
            row |= {field: above[field] for field in _TEAMS if field in row}
        if row["team2"] and sorted(identities(row)) == sorted(identities(above)):
            later.append((above, row))
    for field in _OF_A_MATCH:  # one empty cell among many is a slip, and no habit
        if 2 * sum(not row[field] for _, row in later) > len(later):
            for above, row in later:
                if above[field] and not row[field]:
                    row[field] = above[field]


def in_sittings(rows: list[Row]) -> list[Row]:
    """Rows of maps with no id take the time, event and stage of the first map of their match.

    A match goes on while the same teams start another map soon, until one of them has won it.
    """
    sittings: list[list[Row]] = []
    latest: dict[str, list[Row]] = {}
    apart = Counter[str]()
    for row in sorted(rows, key=lambda row: row["time"]):
        if is_unnamed(row["team2"]) and not row["series_id"] and not row["whole"]:
            apart[row["time"]] += 1  # nothing says that two maps had the same opponent
            row["rematch"] = str(apart[row["time"]])
        elif row["time"] and not row["series_id"] and not row["whole"]:
            one, other = identities(row)
            sitting = latest.get(one)
            if sitting is None or sitting is not latest.get(other) or not _goes_on(sitting, row):
                sittings.append(sitting := [])
            sitting.append(row)
            latest[one] = latest[other] = sitting
    for sitting in sittings:
        shared = {f: next((r[f] for r in sitting if r[f]), "") for f in ("time", "event", "stage")}
        for row in sitting:
            row |= {"start": row["time"], **shared}
    return rows


def _goes_on(sitting: list[Row], row: Row) -> bool:
    last = sitting[-1]
    if sorted(identities(row)) != sorted(identities(last)):
        return False
    for field in ("event", "stage"):
        named = next((each[field] for each in sitting if each[field]), "")
        if named and row[field] and fold(named) != fold(row[field]):
            return False
    if is_scrim(row["kind"]) != is_scrim(last["kind"]):
        return False
    if row["time"] == last["time"]:
        return True
    if not row["map"] and (result_or_none(row) or Result()).score1 is None:
        return False  # it may well be a whole match
    gap = datetime.fromisoformat(row["time"]) - datetime.fromisoformat(last["time"])
    replayed = row["map"] and any(fold(each["map"]) == fold(row["map"]) for each in sitting)
    return gap <= _BETWEEN_MAPS and not replayed and not _is_decided(sitting)


def _winners(rows: list[Row]) -> list[str]:
    results = ((row, (result_or_none(row) or Result()).winner) for row in rows)
    return [identities(row)[winner - 1] for row, winner in results if winner]


def _is_decided(sitting: list[Row]) -> bool:
    length = fold(sitting[0]["best_of"]).removeprefix("bo").strip()
    wins = Counter(_winners(sitting))
    return 2 * max(wins.values(), default=0) > (int(length) if length.isdecimal() else 5)


def in_playing_order(rows: list[Row]) -> list[Row]:
    """Rows of maps, oldest first. In a file that runs newest first, so may a match's maps."""
    times = [datetime.fromisoformat(row["time"]) for row in rows if row["time"]]
    matches = grouped(rows, _match)
    if runs_newest_first([(time - datetime.min).total_seconds() for time in times]):
        matches.reverse()
        if sum(map(_ends_with_its_winner, matches)) <= 0:
            matches = [match if match[0]["whole"] else match[::-1] for match in matches]
    elif not any(row["start"] not in ("", row["time"]) for row in rows):
        return rows
    return [row for match in matches for row in sorted(match, key=_turn)]


def _match(row: Row) -> tuple[str, ...]:
    return row["series_id"] or row["time"], row["rematch"], *sorted(identities(row))


def _turn(row: Row) -> tuple[str, int]:
    number = row["map_number"]
    return row["start"] or row["time"], int(number) if number.isdecimal() else 0


def _ends_with_its_winner(match: list[Row]) -> int:
    """1 if only the last row's map went to the winner of the match, and -1 if only the first's."""
    winners = _winners(match)
    if not winners or 2 * winners.count(best := max(winners, key=winners.count)) == len(winners):
        return 0
    return (winners[-1] == best) - (winners[0] == best)
