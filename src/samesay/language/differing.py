"""Saying what differs between two texts, where, and in plain words."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from samesay.language.comparing import KINDS, Finding, compare
from samesay.language.reading import read
from samesay.language.spacing import respace
from samesay.language.typos import find_typos
from samesay.language.words import DATE, MOOD, NEGATION, NUMBER, TENSE, Reading
from samesay.parallel import checkpoint
from samesay.spans import Difference, Side, Span, tracer
from samesay.text import check_text, normalise

_PLURALS = {NUMBER: "amounts", DATE: "dates or times", "name": "names", "word": "words", TENSE: "tenses"}
_PLURALS |= {MOOD: "moods"}
_MARKS = {
    "past": "is in the past",
    "future": "is in the future",
    "question": "is a question",
    "request": "is a request",
    "wish": "is a wish",
    "proposal": "is a proposal",
    "hearsay": "is hearsay",
    "intent": "tells of an intention",
    "can": "says what can be done",
    "must": "says what must be done",
    "should": "says what should be done",
    "may": "says what may be",
    "would": "says what would be",
}
_LONGEST_QUOTE = 60
_LONGEST_WORD = 8
"""In syllables. A longer run was typed without spaces, and is not shown whole."""

_SYLLABLES = re.compile(r"\d{0,4}[가-힣]+")
_GAP = re.compile(r"(?=[가-힣]|. [가-힣])(.) (?=(.))")
_LONGEST_CACHED = 1000


class _Text(NamedTuple):
    """A text as it was read, and the way back to it as it was normalised."""

    reading: Reading
    normal: str
    sources: Sequence[int] | None = None
    """For each character but the spaces, its place among those of `normal`. None if they are the same."""


def differences(left: str, right: str) -> list[Difference]:
    """Everything in which two texts differ, the gravest first. With none, they say the same.

    Spacing, letter case, punctuation, politeness, small typos, common synonyms and other spellings of an
    amount are no difference. It needs no model.
    """
    return describe(check_text(left, "`left`"), check_text(right, "`right`"))


def describe(
    left: str, right: str, names: tuple[str, str] = ("the first text", "the second text")
) -> list[Difference]:
    """`differences` for checked texts. `names` is what the reasons call them."""
    normal = normalise(left), normalise(right)
    attempts = [
        (list(compare(ours.reading, theirs.reading)), (ours, theirs))
        for ours, theirs in _readings(*sorted(normal))
    ]
    if not attempts or not all(findings for findings, _ in attempts):
        return []
    findings, texts = min(attempts, key=lambda attempt: sum(len(one.left + one.right) for one in attempt[0]))
    # Pairs are compared in one order, so that the other order gives the very same differences.
    if normal[0] > normal[1]:
        findings, texts = [Finding(kind, b, a) for kind, a, b in findings], (texts[1], texts[0])
    findings.sort(key=lambda finding: KINDS.index(finding.kind))
    ours, theirs = _locator(left, texts[0], "left"), _locator(right, texts[1], "right")
    described = []
    for finding in findings:
        spans = ours(finding.left, finding.kind), theirs(finding.right, finding.kind)
        described.append(Difference(finding.kind, *spans, _reason(finding, texts, spans, names)))
    return described


def say_the_same(left: str, right: str) -> bool:
    """Whether two normalised texts have no difference. It stops at the first."""
    same = (
        next(compare(ours.reading, theirs.reading), None) is None
        for ours, theirs in _readings(*sorted((left, right)))
    )
    return left.lower() == right.lower() or any(same)


def _readings(left: str, right: str) -> Iterator[tuple[_Text, _Text]]:
    """The texts with their typos mended from each other: as they are spaced, and then spaced alike."""
    if left.lower() == right.lower():
        return
    checkpoint()
    typos = find_typos(left, right)
    (ours, our_sources), (theirs, their_sources) = (
        _mended(text, [typo[1:] for typo in typos if typo[0] == side])
        for side, text in enumerate((left, right))
    )
    yield _Text(_read(ours), left, our_sources), _Text(_read(theirs), right, their_sources)
    if _spaced_apart(ours, theirs) or _spaced_apart(theirs, ours):
        ours, theirs = respace([ours, theirs])
        yield _Text(_read(ours), left, our_sources), _Text(_read(theirs), right, their_sources)


def _spaced_apart(text: str, other: str) -> bool:
    """Whether a text has a space, beside a Korean syllable, where the other has none."""
    gaps = {before + after for before, after in _GAP.findall(text)}
    return bool(gaps) and not gaps.isdisjoint(map(str.__add__, other, other[1:]))


def _mended(text: str, corrections: list[tuple[int, int, str]]) -> tuple[str, list[int] | None]:
    if not corrections:
        return text, None
    letters = list(text)
    for start, end, spelling in corrections:
        # Each letter stands for its source, and the last for the rest.
        kept = min(end - start, len(spelling)) - 1
        letters[start:end] = [*spelling[:kept], *[""] * (end - start - kept - 1), spelling[kept:]]
    visible = [piece for piece in letters if piece != " "]
    return "".join(letters), [at for at, piece in enumerate(visible) for _ in piece]


def _read(text: str) -> Reading:
    return (_read_cached if len(text) <= _LONGEST_CACHED else read)(text)


_read_cached = lru_cache(maxsize=8192)(read)


def _locator(original: str, text: _Text, side: Side) -> Callable[[list[int], str], Span | None]:
    """A function from the places of some words to the span that holds them in the text as it was given."""
    reading, trace = text.reading, tracer(original, side)
    visible = [at for at, letter in enumerate(text.normal) if letter != " "]
    sources = iter(visible if text.sources is None else [visible[at] for at in text.sources])
    places = [-1 if letter == " " else next(sources) for letter in reading.text]
    runs = {
        at: run.span()
        for run in _SYLLABLES.finditer(text.normal)
        if len(run[0]) <= _LONGEST_WORD
        for at in range(*run.span())
    }

    def locate(words: list[int], kind: str) -> Span | None:
        if not words:
            return None
        spans = [reading.span(at) for at in words]
        inside = [at for at in places[min(spans)[0] : max(end for _, end in spans)] if at >= 0]
        start, end = inside[0], inside[-1] + 1
        if kind not in (NUMBER, DATE):
            start, end = runs.get(start, (start,))[0], runs.get(end - 1, (end,))[-1]
        return trace((start, end))

    return locate


def _reason(
    finding: Finding, texts: tuple[_Text, _Text], spans: tuple[Span | None, ...], names: tuple[str, str]
) -> str:
    kind, quotes = finding.kind, [_quote(span) for span in spans if span]
    if kind == "language":
        return "The languages differ, so the words were not compared"
    only, listed = names[spans[0] is None], ", ".join(quotes)
    words = [text.reading.words[at] for text, side in zip(texts, finding[1:], strict=True) for at in side]
    if kind in (TENSE, MOOD) and all(word.kind == kind for word in words):
        marks = [_MARKS[word.key] for word in words]
        if len(marks) == 1:
            return f"Only {only} {marks[0]}: {listed}"
        first, second = (
            f"{name} {mark} ({quote})" for name, mark, quote in zip(names, marks, quotes, strict=True)
        )
        return f"The {kind}s differ: {first}, and {second}"
    if len(quotes) == 1:
        what = {
            NEGATION: " a negation",
            NUMBER: " this amount",
            DATE: " this date or time",
            "name": " this name",
        }
        return f"Only {only} has{what.get(kind, '')}: {listed}"
    if kind in _PLURALS:
        return f"The {_PLURALS[kind]} differ: {listed}"
    opening = {
        NEGATION: "The negations differ",
        "opposite": "These are opposites",
        "roles": "The roles or the order differ",
    }
    return f"{opening[kind]}: {listed}"


def _quote(span: Span) -> str:
    text = " ".join(span.text.split())
    return (
        text
        if len(text) <= _LONGEST_QUOTE
        else f"{text[: _LONGEST_QUOTE // 2]}…{text[-_LONGEST_QUOTE // 2 :]}"
    )
