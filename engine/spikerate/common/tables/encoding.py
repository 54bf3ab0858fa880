"""Text in whatever encoding it was saved in."""

import codecs
import re

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.upload import TEXT, Upload

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = ("cp1252", "cp1250", "mac_roman", "cp850")
_OTHERS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950"]
_SAMPLE = 1_000_000


def as_text(upload: Upload) -> str:
    """A short text file, such as a tournament or a list of matches."""
    TEXT.check_size(upload.name, len(upload.content))
    return as_utf8(*upload).decode().replace("\N{NO-BREAK SPACE}", " ")


def as_utf8(name: str, content: bytes) -> bytes:
    """Valid UTF-8 with no byte-order mark."""
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        if encoding := _wide_encoding(content):
            content = content.decode(encoding).encode()
        elif not content.isascii():
            try:
                content.decode()
            except UnicodeDecodeError as error:
                sample = content[max(error.start - 200, 0) :][:_SAMPLE]
                content = content.decode(_legacy_encoding(sample)).encode()
        if b"\0" not in content:
            return content
    except UnicodeError:
        pass
    raise SpikerateError(f"{name} is not text that can be read. Save it as CSV in UTF-8, or .xlsx.")


def _wide_encoding(content: bytes) -> str | None:
    if marked := next((name for mark, name in _MARKS.items() if content.startswith(mark)), None):
        return marked
    even, odd = content[:400:2].count(0), content[1:400:2].count(0)
    if max(even, odd) > len(content[:400]) // 5:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _legacy_encoding(sample: bytes) -> str:
    """Accents come singly among ASCII letters, while other scripts come in runs of high bytes."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) > 2 * len(runs):
        from charset_normalizer import from_bytes

        if best := from_bytes(sample[: sample.rfind(b"\n")], cp_isolation=_OTHERS).best():
            return best.encoding

    # Statistical detectors guess wildly from a few accents. The code page that makes letters of
    # them is right far more often, and Windows' Western one wins a tie.
    def plausible(encoding: str) -> int:
        text = b"".join(runs).decode(encoding, "replace")
        fitting = sum((c.isalpha() and c not in "ƒˆºªµ") or c in "‘’“”–—…€£°·\u00a0" for c in text)
        return fitting - 1000 * text.count("\N{REPLACEMENT CHARACTER}")

    return max(_WESTERN, key=plausible)
