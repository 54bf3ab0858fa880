"""Run benchmarks and print every target beside its peer."""

import argparse
import importlib
import re

from benchmarks import scale
from benchmarks.harness import ROOT, markdown, scratch_home

NAMES = (
    "forecast",
    "carry_over",
    "inference",
    "study",
    "pages",
    "site",
    "commands",
    "scale",
    "games",
    "load",
    "uploads",
    "clone",
)
PAGE = ROOT / "docs" / "measurements.md"

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(NAMES)}")
parser.add_argument(
    "--part", action="append", choices=scale.PARTS, help="run only this part of scale; may repeat"
)
parser.add_argument("--write", action="store_true", help=f"also update docs/{PAGE.name}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"unknown: {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")

for name in arguments.names or (["scale"] if arguments.part else NAMES):
    options = {"parts": arguments.part} if name == "scale" and arguments.part else {}
    with scratch_home():
        for title, rows in importlib.import_module(f"benchmarks.{name}").measure(**options):
            table = markdown(rows)
            print(f"\n## {title}\n\n{table}", flush=True)
            if arguments.write:
                block = f"<!-- {title} -->\n{table}\n<!-- end -->"
                place = re.compile(f"<!-- {title} -->.*?<!-- end -->", re.DOTALL)
                page, found = place.subn(lambda _, b=block: b, PAGE.read_text(encoding="utf-8"))
                PAGE.write_text(page if found else f"{page}\n{block}\n", encoding="utf-8")
