"""Why two texts got their score."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from samesay import drawing
from samesay.spans import Difference, Link, Span
from samesay.tabular import Tabular


@dataclass(frozen=True)
class Explanation(Tabular):
    """A score, the named terms that add up to it, and the words behind it.

    A negative part is a penalty. `unmatched` holds the words of both texts that are in no link.
    `differences` is what `samesay.differences` finds, whatever the model. `frame` is the skeleton that
    `structure` finds shared, as each text words it, such as "Can anyone … a … in …?".
    """

    left: str
    right: str
    score: float
    parts: Mapping[str, float]
    links: list[Link]
    unmatched: list[Span]
    differences: list[Difference] = field(default_factory=list)
    frame: tuple[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each link, and then for each unmatched word."""
        rows: list[tuple[Span | None, Span | None, float | None]] = [
            (link.left, link.right, link.score) for link in self.links
        ]
        rows += [(span, None, None) if span.side == "left" else (None, span, None) for span in self.unmatched]
        return {
            "left": [left and left.text for left, _, _ in rows],
            "right": [right and right.text for _, right, _ in rows],
            "score": [score for _, _, score in rows],
        }

    def to_html(self) -> str:
        """A self-contained page."""
        return drawing.explanation_page(self)

    def _repr_html_(self) -> str:
        return drawing.explanation_fragment(self)

    def __rich__(self) -> Any:
        return drawing.explanation_renderable(self)

    def __str__(self) -> str:
        return drawing.explanation_text(self)
