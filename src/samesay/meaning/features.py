"""What is kept of each text, and the features of a pair. Scoring and head fitting both use these."""

from collections.abc import Sequence
from hashlib import blake2b, shake_128
from itertools import chain
from typing import NamedTuple

import numpy as np

from samesay.encoders.engine import Encoded
from samesay.encoders.pooling import unit
from samesay.encoders.tokens import Pieces
from samesay.language.numbers import find_numbers
from samesay.language.reading import find_negations
from samesay.language.roles import word_tag
from samesay.meaning import alignment
from samesay.parallel import map_threads
from samesay.prepared import Prepared, Ragged
from samesay.text import word_spans

FEATURES = (
    *alignment.FEATURES,
    "negation",  # 1 if the texts have unequal numbers of negations.
    "lone_negation",  # 1 if only one has any.
    "numbers",  # 1 if each has a number that the other lacks.
    "extra_number",  # 1 if either has.
)
PENALTIES = {"word order": "reordered", "negation": "negation", "numbers": "numbers"}
"""Each penalty, and the feature that it is proportional to."""

TRIGGERS = [FEATURES.index(feature) for feature in PENALTIES.values()]
# Penalties were fitted on sentences. Longer texts nearly always set them off, and for a smaller part.
_MOST_PIECES_OF_SENTENCES = 256

VERSION = 1
"""Part of a model's identity. Raise it when `describe` changes, so that saved indexes are prepared again."""

_PAIRS_PER_TASK = 1024
# Tags are cached by word, so this bounds the cache's memory.
_LONGEST_WORD = 48
# Each number of a text sets one bit in each of this many words, so that comparing two sets is one AND.
_NUMBER_WORDS = 2


class Cues(NamedTuple):
    """What a text shows without the encoder."""

    tags: list[int]
    negations: int
    numbers: list[int]


def read_cues(text: str, pieces: Pieces) -> Cues:
    return Cues(_tags(text, pieces), min(len(find_negations(text)), 65_535), _number_mask(text))


def describe(
    texts: Sequence[str],
    cues: Sequence[Cues],
    encoded: Encoded,
    weighted: bool,
    compact: bool,
    unknown: int | None,
) -> Prepared:
    """`weighted`: the last column of the tokens is a log weight. `compact`: keep vectors as bytes."""
    lengths = np.array([len(pieces.ids) for pieces in encoded.pieces], np.int64)
    vectors = Ragged.from_lengths(encoded.tokens[:, :-1] if weighted else encoded.tokens, lengths)
    sentences = encoded.sentences
    for position, (text, pieces) in enumerate(zip(texts, encoded.pieces, strict=True)):
        if unknown in pieces.ids:
            _tell_unknowns_apart(text, pieces, unknown, vectors.run(position), sentences[position])

    weights = np.logaddexp(0, encoded.tokens[:, -1]) + 1e-6 if weighted else np.ones(len(encoded.tokens))
    filled = lengths > 0
    heaviest = np.repeat(np.maximum.reduceat(weights, vectors.offsets[:-1][filled]), lengths[filled])
    tags = np.fromiter(chain.from_iterable(own.tags for own in cues), np.uint32)
    return Prepared(
        {
            "sentence": _as_bytes(sentences) if compact else sentences,
            "negations": np.array([own.negations for own in cues], np.uint16),
            "numbers": np.array([own.numbers for own in cues], np.uint64).reshape(-1, _NUMBER_WORDS + 1),
        },
        {
            "pieces": Ragged(_as_bytes(vectors.values) if compact else vectors.values, vectors.offsets),
            "weights": Ragged(np.rint(weights / heaviest * 255).astype(np.uint8), vectors.offsets),
            "tags": Ragged(tags, vectors.offsets),
        },
    )


def pair_features(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray, threads: int
) -> np.ndarray:
    """A row of `FEATURES` for each pair."""
    ours, theirs = _arrays(left), _arrays(right)
    our_pieces, their_pieces = ours[1][rows + 1] - ours[1][rows], theirs[1][columns + 1] - theirs[1][columns]
    kernel = alignment.PAIR_FEATURES.ready_for(int((our_pieces + 4) @ (their_pieces + 4)) * ours[2].shape[1])
    tasks = [slice(start, start + _PAIRS_PER_TASK) for start in range(0, len(rows), _PAIRS_PER_TASK)]
    features = np.empty((len(rows), len(FEATURES)), np.float32)

    def align(task: slice) -> None:
        features[task, : len(alignment.FEATURES)] = kernel(ours, theirs, rows[task], columns[task])

    list(map_threads(align, tasks, threads))
    our_negations, their_negations = left.fixed["negations"][rows], right.fixed["negations"][columns]
    our_numbers, their_numbers = left.fixed["numbers"][rows], right.fixed["numbers"][columns]
    only_ours = (our_numbers & ~their_numbers)[:, 1:].any(axis=1)
    only_theirs = (their_numbers & ~our_numbers)[:, 1:].any(axis=1)
    differ = our_numbers[:, 0] != their_numbers[:, 0]
    features[:, -4] = our_negations != their_negations
    features[:, -3] = (our_negations == 0) != (their_negations == 0)
    # Masks that are equal for different numbers, as full ones are, count as a conflict too.
    features[:, -2] = differ & (only_ours == only_theirs)
    features[:, -1] = differ
    fade = np.minimum(_MOST_PIECES_OF_SENTENCES / np.maximum(our_pieces + their_pieces, 1), 1)
    features[:, TRIGGERS] *= fade[:, None]
    return features


def _arrays(prepared: Prepared) -> alignment.Texts:
    pieces, weights, tags = (prepared.ragged[name] for name in ("pieces", "weights", "tags"))
    return prepared.fixed["sentence"], pieces.offsets, pieces.values, weights.values, tags.values


def _as_bytes(vectors: np.ndarray) -> np.ndarray:
    """Only directions matter, so each vector gets the full range of a byte and its scale is dropped."""
    scratch = np.abs(vectors)
    np.multiply(vectors, 127 / np.maximum(scratch.max(axis=1, keepdims=True), 1e-12), out=scratch)
    return np.rint(scratch, out=scratch).astype(np.int8)


def _tags(text: str, pieces: Pieces) -> list[int]:
    """The word's tag on its first piece, and 0 on the others."""
    tags = [0] * len(pieces.ids)
    piece, count, spans = 0, len(tags), pieces.spans
    for start, end in word_spans(text):
        while piece < count and spans[piece][1] <= start:
            piece += 1
        if piece < count and not tags[piece]:
            tags[piece] = word_tag(text[start:end][:_LONGEST_WORD])
    return tags


def _number_mask(text: str) -> list[int]:
    """A hash of the whole set of numbers, then the mask."""
    words = [0] * (1 + _NUMBER_WORDS)
    for value in {number.value for number in find_numbers(text)}:
        code = int.from_bytes(blake2b(value.encode(), digest_size=8).digest())
        words[0] ^= code
        for word in range(1, len(words)):
            words[word] |= 1 << (code >> 6 * word) % 64
    return words


def _tell_unknowns_apart(
    text: str, pieces: Pieces, unknown: int | None, vectors: np.ndarray, sentence: np.ndarray
) -> None:
    """The encoder sees all unknown pieces as one. Give each a direction drawn from its own characters."""
    spans = {place: pieces.spans[place] for place, piece in enumerate(pieces.ids) if piece == unknown}
    characters = sum(end - start for start, end in spans.values())
    share = min(characters / len(text.replace(" ", "")), 1)
    own = np.zeros_like(sentence)
    for place, (start, end) in spans.items():
        signs = shake_128(text[start:end].encode()).digest(len(sentence) + vectors.shape[1])
        direction = np.frombuffer(signs, np.uint8).astype(np.float32) - 127.5
        vectors[place] = direction[len(sentence) :]
        own += direction[: len(sentence)]
    sentence[:] = unit((1 - share) * sentence + share * unit(own))
