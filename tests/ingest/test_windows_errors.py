"""What goes wrong on Windows, injected here."""

from pathlib import Path

import duckdb
import pytest

import spikerate
from spikerate.jobs import runner
from spikerate.results.store import database


def test_a_dataset_that_is_open_elsewhere_is_not_called_damaged(small):
    class Refusing:
        def execute(self, query):
            raise duckdb.IOException(
                "IO Error: Cannot open file: The process cannot access the file.\n"
                "File is already open in\nC:\\Python\\python.exe (PID 4)"
            )

    with pytest.raises(spikerate.SpikerateError, match="is open in another program"):
        database._attach(Refusing(), small.path)


def test_a_status_that_is_being_replaced_does_not_end_the_wait(monkeypatch):
    job, read, refusals = runner.Job("fit", "small"), Path.read_bytes, [PermissionError] * 3
    job.publish(runner.Status("done", "Ready.", 1, {}))

    def refusing(path):
        if refusals:
            raise refusals.pop()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", refusing)
    assert job.status().state == "done"


def test_an_import_as_a_fit_starts_gives_the_fit_of_the_new_results(small, write, monkeypatch):
    """The worker has no input to block on either, since that hangs NumPy's import on Windows."""
    start, inputs, (a, b) = runner.subprocess.Popen, [], small.panel.teams[:2]

    def starting(command, **options):
        inputs.append(options["stdin"])
        sheet = f"date,team1,team2,score1,score2\n{small.panel.last_day},{a},{b},13,0"
        spikerate.import_results(write("late.csv", sheet), "small")
        return start(command, **options)

    monkeypatch.setattr(runner.subprocess, "Popen", starting)
    fitted = small.forecaster("none", method="svi")
    assert (fitted.draws.method, len(fitted.panel.maps)) == ("svi", len(small.panel.maps) + 1)
    assert inputs == [runner.subprocess.DEVNULL]
