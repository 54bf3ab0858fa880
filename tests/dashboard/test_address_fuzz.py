"""Whatever an address holds, the page draws or says what it cannot use."""

import random

import pytest

import app
from fuzzing import LENGTH, ODD, damaged, text
from spikerate.dashboard import selection
from spikerate.dashboard.address import Field
from visiting import attempted


@pytest.mark.parametrize("page", [file for file, *_ in app.PAGES if file != "study"])
def test_page_addresses(small, page):
    """Each try gives every few keys an odd value, a value meant for another key, or a usable one."""
    a, b = small.panel.teams[:2]
    names, day = small.panel.map_names, f"{small.panel.series['played_at'].iloc[-9]:%Y-%m-%d}"
    usable = {
        "team1": [a], "team2": [b], "team": [b], "map": ["Best of 5"], "as_of": [day], "since": [day],
        "until": [day], "pool": names[:7], "veto": names[:3], "live": ["1-0_7-5_attack_121"], "playoffs": ["4"],
        "rosters": [f'[teams."{a}"]\nplayers = ["x"]'],
        "tournament": [f'format = "single-elimination"\nteams = ["{a}", "{b}"]'], "matches": [f"{a} vs {b}"],
        "part": ["Live"], "maps": ["2-1"], "day": [day], "result": ["1"], "tiebreakers": ["maps"],
    }  # fmt: skip
    keys = [each.key for each in vars(selection).values() if isinstance(each, Field)]
    rng = random.Random(f"{page}{LENGTH}")
    for _ in range(int(2 * LENGTH)):
        query = {"dataset": ["small"]}
        for key in rng.sample([key for key in keys if key != "dataset"], len(keys) // 2):
            values = usable.get(key) or rng.choice([*usable.values()])
            odd = [text(damaged(rng, value)) for value in values]
            query[key] = rng.choice([values, values, odd, [rng.choice(ODD)]])
        attempted(page, **query)
