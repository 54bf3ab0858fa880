"""Which column of a user's table holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.names import fold

Fields = Mapping[str, Sequence[str]]
"""Each field, with the other headers that people give it, best first."""


def simplified(header: str) -> str:
    """`Team A Score`, `team_a_score` and `teamAScore` are one header."""
    return re.sub(r"[\W_]+", "", fold(header))


def are_alike(headers: Iterable[str], others: Iterable[str]) -> bool:
    """Whether two tabs of a workbook have one layout, but for a column or two."""
    one, other = (
        {simplified(header) for header in own if not header.startswith("column ")}
        for own in (headers, others)
    )
    return len(one & other) >= 0.75 * max(len(one), len(other), 1)


def match_columns(
    headers: Sequence[str], fields: Fields, chosen: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Field to header. The user's choices come first; an empty one leaves its field unused."""
    by_spelling = {simplified(header): header for header in reversed(headers)}
    matched = {}
    for field, header in (chosen or {}).items():
        if field not in fields:
            raise SpikerateError(f"There is no field {field!r}. Choose from {', '.join(fields)}.")
        if header and header not in headers and simplified(header) not in by_spelling:
            raise SpikerateError(
                f"The file has no column {header!r} for {field}. It has: {some_headers(headers)}."
            )
        matched[field] = header if header in ("", *headers) else by_spelling[simplified(header)]
    for exact in (True, False):
        for field, others in fields.items():
            found = (by_spelling.get(simplified(name)) for name in ([field] if exact else others))
            free = [header for header in found if header and header not in matched.values()]
            if free and field not in matched:
                matched[field] = free[0]
    return {field: header for field, header in matched.items() if header}


def missing_column(field: str, headers: Sequence[str], alternative: str = "") -> ChoiceError:
    """`alternative` is another field that would do."""
    wanted = f"{field} (or {alternative})" if alternative else field
    own_team = ", or give --team NAME" if field == "team1" else ""
    return ChoiceError(
        f"No column for {wanted} was found among: {some_headers(headers)}.",
        f"Name it with --column {field}=HEADER{own_team}.",
    )


def parse_choices(choices: Iterable[str]) -> dict[str, str]:
    """From `FIELD=HEADER` pairs."""
    return {field: headers[-1] for field, headers in parse_repeated_choices(choices).items()}


def parse_repeated_choices(choices: Iterable[str]) -> dict[str, list[str]]:
    """Likewise, keeping every header of a field that is named more than once."""
    chosen: dict[str, list[str]] = {}
    for choice in choices:
        field, equals, header = choice.partition("=")
        if not equals:
            raise SpikerateError(
                f"--column takes FIELD=HEADER, such as team1=Home, not {choice!r}."
            )
        chosen.setdefault(field.strip().lower(), []).append(header.strip())
    return chosen


def as_options(choices: Iterable[tuple[str, str]]) -> str:
    """Fields and their headers, as they are given on the command line."""
    pairs = (f"{field}={header}" for field, header in choices)
    return " ".join(
        f"--column {p}" if re.fullmatch(r"[\w=.-]+", p) else f'--column "{p}"' for p in pairs
    )


def some_headers(headers: Sequence[str], most: int = 30) -> str:
    more = f" and {len(headers) - most} more" if len(headers) > most else ""
    return ", ".join(header[:40] for header in headers[:most]) + more
