"""Cutting a text wherever a link or an unmatched word starts or ends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from samesay.spans import Difference, Link, Side, Span

SIDES: dict[Side, str] = {"left": "A", "right": "B"}
_MOST_DIFFERENCES = 8


class Explained(Protocol):
    """What is drawn: an `Explanation`, which is not named here because it imports this package."""

    @property
    def left(self) -> str: ...
    @property
    def right(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def parts(self) -> Mapping[str, float]: ...
    @property
    def links(self) -> list[Link]: ...
    @property
    def unmatched(self) -> list[Span]: ...
    @property
    def differences(self) -> list[Difference]: ...
    @property
    def frame(self) -> tuple[str, str] | None: ...


@dataclass
class Piece:
    """A stretch of one text that is drawn in one way. Links are known by their number from 1."""

    start: int
    end: int
    text: str
    strongest: int = 0
    """The best link that covers the piece, and gives it its colour; 0 for none."""
    ending: list[int] = field(default_factory=list)
    unmatched: bool = False


def frame_line(explanation: Explained) -> str:
    """The shared frame, once if both texts word it alike."""
    return "  ≈  ".join(dict.fromkeys(explanation.frame or ()))


def numbered_links(explanation: Explained) -> list[tuple[int, Link]]:
    """The links in reading order."""
    return list(enumerate(sorted(explanation.links, key=lambda link: (link.left.start, link.right.start)), 1))


def cut(explanation: Explained, side: Side) -> list[Piece]:
    """The pieces of one text, which joined together give it back."""
    text: str = getattr(explanation, side)
    links = [(number, getattr(link, side), link.score) for number, link in numbered_links(explanation)]
    unmatched = [span for span in explanation.unmatched if span.side == side]
    spans = [span for _, span, _ in links] + unmatched
    edges = sorted({0, len(text), *(edge for span in spans for edge in (span.start, span.end))})
    pieces = [Piece(start, end, text[start:end]) for start, end in pairwise(edges)]
    place = {edge: position for position, edge in enumerate(edges)}

    for number, span, _ in links:
        pieces[place[span.end] - 1].ending.append(number)
    for number, span, _ in sorted(links, key=lambda entry: entry[2]):
        for piece in pieces[place[span.start] : place[span.end]]:
            piece.strongest = number
    for span in unmatched:
        for piece in pieces[place[span.start] : place[span.end]]:
            piece.unmatched = not piece.strongest
    return pieces


def difference_lines(explanation: Explained) -> list[str]:
    """The gravest differences in plain words, and a count of the rest."""
    reasons = [difference.reason for difference in explanation.differences]
    rest = len(reasons) - _MOST_DIFFERENCES
    return reasons if rest < 2 else [*reasons[:_MOST_DIFFERENCES], f"And {rest:,} more"]


def signed(value: float, places: int = 4) -> str:
    """A number with its sign, and no minus on what rounds to zero."""
    return f"{value:+z.{places}f}".replace("-", "−")


def link_shares(link: Link) -> list[str]:
    """The parts of a link's score that show at two places."""
    return [f"{name} {signed(share, 2)}" for name, share in link.parts.items() if round(share, 2)]
