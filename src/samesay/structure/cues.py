"""The hashed features of each word, whose learnt log odds add up to a text's feeling and moods."""

from collections.abc import Sequence
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from samesay.structure.tokens import is_hangul, plain_digits

FEELING_BUCKETS = 2**20
STEPS = 16
"""Log odds are kept in a byte, in this many steps to 1."""

_EDGE, _ECHO, _ECHO_REACH = 1, np.uint32(2), 8
_DISTANCES = (2, 3)
_STEM = 5
_MIX = np.uint32(0x9E3779B1)


class Cues(NamedTuple):
    """Hashes of a word and of its first and last one, two and three syllables; 0 where it has none.

    Any other word than a Korean one stands whole for its first and last syllables.
    """

    whole: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, spellings: Sequence[str]) -> Self:
        """For the edge, and then each spelling."""
        rows = [(_EDGE, _EDGE, 0, 0, _EDGE, _EDGE, 0), *map(_hashes, map(plain_digits, spellings))]
        table = np.array(rows, np.uint32)
        return cls(table[:, 0], table[:, 1:4], table[:, 4:])

    def buckets(self, stream: np.ndarray, count: int, *, distant: bool = False) -> np.ndarray:
        """A row for each place in a stream of words: its word's cues, and those of the pair that it ends.

        A text's closing edge therefore belongs to it. Bucket 0 stands for no cue. With `distant`, there are
        also the cues of Korean frames that span other words.
        """
        whole, starts, ends = (np.take(hashes, stream, axis=0) for hashes in self)
        # A cue counts once, though the whole word may stand in several places.
        own = np.column_stack([starts, ends])
        own[own == whole[:, None]] = 0
        words = pair_hash(np.roll(whole, 1), whole)
        joints = pair_hash(np.roll(ends[:, :2], 1, axis=0), starts[:, :1])
        joints[joints == words[:, None]] = 0
        texts = np.cumsum(stream == 0)
        echoes = pair_hash(own[:, 3], _ECHO) * _echoes(own[:, 3], texts)
        found = [whole * (stream > 0), own, words, joints, echoes]
        if distant:
            found += _distant(own[:, 0], own[:, 3], own[:, 4], texts)
        return bucket(np.column_stack(found), count)


def _distant(start: np.ndarray, end: np.ndarray, last_two: np.ndarray, texts: np.ndarray) -> list[np.ndarray]:
    """A word's first syllable with an earlier ending (커피랑 녹차 중에), and the echo of a longer one."""
    found = [pair_hash(last_two, _ECHO) * _echoes(last_two, texts)]
    for back in _DISTANCES:
        within = (np.roll(texts, back) == texts) & (start > 0)
        found.append(pair_hash(np.roll(end, back), ~start) * within)
    return found


def _echoes(endings: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Whether each word ends as one shortly before it in its text does, as in a choice: 갈까 말까."""
    found = np.zeros(len(texts), bool)
    for back in range(1, _ECHO_REACH + 1):
        found[back:] |= (endings[back:] == endings[:-back]) & (texts[back:] == texts[:-back])
    return found


def cue_hash(cue: str) -> int:
    return crc32(cue.encode())


def _hashes(word: str) -> tuple[int, ...]:
    whole = cue_hash(word)
    if not is_hangul(word):
        return whole, whole, cue_hash(f"<{word[:_STEM]}") * (len(word) >= _STEM), 0, whole, whole, 0
    parts = (f"<{word[0]}", f"<{word[:2]}", f"<{word[:3]}", f"{word[-1]}>", f"{word[-2:]}>", f"{word[-3:]}>")
    first, first_two, first_three, last, last_two, last_three = map(cue_hash, parts)
    two, three = len(word) > 1, len(word) > 2
    return whole, first, first_two * two, first_three * three, last, last_two * two, last_three * three


def pair_hash(first: np.ndarray, second: np.ndarray | np.uint32) -> np.ndarray:
    mixed = first * _MIX
    return ((mixed ^ mixed >> 15) + second) * (first > 0)


def bucket(hashes: np.ndarray, count: int) -> np.ndarray:
    return (hashes % np.uint32(count - 1) + (hashes > 0)).astype(np.int32)


def quantise_odds(odds: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(STEPS * odds), -127, 127).astype(np.int8)


def text_numbers(stream: np.ndarray) -> np.ndarray:
    """For each place after the first in a stream of words, the number of the text that it is in or closes."""
    return np.cumsum(stream[:-1] == 0) - 1
