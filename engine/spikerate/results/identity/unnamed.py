"""The opponent in a log that names none. It stands for many teams, and so is never ranked."""

UNNAMED = "Unnamed opponent"


def is_unnamed(team: str) -> bool:
    """Each team has its own, and where there are several a description follows the name."""
    return team == UNNAMED or team.startswith(f"{UNNAMED} (")
