"""Training Word2Vec on morphemes, and reshaping its vectors for matching."""

from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from samesay.architectures.word_vectors import WordVectors
from samesay.encoders.pooling import unit
from samesay.errors import InputError
from samesay.measure import Progress
from samesay.parallel import thread_count
from samesay.training.stages import Stage, unseen

WIDTH = 768
# A small corpus is read more often than a large one, so that each trains on about this many morphemes.
_MORPHEMES_TO_READ, _LEAST_EPOCHS, _MOST_EPOCHS = 22_000_000, 3, 30
_MOST_WORDS, _COMMON_WORDS = 100_000, 15_000
_HALF_WEIGHT_SHARE = 1e-4


class _CountEpochs(CallbackAny2Vec):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._progress(1)


def run_word2vec(
    morphemes: Path, seed: int = 0, threads: int | None = None, stage: Stage = unseen
) -> Word2Vec:
    """Skip-gram with negative sampling, on a file from `write_morphemes`."""
    model = Word2Vec(
        vector_size=WIDTH,
        sg=1,
        alpha=0.05,
        sample=1e-4,
        min_count=2,
        max_final_vocab=_MOST_WORDS,
        seed=seed,
        workers=thread_count(threads),
    )
    model.build_vocab(corpus_file=str(morphemes))
    if not len(model.wv):
        raise InputError("No word occurs twice in the texts, so no word vectors can be learnt. Add a corpus.")
    total = model.corpus_total_words
    epochs = int(np.clip(round(_MORPHEMES_TO_READ / total), _LEAST_EPOCHS, _MOST_EPOCHS))
    with stage("Learning word vectors", epochs) as progress:
        model.train(
            corpus_file=str(morphemes), total_words=total, epochs=epochs, callbacks=[_CountEpochs(progress)]
        )
    return model


def learn_word_vectors(
    morphemes: Path, seed: int = 0, threads: int | None = None, stage: Stage = unseen
) -> WordVectors:
    model = run_word2vec(morphemes, seed, threads, stage)
    return refine(model.wv.index_to_key, model.wv.vectors, model.wv.expandos["count"])


def refine(words: list[str], vectors: np.ndarray, counts: np.ndarray) -> WordVectors:
    """Centre and whiten the vectors, and make each as long as its word is rare. Common words come first."""
    shares = (counts / counts.sum()).astype(np.float32)
    vectors = unit(vectors)
    common, weights = vectors[:_COMMON_WORDS], np.sqrt(shares[:_COMMON_WORDS])
    centre = np.average(common, 0, weights)
    spread = (common - centre) * np.sqrt(weights / weights.sum())[:, None]
    variances, axes = np.linalg.eigh(spread.T @ spread)
    directions = unit((vectors - centre) @ (axes / np.sqrt(variances + 1e-5))[:, ::-1].copy())

    lengths = np.sqrt(_HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + shares))
    table = np.zeros((len(words) + 1, WIDTH), np.float16)
    table[1:] = directions * (lengths / lengths.max())[:, None]
    return WordVectors(words, table)
