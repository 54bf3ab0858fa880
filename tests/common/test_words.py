"""Rounded chances add up."""

import re
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from spikerate.common.words import chance, rounded, sides

WEIGHTS = st.lists(st.integers(0, 40) | st.integers(0, 10**6), min_size=2, max_size=12).filter(any)


def read(text):
    """What a reader would add up: `<1%` is nothing, and `>99%` is everything."""
    return Decimal({"<": 0, ">": 100}.get(text[0], text[:-1]))


@given(WEIGHTS, st.integers(0, 2), st.integers(1, 11))
def test_a_whole_adds_up_to_100_and_each_part_stays_close(weights, decimals, first):
    exact = [weight / sum(weights) for weight in weights]
    shown = [chance(p, decimals) for p in rounded(exact, decimals, first)]
    parts, step = [*map(read, shown)], 10.0**-decimals
    assert sum(parts) == 100
    assert abs(float(sum(parts[:first])) - 100 * sum(exact[:first])) <= step / 2 + 1e-9
    for p, part, text in zip(exact, parts, shown, strict=True):
        assert abs(float(part) - 100 * p) < step + 1e-9
        assert (text in ("0%", "100%")) == (p in (0, 1))


def test_part_of_a_whole_is_not_stretched():
    assert rounded([0.104, 0.203, 0.303]) == [0.11, 0.2, 0.3]


def test_two_sides():
    assert sides(0.427) == ["43%", "57%"]
    assert sides(0.998) == [">99%", "<1%"]


def test_the_scores_that_predict_prints_add_up_to_its_chance(small, cli):
    for opponent in small.panel.teams[1:5]:
        said = cli(
            "predict", small.panel.teams[0], opponent, "--best-of", 5, "--dataset", "small"
        ).out
        scores = [read(text) for text in re.findall(r"\d–\d +(\S+%)", said)]
        assert sum(scores) == 100
        assert sum(scores[:3]) == read(re.search(r"spikerate\s+(\S+%)", said)[1])
