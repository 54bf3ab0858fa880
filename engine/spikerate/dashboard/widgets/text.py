"""Keeping users' text as text, and the explanations of jargon."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_ADDRESS = re.compile(r"(?<=www)(?=\.)|(?=://)|(?=@)", re.IGNORECASE)


def plain(text: str) -> str:
    """Markdown that shows exactly this text. An invisible joiner stops addresses becoming links."""
    unlinked = _ADDRESS.sub("\N{WORD JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unlinked)


LAYER = (
    "Each layer is one thing that spikerate takes into account. Switch one off to see what it was "
    "worth, on any page."
)
BASIS = (
    "What made these numbers. A quick estimate, from the quick filter, is ready at once. A full fit, "
    "by the NUTS sampler, takes about a minute on the Data page and is more exact. The layers are "
    "the switches in the sidebar."
)
SYSTEM_NAMES = (
    "BT, TM and PL are Weng-Lin's Bradley-Terry, Thurstone-Mosteller and Plackett-Luce rules. Full "
    "compares every two sides of a game, and partial only neighbours. MM and ILSR are two ways to "
    "fit all games at once."
)
