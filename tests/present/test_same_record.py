"""The terminal, Markdown, the dashboard and the site show one track record."""

import re
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
import time_machine
from selectolax.lexbor import LexborHTMLParser

import spikerate
from spikerate.evaluate.as_games import games_of
from spikerate.games.comparison.compare import compare
from spikerate.present.answers.lab import comparison
from spikerate.present.text import Markdown, written
from visiting import lead_of, opened

TEAMS = ["Otters", "Herons", "Lynxes", "Wrens", "Moths", "Badgers"]
WEEKS = 16


def sheet(played):
    """Earlier names win four maps in five. The week after those `played` is still to come."""
    rng, rows = np.random.default_rng(0), ["date,map,team1,team2,score1,score2"]
    for week in range(played + 1):
        for pair in np.sort(rng.permutation(len(TEAMS)).reshape(-1, 2)):
            score = "13,6" if rng.random() < 0.8 else "9,13"
            day, names = date(2026, 1, 5) + timedelta(weeks=week), ",".join(TEAMS[n] for n in pair)
            rows.append(f"{day},Bind,{names},{score}" if week < played else f"{day},,{names},,")
    return "\n".join(rows)


@pytest.fixture
def club(write):
    """Its last three results were forecast in the ledger."""
    for played in (WEEKS - 1, WEEKS):
        with time_machine.travel(datetime(2026, 1, 3, tzinfo=UTC) + timedelta(weeks=played)):
            spikerate.import_results(write("club.csv", sheet(played)), update=True)
    return spikerate.load("club")


def printed(cli, *command):
    """Each row of the command's tables by its first cell, once the terminal agrees with Markdown."""
    plain = [" ".join(line.split()) for line in cli(*command).out.splitlines()]
    lines = cli(*command, "--markdown").out.replace("\\", "").splitlines()
    rows = [line[2:-2].split(" | ") for line in lines if re.match(r"\| (?![-:]{3})", line)]
    assert rows and all(" ".join(" ".join(row).split()) in plain for row in rows)
    return {row[0]: row[1:] for row in reversed(rows)}, plain


def on_site(club, folder, heading):
    """The rows of the tables under that heading, and the page's text."""
    club.publish(folder)
    page = LexborHTMLParser((folder / "track-record.html").read_text(encoding="utf-8"))
    [part] = [each for each in page.css("main > section") if heading in each.css("h2")[0].text()]
    rows = [[cell.text().strip() for cell in row.css("td, th")] for row in part.css("tr")]
    return {row[0]: row[1:] for row in rows}, " ".join(page.text().split())


def on_page(page):
    """The log loss and accuracy of each model in the page's first table."""
    rows = page.dataframe[0].value.to_dict("records")
    return {r["model"]: [f"{r['log_loss']:.4f}", f"{r['accuracy']:.1f}%"] for r in rows}


def by_hand(p, won):
    given = np.where(won, p, 1 - p)
    right, called = (given > 0.5).sum(), (given != 0.5).sum()
    return [f"{-np.log(given).mean():.4f}", f"{right / called:.1%}"], f"{right} of {called}", given


def test_the_backtest_is_the_same_everywhere(club, cli, tmp_path):
    ours = club.backtest().table().query("model == 'bayes'")
    scores, record, given = by_hand(ours["p_series"].to_numpy(), ours["won"].to_numpy(bool))
    terminal, lines = printed(cli, "backtest", "--dataset", "club")
    site, said = on_site(club, tmp_path / "site", "The replay")
    page = opened("calibration", dataset="club")

    assert terminal["spikerate"][:2] == site["spikerate"] == on_page(page)["spikerate"] == scores
    assert terminal["Elo, tuned"][:2] == site["Elo, tuned"] == on_page(page)["Elo, tuned"]
    assert terminal["Coin"][:2] == ["0.6931", ""], "a coin has no favourite"
    assert f" {record} series" in lines[0] and lines[0] in said
    assert LexborHTMLParser(lead_of(page)).text() == lines[0]

    bands = {band: cells for band, cells in terminal.items() if re.fullmatch(r"\d+–\d+%", band)}
    assert sum(int(cells[-1]) for cells in bands.values()) == (given != 0.5).sum()
    bars = " ".join(each.proto.body for each in page.get("html"))
    for band, cells in bands.items():
        assert site[band] == cells and f"{cells[0]} of {cells[-1]}" in bars

    upsets = np.sort(given[given < 0.4])
    assert 0 < len(upsets) < 10 and (given < 0.5).sum() > len(upsets)
    listed = opened("calibration", dataset="club", part="Upsets").dataframe[0].value
    assert listed["chance"].tolist() == pytest.approx(100 * upsets)
    assert terminal[listed["winner"].iloc[0]][0] == f"{upsets[0]:.1%}"


def test_the_ledger_is_the_same_everywhere(club, cli, tmp_path):
    graded = club.ledger().graded
    scores, record, _ = by_hand(graded["p"].to_numpy(), graded["won"].to_numpy(bool))
    terminal, lines = printed(cli, "ledger", "--dataset", "club")
    site, said = on_site(club, tmp_path / "site", "Written down")
    page = opened("calibration", dataset="club", part="Frozen forecasts")

    assert terminal["spikerate"] == site["spikerate"] == on_page(page)["spikerate"] == scores
    assert record in lines[0] and lines[0] in said and lines[0] in lead_of(page)


def test_the_lab_is_the_same_in_markdown_and_on_its_page(small):

    found = compare(games_of(small.panel, by_player=False), protocols="forecast")
    text = written(comparison(found), Markdown()).replace("\\", "")
    page = opened("rating_systems")
    assert lead_of(page).count("<b>") == 1
    for row in page.dataframe[0].value.to_dict("records"):
        assert f"| {row['system']} | {row['log_loss']:.4f} |" in text
