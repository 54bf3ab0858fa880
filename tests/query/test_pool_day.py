"""The map pool is dated wherever it is used."""

from datetime import date, datetime

import pytest

import spikerate
from spikerate.dashboard.widgets.text import plain
from spikerate.ingest.imports import add_reading
from spikerate.results.identity.pro_scene import MAPS
from spikerate.results.records import MapResult, Reading, Series, VetoStep
from visiting import opened

SAID = "The map pool is that of 3 Mar 2026."


@pytest.fixture
def cup():
    """The last veto is a week older than the last result."""
    names = list(MAPS)[:7]
    veto = tuple(VetoStep(1 + n % 2, "ban", name) for n, name in enumerate(names[:6]))
    veto += (VetoStep(None, "decider", names[6]),)
    played = (MapResult(1, names[6], 13, 7),)
    series = [
        Series(str(day), datetime(2026, 3, day, 18), "Otters", "Herons", maps=played, veto=steps)
        for day, steps in [(1, veto), (3, veto), (10, ())]
    ]
    add_reading(Reading(series, []), "cup")
    return spikerate.load("cup")


def test_the_day_is_the_last_vetos_or_else_the_last_named_maps(cup, write):
    assert cup.panel.pool_day == date(2026, 3, 3)
    assert cup.known(date(2026, 3, 3)).pool_day == date(2026, 3, 1)
    rows = "date,map,team1,team2,score1,score2\n2026-01-05,Bind,A,B,13,2\n2026-01-09,,A,B,13,4\n"
    spikerate.import_results(write("few.csv", rows))
    assert spikerate.load("few").panel.pool_day == date(2026, 1, 5)


def test_a_preview_and_a_site_give_it(cup, cli, tmp_path):
    command = "preview", "Otters", "Herons", "--dataset", "cup"
    assert SAID in " ".join(cli(*command).out.split())
    assert cli(*command, "--json").json["pool_day"] == "2026-03-03"
    cup.publish(site := tmp_path / "site")
    for page in (site / "head-to-head.html", next(site.glob("teams/*"))):
        assert SAID in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("head_to_head", {}),
        ("head_to_head", {"map": list(MAPS)[6]}),
        ("team", {"part": "Maps and sides"}),
        ("team", {"part": "Veto habits"}),
    ],
)
def test_a_page_gives_it_once(cup, page, query):
    assert sum(plain(SAID) in each.value for each in opened(page, **query).caption) == 1
