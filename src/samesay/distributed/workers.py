"""The workers of a Ray, as the commands and tasks see them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial

from ray.data import Dataset

from samesay.distributed import jobs
from samesay.distributed.sizing import plan_workers
from samesay.distributed.worker import ModelLoader
from samesay.files.cells import row_size
from samesay.files.table import Table
from samesay.files.tablefile import TableFile
from samesay.measure import Measure, Progress
from samesay.parallel import Item, Result, runs_within
from samesay.prepared import Prepared

# A piece is a few seconds of a core's work: enough to fill the encoder's batches, and little to do again.
_PIECE_CHARACTERS = 250_000
_PIECE_ROWS = 2048
# Smaller jobs get smaller pieces, so that the workers finish together.
_PIECES_FOR_EACH = 8


class RayWorkers:
    """As many workers as the nodes have room for, each with `threads` CPUs and, if `gpu`, one GPU.

    `load(threads)` gives a worker its copy of `measure`.
    """

    def __init__(
        self, measure: Measure, load: Callable[[int], Measure], threads: int | None, gpu: bool
    ) -> None:
        self._measure, self._gpus = measure, int(gpu)
        self._count, self._threads = plan_workers(jobs.node_sizes(), threads, gpu)
        self._loader = ModelLoader(partial(load, self._threads), measure.name, measure.identity)

    def prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        if not texts:
            return self._measure.prepare([])
        sizes = list(map(len, texts))
        pieces = [texts[run] for run in runs_within(sizes, self._share(sum(sizes), _PIECE_CHARACTERS))]
        parts = []
        with closing(self._run(jobs.from_pieces(pieces), _prepare, len(pieces))) as results:
            for part in results:
                parts.append(part)
                progress(len(part))
        return Prepared.concatenate(parts)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        return jobs.results(jobs.with_function(jobs.from_pieces(items), work)) if items else iter(())

    def map_rows(
        self, work: Callable[[Measure, Table], Result], file: TableFile, rows: int
    ) -> Generator[Result, None, None]:
        """`work(model, chunk)` for the chunks of a file of this many rows."""
        source = partial(_pieces, file.portable or file, self._share(rows, _PIECE_ROWS))
        return self._run(jobs.from_source(source), work, rows)

    def _share(self, total: int, most: int) -> int:
        return min(total // (self._count * _PIECES_FOR_EACH) + 1, most)

    def _run(self, pieces: Dataset, work: Callable[..., Result], most: int) -> Generator[Result, None, None]:
        count = min(self._count, most)
        return jobs.results(jobs.with_model(pieces, work, self._loader, count, self._threads, self._gpus))


def _prepare(measure: Measure, texts: Sequence[str]) -> Prepared:
    return measure.prepare(texts)


def _pieces(file: TableFile, rows: int) -> Iterator[Table]:
    for chunk in file.chunks(rows):
        runs = runs_within(map(row_size, chunk.rows), 2 * _PIECE_CHARACTERS)
        yield from [chunk] if len(runs) == 1 else (chunk.take(range(run.start, run.stop)) for run in runs)
