"""The page's tab for two documents."""

import io
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from samesay.files.documents import read_document
from samesay.measure import Progress
from samesay.server.fields import Name, Serving
from samesay.server.jobs import size_of
from samesay.server.routes.matching import CompareRequest
from samesay.tasks.comparison_page import changed_words, comparison_page
from samesay.tasks.documents import Change

UPLOAD = "/page/document"

router = APIRouter(include_in_schema=False)


@router.post(UPLOAD)
async def read(request: Request, name: Annotated[Name, Query()], service: Serving) -> dict[str, str]:
    """`name` only tells the format and appears in messages. It is never opened."""
    content = await request.body()
    text = await service.jobs.run(
        lambda _: read_document(Path(name), stream=io.BytesIO(content)), len(content)
    )
    return {"text": text}


@router.post("/page/changes")
async def changes(request: CompareRequest, service: Serving) -> dict[str, Any]:
    def work(progress: Progress) -> dict[str, Any]:
        found = request.compare(service, progress)
        return {"counts": found.counts, "changes": [_line(change, progress) for change in found.changes]}

    return await service.jobs.run(work, size_of([request.left, request.right]))


def _line(change: Change, progress: Progress) -> dict[str, Any]:
    progress(1)
    link = change.link
    return {
        "kinds": [change.kind, "moved"] if link and link.moved else [change.kind],
        "sides": changed_words(change),
        "reasons": list(map(str, link.differences)) if link else [],
    }


class Named(CompareRequest):
    names: tuple[Name, Name]


@router.post("/page/comparison")
async def comparison(request: Named, service: Serving) -> Response:
    """What `samesay compare --html` writes."""
    page = await service.jobs.run(
        lambda progress: comparison_page(request.compare(service, progress), *request.names),
        size_of([request.left, request.right]),
    )
    return Response(page, media_type="application/octet-stream")
