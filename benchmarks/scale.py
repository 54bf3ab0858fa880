"""A simulated open circuit, imported and backtested from the command line with nothing cached."""

import json

from benchmarks.harness import here, scratch_home, spikerate, target

import circuit  # isort: skip


def measure():
    spikerate("backtest", "--dataset", "demo")  # compiles the kernels, once per install
    runs = {}
    for maps in (50_000, 100_000):
        with scratch_home():
            file = here() / "open.csv"
            circuit.simulate_circuit(maps, maps // 10).to_csv(file, index=False)
            options = ["--from", circuit.TEST_DAY, "--dataset", "open", "--json"]
            runs[maps] = spikerate("import", file), spikerate("backtest", *options)
    rows = []
    for what, run, double in zip(("Import", "Backtest"), *runs.values(), strict=True):
        cost, growth = f"{run.seconds:.1f} s, {run.megabytes:.0f} MB", double.seconds / run.seconds
        fits = run.seconds <= 10 and run.megabytes <= 1000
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
