import os
import subprocess
import sys

import pytest

from damage import DAMAGE

SOURCES = {
    "__init__": "",
    "constants": "FACTOR = 2",
    "helpers": """
from spikerate.common.cache.jit import inlined
from toy.constants import FACTOR

@inlined
def scaled(x):
    return FACTOR * x
""",
    "loops": """
from spikerate.common.cache.jit import kernel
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
    return numbers_from(program, toy, **environment)


def numbers_from(program, toy, **environment):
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


def test_a_damaged_file_of_compiled_code_is_compiled_again_and_then_cached(toy):
    """There is a kernel for each file and each damage, so that three processes try them all."""
    cases = [(ending, damage) for ending in ("nbi", "nbc", "sum") for damage in DAMAGE.values()]
    kernels = [f"k{number}" for number in range(len(cases))]
    (toy / "many.py").write_text(
        "from spikerate.common.cache.jit import kernel\n"
        + "".join(f"@kernel\ndef {name}(x):\n    return x + 1\n" for name in kernels)
        + f"ALL = {', '.join(kernels)}"
    )
    program = "from toy.many import ALL; print(sum(k(1) for k in ALL), sum(len(k.stats.cache_hits) for k in ALL))"
    assert numbers_from(program, toy) == (2 * len(cases), 0)
    for name, (ending, damage) in zip(kernels, cases, strict=True):
        file = min(toy.glob(f"__pycache__/many.{name}_*.{ending}"))
        file.write_bytes(damage(file.read_bytes()))
    assert numbers_from(program, toy) == (2 * len(cases), 0)
    assert numbers_from(program, toy) == (2 * len(cases), len(cases))


def test_a_kernel_runs_where_no_cache_can_be_written(toy):
    """A file in the folder's place stops even root, which ignores permissions."""
    blocked = toy / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(blocked))
    assert answer_and_cache_hits(toy, **homes) == (20, 0)
