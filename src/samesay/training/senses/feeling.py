"""Learning how glad or unhappy each word and pair of words sounds, from the company that it keeps.

No label is read. Faces and a few seed words mark some texts as glad or unhappy, and everything else is
rated by how much more often it occurs in the one kind than in the other.
"""

import numpy as np
import regex

from samesay.structure.markers import NEGATION, marker
from samesay.structure.tokens import GLAD_FACE, UNHAPPY_FACE
from samesay.structure.vectors import find_pairs
from samesay.training.senses.corpus import Chunk, Corpus

GLAD_WORD = regex.compile(
    r"""(?x) love | loved | good | great | happy | awesome | nice | best | thanks | amazing | excellent
    | cool | glad | beautiful | wonderful | enjoy | yay
    | 좋다 | 좋아요 | 재밌다 | 재밌어요 | 멋진 | (최고|감동적|행복|감사|훌륭).*"""
)
UNHAPPY_WORD = regex.compile(
    r"""(?x) hate | bad | sad | sucks | terrible | awful | worst | horrible | ugh | hurts | sick
    | stupid | miss | sorry | annoying | disappointed | unfortunately
    | 나쁜 | (최악|싫|지루|짜증|실망|별로|재미없|쓰레기|힘들).*"""
)

STRONGEST = 2.5
"""The log odds of a seed, and the most for anything else."""

_PRIOR_TEXTS = 3.0

# How far after a negation, or before it, a seed is negated: for other scripts, then for Korean.
_SCOPES = ((1, 2, 3), (1, -1, -2))


def learn_feeling(corpus: Corpus, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log odds of glad against unhappy texts, for each word and each of `pairs`."""
    words = corpus.vocabulary.words
    seeds = np.array([_seed(word) for word in words])
    negations = np.array([marker(word) >= NEGATION for word in words])
    size = len(words) + len(pairs)
    counts = np.zeros((2, 2, size))  # By script, then unhappy and glad.
    for chunk in corpus:
        mood = _moods(chunk, seeds[chunk.words], negations[chunk.words])
        texts = np.concatenate([chunk.text, chunk.text[:-1]])
        items = np.concatenate([chunk.words, len(words) + find_pairs(pairs, chunk.words)])
        marked = (mood[texts] != 0) & (items != 0) & (items != len(words))
        texts, items = np.divmod(np.unique(texts[marked] * size + items[marked]), size)
        np.add.at(counts, (chunk.korean[texts], (mood[texts] > 0).astype(int), items), 1)

    # Give both moods of a script the same mass, so that being common says nothing of feeling.
    mass = counts.sum(2, keepdims=True)
    unhappy, glad = (counts * np.sqrt(mass.prod(1, keepdims=True)) / np.maximum(mass, 1)).sum(0)
    odds = np.log((glad + _PRIOR_TEXTS) / (unhappy + _PRIOR_TEXTS)).clip(-STRONGEST, STRONGEST)
    of_words = np.where(seeds, STRONGEST * seeds, odds[: len(words)])
    return of_words.astype(np.float32), odds[len(words) :].astype(np.float32)


def _seed(word: str) -> int:
    if GLAD_FACE.fullmatch(word) or GLAD_WORD.fullmatch(word):
        return 1
    return -1 if UNHAPPY_FACE.fullmatch(word) or UNHAPPY_WORD.fullmatch(word) else 0


def _moods(chunk: Chunk, seeds: np.ndarray, negations: np.ndarray) -> np.ndarray:
    """Above 0 for a glad text, and below for an unhappy one. "Not good" is unhappy; "not bad" is neither."""
    negated = np.zeros(len(seeds), bool)
    for script, shifts in enumerate(_SCOPES):
        negating = negations & (chunk.korean[chunk.text] == script)
        for shift in shifts:
            negated |= np.roll(negating, shift) & (np.roll(chunk.text, shift) == chunk.text)
    return np.bincount(chunk.text, np.where(negated, -np.maximum(seeds, 0), seeds))
