"""A preview in words and cells. The terminal, the dashboard and the HTML file all show these."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from spikerate.common.words import counted, written
from spikerate.forecast.match.preview import Preview
from spikerate.forecast.match.veto import pool_note
from spikerate.model.layers import Feature, gives
from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.table import Column, Table

Row = Mapping[Hashable, Any]
Cells = Mapping[str, Callable[[Row], str]]

_MOST_MEETINGS = 10
_FEWEST_TO_EXPLAIN = 3
_PROSE = {"Agents", "Maps played", "Event", "Opponent", "Player"}


def answer(preview: Preview) -> Answer:
    """Its first section says what the counts are of. The rest are those with anything to show."""
    match = preview.prediction
    lead = Lead(
        f"{{}} has a {{}} chance {match.occasion} (90% sure: {match.bayes.low:.0%} to "
        f"{match.bayes.high:.0%}). Elo says {match.elo.p:.0%}, and win rate {match.win_rate.p:.0%}.",
        match.team1,
        f"{match.bayes.p:.0%}",
    )
    makers = (_form, _line_ups, _meetings, _records, _match_ups, _compositions, _vetoes)
    made = (make(preview) for make in makers)
    shown = [part for part in made if not part.tables or any(t.cells for t in part.tables)]
    return Answer(lead, [Section(text=_scope(preview)), *shown])


def _scope(preview: Preview) -> str:
    said = f"Records count results {preview.period}. The model's figures rest on all results."
    return " ".join(filter(None, [said, pool_note(preview.pool_day), *preview.notes]))


def _table(name: str, frame: pd.DataFrame, cells: Cells, heading: str = "") -> Table:
    """Without the columns that are empty throughout."""
    rows = frame.to_dict("records")
    texts = {label: [cell(row) for row in rows] for label, cell in cells.items()}
    columns = {
        label: Column(label, style="prose" if label in _PROSE else "")
        for label in texts
        if any(texts[label])
    }
    return Table(pd.DataFrame(texts), columns, name, heading)


def _pair(title: str, text: str, preview: Preview, frame: pd.DataFrame, cells: Cells) -> Section:
    tables = [
        _table(f"{title} {number}", frame[frame["team"] == team], cells, team)
        for number, team in enumerate(preview.teams["team"], 1)
    ]
    return Section(title, text, tables)


def _shown(key: str, pattern: str = "") -> Callable[[Row], str]:
    return lambda row: "" if pd.isna(row[key]) else format(row[key], pattern)


def _record(row: Row, prefix: str = "") -> str:
    won, lost, drawn = (row.get(prefix + key, 0) for key in ("won", "lost", "drawn"))
    return f"{won}–{lost}" + (f" ({drawn} drawn)" if drawn else "")


def _map(row: Row) -> str:
    return f"{row['map']}{'' if row['in_pool'] else '*'}"


def _starred(frame: pd.DataFrame) -> str:
    return "" if frame["in_pool"].all() else " A map marked * is out of the pool."


def _day(row: Row) -> str:
    return "" if pd.isna(row["played_at"]) else written(row["played_at"])


def _result(row: Row) -> str:
    letter = "W" if row["won"] > row["lost"] else "L" if row["won"] < row["lost"] else "D"
    return f"{letter} {_record(row)}"


def _form(preview: Preview) -> Section:
    totals = (
        f"{row['team']} is {_record(row, 'series_')} in series and {_record(row, 'maps_')} in maps."
        for row in preview.teams.to_dict("records")
    )
    cells = {"Date": _day, "Opponent": _shown("opponent"), "Result": _result}
    cells["Maps played"] = _shown("maps")
    return _pair("Recent form", " ".join(totals), preview, preview.form, cells)


def _line_ups(preview: Preview) -> Section:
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
    return _pair("Line-ups", text, preview, preview.line_ups, cells)


def _meetings(preview: Preview) -> Section:
    met, team = preview.meetings, preview.prediction.team1
    if met.empty:
        return Section("Past meetings", "They did not meet in this range.")
    won, lost = (met["won"] > met["lost"]).sum(), (met["won"] < met["lost"]).sum()
    text = f"{team} has won {won} and lost {lost} in this range. Scores are from its side."
    if len(met) > _MOST_MEETINGS:
        text += f" These are the last {_MOST_MEETINGS}."
    cells = {"Date": _day, "Result": _result, "Maps played": _shown("maps")}
    table = _table("Past meetings", met.head(_MOST_MEETINGS), {**cells, "Event": _shown("event")})
    return Section("Past meetings", text, [table])


def _records(preview: Preview) -> Section:
    def side(name: str) -> Callable[[Row], str]:
        return lambda row: (
            f"{row[f'{name}_rate']:.0%} of {row[f'{name}_played']}" if row[f"{name}_played"] else ""
        )

    cells = {
        "Map": _map,
        "Record": _record,
        "Model": _shown("model", ".0%"),
        "Attack": side("attack"),
        "Defence": side("defence"),
    }
    text = (
        "Model is the chance of taking the map from an average team. Attack and defence are the "
        f"rounds really won, without overtime.{_starred(preview.maps)} {_why_shrunk(preview)}"
    )
    return _pair("Records by map", text, preview, preview.maps, cells)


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


def _compositions(preview: Preview) -> Section:
    fives = preview.compositions
    fives = fives.assign(of=fives.groupby(["team", "map"])["played"].transform("sum"))
    usual = preview.maps[["team", "map", "in_pool"]].merge(fives.drop_duplicates(["team", "map"]))
    cells = {
        "Map": _map,
        "Agents": _shown("agents"),
        "Used": lambda row: f"{row['played']} of {row['of']}",
        "Record": _record,
    }
    text = f"Each team's most used five on each map, and its record with them.{_starred(usual)}"
    return _pair("Usual compositions", text, preview, usual, cells)


def _vetoes(preview: Preview) -> Section:
    named = preview.vetoes[preview.vetoes["vetoes"] > 0]
    cells = {
        "Map": _map,
        "Vetoes": _shown("vetoes"),
        "Picked": _shown("picks"),
        "Banned": _shown("bans"),
        "First ban": _shown("first_bans"),
    }
    habits = (
        _habit(team, named[named["team"] == team].to_dict("records"))
        for team in preview.teams["team"]
    )
    text = "".join(habits) + "Vetoes counts those in which the map was on offer." + _starred(named)
    return _pair("Veto tendencies", text, preview, named, cells)


def _habit(team: str, rows: Sequence[Row]) -> str:
    """Of the maps in the pool."""
    said = []
    for key, verb in (("first_bans", "banned {} first"), ("picks", "picked {}")):
        counts = [(row[key], row["map"], row["vetoes"]) for row in rows if row["in_pool"]]
        times, name, offered = max(counts, default=(0, "", 0))
        if times:
            said.append(f"{verb.format(name)} {counted(times, 'time')} in {offered}")
    return f"{team} {', and '.join(said)}. " if said else ""
