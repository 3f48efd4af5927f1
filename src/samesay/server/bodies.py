"""What is done to a JSON body before it is parsed."""

import re

from samesay.server import limits
from samesay.server.refusals import Refusal

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair come first, so that the group is only ever half of a pair.
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f][\da-f]{2}))", re.IGNORECASE)


def mend_surrogates(body: bytes) -> bytes:
    """Half of an emoji, as a text cut short by JavaScript ends, becomes U+FFFD, as in `check_text`."""
    if not _SURROGATE.search(body):
        return body
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], body)


def check_json_size(body: bytes) -> None:
    """Refuse JSON that would take long to parse, since the parser holds up every other request."""
    # Most bodies pass even if the marks inside their texts are counted too.
    if len(body) <= limits.MAX_JSON_CONTAINERS or _fits(body):
        return
    plain = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    # A value has at most two strings, itself and its name, so more need not be split apart.
    if plain.count(b'"') > 4 * limits.MAX_JSON_VALUES or not _fits(b"".join(plain.split(b'"')[::2])):
        raise Refusal(
            422,
            f"The body is past the limit of {limits.MAX_JSON_VALUES:,} JSON values, or of "
            f"{limits.MAX_JSON_CONTAINERS:,} lists and objects. A list may have {limits.MAX_TEXTS:,} texts.",
        )


def _fits(marks: bytes) -> bool:
    containers = marks.count(b"[") + marks.count(b"{")
    return containers <= limits.MAX_JSON_CONTAINERS and marks.count(b",") < limits.MAX_JSON_VALUES
