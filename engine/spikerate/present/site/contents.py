"""Gathering what a static site shows, from official results alone, and writing it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date
from pathlib import Path

import numpy as np
import pandas as pd

from spikerate.common.errors import SpikerateError
from spikerate.evaluate.backtest import Backtest, backtest, default_start
from spikerate.evaluate.history import histories
from spikerate.evaluate.ledger import CHANCES, grade
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.pool import typed_pool, unplayed_notes, with_pool
from spikerate.forecast.match.veto import Maps, day_of_pool, pool_note
from spikerate.forecast.ratings.leaderboard import ALL_TIERS, default_since
from spikerate.forecast.ratings.players import side_ratings
from spikerate.model.layers import Layers
from spikerate.present.answer import Answer, Section
from spikerate.present.answers import events as event_answers
from spikerate.present.answers import matches as listed
from spikerate.present.answers import rankings, season_report
from spikerate.present.answers import season as seasons
from spikerate.present.answers import team as team_answers
from spikerate.present.answers.odds import of_event
from spikerate.present.answers.track_record import for_fans
from spikerate.present.site import figures
from spikerate.present.site.folder import Published, check_folder, write_site
from spikerate.present.site.pages import Page, files
from spikerate.query import schedule
from spikerate.query.contents import Contents
from spikerate.query.events import all_events
from spikerate.query.model import Model
from spikerate.query.season_outlook import SeasonOutlook
from spikerate.query.seasons import usual_season
from spikerate.results.events.catalogue import Event
from spikerate.results.panel import NONE, Panel

MOST_TEAMS, MOST_IN_PICKER, MOST_EVENTS = 300, 80, 24
_RESULTS_PER_TEAM = 12


def publish(
    model: Model, folder: Path, title: str | None, pool: str | Sequence[str] | None = None
) -> Published:
    """The model must be one of official results alone."""
    dataset, layers, progress = model.contents, model.layers, model.progress
    check_folder(folder)
    progress("Rating the teams", 0)
    if dataset.panel.series.empty and not dataset.unplayed:
        raise SpikerateError(
            f"{dataset.name!r} holds no official results, and scrims are never published. "
            "Import official matches, or choose another dataset."
        )
    panel = dataset.known(None)
    on_maps, maps = with_pool(model.forecaster, typed_pool(panel, pool))
    since = default_since(panel)
    table = model.leaderboard(since)
    active = table[table["active"]]
    ranked = active.head(MOST_TEAMS)

    progress("Replaying the results", 0.1)
    matches, events = schedule.schedule(dataset, layers), all_events(dataset)
    teams = dict(_team_pages(model, ranked, since, matches.upcoming, on_maps, maps))
    progress("Playing the season", 0.3)
    season, chances, notes = _season(model, teams)
    for name, part in chances.items():
        teams[name][1]["season"] = part
    progress("Drawing up the events", 0.5)
    reports = dict(_event_pages(model))
    progress("Forecasting every match-up", 0.7)
    standing = model.forecaster.panel.standing.loc[ranked.index]
    standing = standing.assign(top=standing["tier"] == model.forecaster.top_tier).astype(
        {"top": int}
    )
    busiest = standing.nlargest(MOST_IN_PICKER, ["top", "recent_maps"])
    picker = figures.picker(on_maps, ranked[ranked.index.isin(busiest.index)], maps)

    notes += [
        f"{what} {shown:,} of the {count:,} {noun}."
        for what, shown, count, noun in (
            ("The site has the best", len(ranked), len(active), "active teams"),
            ("Head to head has the busiest", len(busiest), len(ranked), "ranked teams"),
            ("The site has the latest", len(reports), len(events), "events"),
        )
        if shown < count
    ]
    ledger = grade(dataset.entries, panel, dataset.fixtures, dataset.forfeits)
    listing = [values["report"] for _, values in reports.values()]
    tiers = {str(tier): own for tier, own in active.groupby("tier", sort=False)}
    top = next(iter(tiers.values()))
    if len(tiers) > 1:
        tiers[ALL_TIERS] = model.leaderboard(since, ALL_TIERS).query("active")
    standings: dict[str, Page] = {
        tier: ("answer", {"told": rankings.answer(model, own, since, MOST_TEAMS), "tier": tier})
        for tier, own in tiers.items()
    }
    front = {"told": listed.answer(matches, UTC), "top": rankings.top(top), "season": season}
    main: dict[str, Page] = {
        "Matches": ("matches", front),
        "Head to head": ("head_to_head", {"picker": picker, "active": len(active)}),
        "Rankings": next(iter(standings.values())),
        "Events": ("events", {"reports": listing, "count": len(events)}),
        "Track record": ("answer", {"told": for_fans(_backtest(panel, layers), ledger)}),
    }
    if season:
        main["Season"] = "answer", {"told": season}
    progress("Writing the pages", 0.9)
    of_pool = " ".join(
        [pool_note(day_of_pool(panel, maps)), *unplayed_notes(on_maps, maps)]
    ).strip()
    title = (title or "").strip() or _title(dataset)
    texts = dict(files(model, title, main, standings, teams, reports, picker["teams"], of_pool))
    return replace(write_site(folder, texts), notes=tuple(notes))


def _title(dataset: Contents) -> str:
    if dataset.simulated:
        return "Simulated league"
    if dataset.published:
        return "Pro Valorant"
    name = dataset.name.replace("-", " ").replace("_", " ")
    return name[0].upper() + name[1:]


def _season(
    model: Model, teams: Collection[str]
) -> tuple[Answer | None, dict[str, Answer], list[str]]:
    """Its answer, and that of each of these teams that plays in it. A note says why there is none."""
    try:
        if (rules := usual_season(model.contents, None)) is None:
            return None, {}, []
        outlook = model.season(rules)
        playing = (name for name in outlook.teams["team"] if name in teams)
        told = season_report.answer(outlook)
        return told, {name: _chances(outlook, name) for name in playing}, []
    except SpikerateError as fault:
        return None, {}, [f"The site has no season. {fault}"]


def _chances(outlook: SeasonOutlook, team: str) -> Answer:
    cards = Section(outlook.season, cards=seasons.team_cards(outlook, team))
    return Answer(seasons.team_lead(outlook, team), [cards])


def _team_pages(
    model: Model,
    ranked: pd.DataFrame,
    since: date | None,
    upcoming: list[schedule.Match],
    on_maps: Forecaster,
    pool: Maps,
) -> Iterator[tuple[str, Page]]:
    """`on_maps` is the model's forecaster, knowing each map of the `pool`."""
    dataset, forecaster, layers = model.contents, model.forecaster, model.layers
    panel, numbers = dataset.panel, ranked.index.to_numpy()
    history = histories(panel, forecaster.layers)
    history = history[history["team"].isin(numbers)]
    latest = history.groupby("team").tail(_RESULTS_PER_TEAM)
    rows = np.unique(latest["series"])
    played = dict(
        zip(rows, schedule.results(dataset, panel.series.iloc[rows], layers), strict=True)
    )
    results = defaultdict(list)
    for team, row in latest[["team", "series"]].to_numpy()[::-1]:
        results[team].append(played[row])

    maps = pd.DataFrame(columns=["team", "map", "maps", "mean"])
    if pool:
        maps = side_ratings(on_maps, numbers.repeat(len(pool)), np.tile(pool, len(numbers)))
    fives = forecaster.squads(numbers).players
    for team, standing, five in zip(numbers, ranked.to_dict("records"), fives, strict=True):
        name = panel.teams[team]
        values = {
            "standing": standing,
            "lead": team_answers.lead(standing, forecaster),
            "cards": team_answers.cards(standing, panel, since),
            "players": [panel.players[player] for player in five if player != NONE],
            "trend": figures.trend(history[history["team"] == team], standing, dated=panel.dated),
            "maps": team_answers.sides(maps[maps["team"] == name][["map", "mean", "maps"]], "map"),
            "upcoming": [match for match in upcoming if name in (match.team1, match.team2)],
            "results": results[team],
        }
        yield name, ("team", values)


def _event_pages(model: Model) -> Iterator[tuple[str, Page]]:
    """Those with matches to come, then the others from the latest."""
    events = sorted(all_events(model.contents).values(), key=lambda event: not event.fixtures)
    for event in events[:MOST_EVENTS]:
        report = model.event(event.name)
        tables = [*event_answers.standings(report), *event_answers.upsets(report)]
        current, before = _odds(model, event)
        cards, lists = event_answers.figures(report), event_answers.results(report, UTC)
        parts = {"cards": cards, "sections": [*current, *tables, *before], "lists": lists}
        yield event.name, ("event", {"report": report, **parts})


def _odds(model: Model, event: Event) -> tuple[list[Section], list[Section]]:
    """Its odds now or, once it is over, before it began. An event of no known format has neither."""
    with suppress(SpikerateError):
        odds = model.odds(event=event.name)
        if odds.state.playable():
            return of_event(odds, "Odds"), []
        if event.days and event.days[0] != model.contents.panel.first_day:
            odds = model.on(event.days[0]).odds(event=event.name)
            return [], of_event(odds, "Odds before it began")[:1]
    return [], []


def _backtest(panel: Panel, layers: Layers) -> Backtest | None:
    try:
        test = backtest(panel, default_start(panel), layers, list(CHANCES))
    except SpikerateError:  # the results have no dates, or too few
        return None
    return test if len(test.calls("bayes").p) else None
