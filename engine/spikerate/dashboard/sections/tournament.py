"""The tournament in the address, and changing it without losing a result unasked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from zlib import crc32

import streamlit as st

from spikerate.common.errors import SpikerateError
from spikerate.dashboard import address, selection, view
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.tournament.editing import described, fitted
from spikerate.forecast.tournament.file import Result, Tournament, parse_tournament
from spikerate.forecast.tournament.odds import Odds

_PROPOSED = "proposed_tournament"
_MOST_LISTED = 8


def current(forecaster: Forecaster) -> Tournament:
    """The tournament in the address. At first, the best eight teams."""
    if tournament := selection.TOURNAMENT.get():
        try:
            if Odds(forecaster, tournament).teams:
                return tournament
        except SpikerateError as error:
            address.say(f"The tournament in the address does not fit these results. {error}")
    return filled(Tournament("double-elimination", (), final_best_of=5), forecaster, 8)


def filled(tournament: Tournament, forecaster: Forecaster, size: int) -> Tournament:
    """With the best teams added or the last dropped, to make up that many."""
    best = view.team_ratings(forecaster, inactive=False)["team"][: 2 * size]
    teams = list(dict.fromkeys([*Odds(forecaster, tournament).names, *best]))[:size]
    if not tournament.teams:  # seed them, first against last
        teams = [teams[i] for i in (0, 7, 3, 4, 1, 6, 2, 5) if i < len(teams)]
    return replace(tournament, teams=tuple(teams))


def odds_of(forecaster: Forecaster, tournament: Tournament) -> Odds:
    return _odds(forecaster, tournament.as_toml())


@lru_cache(maxsize=8)
def _odds(forecaster: Forecaster, file: str) -> Odds:
    return Odds(forecaster, parse_tournament(file))


def key_for(name: str, tournament: Tournament) -> str:
    """A widget's key, by which a click counts only for the tournament that the visitor saw."""
    return f"{name}_{crc32(tournament.as_toml().encode())}"


def change(forecaster: Forecaster, old: Tournament, new: Tournament) -> None:
    """Keep the entries that still fit. If any do not, ask first."""
    _propose(old, *fitted(forecaster, new))


def start_from(old: Tournament, new: Tournament) -> None:
    """Open another tournament. Ask first if that loses entries that the dataset does not hold."""
    _propose(old, new, [r for r in old.results if not r.rated and r not in new.results])


def _propose(old: Tournament, new: Tournament, lost: Sequence[Result]) -> None:
    if lost:
        st.session_state[_PROPOSED] = old, new, lost
    else:
        selection.TOURNAMENT.set(new)


def ask_if_needed(tournament: Tournament) -> None:
    """A question lapses once the tournament is another, as after Back."""
    old, new, lost = st.session_state.get(_PROPOSED, (None, None, ()))
    if old == tournament:
        _ask(new, lost)
    else:
        _forget()


def _forget() -> None:
    st.session_state.pop(_PROPOSED, None)


@st.dialog("This change removes entries", on_dismiss=_forget)
def _ask(new: Tournament, lost: Sequence[Result]) -> None:
    lines = [plain(described(result)) for result in lost[:_MOST_LISTED]]
    if more := len(lost) - len(lines):
        lines.append(f"and {more:,} more")
    st.markdown("These would be lost:\n\n" + "".join(f"- {line}\n" for line in lines))
    with st.container(horizontal=True):
        agreed = st.button("Change it and remove them", "agree", type="primary")
        if st.button("Cancel", "cancel") or agreed:
            _forget()
            if agreed:
                selection.TOURNAMENT.set(new)
            st.rerun()
