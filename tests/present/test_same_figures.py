"""The terminal, Markdown, JSON, the dashboard and the site agree, and names stay text in each.

The figures are taken from JSON and written here, and Markdown is read by an independent parser.
"""

import re

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import browsing
import spikerate
from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.html import macros
from spikerate.present.site.pages import file_name
from spikerate.present.table import Column, Table
from spikerate.present.text import Markdown, copies, written
from visiting import lead_of, opened

HOSTILE = [
    "a | b",
    "a \\| b\\",
    "**bold** _it_ ~~out~~",
    "[link](http://x.example) ![i](x)",
    "<img src=x>",
    "<to>",
    "&amp; &#35;",
    "```",
    "````` @everyone",
    "# one\n- two",
    "1. first",
    "12) twelfth",
    "> quoted",
    "---",
    "{} {{ 7 }}",
]


def parsed(markdown):
    return LexborHTMLParser(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))


def texts(tree, selector):
    return [" ".join(node.text().split()) for node in tree.css(selector)]


def by_header(headers, rows):
    return [dict(zip(headers, row, strict=True)) for row in rows]


def in_html(tree, number=0):
    """With a team's name alone, and a bar as the figures that its tooltip gives."""

    def read(cell):
        if bar := cell.css_first(".is-spread div"):
            return bar.attributes["title"]
        return (cell.css_first("bdi") or cell).text().strip()

    table = tree.css("table")[number]
    rows = ([read(cell) for cell in row.css("td")] for row in table.css("tbody tr"))
    return by_header(texts(table, "th"), rows)


def in_terminal(text, number=0):
    """Columns are parted wherever every line has two spaces."""
    block = [block for block in text.split("\n\n") if "\n---" in block][number]
    head, _, *body = block.splitlines()
    lines = [line.ljust(200) for line in (head, *body)]
    inked = "".join(
        "x" if any(c != " " for c in column) else " " for column in zip(*lines, strict=True)
    )
    spans = [found.span() for found in re.finditer("x+( x+)*", inked)]
    headers, *rows = ([line[a:b].strip() for a, b in spans] for line in lines)
    return by_header(headers, rows)


def on_page(test):
    return LexborHTMLParser("".join(each.proto.body for each in test.get("html")))


def copied(page, name, **query):
    """The rows that the dashboard's button offers for Reddit, and those for Discord."""
    test = opened(page, **query)
    test.session_state[f"copy_{name}"] = True
    reddit, discord = (code.value for code in test.run().code)
    return in_html(parsed(reddit)), in_terminal(discord.split("```")[1].strip("\n"))


def printed(cli, *arguments, number=0):
    markdown = parsed(cli(*arguments, "--markdown").out)
    return in_terminal(cli(*arguments).out, number), in_html(markdown, number)


def agree(expected, *tables):
    assert expected
    for rows in tables:
        assert [{key: row[key] for key in expected[0]} for row in rows] == expected


def signed(change):
    return f"{100 * change:+.1f} pts".replace("-0.0", "+0.0").replace("-", "−")


def signed_span(row, key):
    return span(row, key, signed).replace(" pts to", " to")


def span(row, key, write="{:.0%}".format):
    return " to ".join(write(row[f"{key}_{end}"]) for end in ("low", "high"))


def standing(team):
    return {
        "Rank": str(team["active_rank"]),
        "Team": team["team"],
        "Rating": f"{team['chance']:.1%}",
        "90% interval": span(team, "chance"),
        "Record": f"{team['wins']}–{team['losses']}",
        "Last five": team["last_five"],
        "Maps": str(team["maps"]),
    }


def test_rankings_and_a_team(small, cli, tmp_path):
    command = "ratings", "--dataset", "small"
    teams = [team for team in cli(*command, "--json").json["teams"] if team["active"]]
    teams.sort(key=lambda team: team["active_rank"])
    expected, best = [standing(team) for team in teams], teams[0]
    small.publish(tmp_path / "site")
    site = LexborHTMLParser((tmp_path / "site" / "rankings.html").read_text("utf-8"))
    page = on_page(opened("rankings", dataset="small"))
    reddit, discord = copied("rankings", "standings", dataset="small")
    from_site = in_html(parsed(site.css_first("[data-copy]").attributes["data-copy"]))
    active = (rows[: len(teams)] for rows in printed(cli, *command))
    agree(expected, *active, in_html(page), in_html(site), reddit, from_site)
    agree(expected[: len(discord)], discord)
    assert [row["Move"] for row in in_html(page)] == [row["Move"] for row in in_html(site)]
    said = cli(*command).out.splitlines()[0]
    assert texts(page, ".lead") == texts(site, ".lead") == [said]
    assert best["team"] in said and f"{best['chance']:.0%}" in said

    own = tmp_path / "site" / "teams" / file_name(best["team"])
    site = LexborHTMLParser(own.read_text("utf-8"))
    query = {"dataset": "small", "team": best["team"]}
    page = on_page(opened("team", **query))
    figures = ["#1", *(expected[0][key] for key in ("Rating", "Record", "Last five"))]
    assert texts(page, ".card .value") == texts(site, ".card .value") == figures
    assert texts(page, ".lead") == texts(site, ".lead")
    agree(in_html(site), *copied("team", "maps-and-sides", part="Maps and sides", **query))


def test_players(small, cli):
    team = small.players()["team"].iloc[0]
    command = "players", "--dataset", "small", "--team", team
    players = cli(*command, "--json").json["players"]
    expected = [
        {
            "Player": row["player"],
            "Adds": signed(row["adds"]),
            "90% interval": signed_span(row, "adds"),
            "In role": str(row["rank"]),
            "ACS": f"{row['acs']:.0f}",
        }
        for row in sorted(players, key=lambda row: row["player"])
    ]
    query = {"dataset": "small", "plays_for": team}
    tables = *printed(cli, *command), *copied("players", "players", **query)
    agree(expected, *(sorted(rows, key=lambda row: row["Player"]) for rows in tables))
    lead = LexborHTMLParser(lead_of(opened("players", **query))).text()
    assert lead == cli(*command).out.splitlines()[0] and players[0]["player"] in lead


def test_agents(pros, cli):
    name = pros.agents()["map"].iloc[0]
    command = "agents", "--map", name
    expected = [
        {
            "Agent": row["agent"],
            "Pick rate": f"{row['pick_rate']:.1%}",
            "90% interval of the effect": signed_span(row, "adds"),
        }
        for row in cli(*command, "--json").json["agents"]
    ]
    reddit, _ = copied("players", "agents", part="Agents", agents_on=name)
    agree(expected, *printed(cli, *command), reddit)


def test_regions(small):
    expected = [
        {"Region": row["region"], "Rating": f"{row['chance']:.1%}"}
        | {"90% interval": span(row, "chance")}
        for row in small.regions().table.to_dict("records")
    ]
    agree(expected, *copied("regions", "region-ratings", dataset="small"))


def test_roster_changes(small, cli, write):
    players = small.players()
    star, team = players["player"].iloc[0], players["team"].iloc[-1]
    five = [star, *players.loc[players["team"] == team, "player"][:4]]
    rosters = f'[teams."{team}"]\nplayers = {five}\n'
    command = "ratings", "--dataset", "small", "--rosters", write("rosters.toml", rosters)
    expected = [
        {"Team": row["team"], "Change": signed(row["chance_change"]), "Rank": str(row["rank"])}
        | {"90% interval": signed_span(row, "chance_change")}
        for row in cli(*command, "--json").json["rosters"]["changes"]
    ]
    page = copied("rosters", "roster-changes", dataset="small", rosters=rosters)
    assert len(expected) == 2
    agree(expected, *printed(cli, *command, number=1), *page)


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(name):
    columns = {"name": Column(name, style="team"), "n": Column("N", "%d")}
    table = Table(pd.DataFrame({"name": [name], "n": [7]}), columns, "Names", name)
    told = Answer(Lead("{} wins.", name), [Section(name, name, [table])], [name])
    spelt = " ".join(name.split())
    tree = parsed(written(told, Markdown()))
    assert texts(tree, "strong, h3, h4, th, td") == [spelt] * 4 + ["N", spelt, "7"]
    assert texts(tree, "body > p") == [f"{spelt} wins.", spelt, spelt]
    assert not tree.css("a, img, em, s, code, li, blockquote, hr")

    html = LexborHTMLParser(macros(copies=copies).table(table))
    assert texts(html, "td") == [spelt, "7"] and not html.css("img")
    reddit, discord = (button.attributes["data-copy"] for button in html.css("button"))
    assert texts(parsed(reddit), "td") == [spelt, "7"]
    # Discord ends a block at any three backticks, even within a line.
    before, block, after = discord.split("```")
    assert (before, after) == ("", "")
    row = block.replace("\N{ZERO WIDTH SPACE}", "").splitlines()[-1]
    assert row.split() == [*spelt.split(), "7"]


def test_a_long_table_fits_one_discord_message_and_says_so():
    rows = pd.DataFrame({"team": [f"The team that is number {n}" for n in range(500)]})
    reddit, discord = copies(Table(rows, {"team": "Team"}, "Teams")).values()
    count = discord.count("The team")
    assert 1800 < len(discord) <= 2000 and discord.endswith(f"The first {count} of 500 rows.")
    assert reddit.count("The team") == 500


def test_the_sites_buttons_fill_the_clipboard(write, tmp_path, browser):
    results = "team1,team2,score1,score2\n<b>A|ts,Bees,13,9\nBees,Cats,13,2\n"
    spikerate.import_results(write("cup.csv", results))
    spikerate.load("cup").publish(tmp_path / "site")
    page = browsing.new_page(browser, 390, 800, permissions=["clipboard-read", "clipboard-write"])
    page.goto((tmp_path / "site" / "rankings.html").as_uri())
    shown = page.locator("td bdi").all_inner_texts()
    page.get_by_role("button", name="Copy for Reddit").click()
    page.get_by_role("button", name="Copied").wait_for()
    rows = in_html(parsed(page.evaluate("navigator.clipboard.readText()")))
    assert [row["Team"] for row in rows] == shown and "<b>A|ts" in shown
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.context.close()
