"""How a veto is likely to go, and what playing it well is worth."""

from collections.abc import Sequence

import pandas as pd

from spikerate.common.words import chance, listed
from spikerate.forecast.match.pool import unplayed_notes
from spikerate.forecast.match.veto import VetoOutlook, pool_note
from spikerate.present.answer import Answer, Card, Lead, Section
from spikerate.present.table import Column, Columns, Table


def answer(outlook: VetoOutlook) -> Answer:
    first, second = leading(outlook)
    notes = [pool_note(outlook.pool_day), *unplayed_notes(outlook.forecaster, outlook.veto.pool)]
    return Answer(lead(outlook), [first, second, Section(tables=[likely_maps(outlook)])], notes)


def lead(outlook: VetoOutlook) -> Lead:
    """The best play if it matters, and otherwise what the teams are likely to do."""
    advice, steps = outlook.advice, outlook.likeliest_steps
    if advice.matters:
        side = int(advice.gains[1] > advice.gains[0])
        return Lead(
            "The veto can matter here: the best play takes {} from {} to {}.",
            outlook.teams[side],
            *_rise(outlook, side),
        )
    played = listed(steps["map"][steps["action"] != "ban"])
    if len(outlook.veto.left) == 1:
        return Lead("The veto is over, and leaves {}.", played)
    step = steps.iloc[len(outlook.veto.taken)]
    return Lead(
        f"The likeliest veto leaves {{}}. It {'goes on' if outlook.veto.taken else 'starts'} with a "
        f"{step['action']} of {{}} by {{}} ({chance(step['p'], 0)}).",
        played,
        step["map"],
        step["team"],
    )


def leading(outlook: VetoOutlook) -> tuple[Section, Section]:
    """The likeliest veto and the best play, with the one that the lead tells of first."""
    likely, best = _likeliest(outlook), _best_play(outlook)
    return (best, likely) if outlook.advice.matters else (likely, best)


def said(steps: pd.DataFrame) -> list[str]:
    """Each of a table of steps in words."""
    return [
        f"{name} decides" if action == "decider" else f"{team} {action}s {name}"
        for team, action, name in zip(steps["team"], steps["action"], steps["map"], strict=True)
    ]


def _likeliest(outlook: VetoOutlook) -> Section:
    steps, done = outlook.likeliest_steps, len(outlook.veto.taken)
    to_come = [done <= place < len(steps) - 1 for place in range(len(steps))]
    rows = steps.assign(
        said=said(steps),
        p=steps["p"].where(pd.Series(to_come)),
        others=[
            ", ".join(f"{name} {chance(p, 0)}" for name, p in list(others.items())[:2])
            for others in steps["others"]
        ],
    )
    columns: Columns = {
        "said": Column("Step", style="prose"),
        "p": Column("Chance", "rough"),
        "others": Column("Or else", style="prose"),
    }
    text = (
        f"If {outlook.teams[outlook.veto.opener]} vetoes first, by each team's recent habits. A "
        f"step's chance assumes the steps above it. The chance that {'the rest' if done else 'it all'} "
        f"goes exactly so is {chance(steps['p'].to_numpy().prod())}."
    )
    over = len(outlook.veto.left) == 1
    table = Table(rows, {"said": columns["said"]} if over else columns, "Likeliest veto")
    return Section("The veto", "", [table]) if over else Section("Likeliest veto", text, [table])


def _rise(outlook: VetoOutlook, side: int) -> Sequence[str]:
    ends = outlook.advice.usual, outlook.advice.one_best[side]
    return [f"{1 - p if side else p:.1%}" for p in ends]


def _best_play(outlook: VetoOutlook) -> Section:
    advice, teams = outlook.advice, outlook.teams
    if len(outlook.veto.left) == 1:
        return Section(cards=[Card("On these maps", f"{advice.usual:.1%}", f"for {teams[0]}")])
    rises = ("{} from {} to {}".format(teams[side], *_rise(outlook, side)) for side in (0, 1))
    worth = "" if advice.matters else "A better veto would change little here. "
    text = (
        f"{worth}If the other team vetoes as it usually does, "
        f"the best veto takes {', or '.join(rises)}. Map effects are uncertain, and a team may know "
        "more than its results show."
    )
    line = said(outlook.steps(advice.line))[len(outlook.veto.taken) :]
    notes = [f"If both play their best: {' · '.join(line)}."]
    if not outlook.veto.taken:
        notes.append(
            "These chances allow for the maps that each team tends to ban and pick. The headline "
            "forecast leaves those habits out until the veto starts, so it can differ."
        )
    cards = [
        Card("With their usual vetoes", f"{advice.usual:.1%}", f"for {teams[0]}"),
        Card("With their best vetoes", f"{advice.both_best:.1%}", f"for {teams[0]}"),
    ]
    return Section("Best play", text, notes=notes, cards=cards)


def likely_maps(outlook: VetoOutlook) -> Table:
    columns: Columns = {"map": "Map", "any": Column("In the series", "percent")}
    for verb in ("banned", "picked"):
        for number, team in enumerate(outlook.teams, 1):
            columns[f"{verb}_by_{number}"] = Column(f"{verb.title()} by {team}", "percent")
    columns["decider"] = Column("Decider", "percent")
    return Table(outlook.likely_maps(), columns, "Likely maps")
