"""A match so far."""

import pandas as pd

from spikerate.present.charts.basic import PERCENT, line
from spikerate.present.charts.frame import BLUE, ORANGE, Chart, Spec, rule, short


def match_so_far(team: str, table: pd.DataFrame, names: list[str]) -> Chart:
    """From the table of `Match.so_far`. `names` has one for each map of the series."""
    steps = list(range(len(table)))
    starts = table.index[table["map"].diff() != 0].tolist()
    labels = [f"{short(names[row['map'] - 1])} {row['score']}" for row in table.to_dict("records")]

    def path(name: str, column: str, colour: str, rows: list[int | None]) -> Spec:
        chances = [None if row is None else round(table[column].iloc[row], 4) for row in rows]
        texts = [None if row is None else labels[row] for row in rows]
        hover = {"text": texts, "hovertemplate": "%{text}: %{y:.0%}"}
        return line(name, colour, rows, chances, mode="lines+markers", marker={"size": 4}) | hover

    broken = [row for step in steps for row in ([None, step] if step in starts[1:] else [step])]
    traces = [path("The map", "p_map", ORANGE, broken)]
    if len(names) > 1:
        traces.append(path("The series", "p_series", BLUE, [*steps]))
    names_at = [short(names[table["map"].iloc[start] - 1], 12) for start in starts]
    x = {"tickvals": starts, "ticktext": names_at, "range": [-0.5, max(len(table), 12)]}
    shapes = [rule("y", 0.5), *(rule("x", start - 0.5) for start in starts[1:])]
    y = PERCENT | {"range": [-0.02, 1.02]}
    return Chart(
        f"The chance that {team} wins, round by round", traces, x, y, 240, {"shapes": shapes}
    )
