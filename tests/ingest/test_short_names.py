"""A team's scrims on top of the pro results."""

import io

import pytest

import spikerate
from spikerate.ingest.changes import undo

ROWS = [
    "date,opponent,map,score",
    "2026-06-01,KC,Bind,12-12",
    "2026-06-02,Vitality,Haven,16-8",
    "2026-06-03,Secret Five,Lotus,13-4",
]
OFFERED = [("KC", "Karmine Corp"), ("Vitality", "Team Vitality")]


@pytest.fixture
def put(pros, write):
    def put(*more, **options):
        file = write("scrims.csv", "\n".join([*ROWS, *more]))
        return spikerate.import_results(file, "ours", team="FNATIC", copy_of="vct", **options)

    return put


def opponents():
    panel = spikerate.load("ours").panel
    return [panel.teams[team] for team in panel.series.loc[~panel.official, "team2"]]


def test_short_names_are_confirmed_once_and_leave_the_official_view_alone(put, pros):
    assert put(scrims=True, dry_run=True).pro_names == OFFERED
    assert put(scrims=True, pro_names=True).joined[:2] == OFFERED
    later = put("2026-06-04,kc,Split,13-2")
    assert (later.added, later.repeated, later.pro_names) == (1, 3, [])
    assert "--no-scrims" in str(later.problems[-1])
    assert opponents() == ["Karmine Corp", "Team Vitality", "Secret Five", "Karmine Corp"]
    official = spikerate.load("ours").official().panel
    assert (official, official.team_lookup) == (pros.panel, pros.panel.team_lookup)


def test_names_can_be_confirmed_afterwards_in_part_and_taken_back(put):
    assert put(scrims=True).pro_names == OFFERED
    done = put(pro_names=[2])
    assert (done.added, done.corrections, done.changed) == (0, [], True)
    assert opponents() == ["KC", "Team Vitality", "Secret Five"]
    assert put(dry_run=True).pro_names == []
    undo("ours")
    assert opponents() == ["KC", "Vitality", "Secret Five"]


def test_an_official_namesake_stays_its_own_team(put, write):
    put(scrims=True, pro_names=True)
    file = write("cup.csv", "date,team1,team2,score1,score2\n2026-06-10,KC,Owls,2,1")
    spikerate.import_results(file, "ours")
    assert {"KC", "Karmine Corp"} <= set(spikerate.load("ours").official().panel.teams)


def test_a_terminal_asks_once(pros, write, cli, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    file = write("ours.csv", "\n".join(ROWS))
    assert cli("import", file, "--scrims", "--team", "FNATIC", "--copy-of", "vct").status == 0
    assert opponents() == ["Karmine Corp", "Team Vitality", "Secret Five"]


def test_a_file_that_was_imported_as_official_can_be_marked_afterwards(write):
    rows = [f"2026-06-0{n},Owls,{name},13-{n}" for n, name in enumerate(("Bind", "Haven"), 1)]
    file = write("log.csv", "\n".join([ROWS[0], *rows]))
    spikerate.import_results(file, team="Ants")
    spikerate.import_results(file, scrims=True, update=True)
    data = spikerate.load("log")
    assert (data.scrim_maps, len(data.panel.maps)) == (2, 2)
