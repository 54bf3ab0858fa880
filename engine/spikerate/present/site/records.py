"""Everything that a site shows, before it is put into words."""

from collections.abc import Hashable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.ledger import Ledger
from spikerate.present.answer import Answer, Card, Lead, Section
from spikerate.present.table import Table
from spikerate.query.events import EventReport
from spikerate.query.model import Model
from spikerate.query.schedule import Match

LENGTHS = (1, 3, 5)


class TeamPage(NamedTuple):
    """The team's row of `leaderboard`, and its rows of `histories`."""

    name: str
    standing: Mapping[Hashable, Any]
    lead: Lead
    cards: list[Card]
    players: list[str]
    history: pd.DataFrame
    maps: Table
    upcoming: "list[Match]"
    results: "list[Match]"


class EventPage(NamedTuple):
    """`sections` hold its odds, standings and upsets, and `lists` its matches."""

    name: str
    report: EventReport
    figures: list[Card]
    sections: list[Section]
    lists: list[Section]


class Picker(NamedTuple):
    """`chances` are `every_pairing` of the teams, for `LENGTHS` and the maps."""

    teams: list[str]
    maps: list[str]
    chances: Floats


class Site(NamedTuple):
    """`teams` are the best of the `active` ones, and `top` lists the first few."""

    title: str
    made: datetime
    model: Model
    credits: list[str]
    rankings: Answer
    top: Table
    active: int
    teams: list[TeamPage]
    matches: Answer
    events: list[EventPage]
    all_events: int
    ledger: Ledger
    backtest: Backtest | None
    picker: Picker
