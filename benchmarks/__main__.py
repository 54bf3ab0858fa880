"""Measure accuracy, and each speed beside its peer."""

import argparse
import importlib
import re

from benchmarks.harness import ROOT, Speed, line, markdown, scratch_home

QUICK = ("forecast", "season", "carry_over", "games", "undo", "pages", "inference")
SLOW = ("calls", "circuit", "load", "clone")
PAGE = ROOT / "docs" / "measurements.md"


def write(place, text):
    """Put the text after the first group of `place`, instead of the rest of its match."""
    page = PAGE.read_text(encoding="utf-8")
    page, found = re.subn(place, lambda match: match[1] + text, page, count=1)
    if not found:
        raise SystemExit(f"{PAGE.name} has no place that matches {place}")
    PAGE.write_text(page, encoding="utf-8")


parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "names", nargs="*", help=f"default: {', '.join(QUICK)}. Run only if named: {', '.join(SLOW)}"
)
parser.add_argument("--write", action="store_true", help=f"also update docs/{PAGE.name}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - {*QUICK, *SLOW}:
    parser.error(f"unknown: {', '.join(unknown)}. Choose from {', '.join(QUICK + SLOW)}.")

for name in arguments.names or QUICK:
    with scratch_home():
        for found in importlib.import_module(f"benchmarks.{name}").measure():
            if isinstance(found, Speed):  # its row of the page already says what and how
                text = line([found.ours, found.peer, found.target, "yes" if found.met else "no"])
                print(f"| {found.what} {text}", flush=True)
                place = rf"(\| {re.escape(found.what)} \|[^|]*).*"
            else:
                title, rows = found
                text = f"{markdown(rows)}\n"
                print(f"\n{title}\n{text}", flush=True)
                place = rf"(<!-- {title} -->\n)(?:\|.*\n)*"
            if arguments.write:
                write(place, text)
