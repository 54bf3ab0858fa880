"""Opening a dataset by name, and getting the built-in ones on first use."""

from spikerate.api.dataset import Dataset
from spikerate.common import home
from spikerate.common.arguments import explained
from spikerate.common.errors import UnavailableError
from spikerate.common.progress import Progress, silent
from spikerate.query.contents import read_contents


@explained
def load(
    dataset: str = home.REAL, *, official: bool = False, progress: Progress = silent
) -> Dataset:
    """Open a dataset. The real results and the simulated league are fetched or made if need be.

    With `official` it is as the public may see it, with no trace of its scrims.
    """
    _make_if_missing(dataset, progress, background=False)
    return Dataset(**vars(read_contents(dataset, official=official)))


def load_or_demo(dataset: str, progress: Progress = silent) -> tuple[Dataset, str | None]:
    """The dataset or, if real results cannot be had, the simulated league and the reason.

    This is for a dashboard, so a first start leaves slow downloads to finish in the background.
    """
    try:
        _make_if_missing(dataset, progress, background=True)
        return load(dataset, progress=progress), None
    except UnavailableError as error:
        return load(home.DEMO, progress=progress), str(error.__cause__ or error)


def _make_if_missing(dataset: str, progress: Progress, *, background: bool) -> None:
    if not home.dataset_path(dataset).exists() and dataset in (home.REAL, home.DEMO):
        from spikerate.ingest import refresh  # the HTTP client is slow to import

        refresh.first_refresh(dataset, progress, background=background)
