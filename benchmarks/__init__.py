"""Speed, memory and accuracy, each beside its peer. Run `python -m benchmarks --help`."""

import sys
from pathlib import Path

# The browser driver is the tests' own.
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
