"""Whatever its headers say, a log gives the games that were played, or a question."""

import random
import shlex
from datetime import date, timedelta

import pytest

from spikerate import SpikerateError
from spikerate.common.tables.columns import parse_repeated_choices
from spikerate.common.tables.upload import Upload
from spikerate.games import read_games
from spikerate.games.log_file import games_table
from spikerate.games.logs.sample import Sample

NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo"]
SIZES = {"duel": (2, 1), "doubles": (2, 2), "field": (4, 1)}


def played(rng, kind):
    """Each game is its teams, with their scores, in no order."""
    teams, size = SIZES[kind]
    for _ in range(rng.randint(5, 20)):
        people = rng.sample(NAMES, teams * size)
        scores = rng.sample(range(3, 22), teams)
        yield [(people[n * size : (n + 1) * size], score) for n, score in enumerate(scores)]


def place(game, score):
    return 1 + sum(other > score for _, other in game)


def two_scores(game, number):
    (a, x), (b, y) = game
    return [{"home": ", ".join(a), "away": ", ".join(b), "home score": x, "away score": y}]


def score_line(game, number):
    ([a], x), ([b], y) = game
    return [{"player 1": a, "result": f"{x}-{y}", "player 2": b}]


def named_winner(game, number):
    ([a], x), ([b], y) = game
    return [{"player 1": a, "player 2": b, "winner": a if x > y else b}]


def winner_and_loser(game, number):
    ([a], _), ([b], _) = sorted(game, key=lambda team: -team[1])
    return [{"winner": a, "loser": b}]


def from_both_sides(game, number):
    return [
        {"game": number, "player": a, "opponent": b, "result": "W" if x > y else "L"}
        for ([a], x), ([b], y) in (game, game[::-1])
    ]


def four_columns(game, number):
    ([a, b], x), ([c, d], y) = game
    return [{"a1": a, "a2": b, "score a": x, "b1": c, "b2": d, "score b": y}]


def seats(game, number):
    cells = ((f"player {n}", who, f"score {n}", x) for n, ([who], x) in enumerate(game, 1))
    return [{h: cell for a, b, c, d in cells for h, cell in ((a, b), (c, d))}]


def ranks(game, number):
    return [{"game": number, "player": who, "rank": place(game, x)} for [who], x in game]


def scores(game, number):
    return [{"game": number, "player": who, "score": x} for [who], x in game]


def team_rows(game, number):
    return [
        {"game": number, "team": side, "player": who, "result": "WL"[place(game, x) - 1]}
        for side, (team, x) in zip(("North", "South"), game, strict=True)
        for who in team
    ]


def by_name(game, number):
    own = {who: x for [who], x in game}
    return [{name: own.get(name, "") for name in NAMES}]


LAYOUTS = {
    "duel": [two_scores, score_line, named_winner, winner_and_loser, from_both_sides, scores],
    "doubles": [four_columns, team_rows],
    "field": [seats, ranks, scores, by_name],
}
PER_GAME = {
    "venue": lambda rng: rng.choice(["Hall", "Annex", "Gym", "Loft"]),
    "crowd": lambda rng: rng.randint(100, 900),
    "year": lambda rng: 2026,
    "indoors": lambda rng: rng.randint(0, 1),
    "remark": lambda rng: rng.choice(["", "", "", "close one", "late start"]),
}
PER_ROW = {
    "fouls": lambda rng: rng.randint(0, 6),
    "shirt": lambda rng: rng.choice(["red", "teal", "gold", "plum", "grey"]),
}


def random_log(seed):
    rng = random.Random(seed)
    kind = rng.choice(list(LAYOUTS))
    games, layout = list(played(rng, kind)), rng.choice(LAYOUTS[kind])
    extras = rng.sample([*PER_GAME, *PER_ROW], rng.randint(0, 3))
    before = [extra for extra in extras if rng.random() < 0.5]
    dated, a_day, rows = rng.random() < 0.7, rng.choice([1, 1, 3]), []
    for number, game in enumerate(games, 1):
        shared = {extra: PER_GAME[extra](rng) for extra in extras if extra in PER_GAME}
        day = {"date": date(2026, 3, 1) + timedelta(number // a_day)} if dated else {}
        for row in layout(game, number):
            more = shared | {extra: PER_ROW[extra](rng) for extra in extras if extra in PER_ROW}
            rows.append(day | {extra: more[extra] for extra in before} | row | more)
    share = rng.choice([0, 0.4, 1, 1])
    headers = [
        "".join(rng.sample("бгджзклмнп", 5)) if rng.random() < share and h not in NAMES else h
        for h in rows[0]
    ]
    lines = [headers, *(row.values() for row in rows)]
    truth = [[set(team) for team, _ in sorted(game, key=lambda t: -t[1])] for game in games]
    return "\n".join(";".join(map(str, line)) for line in lines), truth


def read(text, columns=None):
    """Each game as its teams, best first."""
    games = read_games(Upload("log.csv", text.encode()), columns)
    at = games.layout
    teams = [
        {games.players[p] for p in at.player[a:b]}
        for a, b in zip(at.teams, at.teams[1:], strict=False)
    ]
    return [teams[a:b] for a, b in zip(at.games, at.games[1:], strict=False)]


def offered(error):
    """The choices on each line of a question."""
    lines = str(error).splitlines()[1:]
    return [parse_repeated_choices(shlex.split(line)[1::2]) for line in lines]


def fate(seed):
    text, truth = random_log(seed)
    try:
        return "read" if read(text) == truth else "misread"
    except SpikerateError as error:
        answers = [read(text, columns) for columns in offered(error)]
        return "asked" if truth in answers else "refused"


def test_known_games_in_any_shape_come_back_or_are_asked_about():
    fates = {seed: fate(seed) for seed in range(120)}
    assert [seed for seed, own in fates.items() if own == "misread"] == []
    assert list(fates.values()).count("read") > 65
    assert list(fates.values()).count("refused") < 3


def sample_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(map(",".join, rows))
    return Sample(games_table(Upload("log.csv", text.encode())), {})


def test_names_are_told_from_values():
    assert sample_of(x=["G2", "100 Thieves", "G2"], y="123").texts == ["x"]
    for cells in (["13", "9"], ["W", "L"], ["2026-01-02"] * 2, ["13-9"] * 2):
        assert sample_of(x=cells, y="12").texts == []


@pytest.mark.parametrize(
    ("games", "places", "is_order"),
    [("aaabb", ["1st", "2nd", "DNF", "2", "1"], True), ("aabb", "3519", False)],
)
def test_a_finishing_order_starts_at_one_and_fits_its_game(games, places, is_order):
    sample = sample_of(game=games, place=places)
    assert sample.is_order(sample.key("game"), "place") is is_order


def test_headers_that_recur_as_names_are_a_game():
    rows = "Voles,otters,2,1\nHares,Voles,0,3\notters,Hares,1,2"
    with pytest.raises(SpikerateError, match="Put a header"):
        read(f"Otters,Voles,3,0\n{rows}")
    assert len(read(f"Team,Rival,Goals,Conceded\n{rows}")) == 3
