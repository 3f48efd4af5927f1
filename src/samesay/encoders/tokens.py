"""Splitting texts into the pieces that an encoder reads. Each different word is split once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samesay.characters import code_points, lengths_of, run_hashes, spelt
from samesay.encoders.library_tokenizer import LibraryTokenizer
from samesay.encoders.spec import Vocabulary
from samesay.encoders.unigram import Unigram
from samesay.errors import InputError, ModelError
from samesay.prepared import Ragged
from samesay.storage.folders import reading

# Above any text within the limit of characters, unless its characters expand into many pieces each.
MAX_PIECES = 100_000
_PROBE = "It is one of the 12 ways, 할 수 있다 ."


@dataclass(frozen=True)
class Split:
    """Some texts' pieces, without special tokens or the prompt."""

    words: list[str]
    """The different runs between spaces, each with the space before it."""

    texts: Ragged
    """Each text, as positions in `words`."""

    word_pieces: Ragged
    """Each word's ids."""

    find_spans: Callable[[], np.ndarray]
    opening: list[int]
    """What comes first in each window: the start token and the prompt."""

    indent: int
    """1 where each text was given the space that ends the prompt."""

    @cached_property
    def rows(self) -> Ragged:
        """For each piece of each text, its row in `word_pieces.values`."""
        in_order = self.word_pieces.rows(self.texts.values)
        return Ragged(in_order.values, in_order.offsets[self.texts.offsets])

    @cached_property
    def ids(self) -> Ragged:
        return Ragged(self.word_pieces.values[self.rows.values], self.rows.offsets)

    @cached_property
    def piece_spans(self) -> np.ndarray:
        """The start and end of each row of `word_pieces` in its word."""
        return self.find_spans()

    def spans(self, position: int) -> list[tuple[int, int]]:
        """The start and end of each piece of one text."""
        words = self.texts.run(position)
        starts = np.cumsum([-self.indent, *(len(self.words[word]) for word in words)])[:-1]
        sizes = self.word_pieces.lengths_at(words)
        spans = self.piece_spans[self.rows.run(position)] + np.repeat(starts, sizes)[:, None]
        return [(max(start, 0), end) for start, end in spans.tolist()]


class Splitter:
    def __init__(self, spec: Vocabulary, threads: int = 1) -> None:
        with reading(spec.tokenizer):
            own = None if spec.lower_case else Unigram.read(spec.tokenizer.read_bytes())
            self._tokenizer = tokenizer = own or LibraryTokenizer(spec, threads)
        if not tokenizer.fits(spec.vocabulary):
            raise ModelError(
                f"{spec.tokenizer} does not belong to these weights, which have {spec.vocabulary:,} tokens."
            )
        self._prompt, self._start = spec.prompt, list(tokenizer.start)
        self.closing, self.unknown = list(tokenizer.closing), tokenizer.unknown

        # A tokenizer whose pieces may reach across a space gets each text whole.
        self._by_word = True
        self._by_word = self.split([_PROBE], "").ids.values.tolist() == tokenizer.ids(_PROBE)

    def split(self, texts: Sequence[str], prompt: str | None = None) -> Split:
        """The texts are normalised. `prompt` defaults to the encoder's own."""
        prompt = self._prompt if prompt is None else prompt
        indent = int(prompt.endswith(" "))
        words, as_words = _distinct_words(texts, " " * indent, self._by_word)
        opening = self._start + (self._tokenizer.ids(prompt.removesuffix(" ")) if prompt else [])
        split = Split(words, as_words, *self._tokenizer.cut(words), opening, indent)
        if (most := split.rows.lengths.max(initial=0)) > MAX_PIECES:
            raise InputError(f"A text splits into {most:,} pieces; the limit is {MAX_PIECES:,}.")
        return split


def _distinct_words(texts: Sequence[str], indent: str, by_word: bool) -> tuple[list[str], Ragged]:
    """`Split.words` and `Split.texts`. Only the different words become strings."""
    if not any(texts):
        return [], Ragged.from_lengths(np.empty(0, np.int64), [0] * len(texts))
    # A text's first word has a line break where the others have their space.
    points = code_points("\n".join(["", *filter(None, texts)]))
    starts = np.flatnonzero((points == ord("\n")) | (points == ord(" ")) & by_word)
    hashes, places = np.unique(run_hashes(points, starts), return_inverse=True)
    examples = np.empty(len(hashes), np.int64)
    examples[places] = np.arange(len(places))
    letters = spelt(Ragged(points, np.append(starts, len(points))).take(examples).values)
    letters = letters.replace(" ", "\r ") if by_word else letters
    lengths = lengths_of(texts)
    offsets = starts.searchsorted(np.append(0, (lengths + (lengths > 0)).cumsum()))
    return letters.replace("\n", "\r" + indent).split("\r")[1:], Ragged(places, offsets)
