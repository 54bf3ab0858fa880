"""Opening a dataset by name. The built-in ones are fetched or made on first use."""

from spikerate.common import home
from spikerate.common.progress import Progress, silent
from spikerate.query.contents import Contents, read_contents


def open_contents(
    name: str, progress: Progress = silent, *, official: bool = False, background: bool = False
) -> Contents:
    """With `background`, a first start leaves slow downloads to finish in a job."""
    if name == home.DEMO:
        from spikerate.ingest.demo import up_to_date  # the model is slow to import

        up_to_date(progress)
    elif name == home.REAL and not home.dataset_path(name).exists():
        from spikerate.ingest.refresh import first_refresh  # the HTTP client is slow to import

        first_refresh(name, progress, background=background)
    return read_contents(name, official=official)
