"""How a team looks on every page and image: its monogram and colour, or a logo of the user's."""

import base64
import colorsys
import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageColor, ImageOps

from spikerate.common import home
from spikerate.common.names import core, fold
from spikerate.results.identity.pro_scene import TAGS

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_MOST_BYTES, _MOST_PIXELS, _SIDE = 2_000_000, 2048, 128
_TAG_OF = {team: tag for tag, team in sorted(TAGS.items(), key=lambda pair: -len(pair[0]))}
_COLOURS = {
    "100 Thieves": "#D9272E", "Bilibili Gaming": "#36C2F0", "Cloud9": "#00A3E6",
    "DetonatioN FocusMe": "#2456D6", "EDward Gaming": "#3A3A40", "Evil Geniuses": "#1D3461",
    "FNATIC": "#FF5900", "FunPlus Phoenix": "#E8380D", "FURIA": "#44403C", "G2 Esports": "#52565E",
    "Gen.G": "#AA8A00", "Gentle Mates": "#F2B5E0", "Karmine Corp": "#16307A", "KIWOOM DRX": "#1B3BE0",
    "KOI": "#6B34C9", "KRÜ Esports": "#FF3D9A", "LEVIATÁN": "#6FB1DE", "LOUD": "#2BDB2B",
    "Natus Vincere": "#FFE600", "NRG": "#FF4A1C", "Paper Rex": "#B5238F", "Rex Regum Qeon": "#F3A83B",
    "Sentinels": "#CE0037", "T1": "#E2012D", "Team Heretics": "#D4AF5A", "Team Liquid": "#14406E",
    "Team Vitality": "#F0F000", "TYLOO": "#B8241C", "Wolves Esports": "#FDB913",
}  # fmt: skip
"""Near the colours that fans know. Any other team's comes from its name."""


class Crest(NamedTuple):
    """`ink` is legible on `colour`. `key` names the team in a style sheet."""

    letters: str
    colour: str
    ink: str
    key: str


class Logos(NamedTuple):
    """Square PNGs by team, and a sentence for each file that cannot be used."""

    images: dict[str, bytes]
    faults: list[str]

    @property
    def style(self) -> str:
        """Rules that put each logo in place of its monogram, so a page holds it only once."""
        return "".join(
            f'.crest[data-team="{crest_of(team).key}"]{{color:transparent;background:#fff '
            f"url(data:image/png;base64,{base64.b64encode(png).decode()}) center/86% no-repeat}}"
            for team, png in self.images.items()
        )


@lru_cache(maxsize=4096)
def crest_of(team: str) -> Crest:
    """It depends on the name alone, so it is the same whoever else is in the league."""
    digest = hashlib.sha256(fold(team).encode()).digest()
    hue, light = int.from_bytes(digest[:2]) / 2**16, 0.3 + digest[2] / 255 * 0.25
    mixed = colorsys.hls_to_rgb(hue, light, 0.5 + digest[3] / 255 * 0.25)
    colour = _COLOURS.get(team) or f"#{bytes(round(255 * part) for part in mixed).hex()}"
    parts = zip((0.2126, 0.7152, 0.0722), ImageColor.getrgb(colour), strict=True)
    luminance = sum(weight * ((part / 255 + 0.055) / 1.055) ** 2.4 for weight, part in parts)
    ink = "#000000" if luminance > 0.25 else "#FFFFFF"
    return Crest(_TAG_OF.get(team) or _letters(team), colour, ink, digest[:6].hex())


def logos_of(teams: Iterable[str]) -> Logos:
    """From the files in `data/logos` that are named after these teams."""
    found = Logos({}, [])
    files = {_spelling(path.stem): path for path in sorted(home.root().glob("data/logos/*.*"))}
    for team in teams if files else ():
        if path := files.get(_spelling(team)):
            try:
                stat = path.stat()
                found.images[team] = _redrawn(path, stat.st_size, stat.st_mtime_ns)
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                found.faults.append(
                    f"The logo {path.name} is not used. Save it as a PNG, JPEG or WebP image of "
                    f"up to {_MOST_BYTES // 10**6} MB and {_MOST_PIXELS:,} pixels a side."
                )
    return found


def _letters(team: str) -> str:
    words = [word for word in re.findall(r"[^\W_]+", team) if core(word)] or [team]
    if len(words) > 1:
        return "".join(word[0] for word in words[:3]).upper()
    word: str = words[0].upper()
    return word if len(word) <= 4 and word.isascii() else word[: 3 if word < "\u1100" else 2]


def _spelling(name: str) -> str:
    """Without the marks that a file's name may be unable to hold."""
    return re.sub(r"[\W_]+", "", fold(name)) or name


@lru_cache(maxsize=512)
def _redrawn(path: Path, size: int, _changed: int) -> bytes:
    """Only the pixels are kept, so nothing else in the file reaches a page."""
    if path.suffix.lower() not in _FORMATS or size > _MOST_BYTES or not path.is_file():
        raise ValueError(path)
    with Image.open(path, formats=list(_FORMATS.values())) as given:
        if max(given.size) > _MOST_PIXELS:
            raise ValueError(path)
        upright = ImageOps.exif_transpose(given).convert("RGBA")
    square = ImageOps.pad(upright, (_SIDE, _SIDE), Image.Resampling.LANCZOS, (0, 0, 0, 0))
    square.info.clear()
    square.save(file := BytesIO(), "PNG")
    return file.getvalue()
