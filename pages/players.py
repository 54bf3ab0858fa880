"""Who is the best in each role?"""

from functools import partial

import streamlit as st

from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.teams import agents, players
from spikerate.dashboard.widgets import controls, draw
from spikerate.forecast.ratings.leaderboard import ALL_TIERS, chosen_tier, tier_names
from spikerate.forecast.ratings.player_board import ADDS
from spikerate.present.answers import players as answers
from spikerate.results.line_ups.roles import ROLES

EVERY_ROLE, EVERY_TEAM = "All roles", "All teams"


@shell.page
def show() -> None:
    current = view.current()
    row, answer = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with row:
        model = current.model(controls.as_of(current.dataset.panel))
        forecaster = model.forecaster
        if not forecaster.rates_players:
            with answer:
                players.say_unrated()
            return
        tier, *lower = tier_names(forecaster)
        if lower:
            tiers, resolve = [tier, *lower, ALL_TIERS], partial(chosen_tier, forecaster)
            tier = controls.choice("Tier", selection.TIER, tiers, resolve=resolve)
        table = model.players(tier=tier)
        roles = [role for role in ROLES if role in set(table["role"])]
        role = controls.choice("Role", selection.ROLE, [EVERY_ROLE, *roles])
        teams = sorted(set(table["team"]), key=str.casefold)
        team = controls.choice("Team", selection.PLAYERS_TEAM, [EVERY_TEAM, *teams])
    table = table if role == EVERY_ROLE else table[table["role"] == role]
    table = table if team == EVERY_TEAM else table[table["team"] == team]
    with answer:
        draw.lead(answers.lead(table, in_role=role != EVERY_ROLE, in_team=team != EVERY_TEAM))
        if table.empty:
            return
        draw.note(ADDS)

    name, tab = controls.tabs(selection.TAB, ["By role", "History", "Agents"])
    with tab:
        if name == "By role":
            players.ranked(table, forecaster.panel)
        elif name == "Agents":
            agents.show(model)
        else:
            players.history(table, forecaster.panel)
    current.say_basis(forecaster)
