"""Reading a corpus once, and keeping it on disk as word numbers for the passes that follow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np

from samesay.errors import InputError
from samesay.measure import Progress
from samesay.prepared import Ragged
from samesay.structure.tokens import TOKEN, is_hangul, shapes
from samesay.structure.vocabulary import EDGE, UNKNOWN, WORD, Vocabulary, words_of
from samesay.text import check_text, normalise
from samesay.training.senses.pieces import learn_piece_costs

MOST_WORDS = 200_000
_TEXTS_IN_A_CHUNK = 2_000
_WORDS_IN_A_SHAPE = 25


@dataclass(frozen=True)
class Chunk:
    """Some texts end to end, with an edge (word 0) around each."""

    words: np.ndarray
    text: np.ndarray
    """For each word, the number of its text. An edge belongs to the text that it opens."""
    korean: np.ndarray
    """For each text, 1 if it has any Hangul."""


@dataclass(frozen=True)
class Corpus:
    vocabulary: Vocabulary
    hangul: np.ndarray
    files: list[Path]

    def chunk(self, number: int) -> Chunk:
        words = np.fromfile(self.files[number], np.int32)
        text = np.cumsum(words == 0) - 1
        return Chunk(words, text, (np.bincount(text, self.hangul[words]) > 0).astype(np.int64))

    def __iter__(self) -> Iterator[Chunk]:
        return map(self.chunk, range(len(self.files)))


def read_corpus(texts: Iterable[str], folder: Path, least_count: int, progress: Progress) -> Corpus:
    """Tokenise `texts` into files under `folder`. Memory grows with the distinct tokens only."""
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    counts = np.zeros(1, np.int64)
    files: list[Path] = []
    remaining = (check_text(text, f"Position {position} of `texts`") for position, text in enumerate(texts))
    while batch := list(islice(remaining, _TEXTS_IN_A_CHUNK)):
        stream = [0]
        for text in batch:
            if tokens := TOKEN.findall(normalise(text)):
                stream += map(numbers.__getitem__, tokens)
                stream.append(0)
        if len(numbers) >= len(counts):
            counts = np.pad(counts, (0, len(numbers)))
        numbered = np.array(stream, np.int32)
        np.add.at(counts, numbered, 1)
        files.append(folder / str(len(files)))
        numbered.tofile(files[-1])
        progress(len(batch))

    vocabulary = _choose_vocabulary(dict(zip(numbers, counts[1:].tolist(), strict=False)), least_count)
    found = vocabulary.look_up(numbers)
    words = Ragged(found.values[:, WORD], found.offsets)
    for file in files:
        words.take(np.fromfile(file, np.int32)).values.tofile(file)
    return Corpus(vocabulary, np.array([is_hangul(word) for word in vocabulary.words]), files)


def _choose_vocabulary(tokens: dict[str, int], least_count: int) -> Vocabulary:
    costs = learn_piece_costs({token: uses for token, uses in tokens.items() if is_hangul(token[0])})
    counts: Counter[str] = Counter()
    written: dict[str, str] = {}
    for token, uses in tokens.items():
        for word in words_of(token, costs):
            counts[word] += uses
            written.setdefault(word, word if is_hangul(word) else token)
    words = [word for word, uses in counts.most_common(MOST_WORDS) if uses >= least_count]
    if len(words) < 2:
        raise InputError(
            f"The corpus is too small: of its {counts.total():,} words, {len(words)} occur {least_count} "
            "times or more. Useful vectors need some 100,000 words."
        )
    known = set(words)
    rare = Counter(shape for word, token in written.items() if word not in known for shape in shapes(token))
    classes = [shape for shape, members in rare.most_common() if members >= _WORDS_IN_A_SHAPE]
    return Vocabulary([EDGE, UNKNOWN, *words, *classes], costs)
