"""Greetings, signatures and disclaimers that many texts of a collection share."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import regex

from samesay.language.courtesy import is_courtesy, phrase_spans, wording
from samesay.text import normalise

_SAMPLE, _SAMPLE_CHARACTERS = 1_000, 1_000_000
_FEWEST_TEXTS = 3
# The share of texts that must hold a phrase. The more it could be the subject itself, the higher.
_IF_COURTESY, _IF_BESIDE_BOILERPLATE, _IF_LONG, _OTHERWISE = 0.02, 0.1, 0.25, 2 / 3
_LONG_BYTES, _RUN_BYTES = 80, 30
_MORE = "…"
_NEARLY_ALWAYS = 0.8


@dataclass(frozen=True)
class Boilerplate:
    """Phrases to leave out before a model reads a text."""

    phrases: frozenset[str] = frozenset()
    """Whole sentences or lines. With `…` at one end, words that open or close a text in mid-sentence."""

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
        found = formulas | {phrase for phrase in found if 3 * bare[phrase] <= counts[phrase]}
        rests = [
            " ".join(phrase for phrase in phrases if phrase not in found).split() for phrases in messages
        ]
        first, last = _shared_start(rests), _shared_start([words[::-1] for words in rests])[::-1]
        runs = {" ".join([*first, _MORE])} if first else set()
        return cls(frozenset(found | runs | ({" ".join([_MORE, *last])} if last else set())))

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
        for run in self._runs:
            rest = run.sub("", rest, count=1)
        return normalise(rest) if wording(rest) else text

    @cached_property
    def _runs(self) -> list[regex.Pattern[str]]:
        patterns = []
        for phrase in sorted(phrase for phrase in self.phrases if _MORE in phrase):
            words = r"\W+".join(map(regex.escape, phrase.replace(_MORE, "").split()))
            pattern = rf"^\W*{words}\b\W*" if phrase.endswith(_MORE) else rf"(?r)\b{words}\W*$"
            patterns.append(regex.compile(pattern, regex.IGNORECASE))
        return patterns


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


def _shared_start(messages: list[list[str]]) -> list[str]:
    """A long run of words that most messages begin with, and then say more."""
    needed, run = max(_OTHERWISE * len(messages), _FEWEST_TEXTS + 1), list[str]()
    while following := Counter(words[len(run)] for words in messages if len(words) > len(run)):
        ((word, count),) = following.most_common(1)
        if count < needed:
            break
        messages = [words for words in messages if words[len(run) : len(run) + 1] == [word]]
        run.append(word)
    bare = sum(_words_left(words[len(run) :], set()) < 2 for words in messages)
    return run if len(" ".join(run).encode()) >= _RUN_BYTES and 3 * bare <= len(messages) else []


def _words_left(phrases: list[str], boilerplate: set[str]) -> int:
    return sum(word.isalpha() for phrase in phrases if phrase not in boilerplate for word in phrase.split())
