"""What a score must know of a text, in arrays of fixed size, and where two texts contradict each other.

A conflict lowers a score, so in doubt there is none. `differences` errs the other way.
"""

import struct
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from samesay.language.amounts import Amount, find_amounts, may_hold_amount
from samesay.language.details import APART, DETAILS, are_twins, compare_details, mark_details, read_details
from samesay.language.english.vocabulary import BASE, DETERMINERS, GERUND, POSSESSIVES, forms
from samesay.language.korean.vocabulary import DONE, TOPIC
from samesay.language.negation import LIGHT_VERBS, negation_heads
from samesay.language.opposites import SIDES
from samesay.language.reading import read
from samesay.language.roles import Role
from samesay.language.units import DIMENSIONS
from samesay.language.words import (
    FILLER,
    FUTURE,
    HEARSAY,
    INTENT,
    MARKS,
    NAME,
    NEGATION,
    NOUN,
    NUMBER,
    PAST,
    PROPOSAL,
    QUESTION,
    QUESTION_WORDS,
    REQUEST,
    STOP,
    UNKNOWN,
    VERB,
    WISH,
    Reading,
    Word,
    word_code,
)
from samesay.parallel import checkpoint

CONFLICTS = ("amount", "lone_amount", "negation", "tense", "mood", "opposite", "same_amounts", "addition")
"""The columns of `conflicts`. `lone_amount` is only an omission, and `same_amounts` is an agreement.

An `addition` is one or two words that narrow a short text: 주문 취소 and 주문 부분 취소.
Where the words are otherwise the same, `opposite` also holds for another label or direction, or for "only"
against "also"; `mood` for another modal; and `tense` for a plain past against a plain present.
"""

FACTS = {
    "facts.words": (np.uint64, 10),
    "facts.stance": (np.uint16, 12),
    "facts.amounts": (np.uint16, 18),
}
"""The type and width of each array that `read_facts` gives."""

_MOST_AMOUNTS = 6
# A text's words are a Bloom filter of four 64-bit numbers. Two more hold the sides of its opposites,
# and the last four are a filter of those words that can narrow a meaning.
_FILTER_BITS, _PAIRS = 256, 64
_NARROWING_SHIFT = _FILTER_BITS + 2 * _PAIRS
_FLAG_SHIFT = _NARROWING_SHIFT + _FILTER_BITS
_WORD_BYTES, _FILTER = _FLAG_SHIFT // 8, (1 << _FILTER_BITS) - 1
_FLAGS, _NEGATIONS, _VERB, _NEGATED, _NEGATED_WITH, _AMOUNT_COUNT, _WORD_COUNT = range(7)
_DETAILS = slice(7, None)
_STANCE_WIDTH = FACTS["facts.stance"][1]
_PAST, _FUTURE, _ASKS, _ASKS_WHICH, _WANTS, _HEARSAY, _HEDGED = (1 << bit for bit in range(7))
_MARK_FLAGS = {PAST: _PAST, FUTURE: _FUTURE, QUESTION: _ASKS, HEARSAY: _HEARSAY}
_MARK_FLAGS |= dict.fromkeys([REQUEST, WISH, PROPOSAL, INTENT], _WANTS)
# Beside one of these, a text without a negation may say what one with a negation says.
_HEDGES = frozenset(
    """only unless except free fail failure stop refuse problem issue trouble error hardly barely rarely lack
    무료 면제 실패 오류 에러 문제 불량 장애 거부 거절 제외 어렵 힘들 중단 그만 별로 덜""".split()
)
# Words that can be added to a question without asking for anything else.
_GENERAL = frozenset(
    """help need know tell ask question way get have go try like possible thing information info exactly
    say sit stand together he she we they kind type 모든 등 모습 위하 대하 가지 이러하 그러하
    방법 법 문의 안내 질문 관련 여부 경우 정보 내용 지금 현재 중 때 곳 건 점 수
    고객 우리 분 때문 위 속""".split()
)
_MOST_ADDED, _MOST_NARROWED = 2, 6
"""In words. In a longer text, an added word more often describes than narrows."""

_LONGEST_CACHED = 300
_NAMING = frozenset({NOUN, NAME, UNKNOWN})
_COMPOUNDING = _NAMING | {NUMBER}
_ENDS_A_PHRASE = frozenset({TOPIC, *(role.name.lower() for role in Role)})
_LOWER, _UPPER, _LOOSE, _BARE = 1, 2, 4, 8
_BOUNDS = {"": 0, "<": _UPPER, "<=": _UPPER, "am": _UPPER, ">": _LOWER, ">=": _LOWER, "pm": _LOWER}
_LEAST_SHARED = 0.4
"""Of their words, for two texts to be speaking of one thing."""

_ROW = struct.Struct(f"<{_WORD_BYTES}s{_STANCE_WIDTH + 3 * _MOST_AMOUNTS}H")
_NO_AMOUNTS, _NO_FACTS = [0] * (3 * _MOST_AMOUNTS), bytes(_ROW.size)


def read_facts(texts: Sequence[str], amounts_only: bool = False) -> dict[str, np.ndarray]:
    """A row in each of `FACTS` for each normalised text. To read only its amounts takes far less time."""
    found = [
        (_cached_row if len(text) <= _LONGEST_CACHED else _read_row)(text, amounts_only) for text in texts
    ]
    rows = np.frombuffer(b"".join(found), np.uint8).reshape(-1, _ROW.size)
    parts = np.split(rows, [_WORD_BYTES, _WORD_BYTES + 2 * _STANCE_WIDTH], axis=1)
    return {
        name: part.copy().view(kind) for (name, (kind, _)), part in zip(FACTS.items(), parts, strict=True)
    }


def _read_row(text: str, amounts_only: bool) -> bytes:
    checkpoint()
    if not amounts_only:
        return _row(read(text))
    lower = text.lower()
    amounts = find_amounts(lower) if may_hold_amount(lower) else ()
    return _row(Reading(text, [], [], amounts)) if amounts else _NO_FACTS


# A stored text is compared again and again.
_cached_row = lru_cache(maxsize=100_000)(_read_row)


def count_negations(facts: Mapping[str, np.ndarray]) -> np.ndarray:
    """How many negations each text has."""
    return facts["facts.stance"][:, _NEGATIONS]


def conflicts(
    left: Mapping[str, np.ndarray], right: Mapping[str, np.ndarray], rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """For each pair of `left[rows[k]]` and `right[columns[k]]`, whether each of `CONFLICTS` holds."""
    found = np.zeros((len(rows), len(CONFLICTS)), bool)
    ours, theirs = left["facts.stance"].take(rows, 0), right["facts.stance"].take(columns, 0)
    alike: np.ndarray = (ours[:, _NEGATIONS] > 0) == (theirs[:, _NEGATIONS] > 0)

    our_words, their_words = left["facts.words"].take(rows, 0), right["facts.words"].take(columns, 0)
    shared, either = np.bitwise_count(our_words & their_words), np.bitwise_count(our_words | their_words)
    shared, either = (
        sum(counts[:, part].astype(np.int16) for part in range(4)) for counts in (shared, either)
    )
    opposed = (our_words[:, 4] ^ our_words[:, 5]) & (our_words[:, 4] ^ their_words[:, 4])
    opposed = (opposed & (our_words[:, 5] ^ their_words[:, 5])) != 0
    # The opposites themselves take two bits on each side.
    found[:, 5] = opposed & alike & (shared >= _LEAST_SHARED * (either - 4))
    close = np.logical_and(shared >= _LEAST_SHARED * either, shared > 0)

    some = np.flatnonzero(ours[:, _AMOUNT_COUNT] | theirs[:, _AMOUNT_COUNT])
    if len(some):
        whole = np.maximum(ours[some, _AMOUNT_COUNT], theirs[some, _AMOUNT_COUNT]) <= _MOST_AMOUNTS
        amounts = left["facts.amounts"][rows[some]], right["facts.amounts"][columns[some]]
        changed, lone, same = _compare_amounts(*amounts, alike[some], close[some])
        changed &= whole
        found[some, 0], found[some, 1], found[some, 6] = changed, lone & ~changed, same & whole

    longer = ours[:, _WORD_COUNT].astype(np.int32) - theirs[:, _WORD_COUNT]
    short = (shared > 0) & (np.minimum(ours[:, _WORD_COUNT], theirs[:, _WORD_COUNT]) <= _MOST_NARROWED)
    some = np.flatnonzero(short & (longer != 0) & (np.abs(longer) <= _MOST_ADDED) & alike)
    sides = our_words[some], their_words[some]
    found[some, 7] = np.where(longer[some] > 0, _narrows(*sides), _narrows(*sides[::-1]))

    some = np.flatnonzero(close & ~opposed)
    if len(some):
        a, b = (ours[some], our_words[some]), (theirs[some], their_words[some])
        found[some, 2:5] = _contradicts(*a, *b) | _contradicts(*b, *a)

    some = np.flatnonzero(are_twins(ours[:, _DETAILS], theirs[:, _DETAILS]) & (shared > 0))
    if len(some):
        ours, theirs = ours[some], theirs[some]
        tense, mood, opposite, addition = compare_details(ours[:, _DETAILS], theirs[:, _DETAILS])
        flags = ours[:, _FLAGS] | theirs[:, _FLAGS]
        # 안 왔어요 and 안 와요 make one complaint, as "must not" and "cannot" make one rule.
        plain = (ours[:, _NEGATIONS] | theirs[:, _NEGATIONS] == 0) & (flags & (_ASKS_WHICH | _HEDGED) == 0)
        found[some, 3] |= tense & plain & short[some] & (flags == _PAST)
        found[some, 4] |= mood & plain
        found[some, 5] |= opposite & alike[some]
        found[some, 7] |= addition & alike[some] & short[some]
    return found


def _narrows(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Whether our text has all of their words, and a narrowing one besides."""
    return ~(theirs[:, :4] & ~ours[:, :4]).any(axis=1) & (ours[:, 6:] & ~theirs[:, :4]).any(axis=1)


def _contradicts(
    ours: np.ndarray, our_words: np.ndarray, theirs: np.ndarray, their_words: np.ndarray
) -> np.ndarray:
    """Negation, tense and mood, where ours is the text that denies, or that tells what happened."""
    a, b = ours[:, _FLAGS], theirs[:, _FLAGS]
    we_deny, they_deny = ours[:, _NEGATIONS] > 0, theirs[:, _NEGATIONS] > 0
    same_verb = _holds(their_words, ours[:, _VERB]) & _holds(our_words, theirs[:, _VERB])
    purpose = _ASKS | _ASKS_WHICH | _WANTS
    # "Is it open?" and "Isn't it open?" ask the same.
    negation = (ours[:, _NEGATIONS] == 1) & ~they_deny & ((a ^ b) & purpose == 0) & (a & purpose != _ASKS)
    negation &= ((a | b) & _HEDGED == 0) & _holds(our_words, theirs[:, _VERB])
    negation &= _holds(their_words, ours[:, _NEGATED]) & _holds(their_words, ours[:, _NEGATED_WITH])
    when = _PAST | _FUTURE
    tense = (a & when == _PAST) & (b & when == _FUTURE) & ((a ^ b) & purpose == 0) & (we_deny == they_deny)
    a, b = a & ~np.uint16(_HEDGED), b & ~np.uint16(_HEDGED)
    mood = (a == _PAST) & ~we_deny & ~they_deny & ((b & ~np.uint16(_FUTURE) == _WANTS) | (b == _PAST | _ASKS))
    mood |= a ^ b == _HEARSAY
    return np.stack([negation, tense & same_verb, mood & same_verb], axis=1)


def _holds(words: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Whether each filter has the word with this code. The code of no word is 0."""
    texts, found = np.arange(len(words)), codes != 0
    for bit in (codes & 255, codes >> 8):
        found &= (words[texts, bit >> 6] >> (bit & 63).astype(np.uint64)) & np.uint64(1) != 0
    return found


def _compare_amounts(
    ours: np.ndarray, theirs: np.ndarray, alike: np.ndarray, close: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Whether an amount was changed, whether one has no partner, and whether all agree."""
    ours, theirs = ours.reshape(-1, _MOST_AMOUNTS, 1, 3), theirs.reshape(-1, 1, _MOST_AMOUNTS, 3)
    width = max(int(side[..., 0].any(axis=0).sum()) for side in (ours, theirs))
    (our_value, our_number, our_kind), (their_value, their_number, their_kind) = (
        np.moveaxis(side[:, :width, :width], 3, 0) for side in (ours, theirs)
    )
    both, kinds = (our_value != 0) & (their_value != 0), our_kind | their_kind
    same_number = our_number == their_number
    equal = both & ((our_value == their_value) | (same_number & (kinds & _BARE != 0)))
    # "No less than 5" and "not under 5" have opposite bounds, and agree.
    reversed_bound = equal & (kinds & 3 == 3) & alike[:, None, None]
    equal &= ~reversed_bound
    our_own = (our_value != 0) & ~equal.any(axis=2, keepdims=True)
    their_own = (their_value != 0) & ~equal.any(axis=1, keepdims=True)
    rivals = our_own & their_own & ((our_kind >> 4 == their_kind >> 4) | same_number)
    rivals &= close[:, None, None] | (kinds & _LOOSE == 0)
    lone = (our_own & (our_kind & _LOOSE == 0)).any(axis=(1, 2)) | (
        their_own & (their_kind & _LOOSE == 0)
    ).any(axis=(1, 2))
    changed = rivals.any(axis=(1, 2))
    return changed, lone, (equal & (kinds & _LOOSE == 0)).any(axis=(1, 2)) & ~lone & ~changed


def _row(reading: Reading) -> bytes:
    words = reading.words
    bits = apart = details = negations = 0
    said: list[int] = []
    negated = verb = -1
    for at, (key, kind, _, _, role, optional) in enumerate(words):
        if role in DETAILS:
            details |= DETAILS[role]
        if kind == FILLER:
            if key in LIGHT_VERBS:
                apart |= _bits(key)
        elif kind in MARKS:
            if kind == NEGATION:
                negations, negated = negations + 1, at
            elif not optional:
                bits |= _MARK_FLAGS.get(key, 0) << _FLAG_SHIFT
            details |= mark_details(key, role, optional)
        elif kind != STOP and not optional:
            said.append(at)
            if key in APART:
                apart, details = apart | _bits(key), details | APART[key]
            else:
                bits |= _bits(key)
                verb = at if kind in (VERB, NOUN) else verb
    frame = bits & _FILTER
    bits |= apart
    for at in said if len(said) <= _MOST_NARROWED + _MOST_ADDED else ():
        if _can_narrow(words, at):
            bits |= (_bits(words[at].key) & _FILTER) << _NARROWING_SHIFT
    flags = bits >> _FLAG_SHIFT
    if flags & _ASKS_WHICH:
        flags |= _ASKS
    if verb >= 0 and words[verb].key.isascii():
        verb = _english_verb(reading, verb)
    heads = [word_code(words[at].key) for at in negation_heads(reading, negated)] if negations == 1 else []
    stance = (
        flags,
        min(negations, 65_535),
        word_code(words[verb].key) if verb >= 0 else 0,
        *(heads * 2 or [0, 0])[:2],
        min(len(reading.amounts), 65_535),
        min(len(said), 65_535),
        *read_details(reading, frame, details),
    )
    amounts = _amount_codes(reading.amounts) if reading.amounts else _NO_AMOUNTS
    words_and_sides = (bits & ((1 << _FLAG_SHIFT) - 1)).to_bytes(_WORD_BYTES, "little")
    return _ROW.pack(words_and_sides, *stance, *amounts)


def _can_narrow(words: list[Word], at: int) -> bool:
    """Whether a word names something, right beside another: no particle or small word stands between them."""
    (key, kind, _, _, role, _), previous = words[at], words[at - 1]
    if key in _GENERAL or not (kind in _NAMING or role == DONE):
        return key == "+"
    if role == GERUND and previous.key not in DETERMINERS and previous.role not in POSSESSIVES:
        return False  # "A man wearing gloves", but not "my billing address".
    if words[at + 1].kind in _COMPOUNDING and role not in _ENDS_A_PHRASE:
        return True
    return at > 0 and previous.kind in _COMPOUNDING and previous.role in ("", BASE)


def _english_verb(reading: Reading, last: int) -> int:
    """The first word that can be a verb and that no article or possessive makes a noun."""
    words, verbs = reading.words, forms().verbs
    for at in range(last):
        if words[at].kind == NOUN and words[at].key in verbs:
            before = words[at - 1]
            if at == 0 or not (before.key in ("a", "an", "the") or before.role in ("my", "your", "our")):
                return at
    return last


@lru_cache(maxsize=65_536)
def _bits(key: str) -> int:
    code = word_code(key)
    bits = 1 << (code & 255) | 1 << (code >> 8)
    if key in SIDES:
        pair, side = SIDES[key]
        bits |= 1 << (_FILTER_BITS + side * _PAIRS + pair)
    return bits | (_HEDGED * (key in _HEDGES) | _ASKS_WHICH * (key in QUESTION_WORDS)) << _FLAG_SHIFT


def _amount_codes(amounts: Sequence[Amount]) -> list[int]:
    """For each amount: its value with its unit, its number as written, and its dimension with its flags."""
    codes = []
    for amount in amounts[:_MOST_AMOUNTS]:
        value = _ROUGHLY.get((amount.value, amount.unit), f"{amount.value} {amount.unit}")
        flags = _BOUNDS[amount.bound] | _LOOSE * amount.loose | _BARE * (not amount.unit)
        number = amount.written + amount.unit * (amount.unit.endswith(("now", "week", "weekday")))
        codes += [
            word_code(value),
            word_code(number),
            word_code(DIMENSIONS.get(amount.unit, amount.unit)) & 0xFFF0 | flags,
        ]
    return codes + _NO_AMOUNTS[len(codes) :]


# Thirty days are not a month, but to say one for the other is no contradiction.
_ROUGHLY = {
    (str(days * 86_400), "second"): f"{months} month"
    for days, months in ((28, 1), (30, 1), (60, 2), (90, 3), (180, 6), (365, 12))
}
