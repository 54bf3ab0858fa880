"""What `simulate --pickem` prints."""

from typing import TYPE_CHECKING

from spikerate.cli.output import figure, print_table, say

if TYPE_CHECKING:
    from spikerate.forecast.tournament.pickem import Pickem


def print_picks(pickem: "Pickem") -> None:
    say()
    if pickem.rows:
        print_table(
            ["Round", "Pick", "To beat", "Points", "Scores"],
            (
                [
                    f"{row.stage} {row.round}".strip(),
                    row.winner,
                    row.loser,
                    figure(row.points, "g"),
                    figure(row.chance, ".1%") if row.status == "open" else row.status,
                ]
                for row in pickem.rows.values()
            ),
        )
        say(
            f"Expected points: {pickem.expected_points:.2f}, with {pickem.scored:g} scored so far. "
            f"Chance of a perfect bracket: {pickem.perfect_in_words}."
        )
        if pickem.saved:
            say(f"The best picks from here on would make it {pickem.best.expected_points:.2f}.")
    else:
        say("No match is open for a pick.")
    for note in pickem.notes:
        say(note)
