"""Agents' usual scores, roles, and the announced five."""

from datetime import date

import numpy as np
import pytest

from spikerate.evaluate.backtest import backtest
from spikerate.model.layers import DEFAULT
from spikerate.results.build import panel_of
from spikerate.results.line_ups.roles import KNOWN_ROLES, PRIOR_MAPS, agent_roles, usual_for_agent
from truth import simulate


def test_the_usual_score_is_a_mean_of_earlier_series_alone():
    panel = simulate(0, days=6).panel
    lines, usual = panel.box_scores, usual_for_agent(panel, "acs")
    when = panel.years[lines["series"]]
    assert np.isnan(usual[when == when[0]]).all()
    for row in np.flatnonzero(when > when[0])[::23]:
        earlier = lines[when < when[row]]
        own = earlier.loc[earlier["agent"] == lines["agent"][row], "acs"]
        mean = (own.sum() + PRIOR_MAPS * earlier["acs"].mean()) / (len(own) + PRIOR_MAPS)
        assert usual[row] == pytest.approx(mean)


def test_a_new_agent_gets_its_role_from_who_plays_it(vct):
    for agent, role in {"Waylay": "Duelist", "Tejo": "Initiator", "Vyse": "Sentinel"}.items():
        known = {name: its for name, its in KNOWN_ROLES.items() if name != agent.lower()}
        assert agent_roles(vct.panel, known)[agent] == role


def test_the_announced_five_is_all_that_a_forecast_learns_of_its_series(league):
    def last(first_five, *, spoil=False):
        *earlier, series = sorted(league, key=lambda s: s.played_at)
        first, *rest = series.maps
        lines = first.box_scores
        lines = (lines[0]._replace(player=first_five, player_id=None), *lines[1:])
        if spoil:
            lines = tuple(line._replace(acs=50.0 + 30 * n) for n, line in enumerate(lines[::-1]))
            first, rest = first.swapped(), [played.swapped() for played in rest]
        series = series._replace(maps=(first._replace(box_scores=lines), *rest))
        models = "bayes,trueskill,glicko2,weng_lin"
        test = backtest(
            panel_of([*earlier, series]), date(2024, 6, 16), DEFAULT, models, announced=True
        )
        row = test.panel.series["series_id"] == series.series_id
        return np.array([each.p_series[row].item() for each in test.forecasts.values()])

    rookie = last("a rookie")
    assert last("a rookie", spoil=True) == pytest.approx(rookie, abs=1e-6)
    assert (abs(last(league[0].maps[0].box_scores[0].player) - rookie) > 1e-5).all()
