"""Finding the texts that repeat no other, from their words alone, so that they need no score."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from samesay.language.signatures import signatures
from samesay.text import distinct_texts

_TEXTS_AT_ONCE = 1000

Signed = tuple[np.ndarray, np.ndarray]
"""Some texts' signatures end to end, and how many each text has."""

Spread = Callable[[Callable[[list[str]], Signed], list[list[str]]], Iterable[Signed]]


def find_loners(texts: Sequence[str], progress: Callable[[int], None], spread: Spread = map) -> np.ndarray:
    """For each text, whether it shares no signature with any other.

    `spread` is `map`, or the like of it on other processes.
    """
    distinct, entries = distinct_texts(texts)
    progress(len(texts) - len(distinct))
    chunks = [distinct[start : start + _TEXTS_AT_ONCE] for start in range(0, len(distinct), _TEXTS_AT_ONCE)]
    signed = []
    for part in spread(_sign, chunks):
        signed.append(part)
        progress(len(part[1]))
    codes, counts = map(np.concatenate, zip(*signed, strict=True))
    order = np.argsort(codes)
    repeated = np.flatnonzero(np.diff(codes[order]) == 0)
    owners = np.arange(len(distinct), dtype=np.int32).repeat(counts)
    alone = np.bincount(entries) == 1
    alone[owners[order[repeated]]] = alone[owners[order[repeated + 1]]] = False
    return alone[entries]


def _sign(texts: list[str]) -> Signed:
    found = list(map(signatures, texts))
    return np.fromiter(chain.from_iterable(found), np.uint64), np.fromiter(map(len, found), np.int32)
