"""Files dropped on the page. They stay in memory for a while, so that a new threshold encodes nothing."""

import asyncio
import io
import secrets
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Self

from samesay.errors import InputError
from samesay.files.cells import row_size
from samesay.files.columns import find_text
from samesay.files.reading import open_table
from samesay.files.table import Table
from samesay.measure import Measure, Progress
from samesay.server import limits
from samesay.server.jobs import size_of
from samesay.server.refusals import Refusal
from samesay.tasks.clustering import Clustering, cluster
from samesay.tasks.collection import Collection
from samesay.tasks.deduping import Deduplication, dedupe

_ROWS_AT_ONCE = 1_000


Grouped = tuple[Deduplication | Clustering, list[str]]
"""A task's result, and the texts that its positions point into."""


@dataclass(frozen=True)
class Job:
    task: Literal["dedupe", "cluster"]
    column: int
    measure: Measure
    threshold: float


@dataclass
class Upload:
    table: Table
    remarks: list[str]
    done: int = 0
    total: int = 0
    """How far the latest job on this file has come, and has to go."""

    _prepared: tuple[int, Collection] | None = None
    _last: tuple[Job, Grouped] | None = None

    @classmethod
    def read(cls, content: bytes, name: str, options: dict[str, Any], progress: Progress) -> Self:
        """`name` only tells the format and appears in messages. It is never opened."""
        chunks, rows, size = [], 0, 0
        with open_table(
            io.BytesIO(content), name=name, max_bytes=limits.MAX_UNPACKED_BYTES, **options
        ) as file:
            for chunk in file.chunks(_ROWS_AT_ONCE):
                # A workbook or Parquet file stores a text once, however many rows repeat it.
                rows, size = rows + len(chunk), size + sum(map(row_size, chunk.rows))
                if rows > limits.MAX_TEXTS or rows * len(chunk.columns) > limits.MAX_FILE_CELLS:
                    raise InputError(
                        f"{name} is past the page's limit of {limits.MAX_TEXTS:,} rows or "
                        f"{limits.MAX_FILE_CELLS:,} cells. The dedupe and cluster commands take larger files."
                    )
                if size > limits.MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{name} unpacks to over the limit of {limits.MAX_UNPACKED_BYTES:,} bytes."
                    )
                chunks.append(chunk)
                progress(len(chunk))
            return cls(Table.joined(chunks), file.remarks)

    def likely_column(self) -> int | None:
        with suppress(InputError):
            return find_text(self.table)
        return None

    def group(self, job: Job, progress: Progress) -> Grouped:
        """The last result is kept, so that downloading it repeats no work."""
        last = self._last
        if last is None or last[0] != job:
            texts = self._collection(job.column, job.measure, progress)
            task = dedupe if job.task == "dedupe" else cluster
            found = task(texts, threshold=job.threshold, progress=self._track(progress, len(texts)))
            last = self._last = job, (found, texts.texts)
        return last[1]

    def _track(self, progress: Progress, total: int) -> Progress:
        self.done, self.total = 0, total

        def advance(count: int) -> None:
            self.done += count
            progress(count)

        return advance

    def _collection(self, column: int, measure: Measure, progress: Progress) -> Collection:
        """The column as `measure` prepared it, which is kept until another column or model is asked for."""
        if (kept := self._prepared) and kept[0] == column and kept[1].model is measure:
            return kept[1]
        if column >= len(self.table.columns):
            raise InputError(f"{self.table.name} has only {len(self.table.columns):,} columns.")
        texts = self.table.texts(column)
        if size_of(texts) > limits.MAX_REQUEST_CHARACTERS:
            raise InputError(f"The column is past the limit of {limits.MAX_REQUEST_CHARACTERS:,} characters.")
        collection = Collection.build(texts, measure, progress=self._track(progress, len(texts)))
        self._prepared = column, collection
        return collection


class Uploads:
    """The most recently used files, each under a key that only its sender knows."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Upload, asyncio.TimerHandle]] = OrderedDict()

    def add(self, upload: Upload) -> str:
        if len(self._kept) == limits.KEPT_FILES:
            self._drop(next(iter(self._kept)))
        key = secrets.token_urlsafe()
        self._keep(key, upload)
        return key

    def __getitem__(self, key: str) -> Upload:
        if key not in self._kept:
            raise Refusal(410, "The server no longer holds this file. Send it again.")
        return self._keep(key, self._drop(key))

    def _keep(self, key: str, upload: Upload) -> Upload:
        self._kept[key] = (
            upload,
            asyncio.get_running_loop().call_later(limits.KEPT_FILE_SECONDS, self._drop, key),
        )
        return upload

    def _drop(self, key: str) -> Upload:
        upload, expiry = self._kept.pop(key)
        expiry.cancel()
        return upload
