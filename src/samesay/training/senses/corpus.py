"""Reading a corpus once, and keeping it on disk as word numbers for the passes that follow."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from samesay.errors import InputError
from samesay.measure import Progress
from samesay.structure.tokens import (
    is_hangul,
    new_numbering,
    number_tokens,
    number_words,
    plain_digits,
    shapes,
    spelling,
)
from samesay.structure.vocabulary import EDGE, UNKNOWN, Vocabulary
from samesay.text import check_text, normalise

MOST_WORDS = 70_000
_TEXTS_IN_A_CHUNK = 2_000
_WORDS_IN_A_CLASS = 15
# A Korean word's ending tells most of its slot, so it has less need of an entry of its own.
_KOREAN_DISCOUNT = 3
_KOREAN_ENTRY = re.compile("[가-힣]>?$|^< hangul>")


@dataclass(frozen=True)
class Corpus:
    """Texts as streams of word numbers, with an edge (0) around each text."""

    spellings: list[str]
    """Of each word, from number 1."""
    vocabulary: Vocabulary
    entries: np.ndarray
    """For each word number, its place in the vocabulary."""
    parents: np.ndarray
    """For each entry, the next wider class that holds it."""
    counts: np.ndarray
    """The uses of each entry."""
    files: list[Path]

    def __iter__(self) -> Iterator[np.ndarray]:
        return (np.fromfile(file, np.int32) for file in self.files)

    @property
    def korean(self) -> np.ndarray:
        """Whether each entry is Korean."""
        return np.array([bool(_KOREAN_ENTRY.search(name)) for name in self.vocabulary.words])


def read_corpus(texts: Iterable[str], folder: Path, least_count: int, progress: Progress) -> Corpus:
    """Tokenise `texts` into files under `folder`. Memory grows with the distinct tokens only."""
    tokens, files = new_numbering(), list[Path]()
    uses = np.zeros(1, np.int64)
    remaining = (check_text(text, f"Position {position} of `texts`") for position, text in enumerate(texts))
    while batch := list(islice(remaining, _TEXTS_IN_A_CHUNK)):
        stream = number_tokens(filter(None, map(normalise, batch)), tokens)
        if len(tokens) >= len(uses):
            uses = np.pad(uses, (0, len(tokens)))
        np.add.at(uses, stream, 1)
        files.append(folder / str(len(files)))
        stream.tofile(files[-1])
        progress(len(batch))

    words, of_tokens = number_words(tokens)
    for file in files:
        of_tokens.take(np.fromfile(file, np.int32)).values.tofile(file)
    uses = np.bincount(of_tokens.values, uses[: len(of_tokens)].repeat(of_tokens.lengths))
    spellings = list(map(spelling, words))
    vocabulary, parents = _choose_vocabulary(words, spellings, uses[1:].tolist(), least_count)
    entries = np.array([0, *map(vocabulary.find, words, spellings)], np.int32)
    return Corpus(spellings, vocabulary, entries, parents, np.bincount(entries, uses, len(parents)), files)


def _choose_vocabulary(
    words: list[str], spellings: list[str], uses: list[float], least_count: int
) -> tuple[Vocabulary, np.ndarray]:
    """The common spellings, then the classes that hold enough rare words; and the parent of each."""
    plain, counts = list(map(plain_digits, spellings)), Counter[str]()
    for name, count in zip(plain, uses, strict=True):
        counts[name] += int(count)
    common = [name for name, count in counts.items() if count >= least_count]
    if len(common) < 2:
        raise InputError(
            f"The corpus is too small: of its {counts.total():,} words, {len(common)} occur {least_count} "
            "times or more. Useful vectors need some 100,000 words."
        )
    common.sort(key=lambda name: -counts[name] / (_KOREAN_DISCOUNT if is_hangul(name) else 1))
    usual = dict.fromkeys(common[:MOST_WORDS], (0.0, ""))
    chains = Counter[tuple[str, ...]]()
    for word, name, count in zip(words, plain, uses, strict=True):
        if name in usual:
            usual[name] = max(usual[name], (count, word))
        else:
            chains[tuple(shapes(word))] += 1

    members, wider = Counter[str](), dict[str, str]()
    for chain, count in chains.items():
        for shape in chain:
            members[shape] += count
        wider.update(pairwise(chain))
    classes = [shape for shape, count in members.most_common() if count >= _WORDS_IN_A_CLASS]
    vocabulary = Vocabulary([EDGE, UNKNOWN, *usual, *classes])
    above = [
        [],
        [],
        *(shapes(word) for _, word in usual.values()),
        *([wider.get(name, "")] for name in classes),
    ]
    return vocabulary, np.array(list(map(vocabulary.first_of, above)))
