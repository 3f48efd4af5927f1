"""What the page draws for two sentences. Like all routes under /page/, it may change with the page."""

from typing import Any
from unicodedata import category

from fastapi import APIRouter

from samesay.blend import Blend
from samesay.drawing.pieces import SIDES, cut, numbered_links
from samesay.explanation import Explanation
from samesay.server.fields import Serving
from samesay.server.routes.pairs import ExplainRequest
from samesay.server.served import ServedModel
from samesay.spans import Side
from samesay.structure import Structure
from samesay.text import word_spans

router = APIRouter(include_in_schema=False)

_MOST_WORDS_IN_A_MAP = 40
_KINDS = {Structure: "structure", Blend: "blend"}


@router.get("/page/models")
async def models(service: Serving) -> list[dict[str, str]]:
    return [
        {"name": name, "kind": _KINDS.get(type(model.measure), "meaning")}
        for name, model in service.models.items()
    ]


@router.post("/page/compare")
async def compare(request: ExplainRequest, service: Serving) -> dict[str, Any]:
    model = service.model(request.model)
    explanation = await model.explain(request.left, request.right)
    return {
        "score": explanation.score,
        "parts": explanation.parts,
        "links": [link for _, link in numbered_links(explanation)],
        "unmatched": explanation.unmatched,
        "pieces": {side: [piece for piece in cut(explanation, side) if piece.text.strip()] for side in SIDES},
        "heat": await _heat_map(model, explanation),
    }


async def _heat_map(model: ServedModel, explanation: Explanation) -> dict[str, Any] | None:
    """Each word of one text scored alone against each word of the other, which any measure can do."""
    rows, columns = _words(explanation, "left"), _words(explanation, "right")
    if not rows or not columns or max(len(rows), len(columns)) > _MOST_WORDS_IN_A_MAP:
        return None
    lefts = [row["text"] for row in rows for _ in columns]
    scores = await model.score(lefts, [column["text"] for column in columns] * len(rows))
    return {"rows": rows, "columns": columns, "scores": scores}


def _words(explanation: Explanation, side: Side) -> list[dict[str, Any]]:
    """Without punctuation, which would only pad the map."""
    text = getattr(explanation, side)
    spans = [
        (start, end) for start, end in word_spans(text) if not category(text[start]).startswith(("P", "C"))
    ]
    return [{"start": start, "end": end, "text": text[start:end]} for start, end in spans]
