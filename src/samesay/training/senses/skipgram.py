"""The directional, multi-sense skip-gram with negative sampling."""

import numpy as np
from numba import njit

from samesay.compiled import compiler
from samesay.structure.senses import choose_senses
from samesay.structure.vectors import HALF, UNIT
from samesay.training.senses.corpus import Chunk

NEGATIVES = 5
SUBSAMPLING = 3e-4
_NOISE_SLOTS = 1 << 18
_USES_FOR_A_SENSE = 150
_SAME_SENSE = 0.8
_MOST_PULL = 3
_WIDEST_LOGIT = 8.0
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-_WIDEST_LOGIT, _WIDEST_LOGIT, 1024)))).astype(np.float32)


class SkipGram:
    """Each half of a sense predicts the words on its own side. Threads update the arrays without locks."""

    def __init__(self, counts: np.ndarray, window: int, directional: bool, seed: int) -> None:
        """`counts` has two rows: each word's uses in other texts, and in Korean texts."""
        self.window, self.directional = window, directional
        self.random = np.random.default_rng(seed)
        self.uses, self.script = counts.sum(0), counts.argmax(0)
        self.first_sense = np.arange(len(self.uses) + 1, dtype=np.int32)
        self.senses = (self.random.random((len(self.uses), 2 * HALF), np.float32) - 0.5) / HALF
        self.contexts = np.zeros_like(self.senses)
        ratio = SUBSAMPLING * (counts.sum(1, keepdims=True) + 1) / np.maximum(counts, 1)
        self.keep = np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)
        # Noise comes from the text's own script: telling Korean from English would teach nothing.
        mass = np.cumsum(counts**0.75, axis=1)
        slots = (np.arange(_NOISE_SLOTS) + 0.5) / _NOISE_SLOTS
        self.noise = np.array([np.searchsorted(row, slots * row[-1]) for row in mass], np.int32)

    def learn(self, chunk: Chunk, chooser: tuple[np.ndarray, ...], rate: float, seed: int) -> None:
        """One pass over a chunk. `chooser` is what `export` gave, and decides each word's sense."""
        chosen = choose_senses(chunk.words, *chooser)
        _learn(
            chunk.words, chosen, chunk.korean[chunk.text], self.senses, self.contexts, self.keep, self.noise,
            self.window, self.directional, np.float32(rate), np.uint64(seed),
        )  # fmt: skip

    def split_senses(self, most: int) -> None:
        """Give each common word several near copies of its vector, for its contexts to pull apart."""
        sizes = np.clip(self.uses // _USES_FOR_A_SENSE, 1, most)
        sizes[0] = 1
        self.senses = np.repeat(self.senses, sizes, axis=0)
        copies = np.repeat(sizes > 1, sizes)
        self.senses[copies] *= self.random.normal(1, 0.05, self.senses[copies].shape)
        self.first_sense = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)

    def merge_senses(self, sense_uses: np.ndarray) -> None:
        """Drop each sense that is seldom chosen, or that repeats a commoner sense of its word."""
        unit = self.export()[0].astype(np.float32) / (UNIT * 2**0.5)
        kept = np.ones(len(unit), bool)
        for word in np.flatnonzero(np.diff(self.first_sense) > 1):
            own = np.arange(*self.first_sense[word : word + 2])
            own = own[np.argsort(-sense_uses[own], kind="stable")]
            for rank, sense in enumerate(own[1:], 1):
                commoner = own[:rank][kept[own[:rank]]]
                distinct = (unit[commoner] @ unit[sense]).max() < _SAME_SENSE
                kept[sense] = distinct and sense_uses[sense] >= _USES_FOR_A_SENSE / 3
        self.senses = self.senses[kept]
        self.first_sense = np.concatenate([[0], np.cumsum(kept)])[self.first_sense].astype(np.int32)

    def export(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The senses, each word's first sense and the contexts, as scoring reads them."""
        scripts = np.repeat(self.script, np.diff(self.first_sense))
        return _quantise(self.senses, scripts), self.first_sense, _quantise(self.contexts, self.script)


def _quantise(vectors: np.ndarray, scripts: np.ndarray) -> np.ndarray:
    """Remove what all words of a script share, so that unrelated words have a cosine near 0."""
    centred = vectors.copy()
    for script in np.unique(scripts):
        centred[scripts == script] -= vectors[scripts == script].mean(0)
    halves = centred.reshape(-1, HALF)
    halves *= UNIT / np.maximum(np.linalg.norm(halves, axis=1, keepdims=True), 1e-9)
    return np.clip(np.rint(centred), -127, 127).astype(np.int8)


@njit(inline="always")
def _advance(state: np.uint64) -> np.uint64:
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@njit(inline="always")
def _uniform(state: np.uint64) -> np.float32:
    return np.float32(state >> np.uint64(40)) * np.float32(2.0**-24)


@compiler(fastmath=True)
def _learn(
    words: np.ndarray,
    chosen: np.ndarray,
    scripts: np.ndarray,
    senses: np.ndarray,
    contexts: np.ndarray,
    keep: np.ndarray,
    noise: np.ndarray,
    window: int,
    directional: bool,
    rate: np.float32,
    state: np.uint64,
) -> None:
    sense_halves, context_halves = senses.reshape(-1, HALF), contexts.reshape(-1, HALF)
    drawn = np.empty(NEGATIVES, np.uint32)
    targets = np.empty(NEGATIVES + window, np.uint32)
    errors = np.empty(NEGATIVES + window, np.float32)
    change = np.empty(HALF, np.float32)
    for at in range(len(words)):
        script = scripts[at]
        state = _advance(state)
        if words[at] == 0 or _uniform(state) > keep[script, words[at]]:
            continue
        # All of a word's neighbours share one draw of noise, which halves the work.
        for k in range(NEGATIVES):
            state = _advance(state)
            drawn[k] = noise[script, (state >> np.uint64(40)) % np.uint64(_NOISE_SLOTS)]
        for side in range(2):
            state = _advance(state)
            half = side if directional else int(state >> np.uint64(39)) & 1
            for k in range(NEGATIVES):
                targets[k] = 2 * drawn[k] + half
            count = NEGATIVES
            for distance in range(1, 2 + int(_uniform(state) * window)):
                neighbour = words[at + (2 * side - 1) * distance]
                state = _advance(state)
                # The nearest word always counts, however common: function words are what shows structure.
                if distance == 1 or _uniform(state) < keep[script, neighbour]:
                    targets[count] = 2 * neighbour + half
                    count += 1
                if neighbour == 0:
                    break
            sense = np.uint32(2 * chosen[at] + half)
            _update(sense_halves, sense, context_halves, targets, count, errors, change, rate)


@njit(inline="always")
def _update(
    senses: np.ndarray,
    sense: np.uint32,
    contexts: np.ndarray,
    targets: np.ndarray,
    count: int,
    errors: np.ndarray,
    change: np.ndarray,
    rate: np.float32,
) -> None:
    """One gradient step: away from the first `NEGATIVES` targets, and towards the rest."""
    neighbours = count - NEGATIVES
    step = np.float32(rate * min(1.0, _MOST_PULL / neighbours))
    for k in range(count):
        target, logit = targets[k], np.float32(0)
        for d in range(HALF):
            logit += senses[sense, d] * contexts[target, d]
        slot = (logit + _WIDEST_LOGIT) * (len(_SIGMOID) / (2 * _WIDEST_LOGIT))
        chance = _SIGMOID[min(max(int(slot), 0), len(_SIGMOID) - 1)]
        errors[k] = step * (-neighbours * chance if k < NEGATIVES else 1 - chance)
    for d in range(HALF):
        change[d] = 0
    for k in range(count):
        target, error = targets[k], errors[k]
        for d in range(HALF):
            change[d] += error * contexts[target, d]
        for d in range(HALF):
            contexts[target, d] += error * senses[sense, d]
    for d in range(HALF):
        senses[sense, d] += change[d]
