"""The small fitted function from a pair's features to its score."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from samesay.meaning.features import FEATURES, PENALTIES, TRIGGERS

BLENDED = ("sentence", "alignment", "coverage", "shared")


@dataclass(frozen=True)
class Head:
    """score = calibration of blend × (1 − each penalty), where a tiny network sizes the penalties."""

    blend: np.ndarray
    """Weights of `BLENDED`, adding up to 1."""

    calibration: np.ndarray
    """The score at evenly spaced blends from 0 to 1."""

    hidden: np.ndarray
    """From the features, and a constant, to the hidden units."""

    output: np.ndarray
    """From the hidden units, and a constant, to the log odds of each penalty."""

    @classmethod
    def plain(cls, alpha: float) -> Self:
        """The paper's equation 10: no calibration and no penalties."""
        never = np.full((1, len(PENALTIES)), -1000.0)
        return cls(
            np.array([alpha, 1 - alpha, 0, 0]), np.array([0.0, 1.0]), np.zeros((len(FEATURES) + 1, 0)), never
        )

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        head = cls(*(np.array(values[field.name], np.float64) for field in fields(cls)))
        head.score(np.zeros((1, len(FEATURES))))  # Fails now, rather than later, on a wrong shape.
        return head

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).tolist() for field in fields(self)}

    def score(self, features: np.ndarray) -> np.ndarray:
        return self._calibrated(
            features[:, : len(BLENDED)] @ self.blend * (1 - self.penalties(features)).prod(axis=1)
        )

    def _calibrated(self, blended: np.ndarray) -> np.ndarray:
        return np.interp(blended, np.linspace(0, 1, len(self.calibration)), self.calibration)

    def penalties(self, features: np.ndarray) -> np.ndarray:
        penalties = features[:, TRIGGERS].astype(np.float64)
        due = penalties.any(axis=1)
        inputs = features[due]
        inputs[:, TRIGGERS] = penalties[due] > 0  # The network knows them only unfaded.
        hidden = np.tanh(inputs @ self.hidden[:-1] + self.hidden[-1])
        penalties[due] *= (1 + np.tanh((hidden @ self.output[:-1] + self.output[-1]) / 2)) / 2
        return penalties

    def parts(self, features: np.ndarray) -> dict[str, float]:
        """Named terms that add up to the score of the one pair in `features`."""
        terms = features[0, : len(BLENDED)] * self.blend
        penalties = self.penalties(features)[0]
        scores = self._calibrated(terms.sum() * np.cumprod([1, *(1 - penalties)]))
        sentence = scores[0] * terms[0] / terms.sum() if scores[0] else 0.0
        costs = {name: cost for name, cost in zip(PENALTIES, np.diff(scores), strict=True) if cost}
        return {"sentence": sentence, "alignment": scores[0] - sentence, **costs}
