"""Files with a few bytes changed."""

from hypothesis import strategies as st


@st.composite
def mangled(draw, originals):
    content = bytearray(
        draw(st.sampled_from([o.encode() if isinstance(o, str) else o for o in originals]))
    )
    pieces = st.binary(max_size=4) | st.sampled_from(
        [b'"', b"\n", b",", b"-", b"9" * 30, b"[", b"{}", b"nan", b"1e999"]
    )
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(content)))
        content[at : at + draw(st.integers(0, 6))] = draw(pieces)
    return bytes(content)
