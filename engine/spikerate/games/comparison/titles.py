"""The titles and columns of each protocol's table, for the terminal and the page alike."""

import pandas as pd

from spikerate.games.comparison.entrants import ENTRANTS
from spikerate.games.options import OPTIONS

TITLES = {
    "forecast": "Forecasts of the last 30% of games, tuned on the rest",
    "options": "How each option changes the log loss of those forecasts",
    "holdout": "A random tenth held out, with default settings",
    "cv": "10-fold cross-validation",
    "flags": "Holdout error when flagged games are left out of training",
    "order": "Holdout error by the order of training",
    "groups": "Holdout error by skill group",
    "outcomes": "Predicting each game, then learning from it",
    "timing": "Speed",
}

_COLUMNS = {
    "system": ("System", ""),
    "log_loss": ("Log loss", ".4f"),
    "log_loss_interval": ("Loss gap to best, 90%", ""),
    "untuned_log_loss": ("Untuned", ".4f"),
    "error_interval": ("Error gap to best, 90%", ""),
    "margin": ("With the margin, 90%", ""),
    "first_side": ("With the first side, 90%", ""),
    "both": ("With both, 90%", ""),
    "ece": ("ECE", ".3f"),
    "slope": ("Slope", ".2f"),
    "settings": ("Tuned settings", ""),
    "shuffled_sd": ("Shuffled, sd", ".2%"),
    "rank_distance": ("Rank distance", ".3f"),
    "cosine": ("Cosine similarity", ".4f"),
    "fit_seconds": ("Seconds to fit", ".4f"),
    "add_seconds": ("Seconds to add a game", ".5f"),
    "games_per_second": ("Games a second", ",.0f"),
}


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """With each system's name first, and intervals and tuned settings as text."""
    shown = table.drop(columns=[c for c in table.columns if "_gap" in c or c == "converged"])
    shown.insert(0, "system", [ENTRANTS[name].label for name in table.index])
    for metric, form in (("log_loss", "+.4f"), ("error", "+.2%")):
        if f"{metric}_gap" in table:
            ends = table[[f"{metric}_gap_low", f"{metric}_gap_high"]].to_numpy().tolist()
            texts = [f"{a:{form}} to {b:{form}}" if abs(b - a) > 1e-9 else "" for a, b in ends]
            shown.insert(list(shown.columns).index(metric) + 1, f"{metric}_interval", texts)
    for option in (*OPTIONS, "both"):
        if f"{option}_gap" in table:
            shown[option] = [_change(row, option) for _, row in table.iterrows()]
    if tuned := [column for column in table.columns if column.startswith("tuned_")]:
        shown = shown.drop(columns=tuned).assign(
            settings=[
                ", ".join(f"{name[6:]} {row[name]:.3g}" for name in tuned if row[name] == row[name])
                for row in table.to_dict("records")
            ]
        )
    return shown


def verdicts(table: pd.DataFrame) -> list[str]:
    """From the `options` table: whether each option helps the system that is best without any."""
    best = table.sort_values("log_loss", kind="stable").iloc[0]
    sentences = []
    for option, what in OPTIONS.items():
        if f"{option}_gap" not in table:
            continue
        if pd.isna(best[f"{option}_gap_low"]):
            sentences.append(f"There are too few games to say whether counting {what} helps.")
            continue
        verdict = "makes no clear difference"
        if best[f"{option}_gap_high"] < 0 or best[f"{option}_gap_low"] > 0:
            verdict = "helps" if best[f"{option}_gap"] < 0 else "hurts"
        sentences.append(
            f"Counting {what} {verdict}: it changes the log loss of "
            f"{ENTRANTS[str(best.name)].label} by {_change(best, option)}."
        )
    return sentences


def _change(row: "pd.Series[float]", option: str) -> str:
    gap, low, high = (row[f"{option}_gap{end}"] for end in ("", "_low", "_high"))
    interval = f" ({low:+.4f} to {high:+.4f})" if pd.notna(low) else ""
    return "" if pd.isna(gap) else f"{gap:+.4f}{interval}"


def columns_of(shown: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """Each column's label and number format. Those not listed above are shares."""
    return {c: _COLUMNS.get(c, (c.replace("_", " ").capitalize(), ".2%")) for c in shown.columns}
