"""The players of one map and their figures, from tables or from the later grid of divs."""

import re

from spikerate.results.records import BoxScore
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.markup import Node, not_understood

_TEAM_SIZE = 5
_FIGURES = ("rating", "acs", "adr", "kills", "deaths", "assists")
_HEADINGS = {"r": "rating", "k": "kills", "d": "deaths", "a": "assists"}


def read_box_scores(block: Node) -> tuple[BoxScore, ...]:
    """Team 1's players, then team 2's. Figures that the site leaves blank are None."""
    boards = markup.two(block, "table.mod-overview, .ovw-table")
    first, second = (_lines(board, team) for team, board in enumerate(boards, 1))
    lines = (*first, *second)
    has_players = any(board.css('a[href*="/player/"]') for board in boards)
    if (lines or has_players) and min(len(first), len(second)) < _TEAM_SIZE:
        raise not_understood("a scoreboard has fewer than five players")
    ids = [line.player_id for line in lines if line.player_id]
    if len(set(ids)) < len(ids):
        raise not_understood("a player is listed twice on one map")
    return lines


def _lines(board: Node, team: int) -> list[BoxScore]:
    if board.tag != "table":
        return [
            _line(row, team, {_column(cell): cell for cell in row.css("[data-col]")})
            for row in board.css(".ovw-row:not(.mod-head)")
        ]
    columns = [_figure_named(markup.text(heading)) for heading in board.css("th")]
    lines = []
    for row in board.css("tr"):
        if cells := row.css("td"):
            if len(cells) != len(columns):
                raise not_understood("a scoreboard's rows do not fit its headings")
            lines.append(_line(row, team, dict(zip(columns, cells, strict=True))))
    return lines


def _column(cell: Node) -> str:
    return _figure_named(markup.attribute(cell, "data-col"))


def _figure_named(heading: str) -> str:
    """The rating's heading carries its version, as in `R 2.0` and `rating2`."""
    key = heading.lower().rstrip("0123456789. ")
    return _HEADINGS.get(key, key)


def _line(row: Node, team: int, cells: dict[str, Node]) -> BoxScore:
    if missing := [figure for figure in _FIGURES if figure not in cells]:
        raise not_understood(f"a scoreboard has no column for {missing[0]}")
    player = markup.one(row, ".mod-player")
    player_id = markup.linked_id(player.css_first("a"), "player")
    return BoxScore(
        team,
        markup.name(markup.one(player, ".ovw-player-name, .text-of"), "a player"),
        None if player_id is None else str(player_id),
        markup.attribute(row.css_first(".mod-agent img"), "title") or None,
        *(_figure(cells[figure]) for figure in _FIGURES),
    )


def _figure(cell: Node) -> float | None:
    """The figure for both sides together."""
    both = cell.css_first(".mod-both")
    value = markup.text(cell if both is None else both).strip("/ ")
    if value in ("", "-", "–"):
        return None
    if not re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]+)?", value):
        raise not_understood(f"a player's figure is {value[:40]!r}")
    return float(value)
