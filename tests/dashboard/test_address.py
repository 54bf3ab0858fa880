"""The address is the page's state: it holds every choice, and what it cannot give is said."""

import random
import re
from datetime import timedelta
from functools import partial

import pytest

import app
import spikerate
from spikerate.dashboard import selection
from spikerate.dashboard.address import Field
from visiting import attempted, chances_of, followed, lead_of, menus_of, opened, warnings_of

PRESSED = ("take_", "round_", "first_won", "second_won", "drawn", "undo", "remove_rosters", "swap")
IN_PLACE = ("take_", "round_1", "round_2", "round_undo", "round_reset")
POOL = ["Ascent", "Bind", "Haven", "Lotus", "Split"]


@pytest.fixture
def season(kept, write):
    """Five maps in January, and Summit from March."""
    teams = ["FNATIC", "NRG", "Paper Rex", "Dot · Club"]
    games = [(f"2025-01-{day:02}", POOL[day % 5]) for day in range(1, 21)]
    games += [(f"2025-03-{day:02}", "Summit") for day in range(1, 5)]
    rows = [
        f"{day},{name},{teams[i % 4]},{teams[(i + 1 + i // 4 % 3) % 4]},13,{i * 7 % 11}"
        for i, (day, name) in enumerate(games)
    ]
    text = "\n".join(["date,map,team1,team2,score1,score2", *rows])
    return kept("season", lambda: spikerate.import_results(write("season.csv", text)))


def offered(test):
    return [b.label for b in test.button if b.key.startswith("take_") and not b.disabled]


def take(test, name):
    next(button for button in test.button if button.label == name).click().run()


def veto_of(test):
    return next(each.value for each in test.caption if " bans " in each.value)


def answer_of(test):
    """Every sentence, card, chart, table and control on the page. The menu is no part of it."""
    return {
        "html": [h.proto.body for h in test.get("html")],
        "text": [each.value for each in (*test.markdown, *test.caption, *test.error, *test.info)],
        "warnings": warnings_of(test),
        "charts": [chart.proto.spec for chart in test.get("plotly_chart")],
        "tables": [table.value.to_csv() for table in test.dataframe],
        "controls": [(each.key, each.value) for each in controls_of(test)],
    }


def controls_of(test):
    kinds = (test.selectbox, test.multiselect, test.segmented_control, test.toggle)
    found = [each for kind in (*kinds, test.date_input, test.text_area) for each in kind]
    # A draft of an edit, or of a league's rules, is no choice.
    found = [each for each in found if not each.form_id and not str(each.key).startswith("rules_")]
    return [each for each in found if not each.disabled and each.key != "lab_player"]


def act(test, panel, rng):
    """Do one thing that a visitor could, and return what it was."""
    buttons = [b for b in test.button if str(b.key).startswith(PRESSED) and not b.disabled]
    controls = controls_of(test.main)
    kinds = (("control", 4, controls), ("button", 3, buttons), ("tab", 1, test.tabs))
    weighted = [kind for kind, weight, found in kinds if found for _ in range(weight)]
    kind = rng.choice([*weighted, "layer"])
    if kind == "button":
        return rng.choice(buttons).click().key
    if kind == "tab":  # AppTest cannot click a tab
        test.query_params["part"] = rng.choice(test.tabs).label
        return kind
    control = test.toggle(key="layer_map") if kind == "layer" else rng.choice(controls)
    if control.type == "toggle":
        control.set_value(not control.value)
    elif control.type == "date_input":
        control.set_value(None if control.value else panel.last_day - timedelta(days=200))
    elif control.type == "multiselect":
        control.set_value(
            rng.sample(
                control.options,
                rng.randint(0, min(control.max_selections or 7, len(control.options))),
            )
        )
    elif control.type == "text_area":
        control.set_value(rng.choice(["", " vs ".join(rng.sample(panel.teams, 2))]))
    else:
        others = [o for o in control.options if o not in (control.value, "Simulated ladder")]
        control.set_value(rng.choice(others or control.options))
    return control.key, control.value


STEPS = {"head_to_head": 16, "team": 8, "tournament": 6, "data": 2, "rating_systems": 3}


@pytest.mark.parametrize("page", [file for file, *_ in app.PAGES if file != "study"])
def test_after_any_action_the_address_opened_afresh_shows_the_same(small, page):
    start = {"part": "Leaderboard"} if page == "rating_systems" else {}
    test, rng, done = opened(page, **start), random.Random(page), []
    addresses = set()
    for _ in range(STEPS.get(page, 4)):
        done.append(act(test, small.panel, rng))
        assert not test.run().exception, done
        afresh = attempted(page, **test.query_params)
        assert (answer_of(afresh), menus_of(afresh)) == (answer_of(test), menus_of(test)), done
        addresses.add(str(test.query_params))
    assert len(addresses) > 1


def enter_live(test, rng):
    """A round, the next map, the side or a typed score."""
    kind = rng.choice(["tap", "tap", "side", "typed"])
    if kind == "side":
        box = test.selectbox(key="attacker")
        return box.select(rng.choice([o for o in box.options if o != box.value])).value
    if kind == "tap":
        return press_any(test, rng, ("round_1", "round_2", "round_next"))
    test.session_state["type_score"] = True
    boxes = test.run().number_input
    now = [box.value for box in boxes]
    scores = [[*won, *rounds] for won in ((0, 0), (1, 0)) for rounds in ((12, 3), (4, 13), (5, 5))]
    for box, value in zip(boxes, typed := rng.choice([s for s in scores if s != now]), strict=True):
        box.set_value(value)
    test.session_state["type_score"] = True
    next(button for button in test.button if button.label == "Set the score").click()
    return typed


def press_any(test, rng, keys):
    return (
        rng.choice([b for b in test.button if str(b.key).startswith(keys) and not b.disabled])
        .click()
        .key
    )


@pytest.mark.parametrize(
    ("page", "query", "enter", "undo", "steps"),
    [
        ("head_to_head", {"map": "Best of 5", "part": "Live"}, enter_live, "round_undo", 9),
        ("head_to_head", {"map": "Best of 3"}, partial(press_any, keys="take_"), "undo", 4),
        (
            "tournament",
            {"tournament": 'format = "double-elimination"\nteams = {}'},
            partial(press_any, keys=("first_won", "second_won")),
            "undo",
            3,
        ),
    ],
    ids=["live", "veto", "tournament"],
)
def test_undo_restores_the_answer_before_each_action(small, page, query, enter, undo, steps):
    def answer():
        """Links are left out, as the first choice pins the defaults in them."""
        found = answer_of(test.run())
        return found | {"html": [re.sub(r'href="[^"]*"', "", html) for html in found["html"]]}

    def buttons():
        return [b.key for b in test.button if str(b.key).startswith(IN_PLACE)]

    query = {key: text.format(list(small.panel.teams[:4])) for key, text in query.items()}
    test, rng, before = opened(page, **query), random.Random(1), []
    places = buttons()
    for _ in range(steps):
        before.append((answer(), enter(test, rng)))
        assert not test.run().exception
        test.session_state["type_score"] = False
        assert answer() != before[-1][0]
        assert buttons() == places
    for earlier, action in reversed(before):
        press_any(test, rng, undo)
        assert answer() == earlier, action


def test_a_switch_that_another_covers_says_so(small):
    def said(**query):
        return any("until Side is off" in c.value for c in opened("rankings", **query).caption)

    assert said(layer_rounds="false")
    assert not said(layer_rounds="false", layer_side="false")


def test_opening_a_page_leaves_the_address_alone_and_a_choice_pins_the_defaults(season):
    test = opened("head_to_head")
    assert test.query_params == {}
    teams = [test.selectbox(key=key).value for key in ("team1", "team2")]
    test.selectbox(key="map").select("Bind").run()
    assert test.query_params == {
        "dataset": "season",
        "team1": teams[0],
        "team2": teams[1],
        "map": "Bind",
    }


@pytest.mark.parametrize("typed", ["FNATIC", "fnc"])
def test_any_name_of_a_team_is_read_and_the_plain_one_is_written(season, typed):
    test = opened("head_to_head", team1=typed, team2="Dot · Club")
    assert chances_of(test)[0] == f"{season.predict('FNATIC', 'Dot · Club').bayes.p:.1%}"
    test.selectbox(key="team2").select("Paper Rex \n/PRX").run()
    assert (test.query_params["team1"], test.query_params["team2"]) == ("FNATIC", "Paper Rex")


def test_whoever_is_named_alone_gets_another_team_to_play(season):
    for name in season.panel.teams:
        for key in ("team1", "team2"):
            label = opened("head_to_head", **{key: name}).selectbox(key=key).value
            assert label == name


def test_a_date_brings_its_own_pool(season):
    test = opened("head_to_head")
    take(test, "Bind")
    assert "Summit" in offered(test)
    test.date_input(key="as_of").set_value("2025-02-01").run()
    assert offered(test) == [name for name in POOL if name != "Bind"]
    assert "Summit" not in test.selectbox(key="map").options
    assert not test.warning


def test_a_veto_keeps_its_pool_and_ends_with_its_match(season):
    test = opened("head_to_head", team1="FNATIC", team2="NRG")
    take(test, "Bind")
    assert test.query_params["pool"] == sorted([*POOL, "Summit"])
    test.selectbox(key="team2").select("Paper Rex \n/PRX").run()
    assert "veto" not in test.query_params


@pytest.mark.parametrize("steps", [2, 5])
def test_a_swap_shows_the_same_match_from_the_other_side(season, steps):
    asked = {"team1": "FNATIC", "team2": "NRG", "veto": POOL[:steps]}
    asked["live"] = ["0-0_13-4", "1-0_3-7_attack_112"]
    test = opened("head_to_head", **asked, part="Live")
    lead, chances, veto = lead_of(test), chances_of(test), veto_of(test)
    assert "NRG bans Bind" in veto
    test.button(key="swap").click().run()
    assert [test.selectbox(key=key).value for key in ("team1", "team2")] == ["NRG", "FNATIC"]
    assert (lead_of(test), veto_of(test)) == (lead, veto)
    assert test.selectbox(key="attacker").value == "FNATIC"
    for before, after in zip(chances, chances_of(test), strict=True):
        assert float(before[:-1]) + float(after[:-1]) == pytest.approx(100, abs=0.11)
    assert test.button(key="swap").click().run().query_params == asked | {
        "dataset": "season",
        "part": "Live",
    }


def test_looking_up_a_team_leaves_the_match_and_its_veto(season):
    match = opened("head_to_head", team1="FNATIC", team2="NRG", veto=["Bind", "Lotus"])
    team = followed(match, "team")
    assert "FNATIC" in lead_of(team)
    assert "Paper Rex" in lead_of(team.selectbox(key="team").select("Paper Rex \n/PRX").run())
    before, after = answer_of(match), answer_of(followed(team, "head_to_head"))
    for each in (before, after):  # the link to the season carries the chosen team, as the menu does
        each["html"] = [html for html in each["html"] if "./season?" not in html]
    assert after == before


def test_the_tournament_survives_a_reload_on_another_page(season):
    fresh = opened("tournament").selectbox(key="start_from").select_index(0).run()
    played = next(b for b in fresh.button if "second_won" in b.key).click().run()
    reloaded = opened("rankings", **followed(played, "rankings").query_params)
    back = followed(reloaded, "tournament")
    assert (answer_of(back), menus_of(back)) == (answer_of(played), menus_of(played))


@pytest.mark.parametrize(
    ("page", "usable", "unusable", "said"),
    [
        ("head_to_head", {}, {"as_of": "05/10/2025"}, "'05/10/2025' is not a date"),
        ("rankings", {}, {"as_of": "2019-01-01"}, "2019-01-01 is not between 2025-01-02 and"),
        ("head_to_head", {}, {"team2": "FNATC"}, "Unknown team 'FNATC'. Nearest names: FNATIC"),
        ("team", {}, {"team1": "Nobody"}, "Unknown team 'Nobody'"),
        ("head_to_head", {}, {"map": "Dust"}, "Unknown map 'Dust'"),
        ("head_to_head", {"as_of": "2025-02-01"}, {"map": "Summit"}, "not played before 1 Feb"),
        (
            "head_to_head",
            {"as_of": "2025-02-01", "veto": "Bind"},
            {"veto": ["Bind", "Summit", "Lotus"]},
            "Step 2 of the veto cannot be used: Summit is not in the map pool. The steps after",
        ),
        ("head_to_head", {"veto": "Bind"}, {"veto": ["bind", "Bind"]}, "Bind was taken already"),
        ("head_to_head", {"veto": POOL}, {"veto": [*POOL, "Summit"]}, "Summit is the decider"),
        ("head_to_head", {"map": "Bind"}, {"veto": "Lotus"}, "The veto is left out"),
        ("head_to_head", {}, {"pool": list("abcdefghij")}, "more than 9 maps"),
        ("head_to_head", {}, {"layer_time": "maybe"}, "switch of the time layer"),
        ("head_to_head", {}, {"dataset": "gone"}, "Showing season"),
        ("rankings", {}, {"part": "Coaches"}, "The tab in the address"),
        ("tournament", {}, {"tournament": "teams = ["}, "not valid TOML"),
    ],
)
def test_what_cannot_be_used_is_said_and_the_rest_stands(season, page, usable, unusable, said):
    clean, test = opened(page, **usable), opened(page, **usable | unusable)
    assert said in warnings_of(test)
    assert not clean.warning
    assert lead_of(test) == lead_of(clean)


def test_a_map_that_did_not_exist_joins_the_pool_only_with_a_warning(season):
    test = opened("head_to_head", as_of="2025-02-01", pool=[*POOL, "summit"])
    assert "Summit, which no one had played by then" in warnings_of(test)


def test_two_fields_cannot_share_a_key():
    with pytest.raises(ValueError, match="two fields named 'team1'"):
        Field("team1", "team", selection.TEAM1.form)


@pytest.mark.parametrize(
    ("page", "key", "query"),
    [
        ("head_to_head", "map", {}),
        ("head_to_head", "team1", {}),
        ("head_to_head", "attacker", {"part": "Live"}),
    ],
)
def test_an_option_from_the_page_before_is_no_choice(small, page, key, query):
    test = opened(page, dataset="small", **query)
    before, box = dict(test.query_params), test.selectbox(key=key)
    box.options.append("Gone")  # as a browser has it until the box is redrawn
    assert not box.select("Gone").run().exception
    assert dict(test.query_params) == before
