"""Ways in which a file on disk goes wrong, as functions of what it held."""

import random


def _changed(content, share):
    at = int(len(content) * share)
    return content[:at] + bytes(byte ^ 0x55 for byte in content[at : at + 8]) + content[at + 8 :]


DAMAGE = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "noise": lambda content: random.Random(0).randbytes(len(content)),
    "start changed": lambda content: _changed(content, 0),
    "middle changed": lambda content: _changed(content, 0.5),
    "a web page": lambda content: b"<html>Sign in to the network</html>",
}
