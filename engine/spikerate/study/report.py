"""The study's tables, from its cached forecasts and draws."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Floats
from spikerate.common.cache import disk
from spikerate.common.scoring.bootstrap import Estimate, bootstrap
from spikerate.common.scoring.calibration import expected_calibration_error, for_favourite
from spikerate.common.scoring.metrics import Calls
from spikerate.forecast.forecaster import Interval
from spikerate.forecast.ratings.rankings import Regions, compare_regions
from spikerate.results.panel import NONE
from spikerate.study import published
from spikerate.study.protocol import BAYESIAN, MODELS, Protocol

CONFIDENT = 0.7


@dataclass(frozen=True, eq=False)
class Study:
    protocol: Protocol
    arrays: dict[str, Any]

    @classmethod
    def cached(cls, protocol: Protocol) -> "Study | None":
        arrays = disk.recall("study", protocol.key)
        return None if arrays is None else cls(protocol, arrays)

    @property
    def note(self) -> str:
        """How this panel compares with the article's."""
        panel = self.protocol.core
        size = f"{len(panel.maps):,} maps of {len(self.protocol.teams)} teams"
        if not self.protocol.is_2023:
            return (
                f"These results lack the 2023 season, so the same protocol runs on {size}, "
                f"from {panel.first_day} to {panel.last_day}."
            )
        if panel.first_day and panel.first_day.year > 2022:
            return (
                f"The rerun has {size}; the article had {published.MAPS}. Champions 2022 is not "
                "in these results, and it supplied many of the article's cross-regional maps, "
                "so that holdout differs most. A refresh brings it from the archive."
            )
        return f"The rerun has {size}; the article had {published.MAPS}."

    def calls(self, holdout: str, model: str, *, past_only: bool = False) -> Calls:
        test: Bools = self.protocol.holdouts[holdout].test
        maps = self.protocol.panel.maps
        p = self.arrays[f"{'walk' if past_only or not test.any() else holdout}.{model}.p"]
        return Calls(p[test], maps["won"].to_numpy()[test], maps["series"].to_numpy()[test])

    def scores(self, holdout: str, *, past_only: bool = False) -> pd.DataFrame:
        """One row per model. `gap` is its log loss less Elo's, with a 95% interval.

        The article's protocol resamples single maps. With `past_only`, every model forecasts each
        series from earlier ones alone, and whole series are resampled. Accuracy keeps the article's
        rule, by which a forecast of exactly 50% is half right.
        """
        rows, elo = {}, self.calls(holdout, "elo", past_only=past_only)
        for model in MODELS:
            calls = self.calls(holdout, model, past_only=past_only)
            groups = calls.series if past_only else np.arange(len(calls.p))
            gap = bootstrap(calls.losses - elo.losses, groups, level=0.95)
            chance, outcome = for_favourite(calls.p, calls.won)
            confident = outcome[chance >= CONFIDENT]
            found = calls.scores
            right = found.right + (found.n - found.called) / 2
            rows[model] = found._asdict() | {
                "accuracy": right / found.n if found.n else np.nan,
                "ece": expected_calibration_error(calls.p, calls.won, as_listed=True),
                "gap": gap.mean,
                "gap_low": gap.low,
                "gap_high": gap.high,
                "confident_calls": len(confident),
                "confident_right": confident.mean() if len(confident) else np.nan,
            }
            if self.protocol.is_2023 and not past_only:
                theirs = published.SCORES.get(holdout, {}).get(model, {})
                rows[model] |= {f"article_{name}": value for name, value in theirs.items()}
        return pd.DataFrame.from_dict(rows, orient="index")

    def calibration_gain(self) -> Estimate:
        """The full model's cross-regional ECE less Elo's, with a 95% interval by series."""
        full, elo = self.calls("cross_regional", "full"), self.calls("cross_regional", "elo")

        def change(rows: Any) -> float:
            ours, theirs = (
                expected_calibration_error(c.p[rows], c.won[rows], as_listed=True)
                for c in (full, elo)
            )
            return ours - theirs

        members = [np.flatnonzero(full.series == series) for series in np.unique(full.series)]
        picks = np.random.default_rng(0).integers(len(members), size=(400, len(members)))
        changes = [change(np.concatenate([members[i] for i in pick])) for pick in picks]
        return Estimate(change(slice(None)), *np.quantile(changes, [0.025, 0.975]).tolist())

    def regions(self, holdout: str = "chronological") -> Regions:
        """The full model's region means, as fitted for that holdout."""
        panel, known = self.protocol.panel, self.protocol.regions != NONE
        numbers = self.protocol.regions[known]
        series = np.zeros(len(panel.series), dtype=bool)
        series[panel.maps["series"][self.protocol.holdouts[holdout].train]] = True
        wins = panel.select(series).region_wins()[np.ix_(numbers, numbers)]
        draws = self.arrays[f"{holdout}.full.mu_region"][known]
        found = compare_regions([panel.regions[number] for number in numbers], draws, wins)
        if self.protocol.is_2023 and holdout == "chronological":
            pairs = zip(found.gaps["first"], found.gaps["second"], strict=True)
            found.gaps["article"] = [published.p_stronger(*pair) for pair in pairs]
            found.table["article"] = found.table["region"].map(published.REGIONS)
        return found

    def teams(self) -> pd.DataFrame:
        """The full model's skills, best first, in hindsight over the training period."""
        panel, teams = self.protocol.core, self.protocol.teams
        skills: Floats = self.arrays["chronological.full.skill"]
        standing = panel.standing.iloc[teams]
        table = {
            "team": [panel.teams[team] for team in teams],
            "region": [panel.region_name(region) for region in standing["region"]],
            **Interval.of(skills)._asdict(),
            "sd": skills.std(axis=1, dtype=float),
            "maps": standing["maps"].to_numpy(),
        }
        return pd.DataFrame(table).sort_values("mean", ascending=False, ignore_index=True)

    def scales(self) -> pd.DataFrame:
        """The flat model's two scales and their product, which alone the results determine."""
        beta, sigma = (self.arrays[f"chronological.flat.{name}"] for name in ("beta", "sigma"))
        summary = Interval.of(np.stack([beta, sigma, beta * sigma]))._asdict()
        return pd.DataFrame({"scale": ["beta", "sigma_team", "their product"], **summary})

    def checks(self) -> pd.DataFrame:
        """The convergence of each fit, over the teams' skills."""
        names = [(holdout, model) for holdout in self.protocol.holdouts for model in BAYESIAN]
        keys = {name: ".".join([*name, "checks"]) for name in names}
        rows = [[*name, *self.arrays[key]] for name, key in keys.items() if key in self.arrays]
        return pd.DataFrame(
            rows, columns=["holdout", "model", "rhat_max", "ess_min", "divergences"]
        )

    def as_json(self) -> dict[str, Any]:
        def holdouts(*, past_only: bool) -> dict[str, Any]:
            return {
                name: {
                    "n": int(split.test.sum()),
                    "models": self.scores(name, past_only=past_only).to_dict("index"),
                }
                for name, split in self.protocol.holdouts.items()
            }

        regions = self.regions()
        article = {"maps": published.MAPS, "teams": published.TEAMS, "n": published.HIDDEN}
        return {
            "maps": len(self.protocol.core.maps),
            "teams": len(self.protocol.teams),
            "note": self.note,
            "article": article if self.protocol.is_2023 else None,
            **holdouts(past_only=False),
            "past_only": holdouts(past_only=True),
            "regions": regions.table.to_dict("records"),
            "region_gaps": regions.gaps.to_dict("records"),
            "skills": self.teams().to_dict("records"),
            "checks": self.checks().to_dict("records"),
        }
