"""VLR.gg's pages, saved or crawled, into a dataset."""

from pathlib import Path

from spikerate.common import home
from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress, silent
from spikerate.ingest.imports import Imported, Which, add_reading, destination
from spikerate.results.records import Reading
from spikerate.results.sources.vlr.crawl import crawl_event
from spikerate.results.sources.vlr.pages import Harvest
from spikerate.results.sources.vlr.saved import read_folder


def scrape_saved(
    folder: str | Path,
    dataset: str = home.REAL,
    *,
    update: Which = False,
    rematches: Which | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Add the results and fixtures among a folder's pages. Needs no network."""
    destination(dataset)  # refuse before the slow part
    return _add(read_folder(Path(folder), progress), dataset, update, rematches, dry_run)


def scrape_event(
    event_id: int,
    dataset: str = home.REAL,
    *,
    have_permission: bool,
    update: Which = False,
    rematches: Which | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Crawl an event and add its finished matches. A dry run still fetches and caches them."""
    if not have_permission:
        raise SpikerateError(
            "VLR.gg's terms are reported to forbid automated access without written permission. "
            "Read https://www.vlr.gg/terms and ask the site, then add --have-permission. "
            "Saved pages are read with --saved DIR."
        )
    if event_id < 1:
        raise SpikerateError(
            f"{event_id} is not an event id. Use the number in the event's address."
        )
    destination(dataset)
    return _add(crawl_event(event_id, progress), dataset, update, rematches, dry_run)


def _add(
    harvest: Harvest, dataset: str, update: Which, rematches: Which | None, dry_run: bool
) -> Imported:
    done = Imported(dataset, added=0, skipped=0, repeated=0, problems=[])
    if records := harvest.records:
        done = add_reading(
            Reading(records, []),
            dataset,
            label="VLR.gg pages",
            update=update,
            rematches=rematches,
            dry_run=dry_run,
        )
    return done._replace(
        skipped=done.skipped + harvest.refused_maps, problems=harvest.problems + done.problems
    )
