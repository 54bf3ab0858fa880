from datetime import datetime

from spikerate.results import adding, merge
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
    merged = adding.add([stored], [other]).series
    assert [series.team1 for series in merged] == ["A", "C"]
    assert adding.add(merged, [other]).added == []
    assert len(merge.update([stored], [other])) == 2
