import os
import subprocess
import sys

import pytest

SOURCES = {
    "__init__": "",
    "constants": "FACTOR = 2",
    "helpers": """
from spikerate.common.jit import inlined
from toy.constants import FACTOR

@inlined
def scaled(x):
    return FACTOR * x
""",
    "loops": """
from spikerate.common.jit import kernel
from toy import helpers

@kernel
def answer(x):
    return helpers.scaled(x)
""",
}


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / "toy" / f"{name}.py").write_text(source)
    return tmp_path / "toy"


def answer_and_cache_hits(toy, **environment):
    program = "from toy.loops import answer; print(answer(10), len(answer.stats.cache_hits))"
    environment = {**os.environ, "NUMBA_CACHE_DIR": "", **environment}
    printed = subprocess.check_output(
        [sys.executable, "-B", "-c", program], cwd=toy.parent, env=environment
    )
    return tuple(map(int, printed.split()))


def test_a_kernel_is_cached_until_a_file_that_it_depends_on_changes(toy):
    assert answer_and_cache_hits(toy) == (20, 0)
    assert answer_and_cache_hits(toy) == (20, 1)
    (toy / "constants.py").write_text("FACTOR = 3")
    assert answer_and_cache_hits(toy) == (30, 0)


def test_a_kernel_runs_where_no_cache_can_be_written(toy):
    """A file in the folder's place stops even root, which ignores permissions."""
    blocked = toy / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(blocked))
    assert answer_and_cache_hits(toy, **homes) == (20, 0)
