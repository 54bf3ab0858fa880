"""Checks apart from the backtest: the season odds, the frozen ledger, and anyone else's chances."""

from collections.abc import Callable

import streamlit as st

from spikerate.dashboard import view
from spikerate.dashboard.sections.model import scores
from spikerate.dashboard.widgets import draw, uploads
from spikerate.evaluate import market
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.ledger import Ledger
from spikerate.evaluate.rivals import LABELS, OURS
from spikerate.evaluate.seasons import MODELS
from spikerate.present.answers import track_record
from spikerate.present.answers.season_record import season_scores
from spikerate.present.charts.frame import MODEL_COLOURS, PINK
from spikerate.present.charts.scores import goal_reliability, weekly_losses

_TEMPLATE = """date,team1,team2,p,odds1,odds2
2026-08-21,One team,Another,0.62,,
2026-08-22,A third,A fourth,,1.55,2.40
"""


def seasons(current: view.View) -> None:
    with draw.progress_bar() as progress:
        record = current.dataset.backtest_seasons(layers=current.layers, progress=progress)
    answer = season_scores(record)
    draw.lead(answer.lead or "")
    if answer.sections:
        board, goals, bands = answer.sections
        draw.section(board)
        weeks = weekly_losses(record.by_week(), {model: LABELS[model] for model in MODELS})
        diagram = goal_reliability(record.reliability(), MODEL_COLOURS[OURS])
        draw.side_by_side({"season_weeks": weeks, "season_reliability": diagram})
        draw.section(goals)
        draw.section(bands)
    current.say_quick_basis(*answer.notes)


def frozen(ledger: Ledger) -> None:
    draw.lead(ledger.summary)
    for part in track_record.ledger(ledger, detail=True).sections:
        draw.section(part)


def against(backtest: Callable[[], Backtest]) -> None:
    """The backtest is not run until there is a file."""
    headline = st.empty()
    upload = uploads.ask("Their chances or odds: CSV, XLSX, Parquet or JSON", "market_file")
    if upload is None:
        draw.lead(
            "Upload anyone's forecasts to score them beside ours, on the same series.", at=headline
        )
        draw.note(
            "Each row needs a series id, or a date and two teams. It also needs team 1's chance as p, "
            "or decimal odds as odds1 and odds2."
        )
        draw.download("Download a template", _TEMPLATE, "chances.csv", type="tertiary")
        return
    answer = st.container()
    table = uploads.remembered("market_table", upload, lambda: market.read(upload))
    columns, order = uploads.columns(table, market.FIELDS, "market", upload)
    compared = market.against(backtest(), table, dict.fromkeys(market.FIELDS, "") | columns, order)
    draw.lead(compared.summary, at=headline)

    with answer:
        uploads.problems(compared.problems)
        draw.table(track_record.against(compared, detail=True))
        ours = "spikerate", compared.ours, MODEL_COLOURS[OURS]
        scores.diagrams({"market_0": ours, "market_1": ("The file", compared.theirs, PINK)})
        draw.note(
            "On the dotted line, chances come true as often as stated. Ours are the backtest's, "
            "worked out afterwards from earlier series alone."
        )
