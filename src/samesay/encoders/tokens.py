"""Splitting texts into the pieces that an encoder reads. Each different word is split once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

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
        self._cut = "\n "
        if self.split([_PROBE], "").ids.values.tolist() != tokenizer.ids(_PROBE):
            self._cut = " "

    def split(self, texts: Sequence[str], prompt: str | None = None) -> Split:
        """The texts are normalised. `prompt` defaults to the encoder's own."""
        prompt = self._prompt if prompt is None else prompt
        indent = int(prompt.endswith(" "))
        texts_as_runs = [text.replace(" ", self._cut) for text in texts]
        counts = [text.count("\n") + 1 if text else 0 for text in texts_as_runs]
        runs = ("\n" + " " * indent).join(["", *filter(None, texts_as_runs)]).split("\n")[1:]
        place_of: dict[str, int] = defaultdict(count().__next__)
        places = np.fromiter(map(place_of.__getitem__, runs), np.int64, len(runs))
        words = list(place_of)
        opening = self._start + (self._tokenizer.ids(prompt.removesuffix(" ")) if prompt else [])
        split = Split(
            words, Ragged.from_lengths(places, counts), *self._tokenizer.cut(words), opening, indent
        )
        if (most := split.rows.lengths.max(initial=0)) > MAX_PIECES:
            raise InputError(f"A text splits into {most:,} pieces; the limit is {MAX_PIECES:,}.")
        return split
