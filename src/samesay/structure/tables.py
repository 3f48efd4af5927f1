"""The arrays of a structure model."""

from typing import NamedTuple

import numpy as np

from samesay.storage.manifest import require

UNIT = 127
"""The length of each half of a sense. Whole numbers make every machine agree on a cosine."""

MOST_SENSES = 16


class Tables(NamedTuple):
    """Entry `w` of the vocabulary owns `senses[first_sense[w]:first_sense[w + 1]]`."""

    senses: np.ndarray
    """A sense's first half describes the word before it, and its second half the word after it."""
    first_sense: np.ndarray
    sense_priors: np.ndarray
    """The log of each sense's share of its word's uses, on the scale of a product with `contexts`."""
    openness: np.ndarray
    """For each sense, up to 255, how much of its slot rare words fill: much for nouns, none for `the`."""
    contexts: np.ndarray
    """What a neighbour says of a word that it precedes (first half) or follows (second half)."""
    context_rows: np.ndarray
    """For each entry, its row of `contexts`."""
    rarity: np.ndarray
    """For each entry, the negative log of its share of the words in its script."""
    pairs: np.ndarray
    """The sorted `pair_keys` of neighbouring words that the corpus repeats."""
    pair_familiarity: np.ndarray
    """Their log counts, up to 255."""
    feeling: np.ndarray
    """For each of the `cues`, its log odds of a glad text against an unhappy one."""


_TYPES = ("int8", "int32", "int16", "uint8", "int16", "int32", "float16", "int64", "uint8", "int8")


def pair_keys(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """One number for each two entries."""
    return firsts.astype(np.int64) << 32 | seconds


def check_tables(tables: Tables, entries: int) -> None:
    for name, table, kind in zip(Tables._fields, tables, _TYPES, strict=True):
        require(table.dtype == kind, f"{name} holds {table.dtype} instead of {kind}")
    first, sizes = tables.first_sense, np.diff(tables.first_sense)
    require(
        first.shape == (entries + 1,)
        and first[0] == 0
        and 0 < sizes.min() <= sizes.max() <= MOST_SENSES
        and tables.senses.ndim == 2
        and tables.senses.shape[1] % 2 == 0
        and tables.senses.shape[:1] == tables.sense_priors.shape == tables.openness.shape == (first[-1],)
        and tables.contexts.shape[1:] == tables.senses.shape[1:]
        and tables.context_rows.shape == tables.rarity.shape == (entries,)
        and 0 <= tables.context_rows.min() <= tables.context_rows.max() < len(tables.contexts)
        and tables.pairs.shape == tables.pair_familiarity.shape
        and tables.pairs.ndim == tables.feeling.ndim == 1
        and len(tables.feeling) > 1
        and tables.pairs[0] == 0,
        "its tables do not fit its vocabulary",
    )
