"""Files dropped on the page. They stay in memory for a while, so that a new threshold encodes nothing."""

import asyncio
import io
import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from samesay.errors import InputError
from samesay.files import names
from samesay.files.cells import row_size
from samesay.files.columns import find_pair, find_text
from samesay.files.reading import open_table
from samesay.files.table import Table
from samesay.measure import Measure, Progress
from samesay.server import limits
from samesay.server.jobs import Result, size_of
from samesay.server.refusals import Refusal
from samesay.tasks.clustering import Clustering, cluster
from samesay.tasks.collection import Collection
from samesay.tasks.deduping import Deduplication, dedupe
from samesay.tasks.index import Index

_ROWS_AT_ONCE = 1_000
_ANSWER_NAMES = frozenset(
    "a answer answers reply response solution 답 답변 답변내용 응답 대답 해결방법".split()
)


@dataclass
class Upload:
    table: Table
    size: int
    """In characters."""

    remarks: list[str]
    done: int = 0
    total: int = 0
    """How far the latest job on this file has come, and has to go."""

    _kept: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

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
            return cls(Table.joined(chunks), size, file.remarks)

    def collection(self, column: int, measure: Measure, progress: Progress) -> Collection:
        def build() -> Collection:
            texts = self._texts(column)
            return Collection.build(texts, measure, progress=self._track(progress, len(texts)))

        return self._latest("collection", (column, measure), build)

    def group(
        self, texts: Collection, task: str, threshold: float | None, progress: Progress
    ) -> Deduplication | Clustering:
        def run() -> Deduplication | Clustering:
            work = dedupe if task == "dedupe" else cluster
            return work(texts, threshold=threshold, progress=self._track(progress, len(texts)))

        return self._latest("groups", (texts, task, threshold), run)

    def index(
        self, questions: int | None, answers: int | None, measure: Measure, progress: Progress
    ) -> Index:
        def build() -> Index:
            sides = [None if column is None else self._texts(column) for column in (questions, answers)]
            report = self._track(progress, sum(len(side or ()) for side in sides))
            return Index.build(sides[0], measure, answers=sides[1], progress=report)

        return self._latest("index", (questions, answers, measure), build)

    def _latest(self, what: str, settings: Hashable, make: Callable[[], Result]) -> Result:
        """The last one of each thing is kept until it is asked for with other settings."""
        kept = self._kept.get(what)
        if kept is None or kept[0] != settings:
            kept = self._kept[what] = settings, make()
        return kept[1]

    def _texts(self, column: int) -> list[str]:
        if column >= len(self.table.columns):
            raise InputError(f"{self.table.name} has only {len(self.table.columns):,} columns.")
        texts = self.table.texts(column)
        if size_of(texts) > limits.MAX_REQUEST_CHARACTERS:
            raise InputError(f"The column is past the limit of {limits.MAX_REQUEST_CHARACTERS:,} characters.")
        return texts

    def _track(self, progress: Progress, total: int) -> Progress:
        self.done, self.total = 0, total

        def advance(count: int) -> None:
            self.done += count
            progress(count)

        return advance


def likely_text_column(table: Table, taken: Sequence[int] = ()) -> int | None:
    with suppress(InputError):
        return find_text(table, taken=taken)
    return None


def likely_faq_columns(table: Table) -> tuple[int | None, int | None]:
    """Those of the questions and of the answers: by name, or else in that order."""
    for answers, name in enumerate(table.columns):
        if names.key(name) in _ANSWER_NAMES:
            return likely_text_column(table, [answers]), answers
    with suppress(InputError):
        return find_pair(table)
    return likely_text_column(table), None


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
