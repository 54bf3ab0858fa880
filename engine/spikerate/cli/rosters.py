"""The option `--rosters`, and what a command says of it."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from spikerate.cli.output import between, figure, print_table, progress_bar, warn

if TYPE_CHECKING:
    from spikerate.api.dataset import Dataset
    from spikerate.forecast.rosters.scenario import Scenario

Rosters = Annotated[
    str | None,
    Option(
        "--rosters", metavar="F.toml", help="Transfers and new teams: a roster file, or published."
    ),
]


class WhatIf(NamedTuple):
    """`keys` join the command's JSON, and `line` ends its text."""

    scenario: "Scenario | None"
    keys: dict[str, object]
    line: str
    changes: list[dict[str, object]]

    def print_changes(self) -> None:
        if self.changes:
            print_table(
                ["Team", "Change", "90% interval", "In", "Out"],
                (
                    [
                        row["team"],
                        figure(row["chance_change"], "+.1%"),
                        between(row["chance_change_low"], row["chance_change_high"], "+.1%"),
                        row["in"],
                        row["out"],
                    ]
                    for row in self.changes
                ),
            )


def what_if(
    data: "Dataset",
    rosters: str | None,
    layers: str | None,
    as_of: str | None = None,
    method: str | None = None,
    encoding: str | None = None,
) -> WhatIf:
    """Read the scenario, and warn of the names in it that no one knows."""
    from spikerate.forecast.rosters.transfers import changes, in_and_out, summary
    from spikerate.query.scenarios import PUBLISHED, applied, published_rosters, read_scenario
    from spikerate.results.sources.rosters import CREDIT, age_of, last_move

    if rosters is None:
        return WhatIf(None, {}, "", [])
    with progress_bar() as progress:
        actual = data.forecaster(layers, as_of, method, progress)
    scenario = read_scenario(rosters, actual, encoding)
    after = applied(actual, scenario)
    for note in after.notes:
        warn(note)
    table = changes(actual, after)
    found: dict[str, object] = {
        "changes": table.to_dict("records"),
        "notes": after.notes,
        "credit": None,
        "newest": None,
    }
    line = f"\nWhat-if rosters: {summary(table)}."
    if rosters == PUBLISHED:
        listed = published_rosters()
        found |= {"credit": CREDIT, "newest": last_move(listed)}
        line += f"\n{age_of(listed)} {CREDIT}"
    rows = [{str(k): v for k, v in row.items()} for row in in_and_out(table).to_dict("records")]
    return WhatIf(scenario, {"rosters": found}, line, rows)
