"""Who advances and who wins? And this week's matches."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.upload import TEXT
from spikerate.common.words import counted
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.forecasts import match
from spikerate.dashboard.sections.tournament import changes, entries, odds, pickem, set_up
from spikerate.dashboard.sections.tournament import current as tournament
from spikerate.dashboard.widgets import controls, draw, uploads
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.match_list import forecast_fixtures
from spikerate.present.table import Column, Columns, Range, Table


def _bracket(forecaster: Forecaster, answer: DeltaGenerator, row: DeltaGenerator) -> None:
    event = tournament.current(forecaster)
    with row:
        set_up.starting_point(event, forecaster)
    set_up.show(event, forecaster)
    simulated = tournament.odds_of(forecaster, event)
    try:
        with answer:
            odds.lead(simulated)
    except SpikerateError as error:
        with answer:
            draw.lead("This tournament cannot be played as it stands.")
        st.error(plain(str(error)), icon=":material/error:")
        entries.show(event, forecaster, None)
    else:
        entries.show(event, forecaster, simulated)
        odds.show(simulated)
        draw.note(
            f"From {simulated.played:,} simulated tournaments. Results entered here update the "
            "teams' strengths for the rest of this tournament, and change nothing on other pages."
        )


@shell.page
def show() -> None:
    current = view.current()
    answer = st.container()
    with (row := st.container(horizontal=True)):
        day = controls.as_of(current.dataset.panel)
    forecaster = current.forecaster(day)

    name, tab = controls.tabs(selection.TAB, ["Bracket", "Pick'em", "This week's matches"])
    with tab:
        if name == "Bracket":
            _bracket(forecaster, answer, row)
        elif name == "Pick'em":
            pickem.show(forecaster, tournament.current(forecaster), answer)
        else:
            top = view.standings(forecaster).query("active")["team"].tolist()[:6]
            example = "\n".join(
                f"{a} vs {b}, Bo3" for a, b in zip(top[::2], top[1::2], strict=False)
            )
            text = controls.text_area("One match a line", selection.MATCHES, example)
            upload = uploads.ask("Or upload such a list", "matches_file", TEXT)
            if upload:
                draw.note(
                    "The address does not hold an upload. To share this list, paste it above."
                )
            found = forecast_fixtures(forecaster, uploads.text(upload) if upload else text)
            with answer:
                if len(found.predictions) == 1:
                    match.lead(found.predictions[0])
                elif found.predictions:
                    closest = min(found.predictions, key=lambda each: abs(each.bayes.p - 0.5))
                    listed = counted(len(found.predictions), "forecast")
                    draw.lead(
                        f"Of {listed}, the closest call is {{}} against {{}}.",
                        closest.team1,
                        closest.team2,
                    )
                else:
                    draw.lead("Paste this week's matches to get a forecast for each.")
            for problem in found.problems[:20]:
                st.warning(plain(str(problem)))
            rows = [
                (
                    p.team1,
                    p.bayes.p,
                    p.team2,
                    p.best_of,
                    Range(p.bayes.low, p.bayes.high, ".0%"),
                    p.elo.p,
                    p.win_rate.p,
                )
                for p in found.predictions
            ]
            columns: Columns = {
                "team1": "Team",
                "p": Column("Wins", "percent", "By spikerate, before the veto."),
                "team2": "Opponent",
                "best_of": Column("Best of", "%d"),
                "interval": "90% interval",
                "elo": Column("By Elo", "percent"),
                "win_rate": Column("By win rate", "percent"),
            }
            draw.table(
                Table(pd.DataFrame(rows, columns=list(columns)), columns, "Forecasts"), most_rows=20
            )
    changes.ask_if_needed()
    current.say_basis(forecaster)
