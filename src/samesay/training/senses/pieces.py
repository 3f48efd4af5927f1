"""Learning Korean stems, particles and endings from raw words, with no tagger or dictionary."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from heapq import nlargest
from math import log

from samesay.structure.vocabulary import LONGEST_PIECE, split_hangul

_RUNS_STUDIED = 250_000
_ROUNDS = 3
_MOST_PIECES = 24_000
_LEAST_USE = 4.0
_COMMON_ENDINGS = 24


def learn_piece_costs(runs: Mapping[str, int]) -> dict[str, float]:
    """Fit a unigram model of pieces to counted runs of syllables, by cutting and recounting in turns.

    Counts are damped, so a piece earns its place by occurring in many different words.
    """
    studied = {run: 1 + log(runs[run]) for run in nlargest(_RUNS_STUDIED, runs, key=runs.__getitem__)}
    uses: dict[str, float] = defaultdict(float)
    for run, weight in studied.items():
        for start in range(len(run)):
            uses[run[0] if start == 0 else "-" + run[start]] += weight
            for stop in range(start + 2, min(start + LONGEST_PIECE, len(run)) + 1):
                uses[run[start:stop]] += weight
    for remaining in range(_ROUNDS, 0, -1):
        costs = _costs(uses, _MOST_PIECES * remaining)
        uses = defaultdict(float)
        for run, weight in studied.items():
            for piece in split_hangul(run, costs):
                uses[piece] += weight
        _detach_endings(uses)
    return _costs(uses, _MOST_PIECES)


def _detach_endings(uses: dict[str, float]) -> None:
    """Split each piece that is a common ending on a stem commoner without it: 영화를, but not 고양이."""
    endings = nlargest(_COMMON_ENDINGS, (piece for piece in uses if piece[0] == "-"), key=uses.__getitem__)
    for piece in list(uses):
        stem, ending = piece[:-1], "-" + piece[-1]
        if len(stem) > 1 and ending in endings and uses.get(stem, 0) > uses[piece]:
            uses[stem] += uses[piece]
            uses[ending] += uses.pop(piece)


def _costs(uses: Mapping[str, float], most: int) -> dict[str, float]:
    kept = {piece: use for piece, use in Counter(uses).most_common(most) if use >= _LEAST_USE}
    total = sum(kept.values())
    return {piece: round(log(total / use), 2) for piece, use in kept.items()}
