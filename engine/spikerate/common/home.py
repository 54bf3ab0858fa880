"""Where data and caches live, and what the environment says about the network."""

import os
import re
from pathlib import Path

import platformdirs

from spikerate.common.errors import SpikerateError

REAL = "vct"
DEMO = "demo"

_CHECKOUT = Path(__file__).resolve().parents[3]
_DATASET_NAME = re.compile(r"\w[\w\-]{0,63}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def root() -> Path:
    """The folder that holds `data/` and `cache/`."""
    if chosen := os.environ.get("SPIKERATE_HOME"):
        return Path(chosen).expanduser().resolve()
    if (_CHECKOUT / "engine" / "spikerate").is_dir():
        return _CHECKOUT
    return platformdirs.user_data_path("spikerate", appauthor=False)


def cache_folder(name: str) -> Path:
    """A folder under `cache/`, made on demand because users may delete it at any time."""
    folder = root() / "cache" / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:  # a file or a broken link is in its place
        folder.unlink()
        folder.mkdir(exist_ok=True)
    return folder


def dataset_path(name: str) -> Path:
    """The dataset's DuckDB file. No accepted name can point outside `data/`."""
    if not _DATASET_NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise SpikerateError(
            f"{name!r} cannot name a dataset. Use up to 64 letters, digits, '-' and '_', "
            "such as 'scrims-2026'."
        )
    return root() / "data" / f"{name}.duckdb"


def dataset_name_for(file_name: str) -> str:
    """A usable dataset name made from a file's name. It is never a built-in dataset's."""
    name = re.sub(r"[^\w\-]+", "-", file_name.lower().lstrip(".").split(".")[0]).strip("-")[:56]
    if name in ("", REAL, DEMO) or _WINDOWS_DEVICE.fullmatch(name):
        return f"{name or 'my'}-import"
    return name


def datasets() -> list[str]:
    """The stored datasets: real results first, the simulated league last."""
    names = [path.stem for path in (root() / "data").glob("*.duckdb")]
    usable = [name for name in names if _DATASET_NAME.fullmatch(name)]
    return sorted(usable, key=lambda name: (name != REAL, name == DEMO, name))


def mirror() -> str | None:
    """The folder or URL that stands in for every download, if one is set."""
    return os.environ.get("SPIKERATE_MIRROR") or None


def offline() -> bool:
    return os.environ.get("SPIKERATE_OFFLINE", "").lower() not in ("", "0", "false", "no")
