"""The documented rule for whether two records are of one match."""

from datetime import datetime, timedelta

import pytest

from spikerate.results.identity.same_match import (
    POSTPONED,
    SLOT,
    TIME_ZONES,
    Listing,
    Meetings,
    close,
    settled,
)

DAY = datetime(2026, 3, 10)


def at(hours, **details):
    return Listing("a and b", DAY + timedelta(hours=hours), **details)


@pytest.mark.parametrize(
    ("one", "other", "leeway", "expected"),
    [
        (1, 41, TIME_ZONES, True),
        (1, 42, TIME_ZONES, False),
        (0, 24, TIME_ZONES, True),
        (0, 48, TIME_ZONES, False),
        (22, 28, SLOT, True),
        (10, 17, SLOT, False),
        (0, 23, SLOT, True),
        (0, -1, SLOT, False),
    ],
)
def test_times_are_close_either_way_round(one, other, leeway, expected):
    times = at(one).when, at(other).when
    assert close(*times, leeway) == close(*times[::-1], leeway) == expected


def test_an_id_comes_first_then_the_listed_day_then_the_nearest():
    meetings = Meetings([at(-2), at(-20), at(18), at(200, id="7"), at(200), at(18, kind="scrim")])
    assert meetings.like(at(0, id="7")) == [3, 2, 0, 1]
    assert meetings.like(Listing("a and c", DAY)) == []
    assert meetings.pair_off([at(16), at(17)]) == {1: 2, 0: 0}


def test_an_early_meeting_is_found_among_hundreds():
    assert Meetings([at(168 * week) for week in range(500)]).like(at(168 * 3 + 5)) == [3]


def test_two_of_vlrs_ids_are_two_matches():
    fixture = at(18, id="1", on_vlr=True)
    assert settled([fixture], [at(15, id="2", on_vlr=True)]) == {}
    assert settled([fixture], [at(15, id="2")]) == {0: 0}


def test_a_result_may_be_late_if_it_is_new_but_never_a_day_early():
    late = at(18 + 24 * 14)
    assert settled([at(18)], [at(-4)]) == {}
    assert settled([at(18)], [late], new=set()) == {}
    assert settled([at(18)], [late], new={(late.teams, late.when)}) == {0: 0}
    assert settled([at(17)], [late]) == {}


def test_strictly_a_match_that_moves_keeps_its_event():
    listed = [at(20, event="Cup"), at(60, event="Cup"), at(70, event="league")]
    assert Meetings(listed, POSTPONED, strict=True).like(at(18, event="League")) == [0, 2]
    assert Meetings(listed, POSTPONED).like(at(18, event="League")) == [0, 1, 2]
