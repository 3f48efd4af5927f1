"""A table dropped on the page: reading it, grouping its rows and writing the result."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from samesay.errors import InputError
from samesay.files.table import Table
from samesay.files.writing import table_bytes
from samesay.measure import Progress
from samesay.server.fields import Name, OwnRequest, Serving, Share, counted
from samesay.server.page.accounts import account_of
from samesay.server.page.groups import cluster_groups, duplicate_groups, overruled
from samesay.server.page.uploads import Upload, likely_faq_columns, likely_text_column
from samesay.server.service import Service
from samesay.tasks.clustering import Clustering
from samesay.tasks.deduping import Deduplication
from samesay.tasks.tables import cluster_table, dedupe_report

UPLOAD = "/page/file"
_ROWS_WRITTEN_AT_ONCE = 500

router = APIRouter(include_in_schema=False)

Position = Annotated[int, Field(ge=0)]


class Reading(BaseModel):
    name: Annotated[Name, Field(min_length=1)]
    sheet: Name | None = None
    encoding: Literal["utf-8", "cp949", "cp1252", "utf-16", "cp932", "gb18030"] | None = None
    separator: Literal[",", ";", "tab", "|", "none"] | None = None
    header: bool | None = None


@router.post(UPLOAD)
async def read(request: Request, reading: Annotated[Reading, Query()], service: Serving) -> dict[str, Any]:
    content, options = await request.body(), reading.model_dump(exclude={"name"})
    upload = await service.jobs.run(
        lambda progress: Upload.read(content, reading.name, options, progress), len(content)
    )
    return {
        "file": service.uploads.add(upload),
        "rows": len(upload.table),
        "columns": upload.table.keys,
        "column": likely_text_column(upload.table),
        "faq": likely_faq_columns(upload.table),
        "remarks": upload.remarks,
    }


class OfFile(OwnRequest):
    file: Name


@router.post("/page/progress")
async def progress(request: OfFile, service: Serving) -> dict[str, int]:
    upload = service.uploads[request.file]
    return {"done": upload.done, "total": upload.total}


class OfColumn(OfFile):
    column: Position


@router.post("/page/column")
async def column(request: OfColumn, service: Serving) -> dict[str, Any]:
    """Prepares the texts, and gives them to the page once for all the results that point into them."""
    upload, measure = service.uploads[request.file], service.model(request.model).measure
    texts = await service.jobs.run(
        lambda progress: upload.collection(request.column, measure, progress), upload.size
    )
    return {"texts": texts.texts, "rows": upload.table.numbers}


class OfRows(OfColumn):
    left: Position
    right: Position


@router.post("/page/why")
async def why(request: OfRows, service: Serving) -> dict[str, Any]:
    """Two rows as they were compared, without the greetings that many share."""
    upload, measure = service.uploads[request.file], service.model(request.model).measure
    if max(request.left, request.right) >= len(upload.table):
        raise InputError(f"{upload.table.name} has only {len(upload.table):,} rows.")

    def work(progress: Progress) -> dict[str, Any]:
        column = upload.collection(request.column, measure, progress)
        pair = (column.boilerplate.strip(column.texts[at]) for at in (request.left, request.right))
        return account_of(measure.explain(*pair), measure)

    return await service.jobs.run(work, upload.size)


class Grouping(OfColumn):
    task: Literal["dedupe", "cluster"]
    threshold: Share | None = None

    def result(self, upload: Upload, service: Service, progress: Progress) -> Deduplication | Clustering:
        texts = upload.collection(self.column, service.model(self.model).measure, progress)
        return upload.group(texts, self.task, self.threshold, progress)


@router.post("/page/groups")
async def groups(request: Grouping, service: Serving) -> dict[str, Any]:
    upload = service.uploads[request.file]

    def work(progress: Progress) -> dict[str, Any]:
        found = request.result(upload, service, progress)
        return cluster_groups(found) if isinstance(found, Clustering) else duplicate_groups(found)

    return await service.jobs.run(work, upload.size)


class Download(Grouping):
    suffix: Literal[".xlsx", ".csv", ".tsv", ".jsonl", ".parquet"]
    report: bool = False
    keep: Annotated[frozenset[Position], counted()] = frozenset()


@router.post("/page/download")
async def download(request: Download, service: Serving) -> Response:
    upload = service.uploads[request.file]

    def work(progress: Progress) -> bytes:
        found, table = request.result(upload, service, progress), upload.table
        if isinstance(found, Clustering):
            table = cluster_table(table, found)
        else:
            found = overruled(found, request.keep)
            table = (
                dedupe_report(table, found, table, request.column)
                if request.report
                else table.take(found.kept)
            )
        # Parquet takes its column types from the first chunk, and is written quickly in any case.
        return table_bytes(
            table if request.suffix == ".parquet" else _chunks(table, progress), request.suffix
        )

    return Response(await service.jobs.run(work, upload.size), media_type="application/octet-stream")


def _chunks(table: Table, progress: Progress) -> Iterator[Table]:
    for start in range(0, len(table) or 1, _ROWS_WRITTEN_AT_ONCE):
        yield (chunk := table.take(range(start, min(start + _ROWS_WRITTEN_AT_ONCE, len(table)))))
        progress(len(chunk))
