"""An encoder with no network: a vector and two weights for each piece."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from samesay.encoders.pooling import unit
from samesay.encoders.protocol import Encoded, Encoder
from samesay.encoders.source import FolderSource
from samesay.encoders.spec import Vocabulary
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import SCALES, Weights
from samesay.parallel import checkpoint, thread_count
from samesay.prepared import Ragged
from samesay.storage.folders import reading

TABLE_FILE, VECTORS, WEIGHTS = "table.safetensors", "vectors", "weights"
TOKEN_WIDTH = 64
"""A piece is aligned by the start of its vector, and adds all of it to the sentence's."""

# Few enough that their vectors stay in the cache.
_PIECES_AT_ONCE = 4096
# About half of a call holds the interpreter's lock, so more would only take memory.
_MOST_CALLS = 3


@dataclass(frozen=True)
class TableSpec(Vocabulary):
    width: int


def read_table_spec(source: FolderSource) -> TableSpec:
    files = {name: source.folder / name for name in (TABLE_FILE, "tokenizer.json")}
    with reading(source):
        weights = Weights(files[TABLE_FILE])
        vocabulary, width = weights.check_shape(VECTORS, None, None)
        for name in (VECTORS + SCALES, WEIGHTS):
            weights.check_shape(name, vocabulary)
        identity = source.identify(list(files.values()))
    table, tokenizer = files.values()
    return TableSpec(source, identity, files, table, tokenizer, vocabulary, False, "", {}, width)


class Table(Encoder):
    pooling, precision = "mean", "int8"
    # Most of the time goes on words that a call has not yet met.
    characters_at_once = 900_000

    def __init__(self, spec: TableSpec, threads: int | None = None) -> None:
        self._arguments, self.identity, self.threads = (spec, threads), spec.identity, thread_count(threads)
        self.width, self.calls_at_once = spec.width, min(self.threads, _MOST_CALLS)
        self.splitter, weights = Splitter(spec, self.threads), Weights(spec.weights)
        self._levels, self._scales, self._weights = (
            weights.mapped(VECTORS),
            weights[VECTORS + SCALES],
            weights[WEIGHTS],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def encode(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> Encoded:
        tokens = self._levels[ids.values, :TOKEN_WIDTH]
        return Encoded(self.sentences(ids, opening, progress), tokens, self._weights[ids.values])

    def sentences(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> np.ndarray:
        lengths = ids.lengths
        vectors = np.empty((len(ids), self.width), np.float32)
        order = np.argsort(lengths, kind="stable")
        cuts = np.flatnonzero(np.diff(lengths[order] + lengths[order].cumsum() // _PIECES_AT_ONCE)) + 1

        # The texts of a part are equally long. An empty one reads as the start token.
        for texts in np.split(order, cuts) if len(ids) else ():
            checkpoint()
            pieces = ids.values[ids.offsets[texts, None] + np.arange(lengths[texts[0]])]
            pieces = pieces if pieces.size else np.tile(opening, (len(texts), 1))
            # Unlike BLAS, einsum sums a row in the same order whatever the batch.
            sums = np.einsum(
                "tp,tpw->tw", self._scales[pieces], self._levels.take(pieces, 0).astype(np.float32)
            )
            vectors[texts] = unit(sums)
        progress(len(ids))
        return vectors
