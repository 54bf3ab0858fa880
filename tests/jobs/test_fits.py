"""Fits as users get them: in a child process, cached in the dataset's file."""

import gc
import json
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import spikerate
from spikerate.forecast.posterior.agreement import agreement
from spikerate.jobs.runner import Job
from spikerate.jobs.stored_fits import fit_options, svi_error_on_snapshot

OPTIONS = fit_options(("region", "time"), None, "nuts")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_full_panel_converges_and_agrees_with_the_quick_filter(vct, cli):
    fit = cli("fit", "--json").json
    assert fit["rhat_max"] <= 1.01
    assert fit["ess_min"] >= 400
    assert fit["divergences"] == 0
    sampled, quick = (spikerate.load().forecaster(method=m) for m in (None, "quick"))
    assert sampled.draws.method == "nuts"
    assert agreement(quick, sampled).points <= 2
    tree = spikerate.load().posterior()
    assert tree.sample_stats["diverging"].shape == tree.posterior["team.sd"].shape == (4, 1600)
    assert tree.convergence["rating"].sel(check="r_hat").max() <= fit["rhat_max"]
    assert tree.posterior["team.sd"].mean() == pytest.approx(fit["scales"]["team.sd"]["mean"])
    assert tree.log_likelihood["result"].shape == (4, 1600, 1000)

    approximate = cli("fit", "--method", "svi", "--json").json
    assert approximate["converged"]
    error = approximate["error_against_nuts"]
    assert error["measured_on"] == "these results"
    # What is shown where there is no NUTS fit to compare with must still be true.
    assert (error["points"], error["width"]) == pytest.approx(svi_error_on_snapshot(), abs=0.15)


def test_svi_numbers_come_with_their_error(small, cli):
    teams, options = small.panel.teams[:2], ["--dataset", "small"]
    assert cli("fit", "--method", "svi", *options, "--json").json["rhat_max"] is None
    for command in (["predict", *teams], ["ratings"]):
        assert "SVI" in cli(*command, *options).out
        assert "against NUTS on the pro snapshot" in cli(*command, *options).out
    fitted = spikerate.load("small")
    assert agreement(fitted.forecaster(), fitted.forecaster(method="quick")).points < 2


def test_draws_survive_a_restart_and_are_never_served_stale(small, cli, write):
    teams, options = small.panel.teams[:2], ["--dataset", "small", "--layers", "region", "--json"]
    fitted = cli("predict", *teams, "--method", "nuts", *options).json
    restarted = subprocess.run(
        [sys.executable, "-m", "spikerate", "predict", *teams, *options], capture_output=True
    )
    assert json.loads(restarted.stdout) == fitted
    assert fitted["models"]["bayes"]["method"] == "nuts"
    assert spikerate.load("small").predict(*teams, layers="time").method == "quick"

    spikerate.import_results(write("new.csv", "date,team1,team2,winner\n2026-01-01,X,Y,X"), "small")
    assert cli("predict", *teams, *options).json["models"]["bayes"]["method"] == "quick"


def test_a_fit_never_runs_twice_and_can_be_cancelled(demo):
    job = Job("fit", "demo")
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(lambda _: job.start(**OPTIONS), range(3))) == 1
    with pytest.raises(spikerate.SpikerateError, match="Another fit"):
        demo.fit(layers="none")
    job.cancel()
    wait_until(lambda: job.status().state == "cancelled")
    assert not spikerate.load("demo").fits


def test_a_fit_ends_with_the_program_that_started_it(demo):
    parent = subprocess.Popen([sys.executable, "-m", "spikerate", "fit", "--dataset", "demo"])
    wait_until(Job("fit", "demo").is_running)
    children = psutil.Process(parent.pid).children()
    parent.kill()
    parent.wait()
    assert children
    wait_until(lambda: Job("fit", "demo").status().state == "cancelled", 20)


def test_a_killed_fit_is_reported(demo):
    job = Job("fit", "demo")
    others = set(psutil.Process().children())
    job.start(**OPTIONS)
    for child in set(psutil.Process().children()) - others:
        child.kill()
    wait_until(lambda: job.status().state == "failed")


def test_a_method_is_named_in_any_case(small):
    assert small.fit(layers="none", method=" SVI").method == "svi"
    assert small.predict(*small.panel.teams[:2], layers="none", method="Svi").method == "svi"
    for nameless in (lambda: small.fit(method=""), lambda: small.ratings(method=" ")):
        with pytest.raises(spikerate.SpikerateError, match="No method was named"):
            nameless()


def test_visitors_who_ask_at_once_share_one_answer(small):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: spikerate.load("small").forecaster("time"), range(6)))
    assert len(set(map(id, answers))) == 1


def test_old_results_are_let_go(small, write):
    panels = []
    for number in range(14):
        sheet = write("s.csv", f"date,team1,team2,winner\n2026-01-01,Guests,Hosts {number},1")
        spikerate.import_results(sheet, "small")
        panels.append(weakref.ref(spikerate.load("small").forecaster().panel))
    gc.collect()
    assert sum(panel() is not None for panel in panels) <= 8
