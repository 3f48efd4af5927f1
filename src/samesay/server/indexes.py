"""Saved indexes, as the search route calls them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from samesay.errors import InputError
from samesay.measure import Measure, Progress
from samesay.server.answers import check_answer, echoed, mean_length
from samesay.server.batching import Batcher
from samesay.server.jobs import Jobs, size_of
from samesay.tasks import stored
from samesay.tasks.index import Index
from samesay.tasks.records import Where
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


class Options(NamedTuple):
    """The arguments of `Index.search` besides its queries."""

    k: int
    threshold: float
    where: Where | None


class ServedIndex:
    def __init__(self, name: str, index: Index, jobs: Jobs, count_batch: Callable[[int], None]) -> None:
        self.name, self.index = name, index
        self._mean_length = mean_length(index.texts)
        self._searching = Batcher(self._search, jobs, count_batch)

    async def search(self, queries: Sequence[str], options: Options) -> list[list[Hit]]:
        hits = len(queries) * min(options.k, len(self.index))
        check_answer(hits, hits * self._mean_length)
        found = await self._searching.run(
            [(query, options) for query in queries], size_of(queries) + hits * _SIZE_OF_A_HIT
        )
        check_answer(hits, echoed(hit for own in found for hit in own))
        return found

    def _search(self, asked: Sequence[tuple[str, Options]], progress: Progress) -> list[list[Hit]]:
        """A larger `k` looks deeper, so unlike options are searched apart: no hits depend on the batch."""
        found: list[list[Hit]] = []
        for (k, threshold, where), alike in groupby(asked, key=itemgetter(1)):
            queries = [query for query, _ in alike]
            found += self.index.search(queries, k, threshold=threshold, where=where, progress=progress)
        return found
