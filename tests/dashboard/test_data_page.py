"""An organiser on the Data page: importing, editing, merging and undoing."""

from datetime import date

import pytest

import app
import spikerate
from spikerate.common import home as folders
from spikerate.ingest.changes import undo
from spikerate.ingest.imports import stored_series
from spikerate.results.edits.additions import tally
from visiting import attempted, lead_of, menus_of, opened, warnings_of

HEADER = "date,map,team1,team2,score1,score2"
ROWS = [
    "2025-03-01,Bind,Otters,Herons,13,9",
    "2025-03-01,Lotus,Otters,Herons,13,4",
    "2025-03-02,Haven,Foxes,Wrens,7,13",
    "2025-03-08,Bind,Otters,Foxes,13,11",
]
LATER = "2025-03-15,Split,Herons,Wrens,13,2"
FIRST = "2025-03-01 Otters 13-9 Herons on Bind"


def sheet(*rows, header=HEADER):
    return "\n".join([header, *rows])


@pytest.fixture
def club(write):
    spikerate.import_results(write("club.csv", sheet(*ROWS)))


def stored(name="club"):
    return set(tally(stored_series(folders.dataset_path(name))))


def labelled(widgets, label):
    [found] = [each for each in widgets if each.label.replace("\\", "").startswith(label)]
    return found


def press(test, label):
    assert not labelled(test.button, label).click().run().exception


def said(test):
    texts = (*test.caption, *test.markdown, *test.info, *test.success, *test.error)
    return " ".join(each.value for each in texts).replace("\\", "")


def uploaded(text, name="download (3).csv"):
    test = opened("data", part="Import")
    assert not test.file_uploader[0].upload(name, text.encode()).run().exception
    return test


def test_next_weeks_file_finds_its_dataset_and_its_columns(club):
    header = "date,Arena,Hosts,team2,score1,score2,Notes"
    rows = [row.replace("Otters", "Ants").replace("Herons", "Bees") + ",x" for row in ROWS[:2]]
    test = uploaded(sheet(*rows, header=header), "cup.csv")
    assert labelled(test.selectbox, "Import into").value == "A new dataset"
    labelled(test.selectbox, "Team 1").select("Hosts")
    labelled(test.selectbox, "Map").select("Arena").run()
    press(test, "Import 2 maps")

    test = uploaded(sheet(*rows, "2025-03-09,Split,Bees,Cats,13,1,x", header=header))
    assert labelled(test.selectbox, "Import into").value == "cup"
    for words in ("one row per map", "Map from “Arena”", "not used: “Notes”", "dataset:** Cats"):
        assert words in said(test)
    press(test, "Import 1 map")
    assert len(stored("cup")) == 3
    assert len(stored("club")) == 4


def test_choices_outlast_a_change_of_name_even_to_one_that_is_taken(club):
    test = uploaded(sheet("2025-03-01,Ants,Bees,13-9,Spring", header="date,team1,team2,score,Cup"))
    assert "1 map in 1 series, with 2 teams" in said(test)
    assert "Ants beat Bees 13-9, 1 Mar 2025." in said(test)
    labelled(test.toggle, "Show every field").set_value(True).run()
    labelled(test.selectbox, "Event").select("Cup").run()
    labelled(test.text_input, "Name it").set_value("club").run()
    labelled(test.text_input, "Name it").set_value("ants").run()
    assert "Event from “Cup”" in said(test)
    labelled(test.selectbox, "Import into").select("club").run()
    assert "Event from “Cup”" in said(test)


def test_a_question_about_columns_is_answered_with_a_button(club):
    test = uploaded("Datum,Gegner,Ergebnis\n2025-03-01,Bees,13-9")
    labelled(test.text_input, "Your team").set_value("Ants").run()
    press(test, "Team 2 is “Gegner”")
    assert "Ants beat Bees 13-9" in said(test)


def test_another_league_under_the_same_file_name_is_not_mixed_in(club):
    test = uploaded(sheet("2025-03-01,Bind,Ants,Bees,13,9"), "club.csv")
    assert "There is a dataset 'club' already" in said(test)


@pytest.mark.parametrize(("answer", "score"), [("Apply", "13-10"), ("Keep", "13-9")])
def test_corrections_are_shown_and_wait_for_an_answer(club, answer, score):
    test = uploaded(sheet(ROWS[0].replace("13,9", "13,10"), *ROWS[1:], LATER))
    pairs = next(h.proto.body for h in test.get("html") if 'class="pairs"' in h.proto.body)
    assert pairs.index("<b>13-9</b>") < pairs.index("<b>13-10</b>")
    assert labelled(test.button, "Import").disabled
    test.radio[0].set_value(next(o for o in test.radio[0].options if answer in o)).run()
    press(test, "Import 1 map")
    assert FIRST.replace("13-9", score) in stored()
    assert len(stored()) == 5


def test_corrections_are_chosen_one_by_one_and_an_edit_stays_unless_ticked(club):
    test = opened("data", part="Results", result=FIRST)
    labelled(test.number_input, "Score 2").set_value(5)
    press(test, "Save")
    before = stored()
    test = uploaded(
        sheet(ROWS[0], ROWS[1].replace("13,4", "13,6"), ROWS[2], ROWS[3][:-1]), "club.csv"
    )
    test.radio[0].set_value("Apply the file's version").run()
    assert labelled(test.button, "Import").label == "Import 2 corrections"
    test.radio[0].set_value("Choose for each").run()
    labelled(test.checkbox, "Take 2025-03-08").check().run()
    press(test, "Import 1 correction")
    assert stored() - before == {"2025-03-08 Otters 13-1 Foxes on Bind"}
    test = uploaded(sheet(*ROWS[:3], ROWS[3][:-1]))
    labelled(test.checkbox, f"Take {FIRST}").check().run()
    press(test, "Import 1 correction")
    assert FIRST in stored()


def test_a_possible_rematch_waits_for_an_answer(club):
    test = uploaded(sheet("2025-03-01,Bind,Otters,Herons,2,13", LATER))
    assert labelled(test.button, "Import").disabled
    test.radio[0].set_value("The same match").run()
    assert "corrects 1 stored map" in said(test)
    test.radio[0].set_value("A rematch: keep both").run()
    press(test, "Import 2 maps")
    assert (FIRST in stored(), len(stored())) == (True, 6)


def test_a_file_of_strangers_is_pointed_out(club):
    rows = (f"2025-03-20,Bind,{teams},13,9" for teams in ("Otters,A", "B,C", "D,E"))
    assert "another league" in warnings_of(uploaded(sheet(*rows), "club.csv"))


def test_names_that_count_as_pro_teams_are_said(pros):
    test = uploaded(sheet("2026-04-01,Bind,fnatic,Otters,13,9"))
    assert not test.info
    labelled(test.selectbox, "Import into").select("A copy of the pro results").run()
    assert "count as the pro teams: fnatic as FNATIC." in said(test)


def test_fixtures_are_counted_listed_and_settled(club):
    test = uploaded(sheet(*ROWS, "2025-03-15,,Herons,Wrens,,"))
    assert "lists 1 fixture" in said(test)
    press(test, "Update the fixtures")
    assert list(opened("data", part="Results").dataframe[1].value["team2"]) == ["Wrens"]
    press(uploaded(sheet(*ROWS, LATER)), "Import 1 map")
    assert len(opened("data", part="Results").dataframe) == 1


def test_the_visitor_can_say_what_a_row_is(club):
    test = uploaded(sheet("2025-03-01,Ants,Bees,2,1", header="date,team1,team2,score1,score2"))
    for shape, maps in (("One row per map", "1 map"), ("One row per series", "3 maps")):
        labelled(test.selectbox, "Shape").select(shape).run()
        assert shape.lower() in said(test)
        assert labelled(test.button, "Import").label == f"Import {maps}"


@pytest.mark.parametrize("others", [ROWS, []])
def test_a_date_years_from_the_rest_is_kept_only_if_asked(club, others):
    test = uploaded(sheet(*others, LATER.replace("2025", "2015")), "club.csv")
    assert "1 map dated years from the rest" in warnings_of(test)
    assert not [button for button in test.button if button.label.startswith("Import")]
    labelled(test.checkbox, "These dates").check().run()
    press(test, "Import 1 map")
    assert "2015-03-15 Herons 13-2 Wrens on Split" in stored()


@pytest.mark.parametrize(
    ("label", "value", "after"),
    [
        ("Score 2", 15, "2025-03-01 Otters 13-15 Herons on Bind"),
        ("Team 2", "Wrens", "2025-03-01 Otters 13-9 Wrens on Bind"),
        ("Map", "Split", "2025-03-01 Otters 13-9 Herons on Split"),
        ("Date", date(2025, 3, 2), "2025-03-02 Otters 13-9 Herons on Bind"),
    ],
)
@pytest.mark.parametrize("with_ids", [False, True])
def test_an_edit_changes_that_map_alone(write, with_ids, label, value, after):
    rows = [f"{key},{row}" for key, row in zip("1123", ROWS, strict=True)]
    text = sheet(*rows, header=f"series_id,{HEADER}") if with_ids else sheet(*ROWS)
    spikerate.import_results(write("club.csv", text))
    before = stored()
    test = opened("data", part="Results", find="otters BIND")
    assert len(test.dataframe[0].value) == 2
    test.selectbox(key="result").select(FIRST).run()
    labelled([*test.number_input, *test.text_input, *test.date_input], label).set_value(value)
    press(test, "Save")
    if with_ids and label == "Date":  # the series has one start
        before = {row.replace("03-01 Otters 13-4", "03-02 Otters 13-4") for row in before}
    assert stored() == before - {FIRST} | {after}


def test_a_bad_edit_is_refused_and_a_deleted_map_cannot_be_edited(club):
    test, before = opened("data", part="Results", result=FIRST), stored()
    labelled(test.number_input, "Score 1").set_value(31)
    press(test, "Save")
    assert "No map can end 31-9" in said(test)
    press(test, "Delete this map")
    assert stored() == before - {FIRST}
    assert undo("club", dry_run=True).summary == "It brings back 1 row."
    assert "changed or deleted" in warnings_of(opened("data", part="Results", result=FIRST))


def test_a_merged_team_is_found_under_the_name_that_was_kept(club, write):
    spikerate.import_results(write("more.csv", sheet("2025-03-20,Bind,Owls,Otters,13,3")), "club")
    test = opened("data", part="Results", find="owls")
    test.selectbox(key="merge_name").select("Wrens")
    test.selectbox(key="merge_into").select("Owls")
    press(test, "Merge")
    assert "Wrens" not in spikerate.load("club").panel.teams
    assert len(test.dataframe[0].value) == 2


def test_undo_asks_first_and_two_tabs_undo_one_change_once(club, write):
    before = stored()
    spikerate.import_results(write("club.csv", sheet(*ROWS, LATER)))
    tabs = [opened("data", part="Changes") for _ in range(2)]
    for test in tabs:
        test.button(key="undo_2").click().run()
        assert list(test.dataframe[0].value["row"]) == list(stored() - before)
    for test in tabs:
        press(test, "Undo change 2")
        assert stored() == before
    press(tabs[1], "Redo")
    assert len(stored()) == 5


def test_an_undo_that_would_take_more_than_was_shown_asks_again(club, write):
    spikerate.import_results(write("club.csv", sheet(*ROWS, LATER)))
    test = opened("data", part="Changes").button(key="undo_1").click().run()
    undo("club", 2)
    press(test, "Undo change 1")
    assert len(stored()) == len(test.dataframe[0].value) == 4


def test_an_empty_dataset_says_so_on_every_page_and_takes_a_file(club):
    undo("club")
    for page, *_ in app.PAGES:
        assert "holds no results" in lead_of(opened(page)), page
    for tab in ("Results", "Changes"):
        assert "holds no results" in lead_of(opened("data", part=tab))
    press(uploaded(sheet(LATER)), "Import 1 map")
    assert len(stored()) == 1


def test_the_menu_is_drawn_once_even_if_the_dataset_will_not_open(club):
    folders.dataset_path("broken").write_text("not a database", encoding="utf-8")
    for name in ("club", "broken"):
        test = attempted("data", dataset=name)
        assert bool(test.error) == (name == "broken")
        assert len(menus_of(test)) == 1


def test_deleting_a_dataset_is_confirmed(club, write):
    spikerate.import_results(write("other.csv", sheet(LATER)))
    test = attempted("data", dataset="other", part="Changes")
    for answer, left in (("Cancel", ["club", "other"]), ("Delete other", ["club"])):
        press(test, "Delete this dataset")
        press(test, answer)
        assert folders.datasets() == left
    assert "Deleted other" in said(test)
    assert not test.warning
