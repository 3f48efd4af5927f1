"""From linked words to the phrases and the frame that a reader sees."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from samesay.language.korean.stems import cut, cut_after_noun
from samesay.measure import Evidence, Match
from samesay.parallel import checkpoint
from samesay.prepared import Prepared
from samesay.structure import alignment
from samesay.structure.batching import Runs, cut_into_blocks
from samesay.structure.likeness import Words, gains
from samesay.structure.settings import Settings
from samesay.structure.tables import Tables
from samesay.structure.tokens import spelling, word_places
from samesay.text import word_spans

Range = tuple[int, int]

FAINTEST_LINK, FAINTEST_MOVED_LINK = 0.2, 0.5
"""As shares of the two words' mean weight. Fainter links count in the score, but are not shown."""

_MOVES = 2
_MOST_OPEN = 60
"""The `openness` up to which a word is part of the frame, and not something that fills it."""
_GAP = "…"
_SYLLABLES = re.compile("[가-힣]+$")


class Phrase(NamedTuple):
    """Words of the left text and of the right that were matched, by their numbers in their texts."""

    left: range
    right: range
    score: float
    moved: bool = False


def aligned_phrases(prepared: Prepared, tables: Tables, settings: Settings) -> list[Phrase]:
    """The best alignment of the texts at positions 0 and 1; then that of the words which it leaves."""
    words, phrases = Words.of(prepared), []
    left, right = (Runs.of(prepared, np.array([side])) for side in range(2))
    ours, theirs, _ = cut_into_blocks(left, right, alignment.BLOCK)
    for our_start, height, their_start, width in np.column_stack([*ours, *theirs]).tolist():
        checkpoint()
        block = (
            words.take(slice(our_start, our_start + height)),
            words.take(slice(their_start, their_start + width)),
        )
        grid = gains(*block, tables.senses, settings)
        shares = 2 * (grid / (block[0].weights[:, None] + block[1].weights.astype(float)))
        closed = [tables.openness[side.senses] <= _MOST_OPEN for side in block]
        for moves in range(1 + _MOVES):
            faintest = FAINTEST_MOVED_LINK if moves else FAINTEST_LINK
            links = [link for link in alignment.trace(grid, settings) if shares[link] >= faintest]
            for rows, columns in _chunks(links, *closed):
                grid[rows] = grid[:, columns] = 0
                first, their_first = our_start + rows[0], their_start - int(right.starts[0]) + columns[0]
                spans = range(first, first + len(rows)), range(their_first, their_first + len(rows))
                phrases.append(Phrase(*spans, float(shares[rows, columns].mean()), moved=moves > 0))
    return phrases


def _chunks(links: list[Range], ours: np.ndarray, theirs: np.ndarray) -> Iterator[list[list[int]]]:
    """Runs of neighbouring links, cut where closed words start again: a dentist | in Boston."""
    chunks: list[list[Range]] = []
    for i, j in links:
        follows = bool(chunks) and chunks[-1][-1] == (i - 1, j - 1)
        if not follows or (ours[i] and theirs[j] and not (ours[i - 1] and theirs[j - 1])):
            chunks.append([])
        chunks[-1].append((i, j))
    return (np.transpose(chunk).tolist() for chunk in chunks)


def describe(
    texts: tuple[str, str],
    prepared: Prepared,
    phrases: Sequence[Phrase],
    parts: Mapping[str, float],
    tables: Tables,
) -> Evidence:
    """The phrases as whole words of the two texts, which `prepared` holds at positions 0 and 1."""
    ranges, unmatched, frames = [], [], []
    both = [word_places(text) for text in texts]
    words = [[spelling(text[slice(*at)]) for at in places] for text, places in zip(texts, both, strict=True)]
    in_order = [phrase for phrase in phrases if not phrase.moved]
    repeated = [
        pair
        for phrase in in_order
        for pair in zip(phrase.left, phrase.right, strict=False)
        if words[0][pair[0]] == words[1][pair[1]]
    ]
    for side, (text, places) in enumerate(zip(texts, both, strict=True)):
        wholes = _whole_words(text, places)
        spans = [phrase.right if side else phrase.left for phrase in phrases]
        ranges.append([(wholes[span[0]][0], wholes[span[-1]][1]) for span in spans])
        linked = {wholes[word] for span in spans for word in span}
        unmatched.append([whole for whole in dict.fromkeys(wholes) if whole not in linked])
        shared = {word for phrase in in_order for word in (phrase.right if side else phrase.left)}
        framing = tables.openness[prepared.ragged["senses"].run(side)] <= _MOST_OPEN
        framing[[pair[side] for pair in repeated]] = True
        frames.append(_frame(text, places, shared, framing))
    matches = [
        Match(left, right, phrase.score, {"moved" if phrase.moved else "in order": phrase.score})
        for left, right, phrase in zip(*ranges, phrases, strict=True)
    ]
    matches.sort(key=lambda match: (match.left, match.right))
    frame = (frames[0], frames[1]) if all(any(map(str.isalpha, frame)) for frame in frames) else None
    return Evidence(parts, matches, unmatched[0], unmatched[1], frame)


def _whole_words(text: str, places: list[Range]) -> list[Range]:
    """For each word that was compared, the word around it as a reader sees it."""
    joined = np.zeros(len(text) + 1, bool)
    for start, stop in [*word_spans(text), *places]:
        joined[start + 1 : stop] = True
    cuts, number = np.flatnonzero(~joined).tolist(), np.cumsum(~joined) - 1
    return [(cuts[number[start]], cuts[number[start] + 1]) for start, _ in places]


def _frame(text: str, places: list[Range], shared: set[int], framing: np.ndarray) -> str:
    """The text with a gap for all but what the other shares: closed words, repeated ones, and endings."""
    pieces, done = list[str](), 0
    for word, (start, stop) in enumerate(places):
        written = text[start:stop]
        kept = "" if word not in shared else written if framing[word] else _ending(written)
        if kept or not pieces or pieces[-1][-1] != _GAP:
            pieces.append(text[done:start] + _GAP * (kept != written) + kept)
        done = stop
    return "".join(pieces)


def _ending(word: str) -> str:
    """What follows the stem of a Korean word. A fused syllable, such as 샀, goes with the stem."""
    if not (syllables := _SYLLABLES.search(word)):
        return ""
    *earlier, last = cut_after_noun(syllables[0]) if syllables.start() else cut(syllables[0])
    written = word[len(word) - last.length :]
    if earlier and last.kind == "verb" and earlier[-1].morphemes == "어/EC":
        return written  # A helping verb, as in 보내줘.
    return written[len(last.lemma) :] if last.morphemes else ""
