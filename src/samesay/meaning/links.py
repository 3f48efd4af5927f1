"""From the alignment of pieces to links between whole words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product

import numpy as np

from samesay.encoders.pooling import unit
from samesay.language.amounts import Amount, find_amounts
from samesay.language.reading import find_negations
from samesay.language.spacing import respace
from samesay.meaning.alignment import align
from samesay.meaning.features import anchor_words, words_of
from samesay.measure import Match
from samesay.parallel import checkpoint
from samesay.prepared import Prepared
from samesay.text import word_spans

Spans = list[tuple[int, int]]

_LEAST_FOR_LINK = 0.5
# The cosine at which a word joins its neighbour's link ("환불 받고", "환불받고"), or links to a symbol.
_LEAST_TO_JOIN = 0.8
_RUN_TOGETHER = re.compile("[가-힣]{7,}")


def link_words(
    texts: Sequence[str], piece_spans: Sequence[Spans], prepared: Prepared
) -> tuple[list[Match], Spans, Spans]:
    """The links between two texts, and the words of each that are in none."""
    (lefts, left_owners), (rights, right_owners) = map(_words_of_pieces, texts, piece_spans)
    if not len(left_owners) or not len(right_owners):
        return [], lefts, rights
    words = lefts + rights
    owners = np.concatenate([left_owners, right_owners + len(lefts)])
    pieces, weights = prepared.ragged["pieces"], prepared.ragged["weights"].values + 1.0
    left, right = align(pieces, pieces, np.array([0]), np.array([1]))
    best, partner = np.append(left.best, right.best), np.append(left.partner + len(left.best), right.partner)
    shares = weights / np.bincount(owners, weights)[owners]
    vectors = np.zeros((len(words), pieces.values.shape[1]))
    np.add.at(vectors, owners, unit(pieces.values.astype(np.float64)) * shares[:, None])
    vectors = unit(vectors)

    # Each piece votes for the word that holds its best match. The same word comes first wherever it went,
    # so that the links cross as the word-order penalty saw them.
    checkpoint()
    votes: dict[tuple[int, int], float] = defaultdict(float)
    for ours, theirs, vote in zip(owners.tolist(), owners[partner].tolist(), shares * best, strict=True):
        votes[min(ours, theirs), max(ours, theirs)] += vote
    if "tags" in prepared.ragged:
        here, there, same = anchor_words(words_of(prepared, left), words_of(prepared, right))
        for ours, theirs in zip(owners[here[same]], owners[len(left.best) + there[same]], strict=True):
            votes[int(ours), int(theirs)] = np.inf

    marks = [(find_negations(text), find_amounts(text.lower())) for text in texts]
    telling = _telling_words(lefts, *marks[0], *marks[1])
    telling |= {len(lefts) + word for word in _telling_words(rights, *marks[1], *marks[0])}
    spelt = [texts[word >= len(lefts)][start].isalnum() for word, (start, _) in enumerate(words)]
    partners: dict[int, set[int]] = defaultdict(set)
    matches = []
    # Words pair off one to one before any joins its neighbour's link.
    ranked = sorted(votes.items(), key=lambda entry: -entry[1])
    for joining, ((ours, theirs), vote) in product((False, True), ranked):
        checkpoint()
        if {ours, theirs} & telling or (partners[ours] and partners[theirs]):
            continue
        score = float(np.clip(vectors[ours] @ vectors[theirs], 0, 1))
        taken, free = (ours, theirs) if partners[ours] else (theirs, ours)
        if partners[taken]:
            linked = joining and score >= _LEAST_TO_JOIN and bool(partners[taken] & {free - 1, free + 1})
        else:
            linked = vote == np.inf or min(vote, score) >= _LEAST_FOR_LINK
        if linked and (spelt[ours] == spelt[theirs] or score >= _LEAST_TO_JOIN):
            partners[ours].add(theirs)
            partners[theirs].add(ours)
            matches.append(Match(words[ours], words[theirs], score))
    return (
        sorted(matches, key=lambda match: (match.left, match.right)),
        [span for word, span in enumerate(lefts) if not partners[word]],
        [span for word, span in enumerate(rights, len(lefts)) if not partners[word]],
    )


def _words_of_pieces(text: str, spans: Spans) -> tuple[Spans, np.ndarray]:
    """The words that were read, with those that share a piece joined, and the word that each piece is in."""
    inside = {place for start, end in spans for place in range(start + 1, end)}
    read = inside | {start for start, _ in spans}
    words: Spans = []
    for start, end in _spaced_words(text):
        if not spans or not read.isdisjoint(range(start, end)):
            words.append((words.pop()[0] if words and start in inside else start, end))
    owners = np.searchsorted([end for _, end in words], [start for start, _ in spans], side="right")
    return words, np.minimum(owners, len(words) - 1)


def _spaced_words(text: str) -> Iterator[tuple[int, int]]:
    """Korean that was typed without spaces is cut into its words."""
    for start, end in word_spans(text):
        if _RUN_TOGETHER.fullmatch(text, start, end):
            yield from pairwise(accumulate(map(len, respace([text[start:end]])[0].split()), initial=start))
        else:
            yield start, end


def _telling_words(
    words: Spans,
    negations: Spans,
    amounts: Sequence[Amount],
    their_negations: Spans,
    their_amounts: Sequence[Amount],
) -> set[int]:
    """The words with a negation or amount that the other text lacks. Their vectors match, but they do not."""
    theirs = {(amount.value, amount.unit) for amount in their_amounts}
    spans = [(own.start, own.end) for own in amounts if theirs and (own.value, own.unit) not in theirs]
    if len(negations) > len(their_negations):
        spans += negations
    places = {place for span in spans for place in range(*span)}
    return {word for word, span in enumerate(words) if not places.isdisjoint(range(*span))}
