"""The hierarchy as a plain NumPyro model, which reads as the equations in `docs/model.md`.

It gives every effect a value at every series' time, so it suits small data only. It shares no sums
with the filter and the fast sampler, and is the reference that both are tested against.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist

from spikerate.common.arrays import Floats, Ints
from spikerate.common.names import fold
from spikerate.model.layers import Layers
from spikerate.model.settings import FOUNDING_YEARS, Settings
from spikerate.results.line_ups.compositions import patch_changes, picks
from spikerate.results.line_ups.roles import usual_for_agent
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import NONE, Panel, outcomes


def hierarchy(panel: Panel, layers: Layers, settings: Settings, scale_spread: float = 0.0) -> None:
    """Each effect is a site such as `team` or `team_map`, with time as its first axis.

    With a `scale_spread`, each sd and drift is a site too, log-normal around its setting.
    """
    effect = _Effects(panel, layers, settings, scale_spread)
    teams, map_count = len(panel.teams), len(panel.map_names)

    # Strength before the map is known, for both teams of each series.
    squads, t = Squads.entering(panel, foreseen=False), effect.moment.repeat(2)
    strength = effect("team", teams)(t, squads.team)
    tier = squads.tier * ("tier" in layers)
    if "tier" in layers:
        strength += _tiers(panel, layers, effect, squads)
    if "region" in layers:
        strength += effect("region", len(panel.regions))(t, squads.region)
        if "time" in layers:
            strength += effect.constant("back_from_abroad", tier) * np.exp(
                -squads.since_abroad / 0.1
            )
    if "players" in layers:
        named = (squads.players != NONE).sum(axis=1)
        skill = effect("player", len(panel.players), fixed="form" in layers)
        five = skill(t[:, None], squads.players)
        strength += five.sum(axis=1) / np.maximum(named, 1)
        strength += effect("unknown_five", teams)(t, np.where(named, NONE, squads.team))
        if "time" in layers:
            strength += effect.constant("new_line_up", tier) * np.exp(-squads.since_change / 0.5)
        if "form" in layers:
            _box_scores(panel, settings, squads.players, five)

    # Team 1's lead on each map. `both` and `where` have a column for each team.
    maps = panel.maps
    series, played = maps["series"].to_numpy(), maps["map"].to_numpy()
    t, both, where = (
        effect.moment[series, None],
        maps[["team1", "team2"]].to_numpy(),
        played[:, None],
    )
    gap = strength[2 * series] - strength[2 * series + 1]
    if "map" in layers:
        on_map = effect("team_map", teams, map_count)(t, both, where)
        gap += on_map[:, 0] - on_map[:, 1] + effect.constant("pick") * maps["picker"].to_numpy()
    if "agents" in layers:
        known = picks(panel)
        agents, who = (
            each[:-1].reshape(len(maps), 2, -1) for each in (known.agents, known.players)
        )
        fielded = np.where((agents != NONE).all(axis=(1, 2), keepdims=True), agents, NONE)
        suited = effect("agent", len(known.names), map_count)(
            t[..., None], fielded, where[..., None]
        )
        lead = suited.sum(axis=2) + effect.constant("experience") * _familiarity(panel, agents, who)
        gap += lead[:, 0] - lead[:, 1]

    # Each map is observed once: by its halves, else by its score, else by its winner.
    score, weight = maps[["score1", "score2"]].to_numpy(), maps["weight"].to_numpy()
    sided = maps["attack1"].notna().to_numpy() & ("side" in layers)
    scored = ~np.isnan(score[:, 0]) & ("rounds" in layers) & ~sided
    if "side" in layers:
        attack = effect("attack", teams, map_count)(t, both, where)
        defence = effect("defence", teams, map_count)(t, both, where)
        bias = effect("side_bias", map_count)(t[:, 0], np.where(sided, played, NONE))
        attacking = gap + attack[:, 0] - defence[:, 1] + bias
        defending = gap + defence[:, 0] - attack[:, 1] - bias
        gap = (attacking + defending) / 2
        on_attack = maps[["attack1", "defence2"]].to_numpy()
        on_defence = maps[["defence1", "attack2"]].to_numpy()
        overtime = score - on_attack - on_defence
        _rounds("attack_rounds", settings, attacking[sided], on_attack[sided], weight[sided])
        _rounds("defence_rounds", settings, defending[sided], on_defence[sided], weight[sided])
        _rounds("overtime_rounds", settings, gap[sided], overtime[sided], weight[sided])
    _rounds("rounds", settings, gap[scored], score[scored], weight[scored])
    rest = ~sided & ~scored
    share, winner = outcomes(maps)[rest], dist.Bernoulli(logits=gap[rest])
    won = share * winner.log_prob(1) + (1 - share) * winner.log_prob(0)  # a draw is half of each
    numpyro.factor("won", weight[rest] * won)


def _tiers(panel: Panel, layers: Layers, effect: "_Effects", squads: Squads) -> Any:
    """What tiers add for both teams of each series. The shares are worked out series by series."""
    memories = (1.25, 3.0) if "time" in layers else (np.inf, np.inf)
    one, ranks, t = np.eye(len(panel.tiers)), panel.tier_ranks, effect.moment.repeat(2)
    careers: dict[tuple[int, int], tuple[Floats, Floats, float, int]] = {}

    def advanced(who: tuple[int, int], tier: int, now: float, first: Floats) -> tuple[Floats, ...]:
        """The shares of the tiers in someone's past, and of the tiers' starts."""
        past, start, then, was = careers.get(who, (first, one[tier], now, tier))
        left = np.exp((then - now) / memories[who[0]])
        start = left * start + (1 - left) * one[tier] * (tier != was)
        careers[who] = left * past + (1 - left) * one[tier], start, now, tier
        return careers[who][:2]

    team, five, start = np.zeros((3, len(t), len(ranks)))
    for row, (number, tier, now) in enumerate(
        zip(squads.team, squads.tier, squads.now, strict=True)
    ):
        team[row], start[row] = advanced((0, number), tier, now, one[tier])
        named = squads.players[row] if "players" in layers else [NONE]
        own = [team[row] if p == NONE else advanced((1, p), tier, now, team[row])[0] for p in named]
        five[row] = np.mean(own, axis=0)

    below = np.arange(len(ranks)) > 0
    levels = effect.constant("tier_step", mean=-1.0) * (ranks - 1)
    levels += effect.constant("tier", np.arange(len(ranks))) * below
    added = (team + five) / 2 @ levels
    for name, tiers in (("second_tier_team", below & (ranks <= 2)), ("lower_tier_team", ranks > 2)):
        share = team @ tiers
        added += share * effect(name, len(panel.teams))(t, np.where(share > 0, squads.team, NONE))
    if "time" in layers:
        added += start @ effect.constant("tier_start", np.arange(len(ranks)))
    return added


def _rounds(name: str, settings: Settings, gap: jax.Array, wins: Floats, weight: Floats) -> None:
    rounds = dist.Binomial(wins.sum(axis=1).astype(int), logits=settings["rounds.slope"] * gap)
    with numpyro.handlers.scale(scale=settings["rounds.weight"] * weight):
        numpyro.sample(name, rounds, obs=wins[:, 0].astype(int))


def _familiarity(panel: Panel, agents: Ints, players: Ints) -> Floats:
    """Each team's mean of `n / (n + 10)`, where a player had `n` earlier maps on their agent."""
    lines, names = panel.box_scores, [fold(name) for name in picks(panel).names]
    agent = lines["agent"].map(fold, na_action="ignore").to_numpy()
    player, series = lines["player"].to_numpy(), lines["series"].to_numpy()
    turn, n = panel.turns[panel.maps["series"]], np.zeros(agents.shape)
    named = (players != NONE).all(axis=(1, 2), keepdims=True)
    for at in map(tuple, np.argwhere(np.broadcast_to(named, n.shape))):
        n[at] = np.sum(
            (player == players[at]) & (agent == names[agents[at]]) & (series < turn[at[0]])
        )
    return np.asarray((n / (n + 10)).mean(axis=2))


def _box_scores(panel: Panel, settings: Settings, fives: Ints, skill: jax.Array) -> None:
    """`fives` and `skill` have a row for each team in each series."""
    entries, outputs, weights = [], [], []
    above_usual = {
        figure: panel.box_scores[figure] - np.nan_to_num(usual_for_agent(panel, figure))
        for figure in ("acs", "rating")
    }
    for _, lines in panel.box_scores.assign(**above_usual).groupby(["map", "team"]):
        series, team = lines[["series", "team"]].to_numpy()[0]
        entry = 2 * series + (team == panel.series["team2"].iloc[series])
        figures = lines[lines["player"] != NONE].set_index("player").reindex(fives[entry])
        output = figures["rating"] if figures["acs"].isna().any() else figures["acs"] / 200
        if output.notna().all():
            entries.append(entry)
            outputs.append(output.to_numpy() - output.mean())
            weights.append(panel.maps["weight"].iloc[lines["map"].iloc[0]])
    edge = (skill - skill.mean(axis=1, keepdims=True))[np.array(entries)]
    measured = dist.Normal(settings["form.slope"] * edge, settings["form.sd"])
    with numpyro.handlers.scale(scale=np.array(weights)[:, None]):
        numpyro.sample("output", measured, obs=np.array(outputs))


class _Effects:
    """Samples effects from their priors. `moment` is each series' position on their time axis."""

    def __init__(self, panel: Panel, layers: Layers, settings: Settings, spread: float) -> None:
        self.years, self.moment = np.unique(panel.years, return_inverse=True)
        self.settings, self.spread, self.drifts = settings, spread, "time" in layers
        self.changes = patch_changes(panel) if "patch" in layers else []

    def constant(self, name: str, tier: Ints | int = 0, mean: float = 0.0) -> Any:
        """An effect that never drifts. With more than one tier, each has its own."""
        shape = (int(np.max(tier)) + 1,) if np.any(tier) else ()
        shock = numpyro.sample(f"{name}.shock", dist.Normal().expand(shape))
        value = numpyro.deterministic(name, mean + self._scale(f"{name}.sd") * shock)
        return value[tier] if shape else value

    def __call__(self, name: str, *shape: int, fixed: bool = False) -> Any:
        """A function that takes moments and owners, and gives 0 where an owner is NONE."""

        def at(moment: Ints, *owner: Ints) -> jax.Array:
            moment, *owners = np.broadcast_arrays(moment, *owner)
            known = np.all(np.array(owners) != NONE, axis=0)
            first_seen = np.full(shape, len(self.years) - 1)
            np.minimum.at(first_seen, tuple(each[known] for each in owners), moment[known])
            return jnp.where(known, self._paths(name, first_seen, fixed)[moment, *owners], 0)

        return at

    def _paths(self, name: str, first_seen: Ints, fixed: bool) -> jax.Array:
        """Ornstein-Uhlenbeck processes, each of which starts when its owner is first seen."""
        sd = self._scale(f"{name}.sd", fixed)
        drift = self._scale(f"{name}.drift", fixed) if self.drifts else 0.0
        fade = self.settings[f"{name}.fade"] if self.drifts else 1e-9
        late = self.years[first_seen] > self.years[0] + FOUNDING_YEARS
        start = self.settings[f"{name}.newcomer"] * late
        shape = (len(self.years), *first_seen.shape)
        shocks = numpyro.sample(f"{name}.shock", dist.Normal().expand(shape))
        years = np.multiply.outer(np.diff(self.years, prepend=self.years[0]), np.ones(shape[1:]))
        for change in self.changes:
            moment = self.moment[change.series]
            years[moment] += self.settings["patch.years"]
            if name == "agent":
                years[moment, list(change.agents)] += self.settings["patch.agent_years"]
        kept = jnp.exp(-fade * years)
        wander = drift * jnp.sqrt(-np.expm1(-2 * fade * years) / (2 * fade))

        def step(before: jax.Array, t: jax.Array) -> tuple[jax.Array, jax.Array]:
            moved = kept[t] * before + wander[t] * shocks[t]
            value = jnp.where(t <= first_seen, start + sd * shocks[t], moved)
            return value, value

        _, paths = jax.lax.scan(step, jnp.zeros(first_seen.shape), jnp.arange(len(years)))
        numpyro.deterministic(name, paths)
        return paths

    def _scale(self, name: str, fixed: bool = False) -> Any:
        if fixed or not self.spread:
            return self.settings[name]
        return numpyro.sample(name, dist.LogNormal(np.log(self.settings[name]), self.spread))
