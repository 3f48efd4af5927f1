"""A file dropped on the page: reading it, grouping its rows and writing the result."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from samesay.files.writing import table_bytes
from samesay.measure import Progress
from samesay.server.fields import Name, OwnRequest, Serving, Share
from samesay.server.preview import preview_clusters, preview_duplicates
from samesay.server.uploads import Upload
from samesay.tasks import clustering, deduping
from samesay.tasks.collection import Collection
from samesay.tasks.tables import cluster_table, dedupe_report

router = APIRouter(include_in_schema=False)


class Reading(BaseModel):
    name: Annotated[Name, Field(min_length=1)]
    sheet: Name | None = None
    encoding: Literal["utf-8", "cp949", "cp1252", "utf-16", "cp932", "gb18030"] | None = None
    separator: Literal[",", ";", "tab", "|", "none"] | None = None
    header: bool | None = None


@router.post("/page/file")
async def read(request: Request, reading: Annotated[Reading, Query()], service: Serving) -> dict[str, Any]:
    content, options = await request.body(), reading.model_dump(exclude={"name"})
    upload = await service.long_jobs.run(
        lambda progress: Upload.read(content, reading.name, options, progress)
    )
    return {
        "file": service.uploads.add(upload),
        "rows": len(upload.table),
        "columns": upload.table.keys,
        "column": upload.likely_column(),
        "remarks": upload.remarks,
        "thresholds": {"dedupe": deduping.DEFAULT_THRESHOLD, "cluster": clustering.DEFAULT_THRESHOLD},
    }


class OfFile(OwnRequest):
    file: Name


@router.post("/page/progress")
async def progress(request: OfFile, service: Serving) -> dict[str, int]:
    upload = service.uploads[request.file]
    return {"done": upload.done, "total": upload.total}


class Grouping(OfFile):
    task: Literal["dedupe", "cluster"]
    column: Annotated[int, Field(ge=0)]
    threshold: Share


@router.post("/page/groups")
async def groups(request: Grouping, service: Serving) -> dict[str, Any]:
    upload, measure = service.uploads[request.file], service.model(request.model).measure

    def work(progress: Progress) -> dict[str, Any]:
        texts = upload.collection(request.column, measure, progress)
        found = _group(request, texts, upload.track(progress, len(texts)))
        if isinstance(found, deduping.Deduplication):
            return preview_duplicates(found, texts.texts, upload.table.numbers)
        return preview_clusters(found, upload.table.numbers)

    return await service.long_jobs.run(work)


class Download(Grouping):
    suffix: Literal[".xlsx", ".csv", ".tsv", ".jsonl", ".parquet"]
    report: bool = False


@router.post("/page/download")
async def download(request: Download, service: Serving) -> Response:
    upload, measure = service.uploads[request.file], service.model(request.model).measure

    def work(progress: Progress) -> bytes:
        texts, table = upload.collection(request.column, measure, progress), upload.table
        found = _group(request, texts, upload.track(progress, len(texts)))
        if isinstance(found, clustering.Clustering):
            table = cluster_table(table, found)
        elif request.report:
            table = dedupe_report(table, found, table, request.column)
        else:
            table = table.take(found.kept)
        return table_bytes(table, request.suffix)

    return Response(await service.long_jobs.run(work), media_type="application/octet-stream")


def _group(
    request: Grouping, texts: Collection, progress: Progress
) -> deduping.Deduplication | clustering.Clustering:
    task = deduping.dedupe if request.task == "dedupe" else clustering.cluster
    return task(texts, threshold=request.threshold, progress=progress)
