"""The article's own figures, to show beside the rerun."""

MAPS, TEAMS = 502, 30
HIDDEN = {"chronological": 106, "cross_regional": 86}
"""The maps in each holdout."""

SCORES: dict[str, dict[str, dict[str, float]]] = {
    "chronological": {
        "coin": {"log_loss": 0.693, "accuracy": 0.500, "ece": 0.000},
        "win_rate": {"log_loss": 0.676, "accuracy": 0.604, "ece": 0.046},
        "elo": {"log_loss": 0.681, "accuracy": 0.585, "ece": 0.092},
        "flat": {"log_loss": 0.708, "accuracy": 0.585, "ece": 0.092},
        "map": {"log_loss": 0.706, "accuracy": 0.585, "ece": 0.099},
        "full": {"log_loss": 0.708, "accuracy": 0.585, "ece": 0.115},
    },
    "cross_regional": {
        "win_rate": {"log_loss": 0.6459, "accuracy": 0.628, "ece": 0.103},
        "elo": {"log_loss": 0.6399, "accuracy": 0.640, "ece": 0.092},
        "flat": {"log_loss": 0.6019, "accuracy": 0.663, "ece": 0.069},
        "map": {"log_loss": 0.6001, "accuracy": 0.651, "ece": 0.088},
        "full": {"log_loss": 0.5999, "accuracy": 0.651, "ece": 0.060},
    },
}

REGIONS = {"Americas": 0.28, "EMEA": -0.02, "Pacific": -0.24}
_STRONGER = {("Americas", "Pacific"): 0.87, ("Americas", "EMEA"): 0.76, ("EMEA", "Pacific"): 0.69}


def p_stronger(first: str, second: str) -> float:
    return _STRONGER.get((first, second)) or 1 - _STRONGER[second, first]
