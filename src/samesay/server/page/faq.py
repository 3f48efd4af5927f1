"""The page's tab for trying a FAQ."""

from typing import Any

from fastapi import APIRouter

from samesay.measure import Progress
from samesay.server.fields import Serving, Text
from samesay.server.page.accounts import diagram_of
from samesay.server.page.tables import OfFile, Position

router = APIRouter(include_in_schema=False)

_HITS = 5


class Question(OfFile):
    questions: Position | None
    answers: Position | None
    query: Text


@router.post("/page/faq")
async def ask(request: Question, service: Serving) -> list[dict[str, Any]]:
    """The best entries, each with the words that found it. An empty query only prepares the file."""
    upload, measure = service.uploads[request.file], service.model(request.model).measure

    def work(progress: Progress) -> list[dict[str, Any]]:
        index, entries = upload.index(request.questions, request.answers, measure, progress), []
        for hit in index.search(request.query, _HITS) if request.query.strip() else []:
            explanation = index.explain(request.query, hit)
            entries.append(
                hit.to_dict()
                | {
                    "row": upload.table.numbers[hit.position],
                    "diagram": diagram_of(explanation),
                    # An answer is meant to differ from its question.
                    "differences": explanation.differences if hit.matched == "text" else [],
                }
            )
        return entries

    return await service.jobs.run(work, upload.size + len(request.query))
