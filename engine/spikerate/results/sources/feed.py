"""The feed: the first publisher's live files, which are renewed every three hours."""

from collections.abc import Callable
from datetime import date, timedelta

from spikerate.common.dates import now, today
from spikerate.common.errors import UnavailableError
from spikerate.common.progress import Progress, silent
from spikerate.common.words import listed, written
from spikerate.results.edits import odd_dates
from spikerate.results.records import Series
from spikerate.results.sources import pins, publisher, rosters, schedule
from spikerate.results.sources.delivery import Delivery
from spikerate.results.sources.download import MissingError, RefusedError, fetch
from spikerate.results.sources.publisher_files import PATCH_NOTES, RESULTS

FOLDERS = (
    "araise3/nrg-scrapbook/HEAD/data",
    "araise3/nrg-scrapbook/HEAD/public/data",
    "araise3/vct-2026-data-analysis/HEAD/public/data",
)
"""The publisher has moved its files before. The first of these that has sound results is used."""

CREDIT = (
    "Live results from VLR.gg, as collected in araise3/nrg-scrapbook on GitHub. "
    "Its fixtures are from Liquipedia (CC BY-SA 3.0)."
)

_EXTRAS = (schedule.FILE, *(name for name in publisher.FILES if name != RESULTS), rosters.FILE)


def _last_patch(content: bytes) -> date | None:
    notes = publisher.read_patch_notes({PATCH_NOTES: content})
    return notes[-1].released if notes else None


_LISTS: dict[str, tuple[str, Callable[[bytes], date | None], timedelta]] = {
    schedule.FILE: ("fixtures", schedule.written_on, timedelta(days=7)),
    rosters.FILE: ("rosters", lambda f: rosters.last_move(rosters.parse_rosters(f)), rosters.STALE),
    PATCH_NOTES: ("patches", _last_patch, timedelta(days=60)),
}
"""What each file lists, how to date it, and the age at which it has evidently been abandoned."""


def read_feed(progress: Progress = silent) -> Delivery:
    """Only the results are needed. Any other file that fails is left out, and named."""
    progress("Downloading the feed", 0)
    folder, files = _find()
    problems, stopped = [], {}
    for number, name in enumerate(_EXTRAS, 1):
        progress("Downloading the feed", number / (len(_EXTRAS) + 1))
        try:
            content = fetch(pins.ORIGIN, f"{folder}/{name}")
            if name in _LISTS:
                _, dated, stale = _LISTS[name]
                if (day := dated(content)) and today() - day > stale:
                    stopped[name] = f" (last on {written(day)})"
            files[name] = content
        except MissingError:
            stopped[name] = ""
        except UnavailableError as error:
            problems.append(str(error))
    if lists := [what + stopped[name] for name, (what, *_) in _LISTS.items() if name in stopped]:
        problems.insert(0, f"It has stopped publishing {listed(lists)}.")
    upcoming, fixtures = files.pop(schedule.FILE, None), None
    series, files = _series(files, problems)
    if early := {each.series_id for each in odd_dates.future(series, today())}:
        series = [each for each in series if each.series_id not in early]
        problems.append(f"Left out {len(early):,} series dated after tomorrow. Check the clock.")
    if upcoming is not None:
        fixtures = schedule.read_schedule(upcoming, series, now())
    problem = " ".join(dict.fromkeys(problems)) or None
    return Delivery(series, fixtures, problem, publisher.read_patch_notes(files))


def _find() -> tuple[str, dict[str, bytes]]:
    failures: list[UnavailableError] = []
    for folder in FOLDERS:
        try:
            files = {RESULTS: fetch(pins.ORIGIN, f"{folder}/{RESULTS}")}
        except RefusedError as error:
            failures.append(error)
            continue
        try:
            publisher.read_series(files)
        except UnavailableError as error:
            failures.append(error)
        else:
            return folder, files
    gone = UnavailableError(
        f"None of the feed's {len(FOLDERS)} addresses has {RESULTS}. It may have moved: look for a "
        "newer spikerate, or check SPIKERATE_MIRROR if it is set."
    )
    raise next((error for error in failures if not isinstance(error, MissingError)), gone)


def _series(files: dict[str, bytes], problems: list[str]) -> tuple[list[Series], dict[str, bytes]]:
    """The series, and those of the files that are sound."""
    try:
        return publisher.read_series(files), files
    except UnavailableError:
        sound = dict(files)
    for name in sorted(files.keys() - {RESULTS}):
        try:
            publisher.read_series({RESULTS: files[RESULTS], name: files[name]})
        except UnavailableError as error:
            problems.append(str(error))
            del sound[name]
    return publisher.read_series(sound), sound
