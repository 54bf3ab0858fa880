"""The agents and patch layers, against simulated truth, brute force and the plain NumPyro model."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

import jax
import numpy as np
import pytest
from numpyro.infer import MCMC, NUTS
from scipy.special import expit

import truth
from spikerate.evaluate.ablation import ablation, added_in_turn
from spikerate.inference import sampling
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.hierarchy import hierarchy
from spikerate.model.layers import DEFAULT, parse_layers
from spikerate.model.layers.agents import AGENT, EXPERIENCE
from spikerate.model.settings import settings_with
from spikerate.results.build import panel_of
from spikerate.results.line_ups.compositions import Compositions, patch_changes, picks
from spikerate.results.panel import NONE
from spikerate.results.records import BoxScore, MapResult, PatchNote, Series

LAYERS = ("time", "rounds", "agents", "patch")
SETTINGS = settings_with(
    {"agent.sd": 0.5, "agent.drift": 0.5, "patch.years": 0.1, "patch.agent_years": 4}
    | {"experience.sd": 3, "rounds.weight": 1, "team.newcomer": 0}
)
AGENTS, MAPS, START = 12, 2, datetime(2025, 1, 1)


def simulate(seed, days, per_day, experience=3.0):
    """Half way, a patch draws the effects of half of the agents afresh. Returns the last effects."""
    rng = np.random.default_rng(seed)
    effect, skill = rng.normal(0, 0.5, (AGENTS, MAPS)), rng.normal(0, 0.5, 2 * per_day)
    taste, played, series = rng.dirichlet([0.4] * AGENTS, len(skill)), Counter(), []
    for day in range(days):
        if day == days // 2:
            effect[::2] = rng.normal(0, 0.5, effect[::2].shape)
        before = played.copy()
        for pair in rng.permutation(len(skill)).reshape(-1, 2):
            maps = []
            for m in range(MAPS):
                lead, lines, score = 0.0, [], [0, 0]
                for side, team in enumerate(pair, 1):
                    five = np.sort(rng.choice(AGENTS, 5, replace=False, p=taste[team]))
                    uses = [(f"P{team}-{i}", f"A{a}") for i, a in enumerate(five)]
                    known = np.mean([before[use] / (before[use] + 10) for use in uses])
                    lead += (3 - 2 * side) * (
                        skill[team] + effect[five, m].sum() + experience * known
                    )
                    lines += [BoxScore(side, player, agent=agent) for player, agent in uses]
                    played.update(uses)
                while max(score) < 13 or abs(score[0] - score[1]) < 2:
                    score[int(rng.random() > expit(0.3 * lead))] += 1
                winner = 1 + int(np.argmax(score))
                maps.append(MapResult(winner, f"M{m}", *score, box_scores=tuple(lines)))
            when, patch = START + timedelta(days=day), "1.0" if day < days // 2 else "2.0"
            series.append(
                Series(str(len(series)), when, *map(str, pair), patch=patch, maps=tuple(maps))
            )
    note = PatchNote("2.0", START.date(), tuple(f"a{a}" for a in range(0, AGENTS, 2)))
    panel = replace(panel_of(series), patches=(note,))
    return panel, effect[[int(name[1:]) for name in picks(panel).names]]


def from_filter(panel, layers=LAYERS):
    state = run_filter(design_of(panel, layers), SETTINGS)
    return draws_from_filter(state, SETTINGS, layers, panel.years[-1])


def from_nuts(panel):
    schedule = sampling.SCHEDULE._replace(chains=1, draws=600)
    design = design_of(panel, LAYERS)
    return sampling.run_nuts(design, SETTINGS, panel.years[-1], schedule=schedule).draws


@pytest.fixture(scope="module")
def season():
    return simulate(0, days=50, per_day=8)


@pytest.fixture(scope="module")
def week():
    return simulate(1, days=6, per_day=5)[0]


@pytest.fixture(scope="module")
def reference(week):
    def sample(key):
        kernel = NUTS(partial(hierarchy, week, LAYERS, SETTINGS), max_tree_depth=5)
        mcmc = MCMC(kernel, num_warmup=150, num_samples=900, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()

    return jax.jit(sample)(jax.random.key(0))


@pytest.mark.parametrize("method", [from_filter, from_nuts])
def test_simulated_effects_are_recovered(season, method):
    panel, true = season
    draws = method(panel)
    by_map = truth.draws_of(draws, AGENT, true.shape).reshape(*true.shape, -1)
    held, correlation = np.mean([truth.recovery(by_map[:, m], true[:, m]) for m in range(MAPS)], 0)
    assert held >= 0.75
    assert correlation > 0.85
    assert truth.draws_of(draws, EXPERIENCE, ()).mean() == pytest.approx(3, abs=1.2)


@pytest.mark.parametrize(
    ("method", "shift", "widening"), [(from_filter, 0.5, 0.2), (from_nuts, 0.2, 0.15)]
)
def test_means_and_widths_agree_with_the_plain_model(week, reference, method, shift, widening):
    draws = method(week)
    last = np.asarray(reference["agent"][:, -1])
    found = np.vstack(
        [truth.draws_of(draws, AGENT, last.shape[1:]), truth.draws_of(draws, EXPERIENCE, ())]
    )
    exact = np.vstack([last.reshape(len(last), -1).T, reference["experience"]])
    apart = (found.mean(axis=1) - exact.mean(axis=1)) / exact.std(axis=1)
    assert np.sqrt(np.mean(apart**2)) < shift
    assert np.sqrt(np.mean(np.log(found.std(axis=1) / exact.std(axis=1)) ** 2)) < widening


def test_the_patch_layer_follows_the_changed_agents_sooner(season):
    panel, true = season
    panel, changed = (
        panel.before(START.date() + timedelta(35)),
        list(patch_changes(panel)[1].agents),
    )

    def error(layers):
        found = truth.draws_of(from_filter(panel, layers), AGENT, true.shape).mean(axis=1)
        missed = found.reshape(true.shape) - true
        return np.mean((missed - missed.mean(axis=0))[changed] ** 2)

    assert error(LAYERS) < 0.7 * error(LAYERS[:-1])


def test_a_forecast_takes_the_last_composition_from_an_earlier_day(week):
    maps, lines, names = week.maps, week.box_scores, picks(week).names
    turns = week.turns[maps["series"]]
    found = Compositions(week, turns).of(maps["team2"].to_numpy(), maps["map"].to_numpy())
    for row, (team, played) in enumerate(zip(maps["team2"], maps["map"], strict=True)):
        past = lines[(lines["series"] < turns[row]) & (lines["team"] == team)]
        last = past[maps["map"].to_numpy()[past["map"]] == played].tail(5)
        assert [names[a] for a in found.agents[row] if a != NONE] == last["agent"].tolist()
        uses = Counter(zip(past["player"], past["agent"], strict=True))
        counts = [uses[use] for use in zip(last["player"], last["agent"], strict=True)]
        assert found.experience[row, : len(last)].tolist() == counts


def test_no_forecast_depends_on_its_own_compositions_or_on_later_patches(week):
    early = week.before(START.date() + timedelta(3))
    lines = early.box_scores.copy()
    lines.loc[early.years[lines["series"]] == early.years[-1], "agent"] = "Another"
    whole, cut = (
        run_filter(design_of(panel, LAYERS), SETTINGS).rows
        for panel in (week, replace(early, box_scores=lines))
    )
    assert cut == pytest.approx(whole[:, : cut.shape[1]], abs=1e-5)


def test_skipped_patches_count_and_going_back_does_not(week):
    notes = tuple(PatchNote(str(n), START.date(), (f"A{n}",)) for n in (1, 2, 3))
    patches = ["1", None, "3", "2", "1", *["unlisted"] * (len(week.series) - 5)]
    panel = replace(week, series=week.series.assign(patch=patches), patches=notes)
    found = {c.patch: {picks(panel).names[a] for a in c.agents} for c in patch_changes(panel)}
    assert found == {"1": {"A1"}, "3": {"A2", "A3"}, "unlisted": set()}
    assert replace(panel, patches=notes[:2]).fingerprint != panel.fingerprint


def test_both_are_off_by_default_and_scored_even_if_patches_start_late(season):
    assert parse_layers("all") == (*DEFAULT, "agents", "patch")
    series = season[0].series
    panel = replace(season[0], series=series.assign(patch=series["patch"].replace("1.0", None)))
    table = ablation(panel, START.date() + timedelta(20), added_in_turn(panel)[-2:])
    assert table[["layer", "target"]].to_numpy().tolist() == [
        ["agents", "played"],
        ["patch", "series"],
    ]
    assert table["gain"][0] > 0
    assert table["gain"][1] != 0
