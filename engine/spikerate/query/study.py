"""The 2023 study of a dataset: from the cache, or by a job."""

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress, silent
from spikerate.jobs.runner import Job
from spikerate.query.contents import Contents
from spikerate.study.protocol import protocol_for
from spikerate.study.report import Study

protocol_of = kept(2)(protocol_for)


def run_study(dataset: Contents, progress: Progress = silent) -> Study:
    protocol = protocol_of(dataset.panel)
    if study := Study.cached(protocol):
        return study
    Job("study", dataset.name).run(progress, key=protocol.key, official=dataset.official_only)
    if study := Study.cached(protocol):
        return study
    raise SpikerateError("The study could not be kept. Check that the disk has room, and rerun it.")
