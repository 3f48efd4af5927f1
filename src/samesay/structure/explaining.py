"""From matched phrases to whole words of the texts, and the terms of the score."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from samesay.measure import Evidence, Match
from samesay.prepared import Prepared
from samesay.structure.division import Division, word_arrays
from samesay.structure.features import TERMS, phrase_terms
from samesay.structure.grid import fill_grid, new_cache, new_grid
from samesay.structure.settings import Settings
from samesay.structure.tokens import TOKEN
from samesay.structure.vectors import SenseVectors
from samesay.structure.vocabulary import words_of
from samesay.text import word_spans

Range = tuple[int, int]

FAINTEST_LINK = 0.15
"""Fainter matches count in the score, but their words are listed as unmatched."""


@dataclass(frozen=True)
class Found:
    """A matched phrase: characters of the left and right text, and its worth to one of them."""

    ranges: tuple[Range, Range]
    side: int
    terms: Mapping[str, float]
    ceiling: float
    """What the same words are worth when matched to themselves."""


def explain_phrases(
    texts: tuple[str, str],
    prepared: Prepared,
    shares: tuple[float, float],
    division: Division,
    vectors: SenseVectors,
    settings: Settings,
) -> Evidence:
    """`shares` turns worth to the left text, and to the right, into score."""
    (left_words, left_places), (right_words, right_places) = (_whole_words(text, vectors) for text in texts)
    parts: dict[str, float] = defaultdict(float)
    groups: dict[tuple[Range, Range], list[Found]] = defaultdict(list)
    for found in _find(prepared, (left_places, right_places), division, vectors.tables.senses, settings):
        groups[found.ranges].append(found)
        for name, term in found.terms.items():
            parts[name] += shares[found.side] * term

    # Each text is divided on its own. Where the two divisions differ, show the weightier phrases, and
    # the others only if they reach a word that nothing else does.
    linked = [np.zeros(len(text), bool) for text in texts]
    matches = []
    for ranges, group in sorted(groups.items(), key=lambda item: -_gain(item[1], shares)):
        match = _match(ranges, group)
        shown = all(linked[found.side][slice(*ranges[found.side])].all() for found in group)
        if match.score >= FAINTEST_LINK and not shown:
            matches.append(match)
            for side in range(2):
                linked[side][slice(*ranges[side])] = True
    return Evidence(
        {name: share for name, share in parts.items() if share} or {TERMS[0]: 0.0},
        sorted(matches, key=lambda match: (match.left, match.right)),
        [word for word in left_words if not linked[0][word[0]]],
        [word for word in right_words if not linked[1][word[0]]],
    )


def _gain(group: list[Found], shares: tuple[float, float]) -> float:
    return sum(shares[found.side] * sum(found.terms.values()) for found in group)


def _match(ranges: tuple[Range, Range], group: list[Found]) -> Match:
    terms: Counter[str] = Counter()
    for found in group:
        terms.update(found.terms)
    ceiling = max(sum(found.ceiling for found in group), terms.total())
    return Match(
        *ranges, terms.total() / ceiling, {name: term / ceiling for name, term in terms.items() if term}
    )


def _find(
    prepared: Prepared,
    places: tuple[list[Range], list[Range]],
    division: Division,
    senses: np.ndarray,
    settings: Settings,
) -> Iterator[Found]:
    arrays, offsets = word_arrays(prepared), prepared.ragged["words"].offsets
    blocks, _ = division.blocks(prepared, prepared, np.array([0]), np.array([1]))
    size = int(blocks[:, 1::2].max(initial=0))
    (grid, facts), (own_grid, own_facts) = new_grid(size), new_grid(size)
    known = new_cache(size)
    for block in map(tuple, blocks.tolist()):
        fill_grid(grid, facts, arrays, arrays, block, senses, settings, known)
        for phrase in division.phrases(grid, facts, block[1::2], settings):
            side, (first, last, their_first, their_last) = phrase.side, phrase.ends
            terms = dict(
                zip(
                    TERMS,
                    phrase_terms(grid, facts, side, phrase.links, len(phrase.links), phrase.ends, settings),
                    strict=True,
                )
            )
            terms["moved"] = (settings.moved - 1) * sum(terms.values()) * phrase.moved

            start, words = block[2 * side] + first, last + 1 - first
            fill_grid(
                own_grid, own_facts, arrays, arrays, (start, words, start, words), senses, settings, known
            )
            itself = np.repeat(np.arange(words), 2).reshape(-1, 2)
            ceiling = sum(phrase_terms(own_grid, own_facts, 0, itself, words, (0, words - 1) * 2, settings))

            ours, theirs = block[2 * side] - offsets[side], block[2 - 2 * side] - offsets[1 - side]
            here = (places[side][ours + first][0], places[side][ours + last][1])
            there = (places[1 - side][theirs + their_first][0], places[1 - side][theirs + their_last][1])
            yield Found((there, here) if side else (here, there), side, terms, ceiling)


def _whole_words(text: str, vectors: SenseVectors) -> tuple[list[Range], list[Range]]:
    """The words of the text as a reader sees them, and the one around each word that was compared."""
    tokens = list(TOKEN.finditer(text))
    joined = np.zeros(len(text) + 1, bool)
    for start, stop in [*word_spans(text), *(token.span() for token in tokens)]:
        joined[start + 1 : stop] = True
    cuts = np.flatnonzero(~joined).tolist()
    number = np.cumsum(~joined) - 1
    places = []
    for token in tokens:
        at = number[token.start()]
        places += [(cuts[at], cuts[at + 1])] * len(words_of(token[0], vectors.vocabulary.piece_costs))
    return list(dict.fromkeys(places)), places
