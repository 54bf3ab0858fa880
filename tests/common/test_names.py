from hypothesis import given
from hypothesis import strategies as st

from spikerate.common.names import Register


@given(st.lists(st.tuples(st.sampled_from("aAbc"), st.sampled_from([None, "1", "2", "3"]))))
def test_everyone_gets_a_name_of_their_own(sightings):
    register = Register()
    numbers = {register.number(*sighting) for sighting in sightings}
    assert len({name.casefold() for name in register.names()}) == len(numbers)
