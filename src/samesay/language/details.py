"""The small things in which twins, two texts with the same words, can still contradict each other.

They are a modal, a label such as the B of "gate B", "only" or "also", a direction, and a plain tense.
"""

from string import ascii_lowercase

import numpy as np

from samesay.language.english.vocabulary import GERUND, INFLECTED, PARTICIPLE, PAST_FORM
from samesay.language.korean.vocabulary import FINAL, ONGOING, RESULTING
from samesay.language.words import (
    CAN,
    CONTENT,
    FILLER,
    FUTURE,
    MAY,
    MUST,
    PAST,
    SHOULD,
    VERB,
    Reading,
    Word,
    word_code,
)

_FRAME, _FLAGS, _LABELS, _SOURCES, _GOALS = range(5)
_CAN, _MUST, _SHOULD, _MAY, _WILL, _ONLY, _ALSO, _LABEL = (1 << bit for bit in range(8))
_PAST, _FINITE, _ASPECT, _BE, _PAST_FORM, _PLACED, _MOVES = (1 << bit for bit in range(8, 15))
_MODALS = _CAN | _MUST | _SHOULD | _MAY | _WILL
# "You may" often means "you can", and so does 할 수 있겠어요.
_AGREEING = (_CAN | _MAY, _CAN | _WILL)
_MARKS = {CAN: _CAN, MUST: _MUST, SHOULD: _SHOULD, MAY: _MAY, FUTURE: _WILL, PAST: _PAST}
_LABEL_WORDS = frozenset([*ascii_lowercase, *"xs xxs xl xxl xxxl ii iii iv vi vii viii ix xi xii".split()])
# With other verbs, 앱에서 and 앱으로 say the same.
_MOTIONS = frozenset("가 오 출발 도착 이동 이사 옮기 들어가 들어오 나가 나오 돌아가 돌아오 부터 까지".split())

APART = dict.fromkeys(_LABEL_WORDS, _LABEL) | {
    "only": _ONLY,
    "also": _ALSO,
    "from": _MOVES,
    "부터": 0,
    "까지": 0,
}
"""Words that twins need not share, and the flags that they set."""

DETAILS = {PAST_FORM: _PAST_FORM, "source": _PLACED, "goal": _PLACED}
"""The flags that a word's role sets."""

DETAILS |= dict.fromkeys([FINAL, INFLECTED, "i", "we", "you", "they"], _FINITE)
DETAILS |= dict.fromkeys("am is are was were 'm 're".split(), _BE | _FINITE)
DETAILS |= dict.fromkeys([GERUND, PARTICIPLE, ONGOING, RESULTING, "been", "'ve"], _ASPECT)


def mark_details(key: str, role: str, optional: bool) -> int:
    """The flags that a tense or a mood sets."""
    if optional:
        return _ASPECT * (key == PAST)
    return _MUST | _SHOULD if key == MUST and role != "must" else _MARKS.get(key, 0)  # "Need to" is either.


def read_details(reading: Reading, frame: int, flags: int) -> tuple[int, ...]:
    """Five 16-bit numbers, from a code of all words but those `APART`, and the flags that the words set."""
    words, text = reading.words, reading.text
    # The lowest bits count the labels.
    labels = sum(word_code(word.key) << 2 | 1 for word in words if _is_label(word)) if flags & _LABEL else 0
    # Captions and headlines tell of the past in the present tense.
    if text.startswith(("a ", "an ", "A ", "An ")) or (
        text.endswith(("다", "다.")) and "니다" not in text[-3:]
    ):
        flags |= _ASPECT * (not flags & _PAST)
    sources = goals = 0
    if flags & _PLACED:
        sources, goals, moves = _korean_directions(words)
        flags |= _MOVES * moves
    elif flags & _MOVES or " to " in text.lower():
        sources, goals = _english_directions(words)
    return frame and frame % 65_521 + 1, flags, labels & 0xFFFF, sources, goals


def _is_label(word: Word) -> bool:
    return word.key in _LABEL_WORDS and word.kind != FILLER


def _english_directions(words: list[Word]) -> tuple[int, int]:
    """A bit for each of the first two words after each "from", and after each "to"."""
    found, preposition, wanted = {"from": 0, "to": 0}, "", 0
    for word in words:
        if word.key in found:
            preposition, wanted = word.key, 2
        elif wanted and word.kind in CONTENT:
            found[preposition] |= _bit(word.key)
            wanted -= 1
        elif wanted == 1:
            wanted = 0
    return found["from"], found["to"]


def _korean_directions(words: list[Word]) -> tuple[int, int, bool]:
    """The same for the last two words before each 에서 and 로, and whether anything moves."""
    found, moves = {"source": 0, "goal": 0}, False
    for at, word in enumerate(words):
        if word.role in found:
            previous = words[at - 1]
            bare = previous.kind in CONTENT and previous.kind != VERB and not previous.role
            found[word.role] |= _bit(word.key) | (_bit(previous.key) if bare else 0)
        elif word.key in _MOTIONS:
            moves = True
    return found["source"], found["goal"], moves


def _bit(key: str) -> int:
    return 1 << word_code(key) % 16


def are_twins(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return (ours[:, _FRAME] == theirs[:, _FRAME]) & (ours[:, _FRAME] != 0)


def compare_details(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, ...]:
    """For twins: whether they differ in tense, in a modal, as opposites, and in an added "only"."""
    a, b = ours[:, _FLAGS], theirs[:, _FLAGS]
    either, changed = a | b, a ^ b
    passive = _BE | _PAST_FORM
    tense = (changed & _PAST != 0) & (either & (_ASPECT | _MODALS) == 0) & (either & passive != passive)
    tense &= np.where(a & _PAST, b, a) & (_FINITE | _PAST_FORM) == _FINITE
    modal = (
        (a & changed & _MODALS != 0) & (b & changed & _MODALS != 0) & ~np.isin(changed & _MODALS, _AGREEING)
    )
    labels = ours[:, _LABELS] ^ theirs[:, _LABELS]
    label = (labels != 0) & (labels & 3 == 0)
    focused = _ONLY | _ALSO
    focus = (changed & focused == focused) & (a & focused != 0) & (b & focused != 0)
    there, back = _turned(ours, theirs), _turned(theirs, ours)
    direction = (there & back) | ((there | back) & (either & _MOVES != 0))
    return tense, modal, label | focus | direction, (changed & _ONLY != 0) & ~focus


def _turned(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Whether what we come from is only where they go to."""
    return ours[:, _SOURCES] & theirs[:, _GOALS] & ~theirs[:, _SOURCES] & ~ours[:, _GOALS] != 0
