"""A drawn bracket."""

from collections import defaultdict
from collections.abc import Sequence

from spikerate.charts.frame import BLUE, GREY, Chart, Spec, faded, safe, short
from spikerate.forecast.tournament.bracket import Match
from spikerate.forecast.tournament.state import State

COLUMN_WIDTH = 175
_BOX_WIDTH, _BOX_HEIGHT, _ROW_PIXELS = 0.86, 0.62, 72

Point = tuple[float | None, float | None]
_GAP: Point = (None, None)


def bracket_chart(
    state: State, names: Sequence[str], section: str, title: str
) -> tuple[Chart, int]:
    """One stage or group, and how many columns wide it is. Lines follow the winners."""
    matches = [match for match in state.bracket.matches if match.section == section]
    rounds: dict[str, list[Match]] = defaultdict(list)
    for match in matches:
        rounds[match.round].append(match)
    places, headings = _lay_out(rounds)
    labels = [(x, y, _grey(safe(name))) for x, y, name in headings]
    boxes: dict[str, list[Point]] = {GREY: [], BLUE: []}
    links: list[Point] = []
    for match, (x, y) in places.items():
        right, top, bottom = x + _BOX_WIDTH, y - _BOX_HEIGHT / 2, y + _BOX_HEIGHT / 2
        colour = BLUE if state.is_set(match) and match.winner not in state.known else GREY
        boxes[colour] += [(x, top), (right, top), (right, bottom), (x, bottom), (x, top), _GAP]
        for slot, shift in zip(match.sides, (-1, 1), strict=True):
            label = _label(state, names, match, slot)
            labels.append((x + 0.02, y + shift * _BOX_HEIGHT / 4.4, label))
        for later, (to_x, to_y) in places.items():
            if match.winner in later.sides:
                links += [(right, y), (to_x - 0.07, y), (to_x - 0.07, to_y), (to_x, to_y), _GAP]
    xs, ys, texts = zip(*labels, strict=True)
    words: Spec = {"type": "scatter", "mode": "text", "x": xs, "y": ys, "text": texts}
    words |= {"textposition": "middle right", "textfont": {"size": 13}, "hoverinfo": "skip"}
    filled = [
        _lines(corners, colour) | {"fill": "toself", "fillcolor": faded(colour, 0.1)}
        for colour, corners in boxes.items()
    ]
    columns, depth = int(max(xs)) + 1, max(ys) + 0.3
    across = {"visible": False, "range": [-0.02, columns - 0.1]}
    down = {"visible": False, "range": [depth, -0.2]}
    height = int(_ROW_PIXELS * (depth + 0.2))
    return Chart(title, [_lines(links, GREY), *filled, words], across, down, height), columns


def _lines(points: list[Point], colour: str) -> Spec:
    """One trace for many lines, which Plotly draws far faster than as many shapes."""
    line = {"color": colour, "width": 1}
    ends = {"x": [x for x, _ in points], "y": [y for _, y in points]}
    return {"type": "scatter", "mode": "lines", **ends, "line": line, "hoverinfo": "skip"}


def _grey(markup: str) -> str:
    return f'<span style="color:{GREY}">{markup}</span>'


def _lay_out(
    rounds: dict[str, list[Match]],
) -> tuple[dict[Match, tuple[float, float]], list[tuple[float, float, str]]]:
    """Each round stands one column after the last that feeds it. Losers' rounds go underneath."""
    depth: dict[int, int] = {}
    columns: dict[tuple[bool, int], list[str]] = defaultdict(list)
    for position, (name, matches) in enumerate(rounds.items()):
        fed = [depth[slot] + 1 for match in matches for slot in match.sides if slot in depth]
        column = max(fed, default=0)
        if name.startswith(("Week", "Record")):
            column = position if name.startswith("Week") else sum(map(int, name[7:].split("–")))
        depth |= {slot: column for match in matches for slot in (match.winner, match.loser)}
        columns[name.startswith("Lower"), column].append(name)
    sizes = {key: sum(len(rounds[name]) + 0.3 for name in held) for key, held in columns.items()}
    heights = [
        max((s for (low, _), s in sizes.items() if low == lower), default=0)
        for lower in (False, True)
    ]
    first_lower = min((column for lower, column in columns if lower), default=0)
    places, headings = {}, []
    for (lower, column), held in columns.items():
        x = column - (first_lower if lower else 0)
        if held == ["Grand final"]:
            x = max((c - first_lower + 1 for low, c in columns if low), default=x)
        stretch, y = heights[lower] / sizes[lower, column], heights[0] * lower
        for name in held:
            y += 0.3 * stretch
            headings.append((float(x), y + stretch / 2 - 0.47, name))
            for match in rounds[name]:
                places[match] = (float(x), y + stretch / 2)
                y += stretch
    return places, headings


def _label(state: State, names: Sequence[str], match: Match, slot: int) -> str:
    if slot not in state.known:
        return _grey("To be drawn" if state.candidates(slot) else "–")
    name = short(names[state.known[slot]], 19)
    if match.winner not in state.known:
        return name
    won = state.known[match.winner] == state.known[slot]
    return f"<b>{name} ✓</b>" if won else _grey(name)
