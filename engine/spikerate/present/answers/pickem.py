"""A bracket's picks, and what they are worth."""

from spikerate.forecast.tournament.pickem import Pickem
from spikerate.present.answer import Answer, Card, Lead, Section
from spikerate.present.table import Column, Columns, Table

_POINTS = (
    "Each right pick earns its round's points. This is the average over simulated tournaments."
)
_COLUMNS: Columns = {
    "round": "Round",
    "winner": "Pick",
    "loser": "To beat",
    "points": Column("Points", "%g", "What this pick earns if it is right."),
    "chance": Column("Scores", "percent", "The chance that this team wins this match."),
    "status": "Status",
    "stage": "Stage",
}


def answer(pickem: Pickem) -> Answer:
    notes = list(pickem.notes)
    if pickem.rows and pickem.saved:
        notes.append(
            f"The best picks from here on should score {pickem.best.expected_points:,.1f}."
        )
    return Answer(lead(pickem), [Section(cards=figures(pickem), tables=[picks(pickem)])], notes)


def lead(pickem: Pickem) -> Lead:
    statuses = [row.status for row in pickem.rows.values()]
    expected = f"{pickem.expected_points:,.1f} points"
    if not statuses:
        return Lead("No match of this tournament is open for a pick.")
    if decided := statuses.count("right") + statuses.count("wrong"):
        record = f"Your picks have {statuses.count('right')} right of {decided} played, and"
        if "open" in statuses:
            return Lead(f"{record} are on course for {{}}.", expected)
        return Lead(f"{record} score {{}}.", f"{pickem.scored:g}")
    if (behind := shortfall(pickem)) > 0:
        return Lead(f"Your picks should score {{}}, {behind:.2f} fewer than the best.", expected)
    best = "The best picks" if pickem.exact else "The best picks found"
    return Lead(f"{best} should score {{}}.", expected)


def shortfall(pickem: Pickem) -> float:
    """The expected points that the best picks would add."""
    return round(pickem.best.expected_points - pickem.expected_points, 6)


def figures(pickem: Pickem) -> list[Card]:
    if not pickem.rows:
        return []
    expected = f"{pickem.expected_points:,.1f}"
    return [
        Card("Expected points", expected, f"At most {pickem.most_points:g}", _POINTS),
        Card("Scored", f"{pickem.scored:g}", "So far"),
        Card("Perfect bracket", pickem.perfect_in_words, "Chance that no pick misses"),
    ]


def picks(pickem: Pickem) -> Table:
    rows = pickem.picks
    return Table(rows if rows["stage"].any() else rows.drop(columns="stage"), _COLUMNS, "Picks")
