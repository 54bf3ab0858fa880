"""One forecast as an image to share, in the shape that social sites show uncropped."""

import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import distribution
from io import BytesIO
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from spikerate.common.words import listed, sides, written
from spikerate.forecast.match.prediction import Prediction

WIDTH, HEIGHT = 1200, 675

_FINE = 2
"""Shapes have no smoothing, so all is drawn this many times larger and then reduced."""

_NEVER_MET = "These teams come from groups that have never met, so this is a guess."
_LEFT, _RIGHT, _MIDDLE = 64, WIDTH - 64, WIDTH // 2
_NAME_WIDTH = 480
_SMALLEST, _SMALLEST_ON_ONE_LINE, _LONGEST_TEXT = 18, 40, 200
_BACK, _INK, _MUTED, _BRAND = "#11161F", "#FFFFFF", "#A3ADBD", "#F2596A"
_SIDES = "#56B4E9", "#F0AD2E"
_BOLD, _REGULAR = "DejaVuSans-Bold.ttf", "DejaVuSans.ttf"
_OF_THE_SYSTEM = {
    _BOLD: ("msyhbd.ttc", "malgunbd.ttf", "YuGothB.ttc", "NotoSansCJK-Bold.ttc"),
    _REGULAR: ("msyh.ttc", "malgun.ttf", "YuGothR.ttc", "NotoSansCJK-Regular.ttc"),
}
_OF_A_MAC = ("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc")
"""These and the above have Chinese, Japanese or Korean, which DejaVu lacks."""

_STAND_IN = "\N{WHITE SQUARE}"


@dataclass(frozen=True)
class Card:
    """`png` is the image, and `words` are what it says. `notes` name what it could not draw."""

    prediction: Prediction
    png: bytes = field(repr=False)
    words: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...]

    def _repr_png_(self) -> bytes:
        return self.png

    def as_json(self) -> dict[str, Any]:
        return {"prediction": self.prediction.as_json(), "notes": list(self.notes)}


def draw_card(prediction: Prediction, source: str) -> Card:
    """`source` says where the results came from, and up to which day."""
    teams, p = (prediction.team1, prediction.team2), prediction.bayes.p
    shares, favourite, sheet = sides(p), int(p < 0.5), _Sheet()

    sheet.line([(64, 78), (76, 78), (86, 44), (96, 78), (108, 78)], _BRAND)
    sheet.text("spikerate", 122, 76, 34, "l", _BRAND)
    sheet.text(_occasion(prediction), _RIGHT, 74, 28, "r", _MUTED, _REGULAR, room=800)

    sheet.names(teams)
    sheet.text("v", _MIDDLE, 184, 34, "m", _MUTED, _REGULAR)
    level = shares[0] == shares[1]
    sheet.text(shares[favourite], _MIDDLE, 412, 210, "m", _INK if level else _SIDES[favourite])
    said = "Too close to call" if level else f"chance that {teams[favourite]} wins"
    sheet.text(said, _MIDDLE, 470, 32, "m", _INK, _REGULAR)

    sheet.text(shares[0], _LEFT, 545, 28, "l", _SIDES[0])
    sheet.text(shares[1], _RIGHT, 545, 28, "r", _SIDES[1])
    start, end = _LEFT + 104, _RIGHT - 104
    split = start + (end - start) * min(max(p, 0.02), 0.98)
    sheet.bar(start, split - 3, _SIDES[0])
    sheet.bar(split + 3, end, _SIDES[1])
    day = f" for {written(prediction.forecast_for)}," if prediction.forecast_for else ""
    caution = _NEVER_MET if prediction.never_met else prediction.ageing
    lines = [f"Forecast{day} from {source}", *filter(None, [caution])]
    for line, y in zip(lines, (610, 644) if caution else (626,), strict=True):
        sheet.text(line, _MIDDLE, y, 24, "m", _MUTED, _REGULAR)
    return Card(prediction, sheet.png(), tuple(sheet.words), missing_letters(prediction))


def missing_letters(prediction: Prediction) -> tuple[str, ...]:
    """A sentence for each name that the card cannot show in full."""
    return tuple(
        f"The card's font lacks {listed(lacking)}, so {name} is drawn with boxes in their place. "
        "For Chinese, Japanese and Korean, install Noto Sans CJK."
        for name in (prediction.team1, prediction.team2, *prediction.maps)
        if (lacking := list({**_lacking(_tidy(name), _BOLD), **_lacking(_tidy(name), _REGULAR)}))
    )


def _occasion(prediction: Prediction) -> str:
    parts = [] if len(prediction.maps) == 1 else [f"Best of {prediction.best_of}"]
    parts.append(", ".join(prediction.maps))
    if (live := prediction.live) and prediction.best_of > 1:
        parts.append("Maps {}–{}".format(*live.won))
    if live and any(live.round_score):
        parts.append("Rounds {}–{}".format(*live.round_score))
    return " · ".join(filter(None, parts))


class _Sheet:
    """Places are in the finished image's pixels, and text stands on its baseline."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH * _FINE, HEIGHT * _FINE), _BACK)
        self._draw = ImageDraw.Draw(self._image)
        self.words: list[str] = []

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: int,
        align: str,
        colour: str,
        face: str = _BOLD,
        room: int = _RIGHT - _LEFT,
    ) -> None:
        """It shrinks to fit the room, and is cut short only at the smallest size."""
        text = _drawable(text, face)
        size = _fitting([text], size, room, face)
        while _width(text, size, face) > room:
            text = f"{text[:-2]}…"
        font = _font(_face_for(text, face), size)
        self._draw.text((x * _FINE, y * _FINE), text, colour, font, f"{align}s")
        self.words.append(text)

    def names(self, teams: tuple[str, str]) -> None:
        """Both at one size, unless that would be small. A long name takes two lines."""
        blocks = [_lines(_drawable(team, _BOLD)) for team in teams]
        largest = 60 if all(len(lines) == 1 for lines in blocks) else 44
        sizes = [_fitting(lines, largest, _NAME_WIDTH, _BOLD) for lines in blocks]
        shared = max(min(sizes), _SMALLEST_ON_ONE_LINE)
        for lines, own, way, align, colour in zip(
            blocks, sizes, (-1, 1), "rl", _SIDES, strict=True
        ):
            size = min(own, shared)
            for number, line in enumerate(lines):
                y = 174 + size * (0.36 + 1.15 * (number - (len(lines) - 1) / 2))
                self.text(line, _MIDDLE + way * 56, y, size, align, colour, room=_NAME_WIDTH)

    def bar(self, start: float, end: float, colour: str) -> None:
        box = start * _FINE, 526 * _FINE, end * _FINE, 544 * _FINE
        self._draw.rounded_rectangle(box, 5 * _FINE, colour)

    def line(self, points: list[tuple[int, int]], colour: str) -> None:
        self._draw.line([(x * _FINE, y * _FINE) for x, y in points], colour, 6 * _FINE, "curve")

    def png(self) -> bytes:
        file = BytesIO()
        self._image.reduce(_FINE).save(file, "PNG")
        return file.getvalue()


def _lines(name: str) -> list[str]:
    if _width(name, _SMALLEST_ON_ONE_LINE, _BOLD) <= _NAME_WIDTH:
        return [name]
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    if not spaces and _width(name, _SMALLEST, _BOLD) <= _NAME_WIDTH:
        return [name]
    cut = min(spaces, key=lambda at: abs(2 * at - len(name)), default=len(name) // 2)
    return [name[:cut], name[cut:].strip()]


def _fitting(lines: list[str], size: int, room: int, face: str) -> int:
    while size > _SMALLEST and any(_width(line, size, face) > room for line in lines):
        size -= 2
    return size


def _width(text: str, size: int, face: str) -> float:
    return _font(_face_for(text, face), size).getlength(text) / _FINE


def _tidy(text: str) -> str:
    """On one line, with each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(text[:_LONGEST_TEXT].split()))


def _drawable(text: str, face: str) -> str:
    lacking = _lacking(text := _tidy(text), face)
    return "".join(_STAND_IN if letter in lacking else letter for letter in text)


def _lacking(text: str, face: str) -> dict[str, None]:
    best = _face_for(text, face)
    return dict.fromkeys(letter for letter in text if not _has(letter, best))


def _face_for(text: str, usual: str) -> str:
    """The `usual` one, unless another has more of the text's letters."""
    if all(_has(letter, usual) for letter in text):
        return usual
    faces = (usual, *_OF_THE_SYSTEM[usual], *_OF_A_MAC)
    return max(faces, key=lambda face: sum(_has(letter, face) for letter in text))


@lru_cache(maxsize=4096)
def _has(letter: str, face: str) -> bool:
    """A font draws whatever it lacks just as it draws a code that is no character."""
    if not _is_installed(face):
        return False
    font = _font(face, _SMALLEST)
    return bytes(font.getmask(letter)) != bytes(font.getmask("\uffff"))


@cache
def _is_installed(face: str) -> bool:
    try:
        _font(face, _SMALLEST)
    except OSError:
        return False
    return True


@cache
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib ships DejaVu on every system. Importing it only to ask where would be slow."""
    if face in (_BOLD, _REGULAR):
        face = str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{face}"))
    return ImageFont.truetype(face, size * _FINE)
