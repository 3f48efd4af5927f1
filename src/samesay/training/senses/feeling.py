"""Learning how glad or unhappy each cue sounds, from the company that it keeps.

No label is read. Faces and a few seed words mark some texts as glad or unhappy, and a linear model learns to
tell the two kinds apart, mostly with the seeds hidden.
"""

from collections.abc import Iterator

import numpy as np

from samesay.structure.cues import FEELING_BUCKETS, STEPS, Cues, bucket, cue_hash, quantise_odds, text_numbers
from samesay.structure.tokens import GLAD_FACE, UNHAPPY_FACE, is_hangul
from samesay.structure.tone import MOODS, place_moods
from samesay.training.senses.corpus import Corpus
from samesay.training.senses.odds import Batch, fit_odds

GLAD_WORDS = frozenset(
    """love loved good great happy awesome nice best thanks amazing excellent cool glad beautiful wonderful
    enjoy yay perfect lovely""".split()
)
UNHAPPY_WORDS = frozenset(
    """hate bad sad sucks terrible awful worst horrible ugh hurts sick stupid miss sorry annoying disappointed
    unfortunately ㅠㅠ""".split()
)
# A Korean seed stands for every word that begins with it.
GLAD_STEMS = tuple("좋다 좋아요 좋네 좋았 재밌 멋진 최고 감동적 행복 감사 훌륭 만족".split())
UNHAPPY_STEMS = tuple("나쁜 최악 싫 지루 짜증 실망 별로 재미없 쓰레기 힘들 불편".split())

_SEED_ODDS = 2.5
_HIDDEN_SEEDS = 0.8
_EPOCHS, _RATE, _DAMPING = 3, 0.1, 1.0
_NEGATING_ODDS = 3.5
# How far after a negation, or before it, a seed is negated: for other scripts, then for Korean.
_SCOPES = ((1, 2, 3), (1, -1, -2))


def learn_feeling(corpus: Corpus, seed: int) -> np.ndarray:
    """The table `Tables.feeling`."""
    cues, random = Cues.of(corpus.spellings), np.random.default_rng(seed)
    seeds = np.array([0, *map(_seed, corpus.spellings)], np.int8)
    korean = np.array([False, *map(is_hangul, corpus.spellings)])
    marked = []
    for stream in corpus:
        seeded = _take_texts(stream, _sums(stream, seeds[stream] != 0) > 0)
        scripts = (_sums(seeded, korean[seeded]) > 0).astype(np.intp)
        marked.append((seeded, scripts, _feelings(seeded, scripts, seeds[seeded], cues)))

    # Each script gives as many glad texts as unhappy ones, so that being common says nothing of feeling.
    counts = sum(np.bincount(3 * scripts + feelings + 1, minlength=6) for _, scripts, feelings in marked)
    counts = np.reshape(counts, (2, 3))
    chances = counts[:, ::2].min(1, keepdims=True) / np.maximum(counts, 1) * (1, 0, 1)

    def batches() -> Iterator[Batch]:
        for seeded, scripts, feelings in marked * _EPOCHS:
            drawn = random.random(len(scripts)) < chances[scripts, feelings + 1]
            stream = _take_texts(seeded, drawn)
            stream = stream[(seeds[stream] == 0) | (random.random(len(stream)) > _HIDDEN_SEEDS)]
            yield stream, cues.buckets(stream, FEELING_BUCKETS), (feelings[drawn] > 0)[:, None]

    odds = np.zeros((FEELING_BUCKETS, 1), np.float32)
    whole = np.flatnonzero(seeds * ~korean)
    odds[bucket(cues.whole[whole], FEELING_BUCKETS), 0] = _SEED_ODDS * seeds[whole]
    for stems, sign in ((GLAD_STEMS, 1), (UNHAPPY_STEMS, -1)):
        hashes = np.array([cue_hash(f"<{stem}") for stem in stems], np.uint32)
        odds[bucket(hashes, FEELING_BUCKETS)] = sign * _SEED_ODDS
    fit_odds(odds, batches(), prior=0, rate=_RATE, damping=_DAMPING)
    return quantise_odds(odds[:, 0])


def _seed(word: str) -> int:
    if is_hangul(word):
        return word.startswith(GLAD_STEMS) - word.startswith(UNHAPPY_STEMS)
    if word in GLAD_WORDS or GLAD_FACE.fullmatch(word):
        return 1
    return -1 if word in UNHAPPY_WORDS or UNHAPPY_FACE.fullmatch(word) else 0


def _sums(stream: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(text_numbers(stream), values[1:])


def _take_texts(stream: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return stream[np.concatenate([[True], chosen[text_numbers(stream)]])]


def _feelings(stream: np.ndarray, scripts: np.ndarray, seeds: np.ndarray, cues: Cues) -> np.ndarray:
    """1 for a glad text and -1 for an unhappy one. "Not good" is unhappy; "not bad" is neither."""
    texts = np.concatenate([[-1], text_numbers(stream)])
    negations = place_moods(cues, stream)[:, MOODS.index("negation")] > _NEGATING_ODDS * STEPS
    negated = np.zeros(len(stream), bool)
    for script, shifts in enumerate(_SCOPES):
        negating = negations & (np.append(scripts, -1)[texts] == script)
        for shift in shifts:
            negated |= np.roll(negating, shift) & (np.roll(texts, shift) == texts)
    return np.sign(_sums(stream, np.where(negated, -np.maximum(seeds, 0), seeds))).astype(np.intp)
