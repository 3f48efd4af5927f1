"""Training the vectors behind `structure` from plain text, with no labels and no torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from samesay.errors import InputError
from samesay.measure import Progress
from samesay.parallel import map_threads, thread_count
from samesay.structure.senses import choose_senses
from samesay.structure.vectors import SenseVectors, Tables
from samesay.training.senses.corpus import Corpus, read_corpus
from samesay.training.senses.feeling import learn_feeling
from samesay.training.senses.skipgram import SkipGram
from samesay.training.senses.statistics import count_pairs, count_words, rarity
from samesay.training.stages import Stage, unseen

_FIRST_RATE = 0.05


@dataclass(frozen=True)
class Options:
    epochs: int = 6
    window: int = 8
    senses: int = 3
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
    """Read `texts` once and learn from them. With one thread, the same input gives the same vectors."""
    if isinstance(texts, str | bytes):
        raise InputError("`texts` must be many strings, not one.")
    options, threads = options or Options(), thread_count(threads)
    with TemporaryDirectory(prefix="samesay-") as folder:
        with stage("Reading", None) as progress:
            corpus = read_corpus(texts, Path(folder), options.least_count, progress)
        with stage("Training", options.epochs * len(corpus.files)) as progress:
            return learn_vectors(corpus, options, threads, progress)


def learn_vectors(corpus: Corpus, options: Options, threads: int, progress: Progress) -> SenseVectors:
    """`train_vectors`, for a corpus that is already read."""
    counts = count_words(corpus)
    senses = learn_senses(corpus, counts, options, threads, progress)
    pairs, familiarity = count_pairs(corpus)
    word_feeling, pair_feeling = learn_feeling(corpus, pairs)
    tables = Tables(*senses, rarity(counts), word_feeling, pairs, familiarity, pair_feeling)
    return SenseVectors(corpus.vocabulary, tables)


def learn_senses(
    corpus: Corpus, counts: np.ndarray, options: Options, threads: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One vector a word for the first half of the epochs; then senses are chosen and trained in turns."""
    model = SkipGram(counts, options.window, options.directional, options.seed)
    chunks = len(corpus.files)

    def learn(chooser: tuple[np.ndarray, ...], job: tuple[int, int, int]) -> None:
        step, number, seed = job
        model.learn(corpus.chunk(number), chooser, _FIRST_RATE * (1 - step / (options.epochs * chunks)), seed)

    for epoch in range(options.epochs):
        if epoch == max(options.epochs // 2, 1):
            model.split_senses(options.senses)
        steps = range(epoch * chunks, (epoch + 1) * chunks)
        jobs = zip(
            steps, model.random.permutation(chunks), model.random.integers(2**62, size=chunks), strict=True
        )
        for _ in map_threads(partial(learn, model.export()), list(jobs), threads):
            progress(1)

    chooser, uses = model.export(), np.zeros(len(model.senses), np.int64)
    for chunk in corpus:
        uses += np.bincount(choose_senses(chunk.words, *chooser), minlength=len(uses))
    model.merge_senses(uses)
    return model.export()
