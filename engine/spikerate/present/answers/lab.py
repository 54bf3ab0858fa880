"""Rating systems for any game: which of them suits the games."""

import pandas as pd

from spikerate.games.comparison.compare import Comparison
from spikerate.games.comparison.entrants import ENTRANTS
from spikerate.games.comparison.verdicts import change
from spikerate.games.options import OPTIONS
from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.answers.scores import ECE, LOG_LOSS, SLOPE
from spikerate.present.table import Column, Columns, Table

_TITLES = {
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

_COLUMNS: Columns = {
    "system": "System",
    "log_loss": LOG_LOSS,
    "log_loss_interval": "Log loss gap to best, 90%",
    "untuned_log_loss": Column("Untuned", "%.4f", "The log loss with default settings."),
    "error": Column("Error", "percent", "The share of pairs that were ranked wrongly."),
    "error_interval": "Error gap to best in pts, 90%",
    "margin": Column(
        "With the margin, 90%",
        help="The change in log loss when wider wins count for more. Below zero is better.",
    ),
    "first_side": Column(
        "With the first side, 90%",
        help="The change when the first side has a learned advantage. Below zero is better.",
    ),
    "both": "With both, 90%",
    "ece": ECE,
    "slope": SLOPE,
    "settings": "Tuned settings",
    "shuffled_sd": Column("Shuffled, sd", "percent"),
    "winner": Column(
        "Winner", "percent", "How often the highest rated won. Level favourites share the call."
    ),
    "top_three": Column(
        "Top three", "percent", "How often the highest rated finished in the top three."
    ),
    "rank_distance": Column(
        "Rank distance", "%.3f", "1 is the exact finishing order, and 0 its reverse."
    ),
    "cosine": Column(
        "Cosine similarity",
        "%.4f",
        "Compares the ratings in predicted and in finishing order. It depends on their scale.",
    ),
    "fit_seconds": Column("Seconds to fit", "%.4f"),
    "add_seconds": Column("Seconds to add a game", "%.5f"),
    "games_per_second": Column("Games a second", "%,d"),
}
"""Any other column is a share."""


def comparison(found: Comparison) -> Answer:
    lead = recommendation(found) if "forecast" in found.figures else None
    sections = [protocol(found, name) for name in found.figures]
    return Answer(lead, sections, [*found.notes, *found.verdicts()])


def recommendation(found: Comparison) -> Lead:
    best = ENTRANTS[found.recommended()].label
    return Lead(found.recommendation().replace(f"Use {best}:", "Use {}:"), best)


def protocol(found: Comparison, name: str) -> Section:
    table = found.table(name)
    if name in ("forecast", "options"):
        table = table.sort_values("log_loss", kind="stable")
    rows = _labelled(table)
    columns = {
        key: _COLUMNS.get(key, Column(key.replace("_", " ").capitalize(), "percent"))
        for key in rows.columns
    }
    return Section(_TITLES[name], tables=[Table(rows, columns, f"Rating systems {name}")])


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    """With each system's name first, and intervals and tuned settings as text."""
    shown = table.drop(columns=[c for c in table.columns if "_gap" in c or c == "converged"])
    shown.insert(0, "system", [ENTRANTS[name].label for name in table.index])
    for metric, form in (("log_loss", "+.4f"), ("error", "+.2f")):
        if f"{metric}_gap" in table:
            gaps = table[[f"{metric}_gap_low", f"{metric}_gap_high"]].to_numpy()
            ends = (100 * gaps if metric == "error" else gaps).tolist()
            texts = [f"{a:{form}} to {b:{form}}" if abs(b - a) > 1e-9 else "" for a, b in ends]
            shown.insert(list(shown.columns).index(metric) + 1, f"{metric}_interval", texts)
    for option in (*OPTIONS, "both"):
        if f"{option}_gap" in table:
            shown[option] = [change(row, option) for _, row in table.iterrows()]
    if tuned := [column for column in table.columns if column.startswith("tuned_")]:
        shown = shown.drop(columns=tuned).assign(
            settings=[
                ", ".join(f"{name[6:]} {row[name]:.3g}" for name in tuned if row[name] == row[name])
                for row in table.to_dict("records")
            ]
        )
    return shown
