"""The words that set each cluster apart."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from samesay.language.reading import read
from samesay.language.words import NAME, NOUN, QUESTION_WORDS, UNKNOWN, VERB
from samesay.tasks.boilerplate import Boilerplate
from samesay.text import normalise

KEYWORDS = 5
_TEXTS_READ, _CHARACTERS_READ = 200, 1_000


def keywords(groups: Sequence[Sequence[str]], boilerplate: Boilerplate) -> list[list[str]]:
    """For each group, the words that many of its texts have and few of the others' do, best first."""
    counts, sizes, spellings = [], [], Counter[tuple[str, str]]()
    for texts in groups:
        sample = texts[:: len(texts) // _TEXTS_READ + 1]
        found = [
            dict(_content_words(normalise(boilerplate.strip(text)[:_CHARACTERS_READ]))) for text in sample
        ]
        counts.append(Counter(word for words in found for word in words))
        spellings.update(pair for words in found for pair in words.items())
        sizes.append(max(len(sample), 1))
    commonest = {word: spelling for (word, spelling), _ in reversed(spellings.most_common())}
    everywhere, total = Counter[str](), sum(sizes)
    for own in counts:
        everywhere.update(own)

    def best(own: Counter[str], size: int) -> list[str]:
        others = total - size
        # A word's share of the group's texts, times the log of how much rarer it is elsewhere.
        weights = {
            word: count * math.log(1 + count / size / ((everywhere[word] - count + 0.5) / (others + 1)))
            for word, count in own.items()
        }
        ranked = sorted(weights, key=lambda word: -weights[word])
        return list(dict.fromkeys(commonest[word] for word in ranked))[:KEYWORDS]

    return list(map(best, counts, sizes))


def _content_words(text: str) -> Iterable[tuple[str, str]]:
    """Each word's form-independent key, and how to show it."""
    reading = read(text)
    for at, word in enumerate(reading.words):
        written = text[slice(*reading.span(at))].casefold()
        if word.kind in (NAME, NOUN, VERB, UNKNOWN) and written and word.key not in QUESTION_WORDS:
            # A Korean noun is shown without its particle. A verb's bare stem would be hard to read.
            bare = word.kind != VERB and not written.isascii() and written.startswith(word.key)
            yield word.key, word.key if bare else written
