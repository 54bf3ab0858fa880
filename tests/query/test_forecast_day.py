"""A forecast is for the day that it says, and a match has one forecast on each day."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest
import time_machine

import spikerate
from spikerate.forecast.posterior.agreement import agreement


def at_noon(day):
    return time_machine.travel(datetime.combine(day, time(12), UTC))


def width(chance):
    return chance.high - chance.low


def test_the_usual_forecast_is_todays_and_says_when_age_has_widened_it(small, cli):
    teams, last = small.panel.teams[:2], small.panel.last_day
    found = {}
    for idle in (1, 30, 132, 365):
        with at_noon(day := last + timedelta(days=idle)):
            usual = found[idle] = small.predict(*teams)
            dated = small.predict(*teams, as_of=day)
            assert (usual.forecast_for, usual.bayes, usual.elo) == (day, dated.bayes, dated.elo)
            assert small.ratings()["mean"].equals(small.ratings(as_of=day)["mean"])
            assert (f"After {idle} days" in (usual.ageing or "")) == (idle > 30)
    assert width(found[132].bayes) > width(found[1].bayes)
    with at_noon(day := last + timedelta(days=132)):
        command = "predict", *teams, "--dataset", "small"
        assert cli(*command, "--json").json["forecast_for"] == day.isoformat()
        assert found[132].ageing in cli(*command).out
        *_, dated, aged = small.card(*teams).words
        assert dated.startswith(f"Forecast for {day.day} {day:%b %Y},")
        assert aged == found[132].ageing
        assert small.predict(*teams, layers="region").ageing is None, "nothing fades without time"


def test_results_that_ended_over_a_year_ago_are_forecast_at_their_end(small):
    teams, end = small.panel.teams[:2], small.panel.last_day + timedelta(days=1)
    with at_noon(end + timedelta(days=365)):
        found = small.predict(*teams)
        assert (found.forecast_for, found.ageing) == (end, None)
        assert found.bayes == small.predict(*teams, as_of=end).bayes
        assert small.card(*teams).words[-1].startswith(f"Forecast for {end.day} {end:%b %Y},")


def test_todays_results_count_today(small):
    last = small.panel.last_day
    with at_noon(last):
        usual, morning = (small.forecaster(as_of=day) for day in (None, last))
    assert usual.day == morning.day == last
    assert usual.panel == small.panel != morning.panel


def test_an_idle_spell_makes_no_risers(small):
    since = small.panel.last_day
    fresh, idle = (
        small.ratings(since=since, as_of=since + timedelta(days)).set_index("team").sort_index()
        for days in (1, 150)
    )
    faded, moved = ((idle[key] - fresh[key]).abs().mean() for key in ("chance", "chance_change"))
    assert moved < faded / 4


def test_a_fit_outlasts_the_day_and_ages_as_the_filter_does(small):
    layers, last = "region,time", small.panel.last_day
    with at_noon(last + timedelta(days=1)):
        small.fit(layers=layers, method="svi")
        data = spikerate.load("small")
        fresh = data.forecaster(layers)
    with at_noon(last + timedelta(days=300)):
        aged, quick = (data.forecaster(layers, method=method) for method in (None, "quick"))
    assert (aged.draws.method, len(spikerate.load("small").fits)) == ("svi", 1)
    assert agreement(aged, quick).points < 2 < agreement(fresh, quick).points


def test_aged_draws_are_those_that_the_filter_gives_for_the_later_day(small):
    early, late = (small.forecaster(as_of=day) for day in ("2027-03-01", "2027-11-01"))
    years = late.panel.now(late.day) - early.panel.now(early.day)
    aged, expected = (
        each.ratings(late.active) for each in (replace(late, draws=early.draws.aged(years)), late)
    )
    assert aged.mean(axis=1) == pytest.approx(expected.mean(axis=1), abs=1e-5)
    assert aged.std(axis=1) == pytest.approx(expected.std(axis=1), rel=0.05)


def test_every_match_has_the_backtests_chance_as_of_its_day(small):
    table = small.backtest(small.panel.first_day, models="bayes,elo,win_rate").table()
    table = table[table["date"] > small.panel.first_day.isoformat()]
    lengths = small.panel.series.set_index("series_id")["best_of"]
    for key in table["series_id"].unique()[::5]:
        rows = table[table["series_id"] == key].set_index("model")
        one, other, day = rows.iloc[0][["team1", "team2", "date"]]
        found = small.predict(one, other, best_of=int(lengths[key]), as_of=day)
        chances = [getattr(found, model).p for model in rows.index]
        assert chances == pytest.approx(rows["p_series"].tolist(), abs=0.001), (key, day)


def test_the_pro_matches_and_their_links_agree(pros):
    for match in pros.matches().recent[::2]:
        asked = {"best_of": int(match.best_of), "as_of": match.date}
        found = pros.predict(match.team1, match.team2, **asked)
        assert found.bayes.p == pytest.approx(match.p, abs=0.002)


def test_the_chart_of_an_events_odds_is_its_table_on_each_day(pros):
    days = pros.odds_by_day("Masters London", as_of="2026-06-08")
    assert days["as_of"].max() == date(2026, 6, 8)
    for day, drawn in days.groupby("as_of"):
        table = pros.simulate(event="Masters London", as_of=day)
        assert np.array_equal(drawn[["team", "p_win"]], table[["team", "p_win"]])
