"""A preview in words and cells. The terminal, the dashboard and the HTML file all show these."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from spikerate.common.words import counted, written
from spikerate.forecast.match.preview import Preview
from spikerate.forecast.match.veto import pool_note
from spikerate.model.layers import Feature, gives
from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.answers import veto
from spikerate.present.answers.match import tally
from spikerate.present.table import Column, Table
from spikerate.results.groups import NEVER_MET

Row = Mapping[Hashable, Any]
Cells = Mapping[str, Callable[[Row], str]]

_MOST_MEETINGS = 10
_FEWEST_TO_EXPLAIN = 3
_STYLES = dict.fromkeys(("Agents", "Maps played", "Event", "Opponent", "Scrims"), "prose")
_STYLES["Player"] = "player prose"


def answer(preview: Preview) -> Answer:
    """Its first section says what the counts are of. The rest are those with anything to show."""
    match = preview.prediction
    lead = Lead(
        f"{{}} has a {{}} chance {match.occasion} (90% sure: {match.bayes.low:.0%} to "
        f"{match.bayes.high:.0%}). Elo says {match.elo.p:.0%}, and win rate {match.win_rate.p:.0%}.",
        match.team1,
        f"{match.bayes.p:.0%}",
    )
    made = [
        _form(preview),
        *_line_ups(preview),
        _meetings(preview),
        *_records(preview),
        _match_ups(preview),
        *_compositions(preview),
        *_vetoes(preview),
        *_outlook(preview),
    ]
    shown = [part for part in made if not part.tables or any(t.cells for t in part.tables)]
    return Answer(lead, [Section(text=_scope(preview)), *shown])


def _scope(preview: Preview) -> str:
    said = f"Records count results {preview.period}. The model's figures rest on all results."
    said = f"{NEVER_MET} {said}" if preview.prediction.never_met else said
    return " ".join(filter(None, [said, pool_note(preview.pool_day), *preview.notes]))


def _table(name: str, frame: pd.DataFrame, cells: Cells, heading: str = "") -> Table:
    """Without the columns that are empty throughout."""
    rows = frame.to_dict("records")
    texts = {label: [cell(row) for row in rows] for label, cell in cells.items()}
    columns = {
        label: Column(label, style=_STYLES.get(label, "")) for label in texts if any(texts[label])
    }
    return Table(pd.DataFrame(texts), columns, name, heading)


def _pair(title: str, text: str, preview: Preview, frame: pd.DataFrame, cells: Cells) -> Section:
    tables = [
        _table(f"{title} {number}", frame[frame["team"] == team], cells, team)
        for number, team in enumerate(preview.teams["team"], 1)
    ]
    return Section(title, text, tables)


def _in_scrims(frame: pd.DataFrame, *counts: str) -> pd.DataFrame:
    """With the scrims' figures in place of the official ones, where any of `counts` is above 0."""
    scrims = {
        name.removeprefix("scrim_"): frame[name] for name in frame.filter(regex="^scrim_").columns
    }
    frame = frame.assign(**scrims)
    return frame[frame[list(counts)].sum(axis=1) > 0]


def _shown(key: str, pattern: str = "") -> Callable[[Row], str]:
    return lambda row: "" if pd.isna(row[key]) else format(row[key], pattern)


def _record(row: Row, prefix: str = "") -> str:
    won, lost, drawn = (row.get(prefix + key, 0) for key in ("won", "lost", "drawn"))
    return f"{won}–{lost}" + (f" ({drawn} drawn)" if drawn else "")


def _played(row: Row, prefix: str = "") -> bool:
    return any(row[prefix + key] for key in ("won", "lost", "drawn"))


def _map(row: Row) -> str:
    return f"{row['map']}{'' if row['in_pool'] else '*'}"


def _starred(frame: pd.DataFrame) -> str:
    return "" if frame["in_pool"].all() else " A map marked * is out of the pool."


def _day(row: Row) -> str:
    return "" if pd.isna(row["played_at"]) else written(row["played_at"])


def _result(row: Row) -> str:
    letter = "W" if row["won"] > row["lost"] else "L" if row["won"] < row["lost"] else "D"
    return f"{letter} {_record(row)}{' (scrim)' if row['scrim'] else ''}"


def _form(preview: Preview) -> Section:
    def total(row: Row, prefix: str) -> str:
        series, maps = (_record(row, f"{prefix}{unit}_") for unit in ("series", "maps"))
        return f"{series} in series and {maps} in maps"

    totals = (
        f"{row['team']} is {total(row, '')} in official matches, and {total(row, 'scrim_')} in scrims."
        if _played(row, "scrim_series_")
        else f"{row['team']} is {total(row, '')}."
        for row in preview.teams.to_dict("records")
    )
    cells = {"Date": _day, "Opponent": _shown("opponent"), "Result": _result}
    cells["Maps played"] = _shown("maps")
    return _pair("Recent form", " ".join(totals), preview, preview.form, cells)


def _line_ups(preview: Preview) -> list[Section]:
    cells = {
        "Player": _shown("player"),
        "Maps": _shown("maps"),
        "ACS": _shown("acs", ".0f"),
        "K/D": _shown("kills_per_death", ".2f"),
        "Agents": _shown("agents"),
    }
    text = (
        "The five that the forecast assumes, with their average combat score, kills per death and "
        "most played agents, for any team."
    )
    scrims = _in_scrims(preview.line_ups, "maps")
    return [
        _pair("Line-ups", text, preview, preview.line_ups, cells),
        _pair("Line-ups in scrims", "The same players, in scrims alone.", preview, scrims, cells),
    ]


def _meetings(preview: Preview) -> Section:
    met, team = preview.meetings, preview.prediction.team1
    if met.empty:
        return Section("Past meetings", "They did not meet in this range.")
    text, latest = tally(met, team), met.groupby("scrim").head(_MOST_MEETINGS)
    if len(latest) < len(met):
        text += (
            f" These are the last {_MOST_MEETINGS}{' of each kind' if met['scrim'].any() else ''}."
        )
    cells = {"Date": _day, "Result": _result, "Maps played": _shown("maps")}
    latest = latest.sort_values("scrim", kind="stable")
    table = _table("Past meetings", latest, {**cells, "Event": _shown("event")})
    return Section("Past meetings", text, [table])


def _records(preview: Preview) -> list[Section]:
    def side(name: str) -> Callable[[Row], str]:
        return lambda row: (
            f"{row[f'{name}_rate']:.0%} of {row[f'{name}_played']}" if row[f"{name}_played"] else ""
        )

    scrims = _in_scrims(preview.maps, "won", "lost", "drawn")
    sides = {"Attack": side("attack"), "Defence": side("defence")}
    cells = {
        "Map": _map,
        "Record" if scrims.empty else "Official": _record,
        "Scrims": lambda row: _record(row, "scrim_") if _played(row, "scrim_") else "",
        "Model": _shown("model", ".0%"),
        **sides,
    }
    text = (
        "Model is the chance of taking the map from an average team. Attack and defence are the "
        f"rounds really won{'' if scrims.empty else ' in official matches'}, without overtime."
        f"{_starred(preview.maps)} {_why_shrunk(preview)}"
    )
    halves = _in_scrims(preview.maps, "attack_played", "defence_played")
    about = f"The rounds won on each side, in scrims alone.{_starred(halves)}"
    return [
        _pair("Records by map", text, preview, preview.maps, cells),
        _pair("Sides in scrims", about, preview, halves, {"Map": _map, "Scrims": _record, **sides}),
    ]


def _why_shrunk(preview: Preview) -> str:
    """With the record that lies furthest from the model's estimate as the example."""
    if not gives(preview.prediction.layers, Feature.MAP_RATINGS):
        return "The map and side layers are off, so the model rates a team alike on every map."
    why = (
        "The model shrinks a record toward the team's level on all maps, because a handful of "
        "results is mostly luck and opposition, and a real edge on one map is usually small."
    )
    maps = preview.maps.assign(played=preview.maps["won"] + preview.maps["lost"])
    maps = maps[maps["played"] >= _FEWEST_TO_EXPLAIN]
    if maps.empty:
        return why
    surprise = (maps["won"] - maps["played"] * maps["model"]).abs() / maps["played"] ** 0.5
    row = maps.to_dict("records")[int(surprise.to_numpy().argmax())]
    level = dict(zip(preview.teams["team"], preview.teams["model"], strict=True))[row["team"]]
    return (
        f"{why} So {row['team']}, at {level:.0%} on all maps, is rated {row['model']:.0%} on "
        f"{row['map']} after going {_record(row)} there."
    )


def _match_ups(preview: Preview) -> Section:
    team, table = preview.prediction.team1, preview.match_ups
    cells = {
        "Map": _map,
        "Chance": _shown("p", ".0%"),
        "90% sure": lambda row: f"{100 * row['low']:.0f}–{row['high']:.0%}",
        "Attack": _shown("attack", ".0%"),
        "Defence": _shown("defence", ".0%"),
        "Start on": lambda row: _shown("start")(row).capitalize(),
    }
    text = f"The chance that {team} takes each map from {preview.prediction.team2}"
    if table["start"].isna().all():
        text += ". Advice on sides needs the side layer, and results with rounds by side."
    else:
        text += (
            ", and the share of rounds that it can expect on each side. The better side is the same "
            "for both teams. Each plays both halves, so starting there buys an early lead more than "
            "a better chance."
        )
    return Section(
        "Chances and starting sides", text + _starred(table), [_table("Chances", table, cells)]
    )


def _compositions(preview: Preview) -> list[Section]:
    cells = {
        "Map": _map,
        "Agents": _shown("agents"),
        "Used": lambda row: f"{row['played']} of {row['of']}",
        "Record": _record,
    }
    made = []
    for scrim, title in ((False, "Usual compositions"), (True, "Compositions in scrims")):
        fives = preview.compositions[preview.compositions["scrim"] == scrim]
        fives = fives.assign(of=fives.groupby(["team", "map"])["played"].transform("sum"))
        fives = fives.drop_duplicates(["team", "map"])
        usual = preview.maps[["team", "map", "in_pool"]].merge(fives)
        text = f"Each team's most used five on each map, and its record with them.{_starred(usual)}"
        made.append(_pair(title, text, preview, usual, cells))
    return made


def _vetoes(preview: Preview) -> list[Section]:
    cells = {
        "Map": _map,
        "Vetoes": _shown("vetoes"),
        "Picked": _shown("picks"),
        "Banned": _shown("bans"),
        "First ban": _shown("first_bans"),
    }
    made = []
    for title, named in (
        ("Veto tendencies", preview.vetoes[preview.vetoes["vetoes"] > 0]),
        ("Vetoes in scrims", _in_scrims(preview.vetoes, "vetoes")),
    ):
        habits = (
            _habit(team, named[named["team"] == team].to_dict("records"))
            for team in preview.teams["team"]
        )
        text = (
            f"{''.join(habits)}Vetoes counts those in which the map was on offer.{_starred(named)}"
        )
        made.append(_pair(title, text, preview, named, cells))
    return made


def _outlook(preview: Preview) -> list[Section]:
    """Left out where no veto is on record, since there are then no habits to go by."""
    if not preview.outlook or preview.outlook.forecaster.panel.vetoes.empty:
        return []
    parts = veto.leading(preview.outlook)
    said = [str(veto.lead(preview.outlook))]
    for part in parts:
        said += [part.text, *(part.notes[:1] if preview.outlook.advice.matters else ())]
    tables = [table for part in parts for table in part.tables]
    return [Section("Veto outlook", " ".join(filter(None, said)), tables)]


def _habit(team: str, rows: Sequence[Row]) -> str:
    """Of the maps in the pool."""
    said = []
    for key, verb in (("first_bans", "banned {} first"), ("picks", "picked {}")):
        counts = [(row[key], row["map"], row["vetoes"]) for row in rows if row["in_pool"]]
        times, name, offered = max(counts, default=(0, "", 0))
        if times:
            said.append(f"{verb.format(name)} {counted(times, 'time')} in {offered}")
    return f"{team} {', and '.join(said)}. " if said else ""
