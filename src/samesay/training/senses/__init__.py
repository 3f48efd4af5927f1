"""Training the vectors behind `structure` from plain text, with no labels and no torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from samesay.errors import InputError
from samesay.parallel import map_threads, thread_count
from samesay.structure.tables import Tables
from samesay.structure.vectors import SenseVectors
from samesay.training.senses.corpus import Corpus, read_corpus
from samesay.training.senses.feeling import learn_feeling
from samesay.training.senses.slots import learn_senses
from samesay.training.senses.statistics import count_pairs, familiar_pairs, rarity
from samesay.training.stages import Stage, unseen


@dataclass(frozen=True)
class Options:
    epochs: int = 2
    """How many times words are described anew by the slots of their neighbours."""
    window: int = 1
    """The words of context on each side. Farther words tell more of topic, and less of slot."""
    senses: int = 4
    """The most senses that a word may have."""
    least_count: int = 4
    """Rarer words are learnt as part of a class, such as names or words in -ing."""
    directional: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name, most in (("epochs", 1000), ("window", 50), ("senses", 10), ("least_count", 1_000_000)):
            if not 1 <= getattr(self, name) <= most:
                raise InputError(f"`{name}` must be from 1 to {most:,}, not {getattr(self, name)}.")
        if self.seed < 0:
            raise InputError(f"`seed` must be 0 or more, not {self.seed}.")


def train_vectors(
    texts: Iterable[str],
    options: Options | None = None,
    threads: int | None = None,
    stage: Stage = unseen,
) -> SenseVectors:
    """Read `texts` once and learn from them. The same texts and `options` give the same vectors.

    `threads` defaults to the CPUs that the process may use, and `stage` shows the progress of each step.
    """
    if isinstance(texts, str | bytes):
        raise InputError("`texts` must be many strings, not one.")
    options, threads = options or Options(), thread_count(threads)
    with TemporaryDirectory(prefix="samesay-") as folder:
        with stage("Reading", None) as progress:
            corpus = read_corpus(texts, Path(folder), options.least_count, progress)
        with stage("Training", None):
            return learn_vectors(corpus, options, threads)


def learn_vectors(corpus: Corpus, options: Options, threads: int = 1) -> SenseVectors:
    """`train_vectors`, for a corpus that is already read."""
    tables: dict[str, np.ndarray] = {}
    for learnt in map_threads(lambda learn: learn(corpus, options), [_slot_tables, _feeling_table], threads):
        tables |= learnt
    return SenseVectors(corpus.vocabulary, Tables(**tables))


def _slot_tables(corpus: Corpus, options: Options) -> dict[str, np.ndarray]:
    pairs = count_pairs(corpus)
    keys, familiarity = familiar_pairs(pairs)
    for distance in range(2, options.window + 1):
        farther = count_pairs(corpus, distance)
        pairs = pairs.merged(farther._replace(counts=farther.counts / distance))
    senses = learn_senses(
        corpus,
        pairs,
        rounds=options.epochs,
        most_senses=options.senses,
        directional=options.directional,
        seed=options.seed,
    )
    rarities = rarity(corpus.counts, corpus.korean)
    return senses | {"rarity": rarities, "pairs": keys, "pair_familiarity": familiarity}


def _feeling_table(corpus: Corpus, options: Options) -> dict[str, np.ndarray]:
    return {"feeling": learn_feeling(corpus, options.seed)}
