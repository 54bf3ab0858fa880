import spikerate
from spikerate.ingest.imports import add_reading
from spikerate.results.records import SCRIM, Reading
from visiting import opened


def test_the_weight_is_offered_only_with_scrims(small):
    assert not opened("data").slider


def test_the_weight_can_be_saved_and_changed_back(league):
    add_reading(Reading([league[0]._replace(kind=SCRIM), *league[1:5]], []), "mine")
    test = opened("data", dataset="mine")
    for weight, series in ((0.0, 4), (0.5, 5)):
        test.slider[0].set_value(weight)
        assert not test.button(key="save_weight").click().run().exception
        assert test.slider[0].value == spikerate.load("mine").scrim_weight == weight
        assert spikerate.load("mine").info()["series"] == series
