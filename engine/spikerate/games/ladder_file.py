"""A saved ladder: one JSON object, which `docs/ladder.md` describes."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spikerate.common.errors import SpikerateError
from spikerate.common.files import read_replaced, save

FORMAT, VERSION = "spikerate-ladder", 1

_STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
_Count = Annotated[int, Field(ge=0, le=10**15)]
_Sum = Annotated[float, Field(ge=-1e-6)]
_Day = Annotated[float, Field(ge=-1e6, le=3e6)]


class Player(BaseModel):
    model_config = _STRICT

    id: str | int
    rating: list[float]
    games: _Count
    day: _Day | None


class Saved(BaseModel):
    model_config = _STRICT

    system: str
    settings: dict[str, float]
    advantage: Annotated[float, Field(ge=-1e9, le=1e9)]
    information: _Sum
    margins: _Sum
    counted: _Count
    day: _Day | None
    players: list[Player]


def write(path: Path, saved: dict[str, Any]) -> None:
    """`saved` has the fields of `Saved`."""
    save(path, json.dumps({"format": FORMAT, "version": VERSION, **saved}).encode())


def read(path: Path) -> Saved:
    try:
        content = json.loads(read_replaced(path))
    except OSError as error:
        raise SpikerateError(f"Could not read {path}: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError):
        raise damaged(path, "It is not whole JSON.") from None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise SpikerateError(f"{path} is not a saved ladder. Give a file that Ladder.save wrote.")
    version = content.pop("version", None)
    if type(version) is not int or version < 1:
        raise damaged(path, "It has no version.")
    if version > VERSION:
        raise SpikerateError(
            f"{path} is a ladder of version {version}, and this spikerate reads up to version "
            f"{VERSION}. Upgrade spikerate."
        )
    try:
        return Saved.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None


def damaged(path: Path, why: str) -> SpikerateError:
    return SpikerateError(f"{path} is damaged, or is not a saved ladder. {why} Load a backup.")
