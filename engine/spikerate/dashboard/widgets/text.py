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
LOG_LOSS = (
    "How surprised the forecasts were by what happened. Lower is better: a coin scores 0.693, "
    "and confident misses cost the most."
)
BRIER = "The mean squared error of the chances. Lower is better: a coin scores 0.25."
ECE = (
    "Expected calibration error: how far the chances given were from how often they came true. "
    "0.02 means that a 60% favourite typically won 58% or 62% of the time."
)
SLOPE = "1 is well calibrated. Below 1 the model was over-confident, above 1 too cautious."
INTERVAL = "The model is 90% sure that the true value lies in this range."
WALK_FORWARD = "Each series is forecast before its veto, from the results of earlier days."
RHAT = "Whether the sampler's chains agree with each other. At most 1.01 is good."
ESS = "Effective sample size: how many independent draws these are worth. At least 400 is good."
DIVERGENCES = "Steps at which the sampler lost its way. There should be none."
SYSTEM_NAMES = (
    "BT, TM and PL are Weng-Lin's Bradley-Terry, Thurstone-Mosteller and Plackett-Luce rules. Full "
    "compares every two sides of a game, and partial only neighbours. MM and ILSR are two ways to "
    "fit all games at once."
)
