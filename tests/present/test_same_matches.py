"""Matches, events and odds: each front end shows the figures that the JSON holds."""

import random
import re
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine
from selectolax.lexbor import LexborHTMLParser as Tree

import spikerate
from spikerate.forecast.match.prediction import Chance
from spikerate.present.site.pages import file_name
from spikerate.query.schedule import Match, record
from visiting import chances_of, lead_of, opened

TEAMS = ["Ants", "Bees", "Cats", "Dogs", "Eels", "Foxes"]
FIRST = date(2026, 1, 5)


def day(week):
    return FIRST + timedelta(weeks=week)


def sheet(played):
    """Two round robins of five weeks. The earlier name tends to win, until it meets Foxes."""
    chance, teams = random.Random(1), TEAMS
    rows = ["date,event,team1,team2,score1,score2,best_of"]
    for week in range(min(played + 1, 10)):
        for one, other in zip(teams[:3], teams[:2:-1], strict=True):
            won = (one < other) != (week > 5 and "Foxes" in (one, other))
            score = ("2,{}" if won else "{},2").format(chance.randrange(2))
            event = "Winter" if week < 5 else "Spring"
            rows.append(f"{day(week)},{event},{one},{other},{score if week < played else ','},3")
        teams = [teams[0], teams[-1], *teams[1:-1]]
    return "\n".join(rows)


def at(week):
    eve = day(week) - timedelta(days=1)
    return time_machine.travel(datetime(eve.year, eve.month, eve.day, tzinfo=UTC))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Spring has three replayed weeks, one that was frozen and one to come."""
    folder = tmp_path_factory.mktemp("league")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIKERATE_HOME", str(folder))
        for played in (8, 9):
            (folder / "own.csv").write_text(sheet(played), encoding="utf-8")
            with at(played):
                spikerate.import_results(folder / "own.csv", update=True)
        with at(9):
            spikerate.load("own").publish(folder / "site")
    return folder


@pytest.fixture
def ask(folder, home, cli, monkeypatch):
    """A command's JSON, and its lines of text, which must be the same as Markdown."""
    monkeypatch.setenv("SPIKERATE_HOME", str(folder))

    def run(*command):
        plain, marked = (cli(*command, "--dataset", "own", *f).out for f in ([], ["--markdown"]))
        assert "| :-- |" in marked and lines(marked) == lines(plain)
        return cli(*command, "--dataset", "own", "--json").json, lines(plain)

    with at(9):
        yield run


def lines(text):
    bare = (re.sub(r"\\|\*\*|^### |\|", "", line).split() for line in text.splitlines())
    return [" ".join(words) for words in bare if not set("".join(words)) <= set("-:")]


def holds(shown, *cells):
    return any(" ".join(map(str, cells)) in line for line in shown)


def page(name, **query):
    return opened(name, dataset="own", **query)


def html_of(test):
    return Tree("".join(each.proto.body for each in test.get("html")))


def site_page(folder, event=None):
    name = f"events/{file_name(event)}" if event else "index.html"
    return Tree((folder / "site" / name).read_text(encoding="utf-8"))


def texts(tree, selector):
    return [" ".join(node.text(separator=" ").split()) for node in tree.css(selector)]


def frame(test, column):
    return next(table.value for table in test.dataframe if column in table.value)


def drawn(tree):
    parts = ".one bdi, .score, .two bdi, .odds > span:first-child, .verdict b"
    return [texts(row, parts) for row in tree.css(".schedule .match")]


def expected(match):
    p, score = match["models"]["bayes"]["p"], match["score"]
    row = [match["team1"], "{}–{}".format(*score) if score else "v", match["team2"], f"{p:.0%}"]
    if not score:
        return row
    given = p if score[0] > score[1] else 1 - p
    words = {"Upset": given < 0.4, "Missed": given < 0.5, "No favourite": given == 0.5}
    return [*row, next((word for word, so in words.items() if so), "Called it")]


def test_one_match(ask):
    found, shown = ask("predict", "Bees", "Eels")
    chances = [f"{found['models'][model]['p']:.1%}" for model in ("bayes", "elo", "win_rate")]
    assert all(map(holds, [shown] * 3, ("spikerate", "Elo", "Win rate"), chances))
    test = page("head_to_head", team1="Bees", team2="Eels")
    assert chances_of(test) == chances
    assert Tree(lead_of(test)).text() == shown[0]


def test_a_typed_list(ask, write):
    text = "Ants vs Dogs, Bo5\nCats vs Bees"
    found, shown = ask("predict", "--file", write("week.txt", text))
    test = page("tournament", part="This week's matches", matches=text)
    chances = [match["models"]["bayes"]["p"] for match in found["matches"]]
    assert list(frame(test, "p")["p"] / 100) == pytest.approx(chances)
    assert holds(shown, "Ants", f"{chances[0]:.1%}", "Dogs", 5)
    assert Tree(lead_of(test)).text() in shown


def test_matches(ask, folder):
    found, shown = ask("matches")
    rows = list(map(expected, found["upcoming"] + found["recent"]))
    assert len(rows) == 3 + 20 and {"Upset", "Called it"} <= {row[-1] for row in rows}
    assert drawn(html_of(test := page("matches"))) == drawn(site_page(folder)) == rows
    assert all(holds(shown, *(cell for cell in row if cell != "v")) for row in rows)
    assert {"download_coming-up", "download_latest-results"} <= {
        button.key for button in test.get("download_button")
    }
    copied = [b.attributes["data-copy"] for b in site_page(folder).css(".schedule + .copy button")]
    assert len(copied) == 4 and all(holds(lines(copied[2]), *row) for row in rows[3:])


@pytest.mark.parametrize("event", ["Winter", "Spring"])
def test_an_events_record(ask, folder, event):
    """Winter began with three forecasts of 50%, and Spring has frozen chances."""
    found, shown = ask("event", event)
    outcomes = [expected(match)[-1] for match in found["results"]]
    assert found["called"] == len(outcomes) - outcomes.count("No favourite")
    assert len(found["upsets"]) == outcomes.count("Upset")
    count = f"{outcomes.count('Called it')} of {found['called']}"
    test, site = page("events", event=event, part="Upsets"), site_page(folder, event)
    small_print = [caption.value for caption in test.caption], texts(site, ".note")
    for said in (shown, *small_print, ask("matches", "--event", event)[1]):
        assert holds(said, "We called", count)
    assert "We called" not in lead_of(test) + texts(site, ".lead")[0]
    figures = [count, f"{found['log_loss']:.3f}"]
    assert texts(html_of(test), ".card .value") == texts(site, ".card .value") == figures
    assert holds(shown, "Log loss:", figures[1])
    for upset in found["upsets"]:
        cells = upset["winner"], f"{upset['chance']:.0%}", upset["loser"]
        assert holds(shown, *cells) and holds(texts(site, "tr"), *cells)


def test_a_backtest_of_an_event_counts_all_of_it(ask):
    """The usual test period starts within Winter."""
    dataset = spikerate.load("own")
    usual = dataset.backtest(models="bayes").table()
    assert 0 < (usual["event"] == "Winter").sum() < 15
    report, scores = dataset.event("Winter"), dataset.backtest(event="Winter").calls("bayes").scores
    assert (scores.n, scores.right, scores.called) == (15, report.called_right, report.called)


def test_a_record_adds_frozen_and_replayed_calls_up():
    def played(basis, p, count):
        models = {"bayes": Chance(p)}
        return [Match(None, False, None, None, "A", "B", 1, models, basis, None, (1, 0))] * count

    replayed = played("backtest", 0.6, 14) + played("backtest", 0.4, 10)
    assert record(played("frozen", 0.7, 3) + replayed + played("frozen", 0.5, 2)) == (
        "We called 17 of 27 series right: 3 of 3 frozen before the match, and 14 of 24 in the "
        "backtest."
    )


def test_standings_and_results(ask, folder):
    found, shown = ask("event", "Spring")
    site, rows = site_page(folder, "Spring"), found["standings"]
    table = texts(html_of(page("events", event="Spring")), "tr")[1 : 1 + len(rows)]
    assert table == texts(site, "tr")[1 : 1 + len(rows)]
    for row, line in zip(rows, table, strict=True):
        figures = f"{row['wins']}–{row['losses']}", f"{row['map_diff']:+d}"
        assert holds(shown, row["place"], row["team"], *figures)
        assert line.startswith(f"{row['place']} {row['team']} ") and holds([line], *figures)
    listed = list(map(expected, found["upcoming"] + found["results"][::-1]))
    assert drawn(html_of(page("events", event="Spring", part="Results"))) == drawn(site) == listed


def test_odds(ask, folder):
    found, shown = ask("simulate", "--event", "Spring", "--by-day")
    test, site = page("events", event="Spring", part="Odds"), site_page(folder, "Spring")
    assert Tree(lead_of(test)).text() == shown[0] and shown[0] in texts(site, ".note")
    table = frame(test, "interval")
    goal = table.columns[1]
    chances = {team["team"]: team[goal] for team in found["teams"]}
    assert dict(zip(table["team"], table[goal], strict=True)) == pytest.approx(chances, abs=1e-3)
    racing = table[table[goal].between(0.002, 0.998)]
    assert len(racing) > 1
    for team, p, interval in racing[["team", goal, "interval"]].itertuples(index=False):
        assert holds(shown, team, f"{p:.1%}", interval)
        # The site has the chance in the team's row of the standings.
        assert next(row for row in texts(site, "tr") if team in row).endswith(
            f" {chances[team]:.0%}"
        )
    days = [f"{row[goal]:.0%}" for row in found["by_day"] if row["team"] == "Bees"]
    assert holds(shown, "Bees", *days[:2])


def test_the_site_has_the_odds_from_before_an_event_that_is_over(write, cli, tmp_path):
    with at(11):
        spikerate.import_results(write("own.csv", sheet(10)))
        spikerate.load("own").publish(tmp_path / "site")
        before = cli("simulate", "--event", "Spring", "--as-of", day(5), "--dataset", "own").out
    site = site_page(tmp_path, "Spring")
    assert "Odds before it began" in texts(site, "h2")
    assert f"As of 9 Feb 2026: {lines(before)[0]}" in texts(site, ".note")


def test_picks(ask, write):
    cup = 'format = "single-elimination"\nteams = ["Ants", "Dogs", "Bees", "Cats"]'
    found, shown = ask("simulate", write("cup.toml", cup), "--pickem")
    test = page("tournament", tournament=cup, part="Pick'em")
    assert Tree(lead_of(test)).text() in shown
    assert texts(html_of(test), ".card .value")[0] == f"{found['expected_points']:.1f}"
    chances = [pick["chance"] for pick in found["picks"]]
    assert list(frame(test, "status")["chance"] / 100) == pytest.approx(chances)
    for pick in found["picks"]:
        assert holds(
            shown, pick["winner"], pick["loser"], f"{pick['points']:g} {pick['chance']:.1%}"
        )
