"""Rankings and Team say what the library does."""

import re
from html import unescape

import pytest

import spikerate
from visiting import opened, warnings_of

ODD = "<i>*Ants*</i> & Co"
CUP = f"""date,team1,team2,score1,score2
2025-03-01,{ODD},Bees,13,9
2025-03-02,{ODD},Cats,13,9
2025-03-03,Bees,Cats,13,9
2025-03-10,Cats,{ODD},13,1
2025-03-11,Bees,Cats,0,13
2025-03-13,Dogs,{ODD},13,11
2099-01-01,Bees,Dogs,,
"""


@pytest.fixture
def cup(kept, write):
    return kept("cup", lambda: spikerate.import_results(write("cup.csv", CUP)))


def html_of(test, name):
    return "".join(each.proto.body for each in test.get("html") if f'{name}">' in each.proto.body)


def rows_of(test):
    rows = (re.findall("(?s)<td.*?>(.*?)</td>", r) for r in html_of(test, "standings").split("<tr"))
    return [
        [" ".join(unescape(re.sub("<.*?>", "", cell)).split()) for cell in row]
        for row in rows
        if row
    ]


def test_the_standings_are_the_librarys_since_the_date_in_the_address(cup):
    table = cup.ratings(since="2025-03-03").sort_values("active_rank")
    rows = rows_of(test := opened("rankings", since="2025-03-03"))
    for (rank, move, name, rating, _, record, form, _), team in zip(
        rows, table.itertuples(), strict=True
    ):
        assert (rank, rating) == (str(team.active_rank), f"{team.chance:.1%}")
        assert (record, form) == (f"{team.wins}–{team.losses}", team.last_five)
        assert name == team.team
        places = "new" if team.team == "Dogs" else f"{team.rank_change:+d}"
        assert move.replace("▲", "+").replace("▼", "-").replace("–", "+0") == places
    risers, _ = html_of(test, "movers").split("Rating down")
    assert "Cats" in risers and "since 3 Mar 2025" in risers
    assert sum("Every team here has played fewer" in note.value for note in test.caption) == 1


def test_only_thin_records_are_tagged(kept, write):
    more = "".join(f"2025-02-{day:02},Bees,Cats,13,{day % 9}\n" for day in range(1, 13))
    kept("longer", lambda: spikerate.import_results(write("longer.csv", CUP + more)))
    names = {row[2] for row in rows_of(opened("rankings"))}
    assert names == {"Bees", "Cats", "Dogs only 1 map", f"{ODD} only 4 maps"}


def test_a_date_after_the_rankings_own_is_refused(cup):
    test = opened("rankings", since="2025-03-12", as_of="2025-03-11")
    assert "cannot be measured since" in str(warnings_of(test))
    assert len(rows_of(test)) == 3


def test_team_is_titled_with_the_name_and_shows_only_its_own_next_match(cup):
    test = opened("team", team=ODD)
    assert [re.sub(r"\\(.)", r"\1", title.value) for title in test.title] == [ODD]
    assert "2–2" in html_of(test, "cards") and not html_of(test, "schedule")
    assert re.search("Next match.*Bees.*Dogs", html_of(opened("team", team="Dogs"), "schedule"))
    assert not html_of(opened("team", team="Bees", as_of="2025-03-11"), "schedule")
