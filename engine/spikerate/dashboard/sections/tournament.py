"""Setting a tournament up, entering its results, and showing its odds."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import streamlit as st

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.upload import TEXT
from spikerate.dashboard import address, selection, view
from spikerate.dashboard.sections.odds import lead as lead
from spikerate.dashboard.sections.odds import show as show
from spikerate.dashboard.widgets import controls, draw, uploads
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match import predict_match
from spikerate.forecast.tournament.file import (
    CUSTOM,
    FORMATS,
    MOST_TEAMS,
    Result,
    Tournament,
    parse_tournament,
)
from spikerate.forecast.tournament.odds import Odds


def current(forecaster: Forecaster) -> Tournament:
    """The tournament in the address. At first, the best eight teams."""
    if tournament := selection.TOURNAMENT.get():
        try:
            if Odds(forecaster, tournament).teams:
                return tournament
        except SpikerateError as error:
            address.say(f"The tournament in the address does not fit these results. {error}")
    return _filled(Tournament("double-elimination", (), final_best_of=5), forecaster, 8)


def _filled(tournament: Tournament, forecaster: Forecaster, size: int) -> Tournament:
    """With the best teams added or the last dropped, to make up that many."""
    best = view.team_ratings(forecaster, inactive=False)["team"][: 2 * size]
    teams = list(dict.fromkeys([*tournament.teams, *best]))[:size]
    if not tournament.teams:  # seed them, first against last
        teams = [teams[i] for i in (0, 7, 3, 4, 1, 6, 2, 5) if i < len(teams)]
    return replace(tournament, teams=tuple(teams), results=())


def set_up(tournament: Tournament, forecaster: Forecaster) -> None:
    """Change the format or the teams, or load or save a file. Drawn only while it is open."""
    box = st.expander("Format, teams and file", key="set_up", on_change="rerun")
    if not box.open:
        return
    panel, version = forecaster.panel, hash(replace(tournament, results=()).as_toml())
    labels = {spec["label"]: name for name, spec in FORMATS.items()} | {"From the file": CUSTOM}
    options = [label for label, name in labels.items() if name != CUSTOM or tournament.stages]
    with box:
        with st.container(horizontal=True):
            with st.container(key="format"):
                index = list(labels.values()).index(tournament.format)
                chosen = labels[st.selectbox("Format", options, index, key=f"format_{version}")]
            lengths = sorted({1, 3, 5, tournament.best_of})
            best_of = st.selectbox(
                "Best of", lengths, lengths.index(tournament.best_of), key=f"best_of_{version}"
            )
        by_label = controls.team_labels(panel)
        label_of = {team: label for label, team in by_label.items()}
        with st.container(key="teams"):
            picked = st.multiselect(
                "Teams, in bracket order",
                by_label,
                [label_of[panel.find_team(name)] for name in tournament.teams],
                key=f"teams_{version}",
                help="First meets second, third meets fourth. Teams with a bye, or waiting for a "
                "later stage, come first. Groups are filled in order.",
                max_selections=MOST_TEAMS,
                select_all=False,
            )
        upload = uploads.ask("Load a tournament file", "tournament_file", TEXT)
        st.download_button(
            "Save this tournament",
            tournament.as_toml(),
            "tournament.toml",
            key="save",
            on_click="ignore",
        )
    teams = tuple(panel.teams[by_label[label]] for label in picked)
    if st.session_state.get("loaded") != upload:
        st.session_state["loaded"] = upload
        if upload is None:
            return
        loaded = parse_tournament(uploads.text(upload))
        selection.TOURNAMENT.set(replace(loaded, teams=tuple(Odds(forecaster, loaded).names)))
    elif chosen != tournament.format:
        spec = FORMATS[chosen]
        size = spec.get("size") or spec["usual_size"]
        selection.TOURNAMENT.set(
            _filled(replace(tournament, format=chosen, stages=()), forecaster, size)
        )
    elif teams != tuple(panel.teams[panel.find_team(name)] for name in tournament.teams):
        if not teams:
            return
        selection.TOURNAMENT.set(replace(tournament, teams=teams, results=()))
    elif best_of != tournament.best_of:
        selection.TOURNAMENT.set(replace(tournament, best_of=best_of))
    else:
        return
    st.rerun()


def odds_of(forecaster: Forecaster, tournament: Tournament) -> Odds:
    """Cached, so a result that is entered has been simulated already, as a what-if."""
    return _odds(forecaster, tournament.as_toml())


@lru_cache(maxsize=8)
def _odds(forecaster: Forecaster, file: str) -> Odds:
    return Odds(forecaster, parse_tournament(file))


def next_match(odds: Odds, draw_first: Callable[[], None]) -> None:
    """Enter a result, and see what either outcome would do, which `draw_first` need not wait for."""
    tournament, playable = odds.tournament, odds.state.playable()
    box = st.container(border=True, key="next")
    with box:
        if playable:
            options = {
                f"{odds.names[a]} v {odds.names[b]} · {match.round}"
                + " (if drawn)" * (not odds.state.is_set(match)): (match, a, b)
                for match, a, b in playable
            }
            chosen = controls.choice("Next match", selection.NEXT_MATCH, list(options))
            match, *pair = options[chosen]
            one, other = (odds.names[team] for team in pair)
            p = predict_match(
                odds.forecaster, odds.teams[pair[0]], odds.teams[pair[1]], (), match.best_of
            ).bayes.p
        with st.container(horizontal=True):
            if playable:
                entries = {
                    "first_won": (f"{one} won", Result(one, other)),
                    "second_won": (f"{other} won", Result(other, one)),
                    "drawn": ("They are drawn to meet", Result(one, other, played=False)),
                }
                for key, (label, result) in list(entries.items())[: 3 - odds.state.is_set(match)]:
                    added = replace(tournament, results=(*tournament.results, result))
                    st.button(plain(label), key, on_click=selection.TOURNAMENT.set, args=[added])
            if tournament.results:
                undo(tournament)
    draw_first()
    if playable:
        now = odds.table["p_win"]
        won, lost = (
            odds_of(
                odds.forecaster, replace(tournament, results=(*tournament.results, result))
            ).table["p_win"]
            for result in (Result(one, other), Result(other, one))
        )
        with box:
            draw.note(
                f"{one} has a {p:.0%} chance in this Bo{match.best_of}. Its chance of the title is "
                f"{now[pair[0]]:.0%}: {won[pair[0]]:.0%} with a win, {lost[pair[0]]:.0%} with a loss. "
                f"For {other} it is {now[pair[1]]:.0%}: {lost[pair[1]]:.0%} with a win, "
                f"{won[pair[1]]:.0%} with a loss."
            )


def undo(tournament: Tournament) -> None:
    shorter = replace(tournament, results=tournament.results[:-1])
    st.button(
        "Undo",
        "undo",
        on_click=selection.TOURNAMENT.set,
        args=[shorter],
        type="tertiary",
        icon=":material/undo:",
    )
