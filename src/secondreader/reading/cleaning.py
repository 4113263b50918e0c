"""Taking out what a program put into a text, and leaving what the student typed."""

import re
import unicodedata

_INVISIBLE = [
    *range(0x09), *range(0x0E, 0x20), *range(0x7F, 0x85), *range(0x86, 0xA0),  # control codes
    0xAD, 0x200B, 0x2060, 0xFEFF,  # where a line may or may not break
    0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A),  # writing direction
    0xFFFC, 0xFFFE, 0xFFFF,  # stand-ins for pictures
]  # fmt: skip
_PLAIN = {
    **dict.fromkeys(map(chr, _INVISIBLE), ""),
    **dict.fromkeys([*map(chr, range(0x2000, 0x200B)), *"\xa0\u202f\u205f\u3000"], " "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
_SPECIAL = re.compile(f"[{''.join(_PLAIN)}\ud800-\udfff]")
# Sorting the accents on one letter takes the square of their number.
_PILE_OF_MARKS = re.compile(r"([^\w\s\0-\u02ff]{100})[^\w\s\0-\u02ff]+")


def cleaned(text: str) -> str:
    """NFC, with plain line ends, spaces and hyphens, no ligatures and nothing invisible."""
    if text.isascii() and text.replace("\n", " ").isprintable():
        return text
    text = text.replace("\r\n", "\n").replace("\xad\n", "")
    text = _SPECIAL.sub(lambda match: _PLAIN.get(match[0], "\ufffd"), text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _PILE_OF_MARKS.sub(r"\1", text))


def one_line(text: str) -> str:
    return " ".join(cleaned(text).split())
