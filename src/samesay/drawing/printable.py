"""Keeping users' text from acting on a terminal."""

import re

# Control codes, marks that reorder the rest of a line, and halves of characters.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"\r\n|[\t\n\r]")


def printable(text: str, *, lines: bool = False) -> str:
    """Replace what a terminal would obey with a visible mark. `lines` keeps tabs and line feeds."""
    return _ACTIVE.sub("\ufffd", text if lines else _BREAKS.sub(" ", text))


def printable_json(json: str) -> str:
    """The same value, with escapes for what a terminal would obey. JSON demands them only of some."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", json)
