"""Our own routes for collections of texts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictBool, StrictInt

from samesay.server.answers import check_answer, mean_length
from samesay.server.fields import (
    PLAIN,
    SHAPED,
    Count,
    Name,
    OwnRequest,
    Serving,
    Share,
    Texts,
    counted,
    shaped_if,
)
from samesay.server.jobs import size_of
from samesay.tasks import classifying, clustering, deduping

router = APIRouter(tags=["samesay"])

_TEXTS = Field(examples=[["Where is my card?", "where's my card", "Reset my PIN"]])


class DedupeRequest(OwnRequest):
    texts: Annotated[Texts, _TEXTS]
    against: Annotated[Texts | None, Field(description="Remove only the texts that repeat one of these.")] = (
        None
    )
    threshold: Share | None = None
    guard: Annotated[
        StrictBool,
        Field(description="Keep apart texts that differ in a word, an amount, negation, tense or mood."),
    ] = True


@router.post("/v1/dedupe")
async def dedupe(request: DedupeRequest, service: Serving) -> deduping.Deduplication:
    """The positions to keep, and for each of the others the text that it repeats."""
    measure = service.model(request.model).measure
    return await service.jobs.run(
        lambda progress: deduping.dedupe(
            request.texts,
            measure,
            threshold=request.threshold,
            against=request.against,
            guard=request.guard,
            progress=progress,
        ),
        size_of(request.texts) + size_of(request.against or []),
    )


class ClusterRequest(OwnRequest):
    texts: Annotated[Texts, _TEXTS]
    clusters: Annotated[
        Count | None, Field(description="Make exactly this many, in place of a threshold.")
    ] = None
    threshold: Share | None = None


class Clustered(BaseModel):
    labels: list[int]
    representatives: list[int]
    scores: list[float]
    keywords: list[list[str]]
    outliers: Annotated[
        list[int], Field(description="The texts that fit nowhere. They are the last cluster.")
    ]


@router.post("/v1/cluster")
async def cluster(request: ClusterRequest, service: Serving) -> Clustered:
    """Each text's cluster, the largest being 0, and each cluster's most typical text and keywords."""
    measure = service.model(request.model).measure
    found = await service.jobs.run(
        lambda progress: clustering.cluster(
            request.texts, request.clusters, threshold=request.threshold, model=measure, progress=progress
        ).to_dict(),
        size_of(request.texts),
    )
    return Clustered(**found)


Label = Annotated[Annotated[Name, PLAIN] | Annotated[StrictInt, SHAPED], shaped_if(int)]


class ClassifyRequest(OwnRequest):
    texts: Annotated[Texts, Field(examples=[["My card has not come"]])]
    examples: Annotated[Texts, _TEXTS]
    labels: Annotated[list[Label], counted(), Field(examples=[["card", "card", "pin"]])]
    threshold: Annotated[Share, Field(description="Below this score, the label is null: none of these.")] = (
        0.0
    )
    k: Annotated[Count, Field(description="How many of the nearest examples to return.")] = 3


class Classified(BaseModel):
    predictions: list[classifying.Prediction]


@router.post("/v1/classify")
async def classify(request: ClassifyRequest, service: Serving) -> Classified:
    """Each text's label, learnt from the labelled examples."""
    measure = service.model(request.model).measure
    hits = len(request.texts) * min(request.k, len(request.examples))
    check_answer(hits, hits * mean_length(request.examples))
    predictions = await service.jobs.run(
        lambda progress: classifying.classify(
            request.texts,
            request.examples,
            request.labels,
            measure,
            threshold=request.threshold,
            k=request.k,
            progress=progress,
        ),
        size_of(request.texts) + size_of(request.examples),
    )
    nearest = (example for prediction in predictions for example in prediction.nearest)
    check_answer(hits, sum(len(example.text) + len(str(example.label)) for example in nearest))
    return Classified(predictions=predictions)
