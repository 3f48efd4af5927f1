"""Our own routes for two tables, and for two documents."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictBool

from samesay.measure import Progress
from samesay.server.answers import check_answer, echoed
from samesay.server.fields import (
    PLAIN,
    SHAPED,
    Cell,
    Name,
    OwnRequest,
    Serving,
    Share,
    Text,
    counted,
    shaped_if,
)
from samesay.server.jobs import size_of
from samesay.spans import Span
from samesay.tasks import documents, matching
from samesay.tasks.searching import Hit

router = APIRouter(tags=["samesay"])

Row = Annotated[Annotated[Text, PLAIN] | Annotated[dict[Name, Cell], SHAPED], shaped_if(dict)]
Columns = Annotated[Annotated[Name, PLAIN] | Annotated[list[Name], counted(1, 20), SHAPED], shaped_if(list)]


class MatchRequest(OwnRequest):
    left: Annotated[list[Row], counted(), Field(examples=[["Sony WH-1000XM5 headphones, black"]])]
    right: Annotated[list[Row], counted(), Field(examples=[["WH1000XM5 Sony black", "WH1000XM4 Sony black"]])]
    on: Annotated[Columns | None, Field(description="The columns to read, of rows that are objects.")] = None
    right_on: Annotated[Columns | None, Field(description="Those of `right`, if their names differ.")] = None
    threshold: Share = matching.DEFAULT_THRESHOLD
    one_to_one: Annotated[StrictBool, Field(description="Whether a right row serves one left row only.")] = (
        True
    )


class Matched(BaseModel):
    matches: list[Hit | None]
    doubtful: list[matching.Doubtful]
    unmatched_left: list[int]
    unmatched_right: list[int]


@router.post("/v1/match")
async def match(request: MatchRequest, service: Serving) -> Matched:
    """For each row of `left`, its match in `right` or null. Doubtful rows are listed apart."""
    measure = service.model(request.model).measure

    def work(progress: Progress) -> Matched:
        found = matching.match(
            request.left,
            request.right,
            measure,
            on=request.on,
            right_on=request.right_on,
            threshold=request.threshold,
            one_to_one=request.one_to_one,
            progress=progress,
        )
        check_answer(len(found), echoed([*filter(None, found), *(doubt.hit for doubt in found.doubtful)]))
        return Matched(
            matches=found,
            doubtful=found.doubtful,
            unmatched_left=found.unmatched_left,
            unmatched_right=found.unmatched_right,
        )

    return await service.jobs.run(work, size_of([str(row) for row in request.left + request.right]))


class CompareRequest(OwnRequest):
    left: Annotated[str, Field(examples=["Delivery is free. Returns take 30 days."])]
    right: Annotated[str, Field(examples=["Returns take 14 days. Delivery costs nothing."])]
    threshold: Share = documents.DEFAULT_THRESHOLD

    def compare(self, service: Serving, progress: Progress) -> documents.Comparison:
        measure = service.model(self.model).measure
        return documents.compare_documents(
            self.left, self.right, measure, threshold=self.threshold, progress=progress
        )


class Compared(BaseModel):
    precision: float
    recall: float
    f1: float
    counts: dict[str, int]
    links: list[documents.SentenceLink]
    unmatched: list[Span]


@router.post("/v1/compare")
async def compare(request: CompareRequest, service: Serving) -> Compared:
    """Which sentences of two documents are the same, reworded, changed in a fact, moved, added or dropped."""

    def work(progress: Progress) -> Compared:
        found = request.compare(service, progress)
        fields: dict[str, Any] = {name: getattr(found, name) for name in Compared.model_fields}
        return Compared(**fields)

    return await service.jobs.run(work, size_of([request.left, request.right]))
