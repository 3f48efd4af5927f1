"""An explanation in the form that the page draws."""

from typing import Any

from samesay.drawing.pieces import SIDES, cut, frame_line, numbered_links
from samesay.explanation import Explanation
from samesay.measure import Measure
from samesay.server.page.wording import TERMS, verdict_of

_MOST_DIFFERENCES = 500
_MOST_WORDS_DRAWN = 400


def account_of(explanation: Explanation, measure: Measure) -> dict[str, Any]:
    return {
        "left": explanation.left,
        "right": explanation.right,
        "score": explanation.score,
        "verdict": verdict_of(explanation, measure),
        "differences": explanation.differences[:_MOST_DIFFERENCES],
        "frame": frame_line(explanation),
        "parts": [
            {"name": name, "share": share, "about": TERMS.get(name, "")}
            for name, share in explanation.parts.items()
        ],
        "diagram": diagram_of(explanation),
    }


def diagram_of(explanation: Explanation) -> dict[str, Any] | None:
    """None for texts that are too long to draw."""
    if 2 * len(explanation.links) + len(explanation.unmatched) > _MOST_WORDS_DRAWN:
        return None
    return {
        "links": [link for _, link in numbered_links(explanation)],
        "unmatched": explanation.unmatched,
        "pieces": {side: [piece for piece in cut(explanation, side) if piece.text.strip()] for side in SIDES},
    }
