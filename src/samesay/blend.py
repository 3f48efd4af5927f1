"""Meaning and structure together, for purpose and feeling."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from samesay.errors import InputError
from samesay.measure import Composite, Evidence, Match, Measure, Progress, Thresholds
from samesay.prepared import Prepared

DEFAULT_WEIGHT = 0.35
"""Chosen on development data by `benchmarks/structure/tune_blend.py`. More lets topic into the clusters."""


class Blend(Composite):
    """`weight` times the meaning score, plus the rest times the structure score."""

    name = "blend"

    def __init__(self, meaning: Measure, structure: Measure, weight: float = DEFAULT_WEIGHT) -> None:
        if not 0 <= weight <= 1:
            raise InputError(f"The weight of meaning in a blend must be from 0 to 1, not {weight}.")
        self.meaning, self.structure, self.weight = meaning, structure, float(weight)
        self.threads = structure.threads
        self.options = {**(meaning.options or {}), **(structure.options or {})}
        self.thresholds = Thresholds(
            cluster=self.weight * meaning.thresholds.cluster
            + (1 - self.weight) * structure.thresholds.cluster
        )

    @property
    def identity(self) -> str:  # type: ignore[override]
        return f"blend/{self.weight:g}/{self.meaning.identity}+{self.structure.identity}"

    @property
    def members(self) -> Sequence[Measure]:
        return self.meaning, self.structure

    @property
    def recipe(self) -> dict[str, Any]:
        return {"name": self.name, "members": [each.recipe for each in self.members], "weight": self.weight}

    def check_prepared(self, prepared: Prepared) -> None:
        for name, member, _ in self._members():
            member.check_prepared(_own(prepared, name))

    def compare_variants(
        self, left: Prepared, right: Prepared, rows: ArrayLike, columns: ArrayLike
    ) -> dict[Measure, np.ndarray]:
        """Its own weight, then each tenth from 0 to 1."""
        scores, found = self.breakdown(left, right, rows, columns)
        others = [Blend(self.meaning, self.structure, tenths / 10) for tenths in range(11)]
        return {self: scores, **{other: other._combine(found) for other in others}}

    def _members(self) -> list[tuple[str, Measure, float]]:
        return [("meaning", self.meaning, self.weight), ("structure", self.structure, 1 - self.weight)]

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        # Meaning takes nearly all of the time, so its progress stands for both.
        parts = {
            "meaning": self.meaning._prepare(texts, progress),
            "structure": self.structure._prepare(texts, lambda done: None),
        }
        return Prepared(
            {f"{member}/{name}": array for member in parts for name, array in parts[member].fixed.items()},
            {f"{member}/{name}": runs for member in parts for name, runs in parts[member].ragged.items()},
        )

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        return {
            name: member.compare(_own(left, name), _own(right, name), rows, columns)
            for name, member, _ in self._members()
        }

    def _relevance(
        self, queries: Prepared, passages: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        return self._combine(
            {
                name: member.compare_directed(_own(queries, name), _own(passages, name), rows, columns)
                for name, member, _ in self._members()
            }
        )

    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray:
        return self.weight * found["meaning"] + (1 - self.weight) * found["structure"]

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        """The phrases that structure matched, and the words that only meaning did."""
        scores = self._components(prepared, prepared, np.array([0]), np.array([1]))
        parts = {name: share * float(scores[name][0]) for name, _, share in self._members()}
        meant = self.meaning._explain(left, right, _own(prepared, "meaning"))
        built = self.structure._explain(left, right, _own(prepared, "structure"))
        loose_left, loose_right = (
            _marked(len(left), built.unmatched_left),
            _marked(len(right), built.unmatched_right),
        )
        matches = [
            Match(match.left, match.right, match.score, {"structure": match.score}) for match in built.matches
        ]
        matches += [
            Match(match.left, match.right, match.score, {"meaning": match.score})
            for match in meant.matches
            if loose_left[slice(*match.left)].any() or loose_right[slice(*match.right)].any()
        ]
        linked_left = _marked(len(left), [match.left for match in matches])
        linked_right = _marked(len(right), [match.right for match in matches])
        return Evidence(
            parts,
            sorted(matches, key=lambda match: (match.left, match.right)),
            [word for word in built.unmatched_left if not linked_left[slice(*word)].any()],
            [word for word in built.unmatched_right if not linked_right[slice(*word)].any()],
            built.frame,
        )

    def keys(self, prepared: Prepared) -> np.ndarray:
        """Scaled so that a dot product is the blend of the members' dot products."""
        return np.hstack(
            [share**0.5 * member.keys(_own(prepared, name)) for name, member, share in self._members()]
        )


def _own(prepared: Prepared, member: str) -> Prepared:
    """What one member prepared."""
    prefix = f"{member}/"
    fixed = {
        name.removeprefix(prefix): array for name, array in prepared.fixed.items() if name.startswith(prefix)
    }
    ragged = {
        name.removeprefix(prefix): runs for name, runs in prepared.ragged.items() if name.startswith(prefix)
    }
    return Prepared({**fixed, "fingerprint": prepared.fixed["fingerprint"]}, ragged)


def _marked(length: int, ranges: Sequence[tuple[int, int]]) -> np.ndarray:
    marks = np.zeros(length, bool)
    for start, stop in ranges:
        marks[start:stop] = True
    return marks
