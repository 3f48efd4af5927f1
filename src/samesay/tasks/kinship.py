"""Finding which texts could repeat each other, from their words alone, so that the rest need no score."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from samesay.language.signatures import signatures
from samesay.text import distinct_texts

_TEXTS_AT_ONCE = 1000
_WORDS = 4

Signed = tuple[np.ndarray, np.ndarray]
"""Some texts' signatures end to end, and how many each text has."""

Spread = Callable[[Callable[[list[str]], Signed], list[list[str]]], Iterable[Signed]]


def find_kin(texts: Sequence[str], progress: Callable[[int], None], spread: Spread = map) -> np.ndarray:
    """A row of bits for each text, one for each signature that it shares with another text.

    Two texts can be repeats only if they have a bit in common, so a row of zeros repeats nothing.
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
    shared = (np.bincount(entries) > 1)[owners]
    shared[order[repeated]] = shared[order[repeated + 1]] = True
    codes, kin = codes[shared], np.zeros((len(distinct), _WORDS), np.uint64)
    np.bitwise_or.at(kin, (owners[shared], (codes // 64 % _WORDS).astype(int)), np.uint64(1) << codes % 64)
    return kin[entries]


def _sign(texts: list[str]) -> Signed:
    found = list(map(signatures, texts))
    return np.fromiter(chain.from_iterable(found), np.uint64), np.fromiter(map(len, found), np.int32)
