"""The first publisher's files: small ones written here, and the real ones against known names."""

import csv
import json
import random
from datetime import date, datetime

import pytest

from spikerate.common.errors import SpikerateError
from spikerate.results.records import PatchNote
from spikerate.results.sources import pins, publisher

AGENTS = ["Jett", "Sova", "Omen", "Viper", "Skye"]
EVENTS = {"7": {"name": "Vct 2026 Emea Stage 1", "region": "EMEA"}}
ROW = {
    **{"id": 1, "team1": "Otters", "team2": "Wrens", "s1": 1, "s2": 0, "e": 7, "w": "Final"},
    **{"date": "2026-04-01", "ts": "2026-04-01 12:00:00"},
    "maps": [{"map": "Bind", "s1": 13, "s2": 7}],
}


def files_of(*rows, **others):
    content = {"match_results": {"events": EVENTS, "rows": rows}, **others}
    return {f"{name}.json": json.dumps(value).encode() for name, value in content.items()}


def test_results_alone_are_enough_and_a_row_needs_only_a_day():
    no_time = {key: value for key, value in ROW.items() if key != "ts"}
    rows = ROW, no_time | {"id": 2}, no_time | {"id": 3, "date": None}, ROW | {"id": 4, "maps": []}
    assert [(s.series_id, s.played_at) for s in publisher.read_series(files_of(*rows))] == [
        ("2", datetime(2026, 4, 1)),
        ("1", datetime(2026, 4, 1, 16)),
    ]


@pytest.mark.parametrize(
    "change",
    [
        *({"id": None}, {"team1": " "}, {"team2": "Otters"}, {"e": 8}, {"maps": "Bind"}),
        *({"ts": "soon"}, {"ts": "9999-12-31 23:00:00"}, {"veto": [{"t": "Otters"}]}),
        *({"maps": [{"map": "Bind", "s1": score, "s2": 7}]} for score in (7, -1, 1e30, None)),
    ],
)
def test_a_malformed_row_is_refused(change):
    with pytest.raises(SpikerateError, match=r"match_results\.json"):
        publisher.read_series(files_of(ROW | change))


@pytest.mark.parametrize("name", publisher.FILES)
def test_a_malformed_file_is_refused_by_name(name):
    for content in (b"", b"<html>", b"[]", b'{"rows": [{}]}', b"\xff\xfe", b"[" * 100_000):
        with pytest.raises(SpikerateError, match=name):
            publisher.read_series(files_of(ROW) | {name: content})


@pytest.mark.parametrize("files", [{}, files_of()])
def test_no_results_are_refused(files):
    with pytest.raises(SpikerateError, match="match_results"):
        publisher.read_series(files)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("clue", ["match_players", "match_duels"])
def test_simulated_line_ups_with_a_substitute_are_recovered(clue, seed):
    draw, truth, details, duels, totals = random.Random(seed), [], [], [], {}
    for number in (1, 2, 3):
        fives = [draw.sample([f"{tag}{i}" for i in range(6)], 5) for tag in "OW"]
        kills = {(a, b): draw.randrange(60) for x, y in (fives, fives[::-1]) for a in x for b in y}
        duels += [
            {"m": 1, "mi": number, "p1": a, "p2": b, "k1": kills[a, b], "k2": kills[b, a]}
            for a in fives[0]
            for b in fives[1]
        ]
        for team, five in zip(("Otters", "Wrens"), fives, strict=True):
            details.append({"m": 1, "mi": number, "t": team, "pl": []})
            for name, agent in zip(five, AGENTS, strict=True):
                k, d = (sum(n for pair, n in kills.items() if pair[i] == name) for i in (0, 1))
                details[-1]["pl"].append([agent, 20, k, d, 3, *[None] * 7])
                empty = {"m": 1, "p": name, "t": team, "ag": [], "k": 0, "d": 0, "a": 0}
                total = totals.setdefault(name, empty)
                total |= {"k": total["k"] + k, "d": total["d"] + d, "a": total["a"] + 3}
                total["ag"].append(agent)
                truth.append((name, "9" if name == "O1" else None, agent, k, d))
    clues = {"match_players": list(totals.values()), "match_duels": duels}
    files = files_of(
        ROW | {"maps": ROW["maps"] * 3},
        team_map_detail={"rows": details},
        player_urls={"o1": "https://www.vlr.gg/player/9/o1"},
        **{clue: {"rows": clues[clue]}},
    )
    [series] = publisher.read_series(files)
    lines = [line for played in series.maps for line in played.box_scores]
    assert [(b.player, b.player_id, b.agent, b.kills, b.deaths) for b in lines] == truth


@pytest.mark.parametrize(
    ("last", "day", "expected"),
    [
        ("12.05", "04-29", ("12.05", False)),
        ("12.07", "04-02", ("12.05", True)),
        ("12.07", "04-12", ("12.06", True)),
        ("12.07", "04-22", ("12.06", True)),  # 12.07 is due, but is not out yet
        ("12.07", "04-29", ("12.07", True)),
        ("13.00", "04-29", (None, False)),
    ],
)
def test_a_patch_is_given_by_its_event_or_inferred_from_the_dates(last, day, expected):
    released = {"12.05": "2026-03-17", "12.06": "2026-03-31", "12.07": "2026-04-25"}
    span = {"startDate": "2026-04-01", "endDate": "2026-04-30", "patchStart": "12.05"}
    files = files_of(
        ROW | {"ts": f"2026-{day} 12:00:00"},
        event_meta={"events": {EVENTS["7"]["name"]: span | {"patchEnd": last}}},
        patch_notes={"patches": [{"version": v, "date": d} for v, d in released.items()]},
    )
    [series] = publisher.read_series(files)
    assert (series.patch, series.patch_inferred) == expected
    assert publisher.read_patch_notes(files)[0] == PatchNote("12.05", date(2026, 3, 17))


@pytest.fixture(scope="module")
def known(shared):
    """The second publisher's player ids, by series, map and a line's own figures."""
    ids = {}
    for path in pins.PLAYERS:
        with (shared / "mirror" / path).open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                figures = (float(row[key]) if row[key] else None for key in ("ACS", "ADR", *"KDA"))
                key = (row["MatchID"], row["MapName"].removesuffix("PICK"), *figures)
                ids.setdefault(key, []).append(row["ProfileURL"].partition("/player/")[2])
    return {key: found[0].partition("/")[0] for key, found in ids.items() if len(found) == 1}


@pytest.mark.parametrize(("clue", "expected"), [("totals", (0, 20616)), ("duels", (14, 5840))])
def test_the_error_rate_of_each_join_where_the_names_are_known(shared, known, clue, expected):
    files = {
        path.rpartition("/")[2]: (shared / "mirror" / path).read_bytes() for path in pins.PUBLISHER
    }
    duels = json.loads(files["match_duels.json"])["rows"]
    judged = {str(row["m"]) for row in duels}
    if clue == "totals":
        del files["match_duels.json"]
    else:  # Earlier series keep their totals, which tell who plays which agent.
        rows = json.loads(files["match_players.json"])["rows"]
        kept = [row for row in rows if str(row["m"]) not in judged]
        files["match_players.json"] = json.dumps({"rows": kept}).encode()
    wrong = [
        line.player_id != known[key]
        for series in publisher.read_series(files)
        if clue == "totals" or series.series_id in judged
        for played in series.maps
        for line in played.box_scores
        if line.player and (key := (series.series_id, played.map_name, *line[5:])) in known
    ]
    assert (sum(wrong), len(wrong)) == expected
