"""The page's setup, and its tab for two sentences."""

from typing import Any
from unicodedata import category

from fastapi import APIRouter

from samesay.measure import Measure
from samesay.server import limits
from samesay.server.fields import Serving
from samesay.server.jobs import size_of
from samesay.server.page.accounts import account_of
from samesay.server.page.wording import kind_of, scale_of
from samesay.server.routes.pairs import ExplainRequest
from samesay.tasks.deduping import choose_threshold
from samesay.text import word_spans

router = APIRouter(include_in_schema=False)

_MOST_WORDS_IN_A_MAP = 40


@router.get("/page/setup")
async def setup(service: Serving) -> dict[str, Any]:
    models = [
        {
            "name": name,
            "kind": kind_of(model.measure),
            "scale": [band._asdict() for band in scale_of(model.measure)],
            "thresholds": _thresholds(model.measure),
        }
        for name, model in service.models.items()
    ]
    return {"models": models, "mostBytes": limits.MAX_BODY_BYTES}


def _thresholds(measure: Measure) -> dict[str, float]:
    """Where the sliders start. A model that has no threshold for repeats starts with exact copies."""
    repeats = 1 if measure.thresholds.dedupe is None else choose_threshold(measure, None, guard=True)
    return {"dedupe": repeats, "cluster": measure.thresholds.cluster}


@router.post("/page/compare")
async def compare(request: ExplainRequest, service: Serving) -> dict[str, Any]:
    measure, pair = service.model(request.model).measure, (request.left, request.right)
    return await service.jobs.run(lambda _: account_of(measure.explain(*pair), measure), size_of(pair))


@router.post("/page/heat")
async def heat_map(request: ExplainRequest, service: Serving) -> dict[str, Any] | None:
    """Each word of one text scored alone against each word of the other, which any measure can do."""
    rows, columns = _words(request.left), _words(request.right)
    if not rows or not columns or max(len(rows), len(columns)) > _MOST_WORDS_IN_A_MAP:
        return None
    lefts, rights = [row["text"] for row in rows for _ in columns], [column["text"] for column in columns]
    scores = await service.model(request.model).score(lefts, rights * len(rows))
    return {"rows": rows, "columns": columns, "scores": scores}


def _words(text: str) -> list[dict[str, Any]]:
    """Without punctuation, which would only pad the map."""
    spans = [
        (start, end) for start, end in word_spans(text) if not category(text[start]).startswith(("P", "C"))
    ]
    return [{"start": start, "end": end, "text": text[start:end]} for start, end in spans]
