"""Results simulated from known effects of every layer, written without the model's own code."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from spikerate.model.settings import settings_with
from spikerate.results.build import panel_of
from spikerate.results.panel import Panel
from spikerate.results.records import BoxScore, MapResult, Series

LAYERS = ("region", "time", "rounds", "players", "form", "map", "side")
SETTINGS = settings_with(
    {
        "rounds.weight": 1.0,  # these rounds are independent
        "form.sd": 0.15,
        **{f"{kind}.sd": 0.3 for kind in ("team_map", "attack", "defence", "pick")},
        **{f"{kind}.newcomer": 0.0 for kind in ("team", "player")},
    }
)
MAPS = 3


class Truth(NamedTuple):
    """`effects` are as they stood on the last day, in the panel's numbering, as is `strength`."""

    panel: Panel
    strength: np.ndarray
    effects: dict


def simulate(seed, teams=24, days=60, per_day=3, every=1, regions=4):
    """Three maps a series: one with halves, one with a score, and one with only its winner."""
    rng = np.random.default_rng(seed)
    shapes = {"region": regions, "team": teams, "player": 5 * teams, "side_bias": MAPS}
    shapes |= dict.fromkeys(["team_map", "attack", "defence"], (teams, MAPS))
    shapes |= dict.fromkeys(["pick", "new_line_up", "back_from_abroad"], ())
    true = {kind: rng.normal(0, SETTINGS[f"{kind}.sd"], shape) for kind, shape in shapes.items()}
    fives, region = np.arange(5 * teams).reshape(teams, 5), np.arange(teams) % regions
    last_five, changed, abroad = {}, np.full(teams, -np.inf), np.full(teams, -np.inf)

    def strength(now):
        lifts = true["new_line_up"] * np.exp((changed - now) / 0.5)
        lifts += true["back_from_abroad"] * np.exp((abroad - now) / 0.1)
        return true["team"] + true["region"][region] + true["player"][fives].mean(axis=1) + lifts

    series = []
    for day in range(0, days, every):
        now, years = day / 365.25, every / 365.25
        for kind, values in true.items():
            if drift := SETTINGS[f"{kind}.drift"]:
                values *= 1 - SETTINGS[f"{kind}.fade"] * years
                values += rng.normal(0, drift * years**0.5, values.shape)
        pairs = rng.choice(teams, (per_day, 2), replace=False)
        if rng.random() < 0.3:  # two teams swap a player
            fives[pairs[0], 0] = fives[pairs[0, ::-1], 0]
            fives[pairs[0]] = np.roll(fives[pairs[0]], 1, axis=1)
        for team in pairs.ravel():
            if last_five.setdefault(team, set(fives[team])) != set(fives[team]):
                last_five[team], changed[team] = set(fives[team]), now
        for (a, b), lead in zip(pairs, strength(now)[pairs] @ [1, -1], strict=True):
            order = rng.permutation(MAPS)
            maps = tuple(_play(rng, true, a, b, lead, m, n, fives) for n, m in enumerate(order))
            when, named = (
                datetime(2025, 1, 1) + timedelta(days=day),
                (f"R{region[a]}", f"R{region[b]}"),
            )
            series.append(
                Series(str(len(series)), when, str(a), str(b), None, None, *named, maps=maps)
            )
            if region[a] != region[b]:
                abroad[[a, b]] = now

    panel = panel_of(series)
    team, played = _numbers(panel.teams), _numbers(panel.map_names)
    true |= {kind: true[kind][team][:, played] for kind in ("team_map", "attack", "defence")}
    renumbered = {"team": team, "region": _numbers(panel.regions), "side_bias": played}
    renumbered["player"] = _numbers(panel.players)
    final = strength(now + 1 / 365.25)[team]
    return Truth(panel, final, true | {kind: true[kind][to] for kind, to in renumbered.items()})


def _play(rng, true, a, b, lead, m, number, fives):
    picker = int(rng.choice([1, 0, -1]))
    lead += true["team_map"][a, m] - true["team_map"][b, m] + picker * true["pick"]
    attacking = lead + true["attack"][a, m] - true["defence"][b, m] + true["side_bias"][m]
    defending = lead + true["defence"][a, m] - true["attack"][b, m] - true["side_bias"][m]
    leads = np.array([attacking, defending, (attacking + defending) / 2])
    lines = tuple(
        BoxScore(side, f"P{player}", agent=f"A{(player + m) % 7}", acs=6 * ((player + m) % 7) + 200 * rng.normal(1 + SETTINGS["form.slope"] * true["player"][player], SETTINGS["form.sd"]))
        for side, team in ((1, a), (2, b))
        for player in fives[team]
    )  # fmt: skip
    known = {"map_name": f"M{m}", "picked_by": {1: 1, -1: 2}.get(picker), "box_scores": lines}
    if number == 2:
        return MapResult(1 + int(rng.random() > expit(leads[2])), **known)
    wins, first = np.zeros((3, 2), int), rng.integers(2)
    while (score := wins.sum(axis=0)).max() < 13 or abs(score[0] - score[1]) < 2:
        phase = 2 if score.sum() >= 24 else (first + score.sum() // 12) % 2
        chance = expit(SETTINGS["rounds.slope"] * leads[2 if number else phase])
        wins[phase, int(rng.random() > chance)] += 1
    if number == 0:
        known |= zip(
            ("attack1", "defence2", "defence1", "attack2"), wins[:2].ravel().tolist(), strict=True
        )
    return MapResult(1 + int(score.argmax()), score1=int(score[0]), score2=int(score[1]), **known)


def _numbers(names):
    return [int(name.lstrip("RMP")) for name in names]


def recovery(draws, truth):
    """The share of 90% intervals that hold the truth, and the correlation with it."""
    draws, truth = draws - draws.mean(axis=0), truth - truth.mean()
    low, high = np.quantile(draws, [0.05, 0.95], axis=1)
    return ((low <= truth) & (truth <= high)).mean(), np.corrcoef(draws.mean(axis=1), truth)[0, 1]


def draws_of(draws, kind, shape):
    """Of every effect of one kind, flattened as an array of that shape would be."""
    from spikerate.model.effects import Sums

    index = np.indices(shape).reshape(len(shape), -1) if shape else np.zeros((1, 1), int)
    return draws.of(Sums.of(kind.key(0, *index) if kind.per == ("map",) else kind.key(*index)))
