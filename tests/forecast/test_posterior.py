"""The labelled posterior, judged by ArviZ and by the other ways of asking."""

from dataclasses import replace

import arviz
import numpy as np
import pytest
import xarray as xr

import spikerate
from spikerate.forecast.posterior.arviz_tree import save_posterior
from spikerate.forecast.posterior.replication import replicate
from spikerate.inference.diagnostics import each_mixing
from spikerate.inference.draws import Trace
from spikerate.jobs.stored_fits import save_fit
from stored_fit import store_fit
from visiting import lead_of, opened

LAYERS = ("region",)


@pytest.fixture
def traced(small):
    """A stored fit with one scale, whose last chain is stuck apart from the others."""
    store_fit(small, LAYERS)
    stored = spikerate.load("small")
    ((key, (_, fit)),), draws = stored.fits.items(), stored.forecaster(LAYERS).draws
    scale = np.random.default_rng(0).normal([[0.5], [0.5], [0.5], [0.9]], 0.05, (4, 1000))
    quick = small.posterior(layers=LAYERS, method="quick").posterior
    mixing = {name: np.ones((2, quick[name].shape[-1])) for name in ("rating", "region_rating")}
    mixing["team.sd"] = each_mixing(scale)
    trace = Trace({"team.sd": scale}, {"team.sd": np.array(0.4)}, {"diverging": scale > 1}, mixing)
    save_fit(small.path, key, fit, replace(draws, trace=trace))
    return scale


def test_every_name_has_the_draws_that_the_tables_summarise(small):
    posterior = small.posterior(method="quick").posterior
    means = posterior.to_dataset().mean(["chain", "draw"])
    teams, players = small.ratings(), small.players()
    assert means["rating"].sel(team=list(teams["team"])).values == pytest.approx(
        teams["mean"], abs=1e-4
    )
    assert means["skill"].sel(player=list(players["player"])).values == pytest.approx(
        players["mean"], abs=1e-4
    )
    assert set(posterior["region"].values) == set(small.panel.regions)
    a, b = posterior["active_team"].values[:2]
    for name in posterior["map"].values[:2]:
        chance = posterior["map_chance"].sel(map=name)
        odds = (chance / (1 - chance)).sel(active_team=[a, b]).values
        p = (odds[..., 0] / odds.sum(axis=-1)).mean()
        assert p == pytest.approx(small.predict(a, b, map_name=name).bayes.p, abs=0.002)


def test_arviz_reads_the_saved_file_and_finds_the_stuck_chain(traced, cli, tmp_path):
    out = tmp_path / "fit.nc"
    ran = cli("fit", "--dataset", "small", "--layers", "region", "--out", out, "--json")
    assert ran.json["files"] == [str(out)]
    read = arviz.from_netcdf(str(out))
    assert np.array_equal(read.posterior["team.sd"], traced)
    assert read.posterior["rating"].shape[:2] == (4, 1000)
    rhat = float(arviz.rhat(read, var_names=["team.sd"])["team.sd"])
    assert rhat > 1.3
    assert float(read.convergence["team.sd"].sel(check="r_hat")) == pytest.approx(rhat)
    assert float(read.prior["team.sd"].median()) == pytest.approx(0.4, abs=0.01)
    assert int(read.sample_stats["diverging"].sum()) == (traced > 1).sum()
    with xr.open_datatree(out) as saved:
        xr.testing.assert_equal(saved, spikerate.load("small").posterior(layers=LAYERS))


def test_the_command_prints_each_scale_with_its_checks(traced, cli):
    out = cli("fit", "--dataset", "small", "--layers", "region").out
    [row] = [line.split() for line in out.splitlines() if line.startswith("team.sd")]
    assert row[2] == f"{traced.mean():.3f}"
    assert row[-2] == f"{float(arviz.rhat(traced)):.3f}"


@pytest.mark.parametrize("name", ["fit.csv", "missing/fit.nc"])
def test_a_file_that_cannot_be_written_is_refused_before_fitting(small, cli, tmp_path, name):
    assert "Name a .nc file" in cli("fit", "--dataset", "small", "--out", tmp_path / name).err
    assert not spikerate.load("small").fits


def test_a_fit_stored_without_a_trace_opens_with_its_chains(small):
    store_fit(small, LAYERS)
    tree = small.posterior(layers=LAYERS)
    assert tree.posterior.sizes["chain"] == 4
    assert "prior" not in tree.children


def test_replications_agree_with_the_results_and_with_each_other(small):
    tree, series = small.posterior(method="quick"), small.panel.series
    seen, again, played = tree.observed_data, tree.posterior_predictive, tree.constant_data
    assert np.ptp(played["played_at"].values) <= np.timedelta64(90, "D")
    losers = series[["wins1", "wins2"]].min(axis=1)
    assert np.array_equal(seen["sweep"], losers[seen["series"].values] == 0)
    for row in seen["series"].values:
        needed = series["best_of"][row] // 2 + 1
        won = again["won"].values[0][:, played["of_series"].values == row][:, :needed]
        assert np.array_equal(again["sweep"].sel(series=row)[0], np.ptp(won, axis=1) == 0)
    # The league is simulated much as the model assumes, so the checks should pass.
    for name in ("won", "loser_rounds", "sweep"):
        totals = again[name].values[0].sum(axis=1)
        assert abs(int(seen[name].sum()) - totals.mean()) < 3 * totals.std(), name
    assert np.corrcoef(again["won"].values[0].mean(axis=0), seen["won"])[0, 1] > 0.2


def test_the_checks_fail_a_model_that_is_far_too_sure(small):
    honest = small.forecaster()
    again = replicate(replace(honest, draws=replace(honest.draws, mean=honest.draws.mean * 10)))
    assert again.sweep.observed.sum() < np.quantile(again.sweep.replicated.sum(axis=1), 0.01)


def test_nothing_after_the_day_is_replicated(small):
    day = small.panel.day_of(len(small.panel.series) // 2)
    played = small.posterior(method="quick", as_of=day).constant_data["played_at"]
    assert played.values.max() < np.datetime64(day)


def test_the_page_opens_on_the_worst_chain_and_offers_a_fit_where_there_is_none(traced):
    off = {
        f"layer_{name}": "false" for name in ("time", "rounds", "players", "form", "map", "side")
    }
    test = opened("diagnostics", **off)
    assert test.selectbox(key="quantity").value == "team.sd"
    assert len(test.get("plotly_chart")) == 2
    assert list(opened("diagnostics", part="Scales", **off).dataframe[0].value["scale"]) == [
        "team.sd"
    ]
    unfitted = opened("diagnostics")
    assert "no fit yet" in lead_of(unfitted)
    assert not unfitted.button(key="fit").disabled


@pytest.mark.parametrize(
    "results",
    [
        "team1,team2,winner\nLeviatán,龙/虎,龙/虎\n007,Leviatán,007\n",
        "date,map,team1,team2,score1,score2,kind\n2025-01-01,Bind,Leviatán,龙/虎,12,12,scrim\n",
    ],
    ids=["undated", "scrims"],
)
def test_the_least_results_and_any_names_survive_the_file(write, tmp_path, results):
    spikerate.import_results(write("few.csv", results))
    save_posterior(spikerate.load("few").posterior(method="quick"), tmp_path / "few.nc")
    read = arviz.from_netcdf(str(tmp_path / "few.nc"))
    assert {"Leviatán", "龙/虎"} <= set(read.posterior["team"].values)
