"""Places in two texts as they were given: those that match, and those that differ."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from samesay.parallel import checkpoint
from samesay.text import source_spans

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Span:
    """Whole words of one text, such that `original[start:end] == text`."""

    start: int
    end: int
    text: str
    side: Side


@dataclass(frozen=True)
class Link:
    """Two spans that the measure matched, how well (0 to 1), and any named shares of that score."""

    left: Span
    right: Span
    score: float
    parts: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Difference:
    """One thing in which two texts differ. A side is None where that text has nothing in its place."""

    kind: str
    """`negation`, `number`, `date`, `language`, `name`, `opposite`, `roles`, `word`, `tense` or `mood`."""

    left: Span | None
    right: Span | None
    reason: str
    """In plain words: "The amounts differ: 30 dollars, 80 dollars"."""

    def __str__(self) -> str:
        return self.reason


def tracer(text: str, side: Side) -> Callable[[tuple[int, int]], Span]:
    """A function from a range of `normalise(text)` to its span in `text`."""
    checkpoint()
    sources = source_spans(text)

    def trace(span: tuple[int, int]) -> Span:
        start, end = sources[span[0]][0], sources[span[1] - 1][1]
        return Span(start, end, text[start:end], side)

    return trace
