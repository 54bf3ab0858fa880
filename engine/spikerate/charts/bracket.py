"""A drawn bracket."""

from collections import defaultdict
from collections.abc import Sequence

from spikerate.charts.frame import BLUE, GREY, Chart, Spec, faded, safe, short
from spikerate.predict.tournament.bracket import Match
from spikerate.predict.tournament.state import State

COLUMN_WIDTH = 175
_BOX_WIDTH, _BOX_HEIGHT, _ROW_PIXELS = 0.86, 0.62, 72


def bracket_chart(
    state: State, names: Sequence[str], section: str, title: str
) -> tuple[Chart, int]:
    """One stage or group, and how many columns wide it is. Lines follow the winners."""
    matches = [match for match in state.bracket.matches if match.section == section]
    rounds: dict[str, list[Match]] = defaultdict(list)
    for match in matches:
        rounds[match.round].append(match)
    places, headings = _lay_out(rounds)
    shapes: list[Spec] = []
    labels = [(x, y, f'<span style="color:{GREY}">{safe(name)}</span>') for x, y, name in headings]
    for match, (x, y) in places.items():
        colour = BLUE if state.is_set(match) and match.winner not in state.known else GREY
        corners = {
            "x0": x,
            "x1": x + _BOX_WIDTH,
            "y0": y - _BOX_HEIGHT / 2,
            "y1": y + _BOX_HEIGHT / 2,
        }
        look = {
            "line": {"color": colour, "width": 1},
            "fillcolor": faded(colour, 0.1),
            "layer": "below",
        }
        shapes.append({"type": "rect", **corners, **look})
        for slot, shift in zip(match.sides, (-1, 1), strict=True):
            labels.append(
                (x + 0.02, y + shift * _BOX_HEIGHT / 4.4, _label(state, names, match, slot))
            )
        for later, (to_x, to_y) in places.items():
            if match.winner in later.sides:
                path = f"M{x + _BOX_WIDTH},{y}H{to_x - 0.07}V{to_y}H{to_x}"
                shapes.append({"type": "path", "path": path, "line": {"color": GREY, "width": 1}})
    xs, ys, texts = zip(*labels, strict=True)
    trace = {
        "type": "scatter",
        "mode": "text",
        "x": xs,
        "y": ys,
        "text": texts,
        "hoverinfo": "skip",
    }
    columns, depth = int(max(xs)) + 1, max(ys) + 0.3
    across = {"visible": False, "range": [-0.02, columns - 0.1]}
    down = {"visible": False, "range": [depth, -0.2]}
    drawn = [trace | {"textposition": "middle right", "textfont": {"size": 13}}]
    return Chart(
        title, drawn, across, down, int(_ROW_PIXELS * (depth + 0.2)), {"shapes": shapes}
    ), columns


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
        x = (
            max((c - first_lower + 1 for low, c in columns if low), default=x)
            if held == ["Grand final"]
            else x
        )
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
        return (
            f'<span style="color:{GREY}">{"To be drawn" if state.candidates(slot) else "–"}</span>'
        )
    name = short(names[state.known[slot]], 19)
    if match.winner not in state.known:
        return name
    won = state.known[match.winner] == state.known[slot]
    return f"<b>{name} ✓</b>" if won else f'<span style="color:{GREY}">{name}</span>'
