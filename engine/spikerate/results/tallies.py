"""What a team has really done: plain counts, with no model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE, Panel

_AGENTS_LISTED = 3


def maps_of(panel: Panel, team: int) -> pd.DataFrame:
    """A team's maps from its own side, indexed by row in the panel.

    Rounds by side leave out overtime, and are 0 of 0 where the source has no halves.
    """
    maps = panel.maps[(panel.maps["team1"] == team) | (panel.maps["team2"] == team)]
    first, drawn = (maps["team1"] == team).to_numpy(), maps["drawn"].to_numpy()
    won = (maps["won"].to_numpy() == first) & ~drawn
    table = {"map": maps["map"].to_numpy(), "won": won, "lost": ~won & ~drawn, "drawn": drawn}
    for side, other in (("attack", "defence"), ("defence", "attack")):
        ours = np.where(first, maps[f"{side}1"], maps[f"{side}2"])
        theirs = np.where(first, maps[f"{other}2"], maps[f"{other}1"])
        table[f"{side}_won"] = np.nan_to_num(ours)
        table[f"{side}_played"] = np.nan_to_num(ours + theirs)
    return pd.DataFrame(table, index=maps.index).astype(int)


def map_records(played: pd.DataFrame, maps: Sequence[int]) -> pd.DataFrame:
    """The sums of `maps_of` on each of these maps, with an `attack_rate` and a `defence_rate`."""
    table = played.groupby("map").sum().reindex(list(maps), fill_value=0)
    for side in ("attack", "defence"):
        table[f"{side}_rate"] = table[f"{side}_won"] / table[f"{side}_played"]
    return table.reset_index(drop=True)


def compositions(panel: Panel, team: int, played: pd.DataFrame) -> pd.DataFrame:
    """Each five agents that the team fielded on each map: the most used first, then the latest."""
    lines = panel.box_scores[panel.box_scores["team"] == team].dropna(subset="agent")
    fielded: dict[int, list[str]] = {}
    for row, agent in zip(lines["map"].tolist(), lines["agent"].tolist(), strict=True):
        fielded.setdefault(row, []).append(agent)
    fives = {row: ", ".join(sorted(five)) for row, five in fielded.items() if len(five) == FIVE}
    known = played[played.index.isin(list(fives)) & (played["map"] != NONE)]
    series = panel.maps["series"].to_numpy()[known.index]
    known = known.assign(
        agents=[fives[row] for row in known.index],
        played=1,
        last_played=panel.series["played_at"].to_numpy()[series],
        row=known.index,
    )
    groups = known.groupby(["map", "agents"])
    totals = groups[["played", "won", "lost", "drawn"]].sum()
    table = totals.join(groups[["last_played", "row"]].max())
    return table.sort_values(["played", "row"], ascending=False).drop(columns="row").reset_index()


def veto_records(panel: Panel, team: int, maps: Sequence[int]) -> pd.DataFrame:
    """For each map: the team's `vetoes` that named it, and its `first_bans`, `bans` and `picks`."""
    own = panel.vetoes[panel.vetoes["team"] == team]
    bans = own[own["action"] == "ban"]
    met = panel.vetoes[panel.vetoes["series"].isin(own["series"])]
    steps = {
        "vetoes": met.drop_duplicates(["series", "map"]),
        "first_bans": bans.drop_duplicates("series"),
        "bans": bans,
        "picks": own[own["action"] == "pick"],
    }
    counts = {name: Counter(rows["map"].tolist()) for name, rows in steps.items()}
    return pd.DataFrame(
        {name: [count[m] for m in maps] for name, count in counts.items()}, dtype=int
    )


def player_records(panel: Panel, players: Sequence[int]) -> pd.DataFrame:
    """`player, maps, acs, kills_per_death, agents`, for whichever team each played."""
    lines, rows = panel.box_scores[panel.box_scores["player"].isin(players)], []
    for player in players:
        own = lines[lines["player"] == player]
        kills, deaths = own[["kills", "deaths"]].dropna().to_numpy().sum(axis=0)
        agents = Counter(own["agent"].dropna().tolist()[::-1]).most_common(_AGENTS_LISTED)
        name = panel.players[player] if player < len(panel.players) else "A newcomer"
        ratio = kills / deaths if deaths else np.nan
        rows.append((name, len(own), own["acs"].mean(), ratio, ", ".join(a for a, _ in agents)))
    table = pd.DataFrame(rows, columns=["player", "maps", "acs", "kills_per_death", "agents"])
    types = {"maps": int, "acs": float, "kills_per_death": float}
    return table.astype(types).sort_values("acs", ascending=False, kind="stable")
