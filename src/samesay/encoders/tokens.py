"""Splitting texts into the pieces that an encoder reads. Each different word is split once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from tokenizers import Encoding, Tokenizer, normalizers

from samesay.encoders.spec import Vocabulary
from samesay.errors import InputError, ModelError
from samesay.parallel import allowed_cpus
from samesay.prepared import Ragged
from samesay.storage.folders import reading

# Above any text within the limit of characters, unless its characters expand into many pieces each.
MAX_PIECES = 100_000
_WORDS_PER_TASK = 512
_NEVER_IN_A_VOCABULARY = "\U00010c80"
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

    encodings: list[Encoding]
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
        places = chain.from_iterable(chain.from_iterable(encoding.offsets) for encoding in self.encodings)
        return np.fromiter(places, np.int64).reshape(-1, 2)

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
            tokenizer = _read_tokenizer(spec)
            probe = tokenizer.encode(_NEVER_IN_A_VOCABULARY)
        self._tokenizer, self._prompt = tokenizer, spec.prompt
        # The library's own pool takes every CPU, whatever we were allowed.
        self._may_use_pool = threads > 1 and threads >= allowed_cpus()

        inner = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        if not inner:
            raise ModelError(f"{spec.tokenizer} drops the characters that it does not know.")
        self._start, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        last = probe.ids[inner[-1]]
        self.unknown = last if "unk" in str(tokenizer.id_to_token(last)).lower() else None

        # A tokenizer whose pieces may reach across a space gets each text whole.
        self._cut = "\n "
        if self.split([_PROBE], "").ids.values.tolist() != self._ids(_PROBE):
            self._cut = " "

    def split(self, texts: Sequence[str], prompt: str | None = None) -> Split:
        """The texts are normalised. `prompt` defaults to the encoder's own."""
        prompt = self._prompt if prompt is None else prompt
        indent = int(prompt.endswith(" "))
        runs = [(" " * indent + text.replace(" ", self._cut)).split("\n") if text else [] for text in texts]
        words = list(dict.fromkeys(chain.from_iterable(runs)))
        place_of = dict(zip(words, range(len(words)), strict=True))
        places = np.fromiter(map(place_of.__getitem__, chain.from_iterable(runs)), np.int64)

        tasks = [words[start : start + _WORDS_PER_TASK] for start in range(0, len(words), _WORDS_PER_TASK)]
        settings = {"is_pretokenized": True, "add_special_tokens": False}
        if self._may_use_pool and len(tasks) > 1:
            encodings = self._tokenizer.encode_batch(tasks, **settings)
        else:
            encodings = [self._tokenizer.encode(task, **settings) for task in tasks]
        sizes = [
            np.bincount(np.array(encoding.word_ids, np.int64), minlength=len(task))
            for encoding, task in zip(encodings, tasks, strict=True)
        ]
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)
        split = Split(
            words,
            Ragged.from_lengths(places, list(map(len, runs))),
            Ragged.from_lengths(ids, np.concatenate(sizes) if sizes else []),
            encodings,
            self._start + self._ids(prompt.removesuffix(" ")) if prompt else self._start,
            indent,
        )
        if (most := split.rows.lengths.max(initial=0)) > MAX_PIECES:
            raise InputError(f"A text splits into {most:,} pieces; the limit is {MAX_PIECES:,}.")
        return split

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids


def _read_tokenizer(spec: Vocabulary) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(spec.tokenizer))
    too_many = tokenizer.model.id_to_token(spec.vocabulary) is not None
    if too_many or tokenizer.id_to_token(spec.vocabulary // 2) is None:
        raise ModelError(
            f"{spec.tokenizer} does not belong to these weights, which have {spec.vocabulary:,} tokens."
        )
    # The file may carry settings that would cut texts, or tie them to their batch.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    if spec.bert_lower_case is not None and isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        tokenizer.normalizer.lowercase = spec.bert_lower_case
    if spec.lower_case:
        steps = [normalizers.Lowercase(), *([tokenizer.normalizer] if tokenizer.normalizer else [])]
        tokenizer.normalizer = normalizers.Sequence(steps)
    return tokenizer
