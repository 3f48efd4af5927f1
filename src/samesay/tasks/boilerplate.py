"""Greetings, signatures and disclaimers that many texts of a collection share."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from samesay.language.courtesy import is_courtesy, phrase_spans, wording
from samesay.text import normalise

_SAMPLE, _SAMPLE_CHARACTERS = 1_000, 1_000_000
_FEWEST_TEXTS = 3
# The share of texts that must hold a phrase. The more it could be the subject itself, the higher.
_IF_COURTESY, _IF_BESIDE_BOILERPLATE, _IF_LONG, _OTHERWISE = 0.02, 0.1, 0.25, 2 / 3
_LONG_BYTES = 80
_NEARLY_ALWAYS = 0.8


@dataclass(frozen=True)
class Boilerplate:
    """Phrases to leave out before a model reads a text."""

    phrases: frozenset[str] = frozenset()

    @classmethod
    def find(cls, texts: Sequence[str]) -> Self:
        """Learn from an even sample of the different texts. Copies of a text are no sign of boilerplate."""
        messages = _sample(texts)
        counts = Counter(phrase for phrases in messages if len(phrases) > 1 for phrase in set(phrases))
        shares = {phrase: count / len(messages) for phrase, count in counts.items() if count >= _FEWEST_TEXTS}
        formulas = {phrase for phrase in shares if shares[phrase] >= _IF_COURTESY and is_courtesy(phrase)}
        found = formulas | {
            phrase
            for phrase, share in shares.items()
            if share >= (_IF_LONG if len(phrase.encode()) >= _LONG_BYTES else _OTHERWISE)
        }
        beside = Counter(
            pair for phrases in messages for pair in {*pairwise(phrases), *pairwise(reversed(phrases))}
        )
        # A name follows "Regards" nearly every time, where a subject would vary.
        while (
            attached := {
                phrase
                for (known, phrase), count in beside.items()
                if known in found
                and count >= _NEARLY_ALWAYS * counts[known]
                and shares.get(phrase, 0) >= _IF_BESIDE_BOILERPLATE
            }
            - found
        ):
            found |= attached

        # Where little else is said, as in "Where is my order? No. 512", the shared phrase is the subject.
        bare = Counter(
            phrase for phrases in messages if _words_left(phrases, found) < 2 for phrase in set(phrases)
        )
        return cls(frozenset(formulas | {phrase for phrase in found if 3 * bare[phrase] <= counts[phrase]}))

    def strip(self, text: str) -> str:
        """The text without the phrases. One that holds nothing else stays whole."""
        if not self.phrases:
            return text
        text, kept, start = unicodedata.normalize("NFC", text), [], 0
        for first, last in phrase_spans(text):
            if wording(text[first:last]) in self.phrases:
                kept.append(text[start:first])
                start = last
        rest = " ".join([*kept, text[start:]])
        return normalise(rest) if wording(rest) else text


def _sample(texts: Sequence[str]) -> list[list[str]]:
    """The wording of each phrase of each sampled text."""
    distinct = list(dict.fromkeys(texts))
    step = max(len(distinct) // _SAMPLE, sum(map(len, distinct)) // _SAMPLE_CHARACTERS, 1)
    # Whole numbers of steps could fall in with a pattern in the rows; the golden ratio's multiples cannot.
    chosen = (text for at, text in enumerate(distinct) if at * 0.6180339887 % 1 * step < 1)
    messages = {
        tuple(words for first, last in phrase_spans(text) if (words := wording(text[first:last])))
        for text in (unicodedata.normalize("NFC", text) for text in chosen)
    }
    return [list(phrases) for phrases in messages if phrases]


def _words_left(phrases: list[str], boilerplate: set[str]) -> int:
    return sum(word.isalpha() for phrase in phrases if phrase not in boilerplate for word in phrase.split())
