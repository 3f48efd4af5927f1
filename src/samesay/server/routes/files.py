"""A file dropped on the page: reading it, grouping its rows and writing the result."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from samesay.files.writing import table_bytes
from samesay.measure import Progress
from samesay.server.fields import Name, OwnRequest, Serving, Share
from samesay.server.preview import preview_clusters, preview_duplicates
from samesay.server.service import Service
from samesay.server.uploads import Job, Upload
from samesay.tasks import clustering, deduping
from samesay.tasks.tables import cluster_table, dedupe_report

UPLOAD = "/page/file"

router = APIRouter(include_in_schema=False)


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
        "column": upload.likely_column(),
        "remarks": upload.remarks,
        "thresholds": {
            "dedupe": service.default.measure.thresholds.dedupe,
            "cluster": service.default.measure.thresholds.cluster,
        },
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

    def job(self, service: Service) -> Job:
        return Job(self.task, self.column, service.model(self.model).measure, self.threshold)


@router.post("/page/groups")
async def groups(request: Grouping, service: Serving) -> dict[str, Any]:
    upload, job = service.uploads[request.file], request.job(service)

    def work(progress: Progress) -> dict[str, Any]:
        found, texts = upload.group(job, progress)
        if isinstance(found, deduping.Deduplication):
            return preview_duplicates(found, texts, upload.table.numbers)
        return preview_clusters(found, upload.table.numbers)

    return await service.jobs.run(work, 0)


class Download(Grouping):
    suffix: Literal[".xlsx", ".csv", ".tsv", ".jsonl", ".parquet"]
    report: bool = False


@router.post("/page/download")
async def download(request: Download, service: Serving) -> Response:
    upload, job = service.uploads[request.file], request.job(service)

    def work(progress: Progress) -> bytes:
        (found, _), table = upload.group(job, progress), upload.table
        if isinstance(found, clustering.Clustering):
            return table_bytes(cluster_table(table, found), request.suffix)
        result = dedupe_report(table, found, table, job.column) if request.report else table.take(found.kept)
        return table_bytes(result, request.suffix)

    return Response(await service.jobs.run(work, 0), media_type="application/octet-stream")
