"""Results simulated from known strengths, written without the model's own code."""

from datetime import datetime, timedelta

import numpy as np

from spikerate.model.settings import DEFAULTS
from spikerate.results.build import panel_of
from spikerate.results.records import MapResult, Series

LAYERS = ("region", "time", "map")
SETTINGS = {**DEFAULTS, "team.newcomer": 0.0, "back_from_abroad.sd": 1e-6}


def simulate(seed, teams=40, days=300, per_day=3):
    """A panel, and each of its teams' true strength at the end, from the model's prior."""
    rng = np.random.default_rng(seed)
    shapes = {"region": 4, "team": teams, "team_map": (teams, 3)}
    parts = {kind: rng.normal(0, SETTINGS[f"{kind}.sd"], shape) for kind, shape in shapes.items()}
    series = []
    for day in range(days):
        for kind, values in parts.items():
            values *= 1 - SETTINGS.get(f"{kind}.fade", 0.5) / 365
            values += rng.normal(0, SETTINGS[f"{kind}.drift"] / 365**0.5, values.shape)
        strength = parts["team"] + parts["region"][np.arange(teams) % 4]
        for a, b in rng.choice(teams, (per_day, 2), replace=False):
            gaps = strength[a] - strength[b] + parts["team_map"][a] - parts["team_map"][b]
            won = rng.random(3) < 1 / (1 + np.exp(-gaps))
            maps = tuple(MapResult(2 - int(w), f"M{i}") for i, w in enumerate(won))
            when = datetime(2025, 1, 1) + timedelta(days=day)
            regions = {"region1": f"R{a % 4}", "region2": f"R{b % 4}"}
            series.append(Series(str(len(series)), when, str(a), str(b), maps=maps, **regions))
    panel = panel_of(series)
    return panel, strength[[int(name) for name in panel.teams]]


def recovery(draws, truth):
    """The share of teams whose 90% interval holds the truth, and the correlation with it."""
    draws, truth = draws - draws.mean(axis=0), truth - truth.mean()
    low, high = np.quantile(draws, [0.05, 0.95], axis=1)
    return ((low <= truth) & (truth <= high)).mean(), np.corrcoef(draws.mean(axis=1), truth)[0, 1]
