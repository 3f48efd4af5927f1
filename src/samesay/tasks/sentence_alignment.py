"""Linking the sentences of two documents, one to one or one to two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from samesay.measure import Measure, Progress, ignore_progress
from samesay.tasks.collection import NO_BOILERPLATE, Collection
from samesay.tasks.pairing import likely_pairs
from samesay.text import MAX_CHARACTERS

# A changed fact lowers the score, and leaves the spelling nearly as it was.
_SPELLING = 0.9
# A pair gains this where the sentences before it are linked, and again where those after it are.
_CONTEXT = 0.08
# A sentence was split only if it is this much longer than one part, and both parts fit this much better.
_LONGER, _BETTER = 1.3, 0.05
_MOST_PAIRS_OF_COPIES = 64


class Pairing(NamedTuple):
    """The numbers of one or two sentences on each side."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    score: float
    strength: float


class Alignment(NamedTuple):
    pairings: list[Pairing]
    """In the order of the left sentences."""

    precision: float
    recall: float


def align_sentences(
    left: list[str], right: list[str], model: Measure, threshold: float, progress: Progress
) -> Alignment:
    """Link two lists of normalised sentences."""
    same = _identical(left, right)
    candidates = _candidates(left, right, same, model, progress)
    pairings = sorted(same + _choose(candidates, same, len(left), len(right), threshold))
    return Alignment(
        pairings, _coverage(left, 0, candidates, pairings), _coverage(right, 1, candidates, pairings)
    )


def _identical(left: Sequence[str], right: Sequence[str]) -> list[Pairing]:
    """A sentence that occurs several times goes first to the copy that has the same neighbours."""
    padded = [["", *side, ""] for side in (left, right)]
    partners: dict[int, int] = {}
    for start, stop in ((0, 3), (0, 2), (1, 3), (1, 2)):
        taken, free = set(partners.values()), defaultdict(list)
        for column in reversed(range(len(right))):
            if column not in taken:
                free[tuple(padded[1][column + start : column + stop])].append(column)
        for row in range(len(left)):
            if row not in partners and (columns := free.get(tuple(padded[0][row + start : row + stop]))):
                partners[row] = columns.pop()
    return [Pairing((row,), (column,), 1.0, 1.0) for row, column in sorted(partners.items())]


def _candidates(
    left: list[str], right: list[str], same: list[Pairing], model: Measure, progress: Progress
) -> list[Pairing]:
    """The likely pairs among the other sentences. Only these are read by the model."""
    rest = [
        sorted(set(range(len(texts))) - {pairing[side][0] for pairing in same})  # type: ignore[index]
        for side, texts in enumerate((left, right))
    ]
    if not all(rest):
        return []
    ours, theirs = (
        Collection.build([texts[at] for at in own], model, boilerplate=NO_BOILERPLATE, progress=progress)
        for texts, own in zip((left, right), rest, strict=True)
    )
    pairs, candidates = likely_pairs(ours, theirs, ignore_progress), []
    strengths = np.maximum(pairs.scores, _SPELLING * pairs.spelling)
    numbers = [
        [[own[row] for row in side.rows.run(entry).tolist()] for entry in range(len(side.prepared))]
        for side, own in zip((ours, theirs), rest, strict=True)
    ]
    for row, column, score, strength in zip(
        *(part.tolist() for part in (*pairs[:3], strengths)), strict=True
    ):
        rows, columns = numbers[0][row], numbers[1][column]
        copies = (
            product(rows, columns)
            if len(rows) * len(columns) <= _MOST_PAIRS_OF_COPIES
            else zip(rows, columns, strict=False)
        )
        candidates += [Pairing((own,), (other,), score, strength) for own, other in copies]
    return candidates + _splits(left, right, candidates, [set(own) for own in rest], model)


def _splits(
    left: list[str], right: list[str], candidates: list[Pairing], rest: list[set[int]], model: Measure
) -> list[Pairing]:
    """A long sentence against its best partner and that one's neighbour, where they fit it better."""
    ranked = sorted(candidates, key=lambda pairing: pairing.strength)
    best = [{pairing.left: pairing for pairing in ranked}, {pairing.right: pairing for pairing in ranked}]

    def trials(side: int, whole: list[str], parts: list[str]) -> Iterator[Pairing]:
        for own, pairing in best[side].items():
            (partner,) = pairing.left if side else pairing.right
            size, part = len(whole[own[0]]), len(parts[partner])
            for neighbour in {partner - 1, partner + 1} & rest[1 - side]:
                rival = best[1 - side].get((neighbour,), pairing)
                spoken_for = rival[side] != own and rival.strength >= pairing.strength
                if not spoken_for and _LONGER * part < size and part + len(parts[neighbour]) < 1.5 * size:
                    both = tuple(sorted((partner, neighbour)))
                    yield pairing._replace(left=both) if side else pairing._replace(right=both)

    tried = [*trials(0, left, right), *trials(1, right, left)]
    scores = model.score(
        [" ".join(left[at] for at in trial.left)[:MAX_CHARACTERS] for trial in tried],
        [" ".join(right[at] for at in trial.right)[:MAX_CHARACTERS] for trial in tried],
    )
    return [
        trial._replace(score=score, strength=score - _BETTER)
        for trial, score in zip(tried, scores.tolist(), strict=True)
        if score - _BETTER > trial.strength
    ]


def _choose(
    candidates: list[Pairing], same: list[Pairing], height: int, width: int, threshold: float
) -> list[Pairing]:
    """The strongest pairs choose first. A second round counts which neighbours the first one linked."""
    candidates = [pairing for pairing in candidates if pairing.strength + 2 * _CONTEXT >= threshold]
    fixed = {(-1, -1), (height, width), *((pairing.left[0], pairing.right[0]) for pairing in same)}
    chosen: list[Pairing] = []
    for _ in range(2):
        linked = fixed | {(pairing.left[end], pairing.right[end]) for pairing in chosen for end in (0, -1)}
        strengths = [
            strength
            + _CONTEXT
            * (((rows[0] - 1, columns[0] - 1) in linked) + ((rows[-1] + 1, columns[-1] + 1) in linked))
            for rows, columns, _, strength in candidates
        ]
        ours, theirs, chosen = set[int](), set[int](), []
        for at in sorted(range(len(candidates)), key=lambda at: -strengths[at]):
            pairing = candidates[at]
            if (
                strengths[at] >= threshold
                and ours.isdisjoint(pairing.left)
                and theirs.isdisjoint(pairing.right)
            ):
                chosen.append(pairing)
                ours.update(pairing.left)
                theirs.update(pairing.right)
    return chosen


def _coverage(texts: list[str], side: int, candidates: list[Pairing], chosen: list[Pairing]) -> float:
    """A linked sentence counts by its link's score, and any other by the best that it met."""
    best = np.zeros(len(texts))
    for pairing in [*sorted(candidates, key=lambda pairing: pairing.score), *chosen]:
        for number in pairing.right if side else pairing.left:
            best[number] = pairing.score
    return float(np.average(best, weights=[len(text) + 1 for text in texts]))
