"""Our own routes for pairs of texts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.language import differences
from samesay.server.fields import Exact, OwnRequest, Serving, Text, TextOrTexts, as_list
from samesay.server.jobs import size_of
from samesay.spans import Difference

router = APIRouter(tags=["samesay"])


class ScoreRequest(OwnRequest):
    left: Annotated[TextOrTexts, Field(examples=["환불 되나요?"])]
    right: Annotated[TextOrTexts, Field(examples=["환불받고 싶어요"])]


class Scored(BaseModel):
    model: str
    score: float | list[float]


@router.post("/v1/score")
async def score(request: ScoreRequest, service: Serving) -> Scored:
    """Two texts give a score from 0 to 1. Two lists give a list, pair by pair."""
    model, single = service.model(request.model), isinstance(request.left, str)
    if single != isinstance(request.right, str):
        raise InputError(
            "Send two texts or two lists. For one text against many, call /similarity or /rerank."
        )
    scores = await model.score(as_list(request.left), as_list(request.right))
    return Scored(model=model.name, score=scores[0] if single else scores)


class PairRequest(Exact):
    left: Annotated[Text, Field(examples=["Pets are allowed"])]
    right: Annotated[Text, Field(examples=["Dogs aren't allowed"])]


class Differing(BaseModel):
    differences: list[Difference]


@router.post("/v1/differences")
async def find_differences(request: PairRequest, service: Serving) -> Differing:
    """Everything in which two texts differ, the gravest first, each with its `reason` in plain words."""
    pair = request.left, request.right
    return Differing(differences=await service.jobs.run(lambda _: differences(*pair), size_of(pair)))


class ExplainRequest(OwnRequest, PairRequest):
    pass


@router.post("/v1/explain")
async def explain(request: ExplainRequest, service: Serving) -> Explanation:
    """The score, the terms and words that made it, and what differs. Offsets count code points."""
    return await service.model(request.model).explain(request.left, request.right)
