"""Simulated circuits of 50,000 maps with nothing cached, and the largest veto."""

import io
import json
import statistics
import subprocess
import tarfile

from benchmarks.harness import ROOT, here, run, scratch_home, spikerate, target

import circuit  # isort: skip


RELEASE = "f6964ab"

# Both engines have these names.
LAYERS = """
import spikerate
from spikerate.evaluate.ablation import ablation, added_in_turn
from spikerate.evaluate.backtest import default_start
panel = spikerate.load("open").panel
print(ablation(panel, default_start(panel), added_in_turn(panel)).to_string())
"""
VETO = """
import time, spikerate
from spikerate.forecast.match.veto import Veto, VetoOutlook
from spikerate.results.identity.pro_scene import MAPS
forecaster = spikerate.load("demo").forecaster().knowing(MAPS[:9])
pool = tuple(map(forecaster.panel.find_map, MAPS[:9]))
for opponent in range(1, 9):
    began = time.process_time()
    outlook = VetoOutlook(forecaster, 0, opponent, Veto(pool, best_of=5))
    outlook.prediction(), outlook.likely_maps(), outlook.advice()
    print(time.process_time() - began)
"""


def open_circuit():
    spikerate("backtest", "--dataset", "demo")  # compiles the kernels, once per install
    runs = {}
    for maps in (50_000, 100_000):
        with scratch_home():
            file = here() / "open.csv"
            circuit.simulate_circuit(maps, maps // 10).to_csv(file, index=False)
            options = ["--from", circuit.TEST_DAY, "--dataset", "open", "--json"]
            runs[maps] = spikerate("import", file), spikerate("backtest", *options)
    rows = []
    for what, once, double in zip(("Import", "Backtest"), *runs.values(), strict=True):
        cost, growth = (
            f"{once.seconds:.1f} s, {once.megabytes:.0f} MB",
            double.seconds / once.seconds,
        )
        fits = once.seconds <= 10 and once.megabytes <= 1000
        rows.append(target(f"{what}, 50,000 maps", cost, "", "10 s, 1 GB", fits))
        rows.append(
            target(
                f"{what}, twice the maps", f"{growth:.2f}× the time", "", "linear", growth <= 2.2
            )
        )
    models = json.loads(runs[50_000][1].output)["models"]
    for name, label in (("elo", "tuned Elo"), ("margin_elo", "margin Elo")):
        losses = (f"{models[model]['series_log_loss']:.4f}" for model in ("bayes", name))
        rows.append(
            target(
                f"Series log loss against {label}",
                *losses,
                "better, beyond noise",
                models[name]["gap_low"] > 0,
            )
        )
    yield "Open circuit", rows


def release_engine():
    archive = subprocess.run(
        ["git", "archive", RELEASE, "engine"], cwd=ROOT, check=True, capture_output=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(here() / "release", filter="data")
    return here() / "release" / "engine"


def steps(engine, file, teams, *, svi):
    """Yield each step's name and cost for one engine, in an empty home."""

    def python(*arguments):
        return run(*arguments, PYTHONPATH=engine, OPENBLAS_NUM_THREADS=1)

    def command(*arguments, dataset="open"):
        return python("-m", "spikerate", *arguments, "--dataset", dataset)

    with scratch_home():
        command("backtest", "--models", "bayes,elo", dataset="demo")  # compiles the kernels
        yield "Import", command("import", file)
        yield "First forecast", command("predict", *teams)
        if svi:
            yield "SVI", command("fit", "--method", "svi")
        else:
            yield "Layers", python("-c", LAYERS)


def detailed_file(maps=50_000, name="detailed"):
    """The file, and the last two teams to play."""
    rows = circuit.with_details(circuit.simulate_circuit(maps, 3000))
    rows.to_csv(file := here() / f"{name}.csv", index=False)
    return file, rows[["team1", "team2"]].iloc[-1].tolist()


def cost(step):
    return f"{step.cpu_seconds:.0f} s, {step.megabytes:,.0f} MB"


def detailed():
    file, teams = detailed_file()
    peer, ours = (
        dict(steps(e, file, teams, svi=False)) for e in (release_engine(), ROOT / "engine")
    )
    rows = []
    for what, step in ours.items():
        share = step.cpu_seconds / peer[what].cpu_seconds
        said = f"{cost(step)} ({share:.2f}× the time)"
        rows.append(target(what, said, cost(peer[what]), "half the time", share <= 0.5))
    yield "Detailed circuit", rows


def svi():
    file, teams = detailed_file()
    peer, ours = (
        dict(steps(e, file, teams, svi=True))["SVI"] for e in (release_engine(), ROOT / "engine")
    )
    yield "SVI at scale", [target("SVI", cost(ours), cost(peer), "2 GB", ours.megabytes <= 2000)]


def veto():
    spikerate("ratings", "--dataset", "demo")  # so that neither compiling nor tuning counts
    changes = run("-c", VETO, OPENBLAS_NUM_THREADS=1)
    seconds = statistics.median(map(float, changes.output.split()))
    said, fits = f"{seconds:.2f} s, {changes.megabytes:.0f} MB", changes.megabytes < 1000
    yield "Largest veto", [target("A change of opponent", said, "", "1 GB", fits)]


PARTS = {"open": open_circuit, "detailed": detailed, "svi": svi, "veto": veto}


def measure(parts=PARTS):
    for part in parts:
        yield from PARTS[part]()
