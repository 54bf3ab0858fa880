"""A drawn bracket. Its text takes the theme's own colour, so that it reads in light and dark."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.words import chance, rounded
from spikerate.forecast.tournament.bracket import Pairing
from spikerate.forecast.tournament.state import State
from spikerate.present.charts.basic import line
from spikerate.present.charts.frame import BLUE, GREY, Chart, Spec, faded, rule, safe, short

COLUMN_WIDTH = 170
_BOX_WIDTH, _BOX_HEIGHT, _ROW_PIXELS, _HEADING = 0.9, 0.7, 62, 0.4
_BANDS = {"Middle": 1, "Lower": 2}
_LISTED = 6

Point = tuple[float | None, float | None]
_GAP: Point = (None, None)


class _Label(NamedTuple):
    """One line of a box, in Plotly's markup."""

    name: str
    figure: str = ""
    hover: str = ""
    muted: bool = False


def bracket_chart(
    state: State, names: Sequence[str], occupants: Floats, section: str, title: str
) -> tuple[Chart, int]:
    """One stage or group, and how many columns wide it is. Lines follow the winners."""
    rounds: dict[str, list[Pairing]] = defaultdict(list)
    for match in state.bracket.matches:
        if match.section == section:
            rounds[match.round].append(match)
    places, headings, borders = _lay_out(rounds)
    labels = [(x, y, _Label(short(name, 26), muted=True)) for x, y, name in headings]
    boxes: dict[str, list[Point]] = {GREY: [], BLUE: []}
    links: list[Point] = []
    leads_to = {slot: place for match, place in places.items() for slot in match.sides}
    for match, (x, y) in places.items():
        right, top, bottom = x + _BOX_WIDTH, y - _BOX_HEIGHT / 2, y + _BOX_HEIGHT / 2
        colour = BLUE if state.is_set(match) and match.winner not in state.known else GREY
        boxes[colour] += [(x, top), (right, top), (right, bottom), (x, bottom), (x, top), _GAP]
        for label, shift in zip(_sides(state, names, occupants, match), (-1, 1), strict=True):
            labels.append((x, y + shift * _BOX_HEIGHT / 4.4, label))
        if match.winner in leads_to:
            to_x, to_y = leads_to[match.winner]
            links += [(right, y), (to_x - 0.05, y), (to_x - 0.05, to_y), (to_x, to_y), _GAP]
        elif seed := _seed(state, match):
            labels.append((x, bottom + 0.16, _Label(f"The winner is seed {seed}", muted=True)))
    filled = [
        _lines(corners, colour) | {"fill": "toself", "fillcolor": faded(colour, 0.1)}
        for colour, corners in boxes.items()
    ]
    columns = int(max(x for x, _, _ in labels)) + 1
    depth = max(y for _, y, _ in labels) + 0.3
    across = {"visible": False, "range": [-0.02, columns - 0.08]}
    down = {"visible": False, "range": [depth, 0]}
    layout = {
        "shapes": [rule("y", y) for y in borders],
        "hovermode": "closest",
        "hoverdistance": 70,
    }
    traces = [_lines(links, GREY), *filled, *_words(labels)]
    return Chart(title, traces, across, down, int(_ROW_PIXELS * depth), layout), columns


def _seed(state: State, match: Pairing) -> int:
    """The seed that a qualifier's final is played for, or 0."""
    bracket = state.bracket
    if bracket.is_qualifier and match.round.endswith("final") and match.winner in bracket.qualified:
        return bracket.qualified.index(match.winner) + 1
    return 0


def _words(labels: list[tuple[float, float, _Label]]) -> list[Spec]:
    """Names on the left of each box, and figures on the right."""
    traces = []
    for muted in (False, True):
        own = [(x, y, label) for x, y, label in labels if label.muted == muted]
        shared: Spec = {"type": "scatter", "mode": "text", "y": [y for _, y, _ in own]}
        shared |= {"textfont": {"size": 12}, "opacity": 0.8 if muted else 1}
        shared |= {"hovertext": [label.hover for *_, label in own]}
        shared |= {"hoverinfo": ["text" if label.hover else "none" for *_, label in own]}
        names = {"x": [x + 0.03 for x, *_ in own], "text": [label.name for *_, label in own]}
        figures = {
            "x": [x + _BOX_WIDTH - 0.03 for x, *_ in own],
            "text": [label.figure for *_, label in own],
        }
        traces += [
            shared | names | {"textposition": "middle right"},
            shared | figures | {"textposition": "middle left"},
        ]
    return traces


def _lines(points: list[Point], colour: str) -> Spec:
    """One trace for many lines, which Plotly draws far faster than as many shapes."""
    return line("", colour, [x for x, _ in points], [y for _, y in points], 1, hoverinfo="skip")


def _lay_out(
    rounds: dict[str, list[Pairing]],
) -> tuple[dict[Pairing, tuple[float, float]], list[tuple[float, float, str]], list[float]]:
    """The boxes, the headings and the borders between the upper, middle and lower bands.

    Within its band, each round stands one column after the last that feeds it.
    """
    depth: dict[int, int] = {}
    bands: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, matches in rounds.items():
        fed = [depth[slot] + 1 for match in matches for slot in match.sides if slot in depth]
        record = re.fullmatch(r"Record (\d)–(\d)", name)
        column = sum(map(int, record.groups())) if record else max(fed, default=0)
        depth |= {slot: column for match in matches for slot in (match.winner, match.loser)}
        bands[_BANDS.get(name.split(" ")[0], 0)][column].append(name)
    widest = max(len(band) - (["Grand final"] in band.values()) for band in bands.values())
    places, headings, tops = {}, [], [0.0]
    for _, band in sorted(bands.items()):
        columns = [held for _, held in sorted(band.items())]
        sizes = [sum(0.85 * len(rounds[name]) + _HEADING for name in held) for held in columns]
        for column, (held, size) in enumerate(zip(columns, sizes, strict=True)):
            x = float(widest if held == ["Grand final"] else column)
            step = 0.85 + (max(sizes) - size) / sum(len(rounds[name]) for name in held)
            y = tops[-1]
            for name in held:
                y += _HEADING
                headings.append((x, y + step / 2 - _BOX_HEIGHT / 2 - 0.17, name))
                for match in rounds[name]:
                    places[match] = (x, y + step / 2)
                    y += step
        tops.append(tops[-1] + max(sizes) + 0.2)
    return places, headings, [top - 0.05 for top in tops[1:-1]]


def _sides(state: State, names: Sequence[str], occupants: Floats, match: Pairing) -> list[_Label]:
    if match.winner in state.known:
        entry, labels = state.entries[match], []
        for team in (state.known[slot] for slot in match.sides):
            name, won = short(names[team], 17), team == entry.winner
            maps = str(entry.maps[not won]) if entry.maps else ""
            labels.append(
                _Label(f"<b>{name} ✓</b>", f"<b>{maps}</b>")
                if won
                else _Label(name, maps, muted=True)
            )
        return labels
    one, other = occupants[list(match.sides)]
    if state.is_set(match):
        alike = next((group for group in state.loose if match in group), [match])
        wins = occupants[[each.winner for each in alike]].sum(axis=0)
        teams = [state.known[slot] for slot in match.sides]
        shown = zip(teams, rounded(wins[teams].tolist()), strict=True)
        return [_Label(short(names[team], 17), _open(p, 0)) for team, p in shown]
    # One team can be the likeliest on both sides, and cannot meet itself.
    pairs = np.add.outer(one, other) - 2 * np.eye(len(names))
    labels = []
    for slot, team in zip(match.sides, divmod(int(pairs.argmax()), len(names)), strict=True):
        p, name = occupants[slot], short(names[team], 17)
        if slot in state.known and p[team] == 1:
            labels.append(_Label(name))
            continue
        likeliest = [each for each in np.argsort(-p, kind="stable")[:_LISTED] if p[each]]
        hover = "<br>".join(f"{_open(p[each], 1)} {safe(names[each])}" for each in likeliest)
        labels.append(_Label(f"<i>{name}</i>", f"<i>{_open(p[team], 0)}</i>", hover, muted=True))
    return labels


def _open(p: float, decimals: int) -> str:
    """The chance of what is not yet settled, even if every run agreed."""
    return safe(chance(min(max(p, 1e-9), 1 - 1e-9), decimals))
