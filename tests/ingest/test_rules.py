"""A season file that is kept with a dataset."""

import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.common import home
from spikerate.ingest.changes import keep_rules, redo, undo
from spikerate.results.store import database, history

ROWS = "date,team1,team2,score1,score2,kind\n2026-01-03,Ants,Bees,13,7,\n"
RULES = 'name = "Cup"\n[[events]]\nformat = "round-robin"\nteams = ["Ants", "Bees"] # ours\n'
LATER = RULES.replace("Cup", "Shield")


@pytest.fixture(autouse=True)
def _league(write):
    spikerate.import_results(write("s.csv", ROWS), "s")


def rules(name="s"):
    return spikerate.load(name).rules


def test_rules_are_a_change_that_is_undone_and_redone(write):
    assert rules() == ""
    assert str(spikerate.keep_season("s", write("cup.toml", RULES))) == "rules of Cup"
    assert keep_rules("s", rules()) is None
    keep_rules("s", LATER)
    spikerate.keep_season("s", None)
    seen = [rules()]
    for step in (undo, undo, undo, redo, redo):
        assert step("s").summary == "No result is removed."
        seen.append(rules().replace("\r", ""))
    assert seen == ["", LATER, RULES, "", RULES, LATER]
    assert (len(spikerate.load("s").panel.maps), spikerate.load("s").sources) == (1, ["import"])


def test_rules_outlast_imports_refreshes_and_copies(write):
    keep_rules("s", RULES)
    more = write("more.csv", ROWS.replace("03", "24") + "2026-01-25,Ants,Spies,13,7,scrim\n")
    spikerate.import_results(more, "s")
    with database.writing(home.dataset_path("s")) as connection:
        history.write_base(connection, [])
    undo("s", 1)
    spikerate.import_results(write("c.csv", ROWS.replace("01-03", "03-03")), "copy", copy_of="s")
    public = spikerate.load("s").official()
    assert rules() == rules("copy") == public.rules == RULES
    assert (public.changes, "Spies" in public.panel.teams) == ((), False)


@pytest.mark.parametrize("text", ["events = 3", " "])
def test_a_bad_file_leaves_the_rules_as_they_were(write, text):
    keep_rules("s", RULES)
    with pytest.raises(SpikerateError):
        spikerate.keep_season("s", write("bad.toml", text))
    assert rules() == RULES
