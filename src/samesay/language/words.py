"""What a text is read into: words with a meaning, and the marks that grammar puts on them."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from samesay.language.amounts import Amount

NAME, NOUN, VERB, ADVERB, UNKNOWN = "name", "noun", "verb", "adverb", "unknown"
NUMBER, DATE = "number", "date"
LINK = "link"
"""A small word that changes what is said, such as "only", "until" or 마다."""

NEGATION, TENSE, MOOD = "negation", "tense", "mood"
FILLER = "filler"
"""A word that needs no partner. Some, such as "my" and "your", still contradict each other."""

STOP, SLOT = "stop", "slot"
"""The end of a sentence; the place of an amount, until it is filled."""

CONTENT = frozenset({NAME, NOUN, VERB, ADVERB, UNKNOWN, NUMBER, DATE})
MARKS = frozenset({NEGATION, TENSE, MOOD})

NOT, PAST, FUTURE = "not", "past", "future"
QUESTION, REQUEST, WISH, PROPOSAL, HEARSAY = "question", "request", "wish", "proposal", "hearsay"
CAN, MUST, SHOULD, MAY, WOULD, INTENT = "can", "must", "should", "may", "would", "intent"
QUESTION_WORDS = frozenset(
    "what who whose where when why how 뭐 누구 어디 언제 왜 어떻 어떤 얼마 얼마나 몇 며칠".split()
)


_HANGUL = re.compile("[가-힣]")
_CAPITALISED, _LOWER_CASE = re.compile(r"\b[A-Z][a-z]"), re.compile(r"\b[a-z]{4}|[가-힣]")
_TITLE_LENGTH = 200


class Word(NamedTuple):
    key: str
    """The same for all forms of a word."""

    kind: str
    start: int = 0
    end: int = 0
    role: str = ""
    """What its particle or preposition makes of it, or how its verb ending joins it to the next word."""

    optional: bool = False
    """A mark that the text may or may not mean, or a word that says no more than its neighbours do."""


@dataclass(slots=True)
class Reading:
    """The words of one text. They are shared between texts, so each one's place counts from its offset."""

    text: str
    words: list[Word]
    offsets: list[int]
    amounts: tuple[Amount, ...] = ()

    @property
    def is_korean(self) -> bool:
        return not self.text.isascii() and bool(_HANGUL.search(self.text))

    @property
    def is_title(self) -> bool:
        """Whether capitals are so common, as in a headline, that they make no name."""
        opening = self.text[:_TITLE_LENGTH]
        return len(_CAPITALISED.findall(opening)) > 2 and not _LOWER_CASE.search(opening)

    def span(self, at: int) -> tuple[int, int]:
        return self.offsets[at] + self.words[at].start, self.offsets[at] + self.words[at].end

    def become(self, at: int, key: str, kind: str, optional: bool = False) -> None:
        """Read a word anew, in the light of its neighbours."""
        word = self.words[at]
        self.words[at] = Word(key, kind, word.start, word.end, word.role, optional)

    def drop(self, at: int) -> None:
        self.become(at, self.words[at].key, FILLER)

    def spare(self, at: int) -> None:
        """Let a word do without a partner, as long as no other stands in its place."""
        self.words[at] = self.words[at]._replace(optional=True)

    def mark(self, at: int, key: str, kind: str, optional: bool = False) -> None:
        """Add a mark that the word at this place carries besides its own meaning."""
        word = self.words[at]
        self.words.append(Word(key, kind, word.start, word.end, "", optional))
        self.offsets.append(self.offsets[at])


def word_code(key: str) -> int:
    """Sixteen bits, which are never all 0."""
    return crc32(key.encode()) & 0xFFFF or 1


def by_form(table: str) -> dict[str, str]:
    """From lines of forms, each form to the first of its line. A slash also ends a line."""
    lines = table.replace("/", "\n").strip().splitlines()
    return {form: forms[0] for forms in map(str.split, lines) for form in forms}
