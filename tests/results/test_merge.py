from datetime import datetime
from functools import reduce
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spikerate.results.edits import additions
from spikerate.results.identity import copies as merge
from spikerate.results.records import BoxScore, MapResult, Series, VetoStep

BIND = MapResult(1, "Bind", 13, 7)


def match(key, team1, team2, day=1, maps=(BIND,), **fields):
    return Series(key, datetime(2025, 1, day, 12), team1, team2, maps=maps, **fields)


def test_a_publishers_correction_wins_and_keeps_what_it_lacks():
    detailed = BIND._replace(picked_by=1, box_scores=(BoxScore(1, "ace"),))
    old = match("1", "A", "B", maps=(detailed,), veto=(VetoStep(1, "pick", "Bind"),))
    fresh = match("1", "B", "A", maps=(MapResult(2, "Bind", 9, 13),))
    assert merge.update([old], [fresh]) == [old._replace(maps=(detailed._replace(score2=9),))]


def test_an_id_that_two_files_both_use_loses_neither_series():
    stored, other = match("1", "A", "B"), match("1", "C", "D", 20)
    merged = additions.add([stored], [other]).series
    assert [series.team1 for series in merged] == ["A", "C"]
    assert additions.add(merged, [other]).added == []
    assert len(merge.update([stored], [other])) == 2


LINES = tuple(BoxScore(1 + n // 5, f"p{n}", str(n), "Jett", acs=200.0) for n in range(10))
RICH = match(
    "1",
    "A",
    "B",
    best_of=3,
    patch="9.01",
    maps=tuple(
        MapResult(1, name, 13, 7, 1, 7, 6, 6, 1, box_scores=LINES) for name in ("Bind", "Haven")
    ),
    veto=(VetoStep(1, "pick", "Bind"), VetoStep(2, "ban", "Split"), VetoStep(1, "pick", "Haven")),
)
PUBLISHERS = ("snapshot", "feed", "reference")


def each_map(**changed):
    return lambda s: s._replace(maps=tuple(played._replace(**changed) for played in s.maps))


HARM = {
    "no veto": lambda s: s._replace(veto=()),
    "short veto": lambda s: s._replace(veto=s.veto[:1]),
    "repeating veto": lambda s: s._replace(veto=s.veto + s.veto[:1]),
    "no time": lambda s: s._replace(played_at=datetime(2025, 1, 1)),
    "no patch": lambda s: s._replace(patch=None),
    "inferred patch": lambda s: s._replace(patch="9.00", patch_inferred=True),
    "a map short": lambda s: s._replace(maps=s.maps[:1], best_of=1),
    "a map twice": lambda s: s._replace(maps=s.maps + s.maps[:1]),
    "no opponent": lambda s: s._replace(team2="TBD"),
    "no sides": each_map(attack1=None, defence1=None, attack2=None, defence2=None),
    "no scores": each_map(score1=None, score2=None),
    "impossible score": each_map(score2=12),
    "wrong winner": each_map(winner=2),
    "no line-ups": each_map(box_scores=()),
    "unnamed": each_map(box_scores=tuple(b._replace(player=None, player_id=None) for b in LINES)),
    "no figures": each_map(box_scores=tuple(b._replace(acs=None) for b in LINES)),
    "a player twice": each_map(box_scores=LINES + LINES[:1]),
}


def in_every_order(*copies):
    outcomes = {
        tuple(reduce(merge.update, ([copy] for copy in order * 2)))
        for order in permutations(copies)
    }
    ((outcome,),) = outcomes
    return outcome._replace(copies=())


@pytest.mark.parametrize("harm", HARM)
def test_a_poorer_copy_never_replaces_a_richer_one(harm):
    for good in PUBLISHERS:
        for bad in PUBLISHERS:
            merged = in_every_order(
                RICH._replace(source=good), HARM[harm](RICH)._replace(source=bad)
            )
            assert merged._replace(source=None) == RICH


@given(st.lists(st.sampled_from(list(HARM)), min_size=3, max_size=3, unique=True), st.booleans())
def test_three_harmed_copies_merge_alike_in_every_order(harms, turned):
    copies = [HARM[h](RICH)._replace(source=p) for h, p in zip(harms, PUBLISHERS, strict=True)]
    merged = in_every_order(*copies[:2], copies[2].swapped() if turned else copies[2])
    assert (merged.played_at, merged.patch) == (RICH.played_at, RICH.patch)


def test_the_snapshot_never_undoes_a_correction_and_ids_join_spellings():
    corrected = match("1", "B", "A Club", maps=(MapResult(2, "Bind", 9, 13),), team1_id="7")
    merged = in_every_order(
        match("1", "A", "B", source="snapshot"), corrected._replace(source="reference")
    )
    assert (merged.team1, merged.team2_id, merged.maps[0].score2) == ("A", "7", 9)


def test_a_patch_that_fills_a_gap_stays_marked_as_inferred():
    assert merge.filled(HARM["no patch"](RICH), HARM["inferred patch"](RICH)).patch_inferred
