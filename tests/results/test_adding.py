import random
from datetime import datetime

import pytest

from spikerate.results.edits.additions import add
from spikerate.results.records import SHEET, MapResult, Series


def random_series(rng):
    maps = tuple(MapResult(rng.choice((1, 2)), "Bind") for _ in range(rng.randrange(3)))
    when = datetime(2025, 1, rng.randrange(1, 4))
    return Series(rng.choice("1234"), when, *rng.sample("ABCD", 2), source=SHEET, maps=maps)


@pytest.mark.parametrize("seed", range(10))
def test_a_first_import_is_stored_as_it_would_be_beside_strangers(seed):
    rng, merges = random.Random(seed), [("A", "B")]
    incoming = [random_series(rng) for _ in range(20)]
    strangers = Series("0", datetime(2024, 1, 1), "X", "Y", maps=(MapResult(1),))
    first, beside = (add(stored, incoming, 1, merges) for stored in ([], [strangers]))
    assert first.added
    assert first._replace(series=[strangers, *first.series]) == beside
