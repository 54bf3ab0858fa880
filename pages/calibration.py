"""How good have the forecasts been?"""

from functools import partial

import streamlit as st

from spikerate.common.words import counted, written
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.forecasts import match
from spikerate.dashboard.sections.model import finer_forecasts, scores, track_record
from spikerate.dashboard.widgets import controls, draw, text
from spikerate.evaluate.backtest import ANNOUNCED, Target
from spikerate.evaluate.rivals import LABELS, OURS
from spikerate.model.layers import usable
from spikerate.present.charts import scores as charts
from spikerate.present.charts.frame import MODEL_COLOURS
from spikerate.present.table import Column, Columns, Table
from spikerate.query.events import all_events, backtest_start
from spikerate.results.events.catalogue import find_event

EVERY_EVENT = "Every event"
TARGETS: dict[str, Target] = {"Series": "series", "Maps": "map", "Maps once known": "played"}


def show_backtest(current: view.View) -> None:
    events = {name: event for name, event in all_events(current.dataset).items() if event.rows}
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        among = partial(find_event, names=list(events))
        options = [EVERY_EVENT, *events]
        event = events.get(controls.choice("Event", selection.SCORED_EVENT, options, resolve=among))
        start = backtest_start(current.dataset, event)
        rates_players = bool(usable(current.dataset.panel.before(start), ("players",)))
        announced = rates_players and bool(selection.ANNOUNCED.get())
        with answer:
            test = current.backtest(start, announced=announced)
        test = test.only(rows=event.rows) if event else test
        whole = f"All since {written(test.start)}"
        period = controls.choice("Period", selection.PERIOD, [whole, *map(str, test.years)])
        chosen = controls.segments(
            "Score",
            selection.SCORE,
            list(TARGETS),
            help="Series and maps are forecast before the veto. The last option tells the models "
            "which map is played and who picked it.",
        )
        abroad = controls.toggle("Cross-regional only", selection.CROSS_REGIONAL)
        if rates_players:
            controls.toggle("Announced five", selection.ANNOUNCED, help=ANNOUNCED)

    test = test.only(year=None if period == whole else int(period), cross_regional=abroad)
    target = TARGETS[chosen]
    board = test.scoreboard(target)
    if not (count := int(board["n"].iloc[0])):
        st.info("No match of this kind was played in this period. Widen the choice above.")
        return

    scored = counted(count, "series" if target == "series" else "map")
    when = f"since {written(test.start)}" if period == whole else f"in {period}"
    scored += " between regions" * abroad + (f" of {event.name}" if event else f" {when}")
    with answer:
        scores.lead(test.calls(OURS, target), scored + " with the announced five" * announced)
        scores.came_true(test.calls(OURS, target))
    if announced:
        draw.note(ANNOUNCED)

    name, tab = controls.tabs(
        selection.CALIBRATION_TAB, ["Rivals", "Stated chances", "Scores", "Vetoes", "Upsets"]
    )
    with tab:
        if name == "Rivals":
            scores.against_rivals(test, target, board)
        elif name == "Stated chances":
            draw.note(scores.DIAGRAM)
            with st.container(horizontal=True, gap="medium"):
                for model in [
                    OURS,
                    *(model for model in board.index if model not in (OURS, "coin")),
                ]:
                    with st.container(width=275):
                        calls = test.calls(model, target)
                        chart = charts.reliability_diagram(
                            LABELS[model], calls, MODEL_COLOURS[model]
                        )
                        draw.chart(chart, f"reliability_{model}")
        elif name == "Scores":
            finer_forecasts.scores(test)
        elif name == "Vetoes":
            finer_forecasts.vetoes(test)
        else:
            upsets: Columns = {
                "winner": "Winner",
                "chance": Column("Chance given", "percent", "By spikerate, before the veto."),
                "loser": "Beat",
                "score": "Score",
                "played_at": Column("Date", "date"),
                "event": "Event",
            }
            draw.table(Table(match.with_scores(test.upsets()), upsets, "Biggest upsets"))
    current.say_quick_basis(text.WALK_FORWARD, "Every model is tuned on earlier results alone.")


@shell.page
def show() -> None:
    current = view.current()
    if not current.dataset.panel.dated:
        draw.lead("These results have no dates, so past forecasts cannot be scored.")
        draw.note("Import a file with a date column to fill this page.")
        return

    record, tab = controls.tabs(
        selection.RECORD_TAB, ["Backtest", "Frozen forecasts", "Against others"]
    )
    with tab:
        if record == "Frozen forecasts":
            track_record.frozen(current.dataset.ledger())
        elif record == "Against others":
            track_record.against(current.backtest)
        else:
            show_backtest(current)
