"""Saved indexes, as the search route calls them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from samesay.errors import InputError
from samesay.measure import Measure, Progress
from samesay.server.answers import check_answer, mean_length
from samesay.server.batching import Batcher, LongJobs, size_of
from samesay.tasks import stored
from samesay.tasks.index import Index
from samesay.tasks.searching import Hit

# Rescoring a hit's candidates takes about as long as encoding this many characters.
_SIZE_OF_A_HIT = 2


def open_indexes(
    folders: Iterable[Path], loaded: Sequence[Measure], threads: int | None, device: str = "cpu"
) -> dict[str, Index]:
    """Each index under its folder's name. One that was built with a model in `loaded` shares it."""
    by_identity = {measure.identity: measure for measure in loaded}
    indexes = {}
    for folder in (folder.expanduser().resolve() for folder in folders):
        if folder.name in indexes:
            raise InputError(f"Two indexes are called '{folder.name}'. Rename a folder.")
        identity = stored.saved_identity(folder)
        indexes[folder.name] = Index.load(
            folder, by_identity.get(identity) or stored.saved_model(folder, threads, device)
        )
    return indexes


def _characters(hit: Hit) -> int:
    return len(hit.text) + sum(len(str(value)) for value in hit.record.values())


class ServedIndex:
    def __init__(
        self, name: str, index: Index, long_jobs: LongJobs, count_batch: Callable[[int], None]
    ) -> None:
        self.name, self.index = name, index
        self._mean_length = mean_length(index.texts)
        self._searching = Batcher(self._search, long_jobs, count_batch)

    async def search(self, queries: Sequence[str], k: int) -> list[list[Hit]]:
        hits = len(queries) * min(k, len(self.index))
        check_answer(hits, hits * self._mean_length)
        found = await self._searching.run(
            [(query, k) for query in queries], size_of(queries) + hits * _SIZE_OF_A_HIT
        )
        check_answer(hits, sum(_characters(hit) for own in found for hit in own))
        return found

    def _search(self, asked: Sequence[tuple[str, int]], progress: Progress) -> list[list[Hit]]:
        """A larger `k` looks deeper, so each is searched apart: no request's hits depend on another's."""
        found = {
            k: iter(self.index.search([query for query, own in asked if own == k], k, progress=progress))
            for k in {k for _, k in asked}
        }
        return [next(found[k]) for _, k in asked]
