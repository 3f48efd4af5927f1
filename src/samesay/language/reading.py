"""Reading a text into words and marks. The score, `dedupe` and `explain` all start from this."""

import re
import unicodedata
from functools import lru_cache

import regex

from samesay.language.amounts import Amount, find_amounts, may_hold_amount
from samesay.language.courtesy import ASIDE_HINT, ASIDES
from samesay.language.english import grammar as english
from samesay.language.english.vocabulary import PAST_FORM, read_word
from samesay.language.korean import grammar as korean
from samesay.language.korean.vocabulary import read_run
from samesay.language.words import (
    DATE,
    FILLER,
    LINK,
    MOOD,
    NAME,
    NEGATION,
    NOUN,
    NUMBER,
    SLOT,
    STOP,
    UNKNOWN,
    Reading,
    Word,
)
from samesay.parallel import checkpoint

# An amount is masked before the rest is read: its first character by one code, and the others by another.
_SLOT, _MASK = "\1", "\0"
_PIECE = regex.compile(
    r"""(?x)
    (?P<hangul>[가-힣]+) | (?P<slot>\x01\x00*)
    | (?P<code>[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+ | https?://[^\s\x00\x01]+ | @\w+ | (?<!\w)(?:[A-Za-z]\.){2,})
    | (?P<latin>(?:(?<![\w\x00])['’](?=(?:s|m|d|re|ve|ll)\b))?\p{Latin}+(?:['’]\p{Latin}+)*)
    | (?P<face>[:;]-?[()](?!\w))
    | (?P<stop>[.!?。;]*\?[.!?]* | [.!。]+(?![\x01\p{Latin}]))
    | (?P<noise>[ㅋㅎㅏ-ㅣ\u110f\u1112\u1161-\u1175~^`=]+ | (?<![ㄱ-ㅎ])(?:ㅇ{2,}|ㄷ{2,})(?![ㄱ-ㅎ])
        | \+(?=\x01)(?<![\w\x00]\+))
    | (?P<link>[\p{Sm}\p{Sc}%#▲▼△▽👎❌✖✗✘❎🚫⛔] | (?<=\b[A-Za-z]{1,2})-$)
    | (?P<comma>[,;&])
    | (?P<other>[\p{Han}\p{Hiragana}\p{Katakana}] | [^\W_\p{Latin}가-힣]+)
    | (?P<symbol>[★☆⭐]+ | (?=\p{S})\X)
    """
)
_HAS_HANGUL, _HAS_PAST_FORM, _HAS_STOP = 1, 2, 4
# Further flags: each says that a word matches a hint, so that its text may hold such a phrase.
_PHRASES = [
    (16, korean.PHRASE_HINT, korean.PHRASES),
    (32, english.PHRASE_HINT, english.PHRASES),
    (64, ASIDE_HINT, re.compile(rf"\b(?P<courtesy>{ASIDES})", re.VERBOSE)),
]
_ANY_HINT = re.compile("|".join(hint.pattern for _, hint, _ in _PHRASES))
_SYLLABLES = re.compile("[가-힣]+")
_SIGNED_MONEY = re.compile(r"(?<!\d )-[$€£₩¥]")
_LONGEST_CACHED = 40
_END = Word("", STOP)

_Token = tuple[tuple[Word, ...], int]
"""The words between two spaces, and which of the flags above hold for them."""


def read(text: str) -> Reading:
    """Read a normalised text. Places in the result are places in `text`."""
    text = _plain(text)
    amounts = find_amounts(lower) if may_hold_amount(lower := text.lower()) else ()
    reading, flags = _read_around(text, amounts) if amounts else _read_tokens(text, text)
    for flag, _, phrases in _PHRASES if flags >= _PHRASES[0][0] else ():
        if flags & flag:
            _read_phrases(reading, phrases)
    words, start = reading.words, 0
    if not words or words[-1].kind != STOP:
        words.append(_END)
        reading.offsets.append(len(text))
    stops = (
        [at for at, word in enumerate(words, 1) if word.kind == STOP] if flags & _HAS_STOP else [len(words)]
    )
    for stop in stops:
        checkpoint()
        if flags & _HAS_HANGUL:
            korean.read_grammar(reading, start, stop)
        if flags & _HAS_PAST_FORM or not flags & _HAS_HANGUL:
            english.read_grammar(reading, start, stop)
        start = stop
    return reading


def find_negations(text: str) -> list[tuple[int, int]]:
    """The start and end of each negation in a normalised text."""
    reading = read(text)
    return [reading.span(at) for at, word in enumerate(reading.words) if word.kind == NEGATION]


def _plain(text: str) -> str:
    """Full-width letters and the like in their usual forms, where that moves no other character."""
    if not text.isascii() and not (
        unicodedata.is_normalized("NFKC", text) and len(text.lower()) == len(text)
    ):
        text = "".join(map(_plain_character, text))
    # Capitals tell nothing where every letter is one.
    return text.lower() if text.isupper() and text.isascii() else text


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    if len(character.lower()) > 1:
        return character.lower()[0]
    return (
        plain if len(plain) == 1 and not "ㄱ" <= character <= "ㆎ" else "." if character == "…" else character
    )


def _amount_key(amount: Amount) -> str:
    parts = amount.bound, amount.value, "business" * amount.business, amount.unit or amount.counter
    return " ".join(filter(None, parts))


def _read_around(text: str, amounts: tuple[Amount, ...]) -> tuple[Reading, int]:
    """Read a text in which each amount is one word."""
    parts, done = [], 0
    for amount in amounts:
        start, end = max(amount.start - amount.before, done), amount.end + amount.after
        parts += [text[done:start], _SLOT.ljust(end - start, _MASK)]
        done = max(end, start + 1)
    reading, flags = _read_tokens(text, "".join(parts) + text[done:])
    words, reading.amounts = reading.words, amounts
    for at, amount in zip([at for at, word in enumerate(words) if word.kind == SLOT], amounts, strict=False):
        _, _, start, end, role, _ = words[at]
        key = _amount_key(amount)
        if start == 1 and _SIGNED_MONEY.match(text, amount.start - 1):
            key, start = f"-{key}", 0
        words[at] = Word(key, DATE if amount.is_date else NUMBER, start, end, role, amount.loose)
    return reading, flags


def _read_phrases(reading: Reading, phrases: re.Pattern[str]) -> None:
    """Set phrases, such as "could you" and 주시겠어요, are a mood or mere courtesy, whatever their words."""
    words, offsets, at = reading.words, reading.offsets, 0
    for found in phrases.finditer(reading.text.lower().replace("’", "'")):
        (start, end), name = found.span(), found.lastgroup or ""
        while at < len(words) and offsets[at] + words[at].start < start:
            at += 1
        first = at
        while at < len(words) and offsets[at] + words[at].start < end:
            words[at] = Word("", FILLER, words[at].start, words[at].end)
            at += 1
        if at > first:
            place = start - offsets[first], end - offsets[first]
            words[first] = (
                Word(found[0][:2], FILLER, *place) if name == "courtesy" else Word(name, MOOD, *place, name)
            )


def _read_tokens(text: str, masked: str) -> tuple[Reading, int]:
    checkpoint()
    words: list[Word] = []
    offsets: list[int] = []
    flags = offset = 0
    tokens = masked.split(" ")
    last = len(masked) - len(tokens[-1])
    for token in tokens:
        found, own = (_cached_token if len(token) <= _LONGEST_CACHED else _token)(token, offset == last)
        words += found
        offsets += (offset,) * len(found)
        flags |= own
        offset += len(token) + 1
    return Reading(text, words, offsets), flags


def _token(token: str, last: bool) -> _Token:
    checkpoint()
    words: list[Word] = []
    lower, flags = token.lower(), 0
    if _ANY_HINT.search(lower):
        flags = sum(flag for flag, hint, _ in _PHRASES if hint.search(lower))
    # Most tokens are one run of letters.
    if _SYLLABLES.fullmatch(token):
        return tuple(read_run(token, 0, None, last)), flags | _HAS_HANGUL
    if token.isascii() and token.isalpha():
        words = read_word(token, 0)
        return tuple(words), flags | _HAS_PAST_FORM * (words[-1].role == PAST_FORM)
    for piece in _PIECE.finditer(token):
        kind, (start, end), written = piece.lastgroup, piece.span(), piece[0]
        if kind == "hangul":
            joined = words and words[-1].end == start and words[-1].kind in (SLOT, NAME, NOUN)
            closing = token[end : end + 1] in ".!?~" and (last or end < len(token))
            words += read_run(written, start, words.pop() if joined else None, closing)
            flags |= _HAS_HANGUL
        elif kind == "latin":
            words += read_word(written, start)
            flags |= _HAS_PAST_FORM * (words[-1].role == PAST_FORM)
        elif kind == "stop":
            words.append(Word("?" if "?" in written else ".", STOP, start, end))
            flags |= _HAS_STOP
        elif kind == "code":
            words.append(
                Word(
                    written.lower().replace(".", "") if written[-1] == "." else written.lower(),
                    NAME,
                    start,
                    end,
                )
            )
        elif kind == "face":
            words.append(Word("🙂" if written[-1] == ")" else "🙁", FILLER, start, end))
        elif kind == "comma":
            words.append(Word("and" if written == "&" else ",", FILLER, start, end))
        elif kind != "noise":
            words.append(Word(written.casefold(), _KINDS[kind or ""], start, end))
    return tuple(words), flags


_KINDS = {"slot": SLOT, "link": LINK, "other": UNKNOWN, "symbol": FILLER}
_cached_token = lru_cache(maxsize=65_536)(_token)
