"""Why two texts got their score."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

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
class Explanation:
    """A score, the named terms that add up to it, and the words behind it.

    A negative part is a penalty. `unmatched` holds the words of both texts that are in no link.
    """

    left: str
    right: str
    score: float
    parts: Mapping[str, float]
    links: list[Link]
    unmatched: list[Span]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)

    def to_html(self) -> str:
        """A self-contained page."""
        from samesay.drawing import explanation_page

        return explanation_page(self)

    def _repr_html_(self) -> str:
        from samesay.drawing import explanation_fragment

        return explanation_fragment(self)

    def __rich__(self) -> Any:
        from samesay.drawing import explanation_renderable

        return explanation_renderable(self)

    def __str__(self) -> str:
        from samesay.drawing import explanation_text

        return explanation_text(self)
