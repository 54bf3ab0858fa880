"""Real kills, a real write limit, real concurrency and real damage."""

import contextlib
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import pytest

import spikerate
from reference_file import build
from spikerate.ingest.imports import stored_series
from spikerate.results.store import database, draws, schema
from stored_fit import store_fit

STORE_A_FIT = "import sys, spikerate; sys.path.insert(0, 'tests/support'); from stored_fit import store_fit; store_fit(spikerate.load('small'))"


def rows(first, count=1):
    return "date,team1,team2,winner\n" + "".join(
        f"2026-01-01,a{i},b{i},1\n" for i in range(first, first + count)
    )


def command(*arguments):
    return [sys.executable, "-m", "spikerate", *map(str, arguments)]


def contents():
    dataset = spikerate.load("small")
    return stored_series(dataset.path), dataset.predict(
        *dataset.panel.teams[:2], layers="region"
    ).method


@pytest.mark.parametrize("job", ["import", "refresh", "fit"])
def test_a_kill_at_any_moment_of_a_write_leaves_the_old_data_or_the_new(
    small, league, write, tmp_path, job
):
    arguments = {
        "import": command("import", write("new.csv", rows(0, 2000)), "--dataset", "small"),
        "refresh": command("refresh", "--dataset", "small", "--file", build(tmp_path / "r.duckdb", [league[0]._replace(series_id="x")])),
        "fit": [sys.executable, "-c", STORE_A_FIT],
    }[job]  # fmt: skip
    original, old = small.path.read_bytes(), contents()

    def run(kill_after):
        small.path.write_bytes(original)
        small.path.with_suffix(".lock").unlink(missing_ok=True)
        process = subprocess.Popen(
            arguments, stdout=subprocess.DEVNULL, cwd=__file__.rpartition("tests")[0]
        )
        while not small.path.with_suffix(".lock").exists():
            assert process.poll() is None
            time.sleep(0.001)
        began = time.monotonic()
        while process.poll() is None and time.monotonic() - began < kill_after:
            if kill_after == np.inf and small.path.read_bytes() != original:
                break
            time.sleep(0.001)
        took = time.monotonic() - began
        process.kill(), process.wait()
        return took, contents()

    took, new = run(np.inf)
    assert new != old
    outcomes = [run(share * took)[1] for share in (0.1, 0.5, 0.8, 0.95)]
    assert all(outcome in (old, new) for outcome in outcomes)
    assert old in outcomes
    assert spikerate.import_results(write("next.csv", rows(9000)), "small").added == 1
    assert sorted(path.suffix for path in small.path.parent.iterdir()) == [".duckdb", ".lock"]


@pytest.mark.parametrize("room", [1000, 20_000, 300_000])
def test_with_no_room_to_write_nothing_changes(small, write, room):
    resource, before = pytest.importorskip("resource"), small.path.read_bytes()
    ran = subprocess.run(
        command("import", write("new.csv", rows(0)), "--dataset", "small"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, small.path.read_bytes()) == (2, before)
    assert "disk has room" in ran.stderr
    assert not list(small.path.parent.glob("*.writing*"))


def test_writers_at_once_lose_nothing_and_readers_never_fail(small, write):
    files = [write(f"{n}.csv", rows(10 * n, 10)) for n in range(4)]
    writers = [subprocess.Popen(command("import", file, "--dataset", "small")) for file in files]

    def browse():
        seen = []
        while any(writer.poll() is None for writer in writers):
            seen.append(len(spikerate.load("small").panel.maps) - len(small.panel.maps))
            time.sleep(0.01)
        return seen

    with ThreadPoolExecutor(3) as pool:
        for seen in [future.result() for future in [pool.submit(browse) for _ in range(3)]]:
            assert seen == sorted(seen)
            assert set(seen) <= {0, 10, 20, 30, 40}
    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(spikerate.load("small").panel.maps) == len(small.panel.maps) + 40


@pytest.mark.parametrize("damage", ["truncated", "overwritten", "empty", "text", "newer"])
def test_a_corrupt_or_newer_file_is_left_untouched(small, cli, write, damage):
    content = small.path.read_bytes()
    if damage == "newer":
        with duckdb.connect(small.path) as connection:
            connection.execute("UPDATE meta SET value = '99' WHERE key = 'schema_version'")
    else:
        noise = content[:12288] + b"\x55" * (len(content) - 12288)
        small.path.write_bytes(
            {
                "truncated": content[:20000],
                "overwritten": noise,
                "empty": b"",
                "text": b"a,b\n1,2\n",
            }[damage]
        )
    before = small.path.read_bytes()
    for arguments in (["info"], ["import", write("new.csv", rows(0))]):
        ran = cli(*arguments, "--dataset", "small")
        assert (ran.status, small.path.read_bytes()) == (2, before)
        assert ("newer spikerate" if damage == "newer" else "is damaged") in ran.err


@pytest.mark.parametrize("where", ["value", "disk"])
def test_a_damaged_fit_is_dropped_and_the_results_are_kept(small, where):
    store_fit(small)
    series = contents()[0]
    assert contents()[1] == "nuts"
    if where == "value":
        with database.writing(small.path) as connection:
            connection.execute("UPDATE fits SET arrays = 'nonsense'::BLOB")
    else:
        whole = small.path.read_bytes()
        for at in range(
            len(whole) - 100_000, 0, -(2**18)
        ):  # a byte in each block, until it is the fit's
            small.path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
            with contextlib.suppress(spikerate.SpikerateError):
                if contents()[1] == "quick":
                    break
    assert contents() == (series, "quick")
    assert not spikerate.load("small").fits
    store_fit(spikerate.load("small"))
    assert contents() == (series, "nuts")


def test_the_oldest_fits_go(small, monkeypatch):
    monkeypatch.setattr(draws, "MOST_FITS", 2)
    for layer in ("region", "time", "map"):
        store_fit(small, (layer,))
    assert [fit.layers for _, fit in spikerate.load("small").fits.values()] == [["map"], ["time"]]


def test_a_deleted_or_damaged_cache_loses_nothing(small, home):
    shutil.rmtree(home / "cache")  # its links to the cache that other tests share
    store_fit(small)
    arguments = command(
        "predict", *small.panel.teams[:2], "--layers", "region", "--dataset", "small", "--json"
    )
    before = subprocess.check_output(arguments)
    for entry in (home / "cache").rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:100])
    assert subprocess.check_output(arguments) == before
    shutil.rmtree(home / "cache")
    assert subprocess.check_output(arguments) == before


def test_an_older_file_is_read_as_it_is_and_upgraded_by_a_write(small, monkeypatch):
    monkeypatch.setattr(
        schema, "MIGRATIONS", (*schema.MIGRATIONS, "ALTER TABLE meta ADD note TEXT DEFAULT 'new'")
    )
    before, series = small.path.read_bytes(), contents()[0]
    with database.reading(small.path) as connection:
        assert connection.execute("SELECT DISTINCT note FROM meta").fetchall() == [("new",)]
    assert small.path.read_bytes() == before
    with database.writing(small.path) as connection:
        assert database.read_meta(connection)["schema_version"] == str(len(schema.MIGRATIONS))
    assert stored_series(small.path) == series
