"""Whether counting the margin or the first side helps, in words."""

import pandas as pd

from spikerate.games.comparison.entrants import ENTRANTS
from spikerate.games.options import OPTIONS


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
            f"{ENTRANTS[str(best.name)].label} by {change(best, option)}."
        )
    return sentences


def change(row: "pd.Series[float]", option: str) -> str:
    gap, low, high = (row[f"{option}_gap{end}"] for end in ("", "_low", "_high"))
    if pd.isna(gap):
        return ""
    return f"{gap:+.4f}" if pd.isna(low) else f"{gap:+.4f} ({low:+.4f} to {high:+.4f})"
