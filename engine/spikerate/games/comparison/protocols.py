"""Each protocol scores one entrant on some games. It returns its figures by name.

Names that start with `_` hold one value per game, or per pair, for paired intervals and charts.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.scoring.calibration import calibration_slope, expected_calibration_error
from spikerate.common.scoring.metrics import log_losses
from spikerate.common.scoring.search import search
from spikerate.games.comparison.entrants import Entrant, Pairs
from spikerate.games.records import Games
from spikerate.games.systems import SYSTEMS

Figures = dict[str, Any]

FOLDS, SHUFFLES = 10, 100
_TRAINING_SHARE = 0.7
_MOST_TUNED_PAIRS = 100_000
_PRIORS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


def forecast(entrant: Entrant, games: Games) -> Figures:
    """Tune on the first 70% of the games. Then predict each later one, and learn from it."""
    first = int(_TRAINING_SHARE * len(games))
    tuned = tune(entrant, games.take(np.arange(first)))
    test = games.take(np.arange(first, len(games)))
    plain, pairs = (each.pairs(test, each.replay(games, first)) for each in (entrant, tuned))
    moved = {f"tuned_{k}": v for k, v in tuned.settings.items() if v != entrant.settings[k]}
    return {
        "log_loss": _mean(pairs.losses),
        "untuned_log_loss": _mean(plain.losses),
        "error": _mean((1 - np.sign(pairs.p - 0.5)) / 2),
        **_calibration(pairs),
        **_per_game(pairs, len(test)),
        "_p": pairs.p.astype(np.float32),
        **moved,
    }


def tune(entrant: Entrant, training: Games) -> Entrant:
    """The settings whose forecasts of the training games, made in order, were best."""
    system = SYSTEMS[entrant.system]
    if entrant.is_global:
        late = np.arange(len(training)) >= 0.8 * len(training)
        early, check = training.take(~late), training.take(late)

        def loss(prior: float) -> float:
            seats = entrant.using({"prior": prior}).fit(early).state[check.layout.player, :2]
            return float(entrant.pairs(check, seats).losses.sum() + np.log(prior) ** 2 / 2)

        return entrant.using({"prior": min(_PRIORS, key=loss)})

    better, worse, game = training.pairs
    weight = 1 / np.sqrt(np.bincount(game)[game])  # a game's pairs repeat each other
    some = slice(None, None, 1 + len(game) // _MOST_TUNED_PAIRS)

    def losses(settings: dict[str, float]) -> Floats:
        trial = entrant.using(settings)
        teams = system.teams(training.layout, trial.replay(training), trial.settings)
        p = np.nan_to_num(system.chances(teams, better[some], worse[some]), nan=0.0)
        return np.asarray(weight[some] * log_losses(p, np.ones(len(p), bool)))

    return entrant.using(search(losses, entrant.knobs))


def holdout(entrant: Entrant, games: Games) -> Figures:
    """Train on a random 90% of the games, in order, and test on the rest."""
    training, test = _split(games)
    ratings = entrant.fit(training)
    pairs = entrant.test(ratings, test)
    return {
        "training_error": entrant.test(ratings, training).error,
        "error": pairs.error,
        "log_loss": _mean(pairs.losses),
        **_calibration(pairs),
        "converged": ratings.converged,
        **_per_game(pairs, len(test)),
    }


def cross_validation(entrant: Entrant, games: Games) -> Figures:
    found = []
    for fold in range(FOLDS):
        training, test = _split(games, fold)
        pairs = entrant.test(entrant.fit(training), test)
        found.append(pairs._replace(game=np.flatnonzero(_folds(games) == fold)[pairs.game]))
    pairs = Pairs._make(map(np.concatenate, zip(*found, strict=True)))
    return {"error": pairs.error, "log_loss": _mean(pairs.losses), **_per_game(pairs, len(games))}


def without_flags(entrant: Entrant, games: Games) -> Figures:
    """The holdout error after training on all games, and without those of each flag."""
    training, test = _split(games)
    figures: Figures = {"error": entrant.test(entrant.fit(training), test).error}
    for flag, marked in training.flags.items():
        kept = training.take(~marked)
        ratings = entrant.fit(kept)
        figures[f"error_without_{flag}"] = entrant.test(ratings, test).error
        figures[f"training_error_without_{flag}"] = entrant.test(ratings, kept).error
    return figures


def order(entrant: Entrant, games: Games) -> Figures:
    """The holdout error after training in time order, in reverse, and in 100 shuffled orders."""
    training, test = _split(games)
    ratings, system = entrant.fit(training), SYSTEMS[entrant.system]

    def error(sequence: Ints) -> float:
        if entrant.is_global:
            return entrant.test(entrant.fit(training.take(sequence)), test).error
        ratings.state[:] = system.fresh(len(games.players), entrant.settings)
        system.play(training.layout, sequence, ratings.state, entrant.settings)
        return entrant.test(ratings, test).error

    rng, forward = np.random.default_rng(0), np.arange(len(training))
    shuffled = [
        error(rng.permutation(forward)) for _ in range(1 if entrant.is_global else SHUFFLES)
    ]
    return {
        "chronological": error(forward),
        "shuffled": np.mean(shuffled),
        "shuffled_sd": np.std(shuffled),
        "reversed": error(forward[::-1]),
    }


def skill_groups(entrant: Entrant, games: Games) -> Figures:
    """The holdout error of pairs with a player in the group: ends of 10 and 100, or 5% and 25%."""
    training, test = _split(games)
    ratings = entrant.fit(training)
    pairs, rated = entrant.test(ratings, test), np.flatnonzero(ratings.played)
    ranked = rated[np.argsort(3 * ratings.state[rated, 1] - ratings.state[rated, 0], kind="stable")]
    few, many = (min(most, max(len(ranked) // share, 1)) for most, share in ((10, 20), (100, 4)))
    groups = {
        "all": ranked,
        f"top_{few}": ranked[:few],
        f"top_{many}": ranked[:many],
        "middle": ranked[many:-many],
        f"bottom_{many}": ranked[-many:],
        f"bottom_{few}": ranked[-few:],
    }
    figures = {}
    for name, members in groups.items():
        has = np.logical_or.reduceat(np.isin(test.layout.player, members), test.layout.teams[:-1])
        figures[name] = _mean(pairs.wrong[has[pairs.better] | has[pairs.worse]])
    return figures


def timing(entrant: Entrant, games: Games) -> Figures:
    """Seconds to fit all games but the last, and to add that one."""
    earlier, last = games.take(np.arange(len(games) - 1)), games.take(np.array([len(games) - 1]))
    entrant.fit(last)  # so that compiling is not timed
    fit, add, spent = np.inf, np.inf, 0.0
    while spent < 0.05:  # the best of several, where one is too short to time
        began = time.perf_counter()
        ratings = entrant.fit(earlier)
        fitted = time.perf_counter()
        ratings.add_games(last)
        fit, add = min(fit, fitted - began), min(add, time.perf_counter() - fitted)
        spent += time.perf_counter() - began
    return {"fit_seconds": fit, "add_seconds": add, "games_per_second": len(earlier) / fit}


def outcomes(entrant: Entrant, games: Games) -> Figures:
    """Predict each game by `mu` and then learn from it, as the OpenSkill article does.

    Where the favourites are level, any of them winning counts. `rank_distance` runs from 0, the
    reverse of the finish, to 1. `cosine` compares the ratings in predicted and in finishing order.
    """
    layout, seats = games.layout, entrant.replay(games)
    starts, size = layout.games[:-1], np.diff(layout.games)
    game = np.arange(len(games)).repeat(size)
    mu = SYSTEMS[entrant.system].teams(layout, seats, entrant.settings)[0]
    mu = np.exp(mu) if entrant.is_global else mu
    (finish, shared_finish), (expected, shared_expected) = (
        _places(game, v) for v in (layout.rank, -mu)
    )
    predicted, seen = mu[np.lexsort((-mu, game))], mu[np.lexsort((-mu, layout.rank, game))]
    distance = np.add.reduceat(abs(shared_finish - shared_expected), starts) / (size**2 // 2)
    return {
        "winner": np.logical_or.reduceat((expected == 0) & (finish == 0), starts).mean(),
        "top_three": np.logical_or.reduceat((expected == 0) & (finish < 3), starts).mean(),
        "rank_distance": 1 - distance.mean(),
        "cosine": (
            np.add.reduceat(predicted * seen, starts) / np.add.reduceat(mu**2, starts)
        ).mean(),
    }


PROTOCOLS: dict[str, Callable[[Entrant, Games], Figures]] = {
    "forecast": forecast,
    "holdout": holdout,
    "cv": cross_validation,
    "flags": without_flags,
    "order": order,
    "groups": skill_groups,
    "outcomes": outcomes,
    "timing": timing,
}


def _places(game: Ints, value: Floats) -> tuple[Ints, Floats]:
    """Within each game: how many have a lower value, and the place that those level share."""
    ranked = np.lexsort((value, game))
    fresh = (np.diff(value[ranked], prepend=np.nan) != 0) | (np.diff(game, prepend=-1) != 0)
    tie, back = fresh.cumsum() - 1, np.argsort(ranked)
    ahead = np.flatnonzero(fresh)[tie] - np.searchsorted(game, game)
    return ahead[back], (ahead + (np.bincount(tie)[tie] - 1) / 2)[back]


def _folds(games: Games) -> Ints:
    return np.random.default_rng(0).permutation(len(games)) % FOLDS


def _split(games: Games, fold: int = 0) -> tuple[Games, Games]:
    held = _folds(games) == fold
    return games.take(~held), games.take(held)


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan


def _calibration(pairs: Pairs) -> Figures:
    won = np.ones(len(pairs.p), bool)
    return {
        "ece": expected_calibration_error(pairs.p, won),
        "slope": calibration_slope(pairs.p, won),
    }


def _per_game(pairs: Pairs, games: int) -> Figures:
    totals = {"_pairs": None, "_log_loss": pairs.losses, "_error": pairs.wrong}
    return {name: np.bincount(pairs.game, values, games) for name, values in totals.items()}
