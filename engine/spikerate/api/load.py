"""Opening a dataset by name."""

from spikerate.api.dataset import Dataset
from spikerate.common import home
from spikerate.common.errors import UnavailableError
from spikerate.common.progress import Progress, silent
from spikerate.ingest.first_use import open_contents


def load(
    dataset: str = home.REAL, *, official: bool = False, progress: Progress = silent
) -> Dataset:
    """Open a dataset. The real results and the simulated league are fetched or made if need be.

    With `official` it is as the public may see it, with no trace of its scrims.
    """
    return Dataset(**vars(open_contents(dataset, progress, official=official)))


def load_or_demo(dataset: str, progress: Progress = silent) -> tuple[Dataset, str | None]:
    """The dataset or, if real results cannot be had, the simulated league and the reason.

    This is for a dashboard, so a first start leaves slow downloads to finish in the background.
    """
    try:
        return Dataset(**vars(open_contents(dataset, progress, background=True))), None
    except UnavailableError as error:
        return load(home.DEMO, progress=progress), str(error.__cause__ or error)
