"""robots.txt as RFC 9309 reads it. Python's own parser lacks wildcards and the longest match."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote


class Robots(NamedTuple):
    """Path patterns, each with whether it allows, and the seconds asked for between requests."""

    rules: tuple[tuple[str, bool], ...] = ()
    delay: float = 0

    def allows(self, path: str) -> bool:
        fitting = [(len(rule), allow) for rule, allow in self.rules if _fits(rule, unquote(path))]
        return max(fitting, default=(0, True))[1]


def read_robots(content: str, agent: str) -> Robots:
    """The groups that name the agent, or else those for `*`."""
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: list[str] = []
    in_rules = False
    for line in content.splitlines():
        key, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if (key := key.lower()) == "user-agent":
            name = value.lower().partition("/")[0]
            agents, in_rules = [name] if in_rules else [*agents, name], False
            groups.setdefault(name, [])
        elif key in ("allow", "disallow", "crawl-delay"):
            in_rules = True
            for name in agents:
                groups[name].append((key, value))
    lines = groups.get(agent, groups.get("*", []))
    delays = [v for key, v in lines if key == "crawl-delay" and re.fullmatch(r"\d*\.?\d+", v)]
    return Robots(
        tuple((unquote(v), key == "allow") for key, v in lines if v and key != "crawl-delay"),
        max(map(float, delays), default=0),
    )


def _fits(rule: str, path: str) -> bool:
    pattern = rule.replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(path, pattern[:-1] if pattern.endswith("$") else f"{pattern}*")
