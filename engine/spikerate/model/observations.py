"""What the results say about the parts, layer by layer."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.model import effects
from spikerate.model.effects import Kind, Share, Sums, key_of
from spikerate.model.layers import Layers
from spikerate.model.settings import Settings
from spikerate.results.panel import NONE, Panel
from spikerate.results.squads import FIVE, Squads

_USUAL_COMBAT_SCORE = 200


class Family(IntEnum):
    """How a row's outcome depends on its sum of parts. `FORM` is Gaussian, the others binomial."""

    WIN = 0
    ROUNDS = 1
    FORM = 2


def links(settings: Settings) -> tuple[Floats, Floats]:
    """Per family: the slope on the sum of parts, and what one trial counts for."""
    slopes = [1.0, settings["rounds.slope"], settings["form.slope"]]
    return np.array(slopes), np.array([1.0, settings["rounds.weight"], settings["form.sd"] ** -2])


class Rows(NamedTuple):
    """Outcomes that depend on `slope * (shared + local)`.

    That is the log odds of each of `trials`, of which `total` were successes. In the family `FORM`
    it is the mean of each of `trials` measurements, which add up to `total`.
    """

    step: Ints
    local: Sums
    family: Ints
    total: Floats
    trials: Floats

    @classmethod
    def of(cls, step: Ints, local: Sums, family: Family, total: Floats, trials: Floats) -> "Rows":
        return cls(step, local, np.full(len(step), family), total * 1.0, trials * 1.0)

    def then(self, other: "Rows", first_step: int = 0) -> "Rows":
        return Rows(
            np.concatenate([self.step, other.step + first_step]),
            self.local.then(other.local),
            np.concatenate([self.family, other.family]),
            np.concatenate([self.total, other.total]),
            np.concatenate([self.trials, other.trials]),
        )


class Steps(NamedTuple):
    """Groups of rows that share one sum of parts, as the maps of a series share the teams' gap."""

    series: Ints
    shared: Sums
    rows: Rows

    def then(self, other: "Steps") -> "Steps":
        return Steps(
            np.concatenate([self.series, other.series]),
            self.shared.then(other.shared),
            self.rows.then(other.rows, len(self.series)),
        )


def questions(panel: Panel, layers: Layers) -> Steps:
    """One step per series and one row per map, built from what was known before it began."""
    return _series(panel, layers, _wins(panel.maps, layers), foreseen=True)


def observations(panel: Panel, layers: Layers) -> Steps:
    """Each map counts once, in the most detail that it and the layers allow."""
    maps = panel.maps
    sided = maps["attack1"].notna() & ("side" in layers)
    scored = maps["score1"].notna() & ("rounds" in layers) & ~sided
    rows = _wins(maps[~scored & ~sided], layers)
    rows = rows.then(_rounds(maps[scored], maps[["score1", "score2"]].to_numpy()[scored], layers))
    rows = rows.then(_halves(maps[sided], layers))
    steps = _series(panel, layers, rows, foreseen=False)
    return steps.then(_form(panel)) if "form" in layers else steps


def _series(panel: Panel, layers: Layers, rows: Rows, *, foreseen: bool) -> Steps:
    squads = Squads.entering(panel, foreseen=foreseen)
    first, second = (effects.strength(squads.take(slice(n, None, 2)), layers) for n in (0, 1))
    return Steps(np.arange(len(panel.series)), first - second, rows)


def _map_gap(maps: pd.DataFrame, layers: Layers, attacking: Share = 0.5) -> Sums:
    team1, team2, played, picker = maps[["team1", "team2", "map", "picker"]].to_numpy(int).T
    return effects.map_gap(team1, team2, played, picker, layers, attacking)


def _wins(maps: pd.DataFrame, layers: Layers) -> Rows:
    series, won = maps["series"].to_numpy(), maps["won"].to_numpy(dtype=float)
    return Rows.of(series, _map_gap(maps, layers), Family.WIN, won, np.ones(len(maps)))


def _rounds(maps: pd.DataFrame, counts: Floats, layers: Layers, attacking: Share = 0.5) -> Rows:
    """`counts` has a row per map: the rounds won by team 1, and by team 2."""
    played = counts.sum(axis=1) > 0
    local = _map_gap(maps[played], layers, np.broadcast_to(attacking, len(maps))[played])
    series, counts = maps["series"].to_numpy()[played], counts[played]
    return Rows.of(series, local, Family.ROUNDS, counts[:, 0], counts.sum(axis=1))


def _halves(maps: pd.DataFrame, layers: Layers) -> Rows:
    """The winner's attack, its defence, then overtime, whichever team is listed first."""
    attack, defence = (
        maps[["attack1", "defence2"]].to_numpy(),
        maps[["defence1", "attack2"]].to_numpy(),
    )
    won = maps["won"].to_numpy()
    first = _rounds(maps, np.where(won[:, None], attack, defence), layers, won * 1.0)
    second = _rounds(maps, np.where(won[:, None], defence, attack), layers, ~won * 1.0)
    overtime = maps[["score1", "score2"]].to_numpy() - attack - defence
    return first.then(second).then(_rounds(maps, overtime, layers))


def _form(panel: Panel) -> Steps:
    """A player's output less the team's mean measures their skill less the team's mean skill.

    Output is the combat score, which forecasts better than VLR.gg's rating does, and the rating
    where there is none. Only maps count on which all of the series' five have one or the other.
    """
    lines, fives = panel.box_scores, Squads.entering(panel, foreseen=False).players
    series, player = lines["series"].to_numpy(), lines["player"].to_numpy()
    listed = panel.series["team2"].to_numpy()[series] == lines["team"].to_numpy()
    line, place = np.nonzero(
        (fives[2 * series + listed] == player[:, None]) & (player != NONE)[:, None]
    )
    figures = np.full((2 * len(panel.maps), FIVE, 2), np.nan)
    side = (2 * lines["map"].to_numpy() + listed)[line]
    figures[side, place] = lines[["acs", "rating"]].to_numpy()[line] / [_USUAL_COMBAT_SCORE, 1]
    output = np.where(
        np.isnan(figures[..., 0]).any(axis=1)[:, None], figures[..., 1], figures[..., 0]
    )

    whole = np.flatnonzero(~np.isnan(output).any(axis=1))
    entry = 2 * panel.maps["series"].to_numpy()[whole // 2] + whole % 2
    entries, position, maps = np.unique(entry, return_inverse=True, return_counts=True)
    totals = np.zeros((len(entries), FIVE))
    np.add.at(totals, position, output[whole] - output[whole].mean(axis=1, keepdims=True))

    own = Sums.of(key_of(Kind.PLAYER, fives[entries].ravel()))
    shared = own - effects.mean_skill(fives[entries].repeat(FIVE, axis=0))
    steps = np.arange(own.count)
    rows = Rows.of(
        steps, Sums.empty(own.count), Family.FORM, totals.ravel(), 1.0 * maps.repeat(FIVE)
    )
    return Steps((entries // 2).repeat(FIVE), shared, rows)
