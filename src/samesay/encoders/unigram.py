"""The tokenizer of our own models, run on many words at once.

It gives the pieces that `tokenizers` gives for the same file, though in an exact tie (하 하하하, 하하하 하)
rounding may order them otherwise. That library takes five times as long over a word, and 0.2 s and 60 MB
to load a vocabulary: more than all else that a table of vectors needs.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Self

import msgspec
import numpy as np

from samesay.characters import code_points, is_hangul, is_syllable, lengths_of
from samesay.parallel import checkpoint
from samesay.prepared import Ragged

_MARK, _SPACE, _BREAK = map(ord, "▁ \n")
_START_ID, _UNKNOWN_ID, _UNKNOWN_PENALTY = 0, 3, 10.0
# What `recipes/meaning/vocabulary.py` writes: a word's start is marked, unless it is a longer Korean one.
_STARTS = {"Regex": " (?=[^가-힣ㄱ-ㅣ ]|[가-힣](?![가-힣]))"}
_NORMALIZERS = [{"type": "Prepend", "prepend": " "}, {"type": "Replace", "pattern": _STARTS, "content": " ▁"}]
_TEMPLATE = [{"SpecialToken": {"id": "<s>", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}}]

_MIX = np.uint64(0x9E3779B97F4A7C15)
_PREFIX_BITS, _SLOT_BITS = 21, 18


class _Model(msgspec.Struct):
    type: str = ""
    unk_id: int | None = None
    byte_fallback: bool | None = False
    vocab: msgspec.Raw = msgspec.Raw()


class _File(msgspec.Struct):
    model: _Model
    added_tokens: list[dict[str, Any]] = []
    normalizer: Any = None
    pre_tokenizer: Any = None
    post_processor: dict[str, Any] | None = None


class Unigram:
    """Pieces are known by a 64-bit hash of their characters."""

    start, closing, unknown = (_START_ID,), (), _UNKNOWN_ID

    def __init__(self, pieces: Sequence[str], scores: np.ndarray) -> None:
        points = code_points("".join(pieces))
        lengths = lengths_of(pieces)
        starts, hashes = lengths.cumsum() - lengths, np.ones(len(pieces), np.uint64)
        self._longest, self._may_begin = int(lengths.max()), np.zeros(1 << _PREFIX_BITS, bool)
        for place in range(self._longest):
            longer = np.flatnonzero(lengths > place)
            hashes[longer] = prefixes = (hashes[longer] ^ points[starts[longer] + place]) * _MIX
            self._may_begin[_top(prefixes, _PREFIX_BITS)] = True

        order = hashes.argsort()
        self._hashes, self._ids = np.append(hashes[order], ~np.uint64(0)), np.append(order, -1)
        counts = np.bincount(_top(hashes, _SLOT_BITS), minlength=1 << _SLOT_BITS)
        self._first_in_slot = (counts.cumsum() - counts).astype(np.int32)
        # The id −1 is a character that is no piece.
        self._scores = np.append(scores, scores.min() - _UNKNOWN_PENALTY)

    @classmethod
    def read(cls, content: bytes) -> Self | None:
        """From a `tokenizer.json`, or None if it is of any other kind than ours."""
        file = msgspec.json.decode(content, type=_File)
        model = file.model
        if not (
            (model.type, model.unk_id, model.byte_fallback) == ("Unigram", _UNKNOWN_ID, False)
            and file.normalizer == {"type": "Sequence", "normalizers": _NORMALIZERS}
            and file.pre_tokenizer == {"type": "WhitespaceSplit"}
            and (file.post_processor or {}).get("single") == _TEMPLATE
            and all(token["special"] for token in file.added_tokens)
        ):
            return None
        entries = msgspec.json.decode(model.vocab, type=list[_Entry])
        return cls([entry.piece for entry in entries], np.array([entry.score for entry in entries]))

    def fits(self, size: int) -> bool:
        """Whether it can belong to weights with this many tokens."""
        return size // 2 < len(self._ids) - 1 <= size

    def ids(self, text: str) -> list[int]:
        return self.cut(text.split())[0].values.tolist()

    def cut(self, words: Sequence[str]) -> tuple[Ragged, Callable[[], np.ndarray]]:
        """Each word's ids, and a function that gives the start and end of each piece in its word."""
        # Two breaks leave room for a mark, and for the end of the word before it.
        points = code_points("\n\n".join(["", *words, "\n" * self._longest])).astype(np.uint64)
        bounds = np.append(2, lengths_of(words) + 2).cumsum()
        inside = (points != _BREAK) & (points != _SPACE)
        firsts = np.flatnonzero(inside[1:] & ~inside[:-1]) + 1
        initial, second = points[firsts], points[firsts + 1]
        marked = ~is_hangul(initial) | (is_syllable(initial) & ~is_syllable(second))
        firsts -= marked
        points[firsts[marked]], inside[firsts] = _MARK, True
        origins = np.zeros(len(points), np.int64)
        origins[firsts] = firsts
        depths = (np.arange(len(points)) - np.maximum.accumulate(origins)) * inside

        starts, ends, ids = self._candidates(points, np.flatnonzero(inside))
        last = _best_paths(starts, ends, self._scores[ids], depths)
        chosen, ending = np.zeros(len(points), bool), np.flatnonzero(inside[:-1] & ~inside[1:]) + 1
        while len(ending):
            chosen[ending] = True
            ending = starts[last[ending]]
            ending = ending[depths[ending] > 0]
        path = last[chosen]
        starts, ends, ids = starts[path], ends[path], np.where(ids[path] < 0, _UNKNOWN_ID, ids[path])

        # Unknown characters in a row are one piece.
        apart = np.ones(len(ids) + 1, bool)
        apart[1:-1] = (ids[1:] != _UNKNOWN_ID) | (ids[:-1] != _UNKNOWN_ID) | (starts[1:] != ends[:-1])
        starts, ends = starts[apart[:-1]], ends[apart[1:]]
        pieces = Ragged(ids[apart[:-1]], starts.searchsorted(bounds - 1))

        def spans() -> np.ndarray:
            """A mark stands for the space before its word, or else for the first character."""
            return np.maximum(
                np.stack([starts, ends], 1) - bounds[:-1].repeat(pieces.lengths)[:, None], [0, 1]
            )

        return pieces, spans

    def _candidates(self, points: np.ndarray, letters: np.ndarray) -> tuple[np.ndarray, ...]:
        """The start, end and id of each letter, and of each longer piece that begins at one."""
        starts, hashes = letters, (points[letters] ^ np.uint64(1)) * _MIX
        found = [(starts, starts + 1, hashes)]
        while len(starts) and len(found) < self._longest:
            ends = starts + len(found)
            hashes = (hashes ^ points[ends]) * _MIX
            going = self._may_begin[_top(hashes, _PREFIX_BITS)].nonzero()[0]
            starts, hashes = starts[going], hashes[going]
            found.append((starts, ends[going] + 1, hashes))
        starts, ends, hashes = map(np.concatenate, zip(*found, strict=True))

        # Most slots hold one piece at most, which spares a binary search.
        places = self._first_in_slot[_top(hashes, _SLOT_BITS)].astype(np.int64)
        crowded = np.flatnonzero(self._hashes[places] < hashes)
        places[crowded] = self._hashes.searchsorted(hashes[crowded])
        ids = np.where(self._hashes[places] == hashes, self._ids[places], -1)
        kept = np.flatnonzero((ids >= 0) | (ends - starts == 1))
        return starts[kept], ends[kept], ids[kept]


class _Entry(msgspec.Struct, array_like=True, gc=False):
    piece: str
    score: float


def _top(hashes: np.ndarray, bits: int) -> np.ndarray:
    return (hashes >> (64 - bits)).view(np.int64)


def _best_paths(starts: np.ndarray, ends: np.ndarray, scores: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """The last piece of the best path to each place: Viterbi's algorithm, a step in all words at once."""
    steps = depths[starts]
    order = steps.astype(np.min_scalar_type(steps.max(initial=0))).argsort(kind="stable")
    starts, ends, scores = starts[order], ends[order], scores[order]
    best, last = np.zeros(len(depths)), np.zeros(len(depths), np.int64)
    best[ends] = -np.inf
    for first, stop in pairwise([0, *np.bincount(steps).cumsum().tolist()]):
        checkpoint()
        reached, totals = ends[first:stop], best[starts[first:stop]] + scores[first:stop]
        better = (totals > best[reached]).nonzero()[0]
        reached = reached[better]
        best[reached], last[reached] = totals[better], order[first:stop][better]
    return last
