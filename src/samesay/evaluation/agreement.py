"""The figures that an evaluation finds."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from samesay.evaluation.bootstrap import Interval
from samesay.files.ratings import Ratings
from samesay.tabular import Tabular


@dataclass(frozen=True)
class Agreement:
    """How one score agrees with the ratings. A figure that is undefined is NaN."""

    pearson: float
    spearman: float
    mae: float
    """Mean absolute error against the rating scaled to 0-1."""
    auc: float | None
    """For yes/no labels only."""
    intervals: Mapping[str, Interval]
    """95% bootstrap intervals of `pearson`, `spearman` and any `auc`."""
    scores: np.ndarray = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for JSON: an undefined one is None."""
        figures = {name: _defined(getattr(self, name)) for name in (*self.intervals, "mae")}
        return figures | {
            "intervals": {name: [*map(_defined, ends)] for name, ends in self.intervals.items()}
        }


@dataclass(frozen=True)
class Miss:
    """A pair whose score is far from its scaled rating."""

    position: int
    left: str
    right: str
    rating: float
    score: float


@dataclass(frozen=True)
class Findings(Agreement, Tabular):
    """The agreement of a model's score, and of each simpler score that it combines."""

    model: str
    identity: str
    pairs: int
    components: Mapping[str, Agreement]
    worst: list[Miss]
    ratings: Ratings = field(repr=False, compare=False)

    @property
    def agreements(self) -> dict[str, Agreement]:
        """The components, then the score itself."""
        return {**self.components, "hybrid" if self.components else "score": self}

    @property
    def looks_reversed(self) -> bool:
        """Whether scores clearly fall as ratings rise, as when 0 stands for "the same"."""
        return self.spearman < -0.3 or self.intervals["spearman"][1] < 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "identity": self.identity,
            "pairs": self.pairs,
            "scale": [self.ratings.bottom, self.ratings.top],
            **super().to_dict(),
            "looks_reversed": self.looks_reversed,
            "components": {name: found.to_dict() for name, found in self.components.items()},
            "worst": [asdict(miss) for miss in self.worst],
        }

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each component, and one for the score itself."""
        figures = [*self.intervals, "mae"]
        rows = self.agreements
        return {"score": list(rows)} | {
            name: [getattr(row, name) for row in rows.values()] for name in figures
        }


def _defined(figure: float) -> float | None:
    return None if math.isnan(figure) else figure
