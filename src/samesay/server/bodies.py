"""Refusing JSON that would take long to parse, since the parser holds up every other request."""

from samesay.server import limits
from samesay.server.refusals import Refusal


def check_json_size(body: bytes) -> None:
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
