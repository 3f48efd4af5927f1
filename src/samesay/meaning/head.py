"""The small fitted function from a pair's features to its score."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from samesay.meaning.features import COLUMN, DIRECTED, FEATURES, PENALTIES

BLENDED = ("sentence", "alignment", "coverage", "shared", "lexical", "own_sentence")
REGISTERS = ("everyday", "prose")
"""Two questions may say the same with no word in common, where one changed word parts two captions."""

_BLENDED, _TRIGGERS = [COLUMN[name] for name in BLENDED], [COLUMN[name] for name in PENALTIES.values()]
_CONFLICTS = [COLUMN["numbers"], COLUMN["contradiction"], COLUMN["addition"]]
_UNSQUEEZED = 0.68
NEVER = -1000.0
"""The log odds of a penalty that a head does not have."""

UNFITTED_RELEVANCE = np.array([2.5, 2.5, 2.5, -3.0])


@dataclass(frozen=True)
class Head:
    """score = calibration of blend × (1 − each penalty), where a tiny network sizes the penalties."""

    blend: np.ndarray
    """For each of `REGISTERS`, weights of `BLENDED` that add up to 1."""

    calibration: np.ndarray
    """For each of `REGISTERS`, the score at evenly spaced blends from 0 to 1."""

    hidden: np.ndarray
    """From the features, and a constant, to the hidden units."""

    output: np.ndarray
    """From the hidden units, and a constant, to the log odds of each penalty."""

    directed: np.ndarray
    """For `relevance`: the weights of `DIRECTED`, and a constant, in the log odds of an answer."""

    ceiling: np.ndarray
    """The most that two texts can score if an amount was changed, or one contradicts or narrows the other."""

    floor: np.ndarray
    """Pairs whose two main terms average less are too unlike for a penalty to matter, and get none."""

    @classmethod
    def plain(cls, alpha: float) -> Self:
        """The paper's equation 10: no calibration and no penalties."""
        never = np.full((1, len(PENALTIES)), NEVER)
        blend, calibration = in_every_register([alpha, 1 - alpha, 0, 0, 0, 0]), in_every_register([0, 1])
        hidden = np.zeros((len(FEATURES) + 1, 0))
        return cls(blend, calibration, hidden, never, UNFITTED_RELEVANCE, np.array(1.0), np.array(1.0))

    @property
    def is_calibrated(self) -> bool:
        return self.calibration.shape[1] > 2

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        head = cls(*(np.array(values[field.name], np.float64) for field in fields(cls)))
        # These fail now, rather than later, on a wrong shape.
        head.score(np.ones((1, len(FEATURES))))
        head.relevance(np.ones((1, len(DIRECTED))))
        return head

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).tolist() for field in fields(self)}

    def score(self, features: np.ndarray) -> np.ndarray:
        blends = self.blend @ features[:, _BLENDED].T * (1 - self.penalties(features)).prod(axis=1)
        return self._under_ceiling(self._calibrated(blends, features[:, COLUMN["prose"]]), features)

    def relevance(self, features: np.ndarray) -> np.ndarray:
        return logistic(features @ self.directed[:-1] + self.directed[-1])

    def _calibrated(self, blends: np.ndarray, prose: np.ndarray) -> np.ndarray:
        knots = np.linspace(0, 1, self.calibration.shape[1])
        everyday, as_prose = map(np.interp, blends, (knots, knots), self.calibration)
        return everyday + prose * (as_prose - everyday)

    def penalties(self, features: np.ndarray) -> np.ndarray:
        penalties = np.zeros((len(features), len(PENALTIES)))
        near = features[due := features[:, COLUMN["strength"]] > 0]
        sizes = logistic(
            np.tanh(near @ self.hidden[:-1] + self.hidden[-1]) @ self.output[:-1] + self.output[-1]
        )
        penalties[due] = sizes * near[:, _TRIGGERS] * near[:, COLUMN["strength"], None]
        return penalties

    def _under_ceiling(self, scores: np.ndarray, features: np.ndarray) -> np.ndarray:
        """High scores of texts in conflict are squeezed, and so keep their order."""
        squeezed = np.interp(scores, [0, _UNSQUEEZED, 1], [0, _UNSQUEEZED, float(self.ceiling)])
        return np.where(features[:, _CONFLICTS].any(axis=1), squeezed, scores)

    def parts(self, features: np.ndarray) -> dict[str, float]:
        """Named terms that add up to the score of the one pair in `features`."""
        by_register, prose = features[0, _BLENDED] * self.blend, features[0, COLUMN["prose"]]
        penalties = self.penalties(features)[0]
        scores = self._calibrated(np.outer(by_register.sum(axis=1), np.cumprod([1, *(1 - penalties)])), prose)
        terms = np.array([1 - prose, prose]) @ by_register
        shares = dict(zip(BLENDED, terms * (scores[0] and scores[0] / terms.sum()), strict=True))
        sentence, lexical = shares["sentence"] + shares["own_sentence"], shares["lexical"]
        costs = dict(zip(PENALTIES, np.diff(scores), strict=True))
        squeezed = self._under_ceiling(scores[-1:], features)[0] - scores[-1]
        costs[("numbers", "contradiction", "unmatched word")[features[0, _CONFLICTS].argmax()]] += squeezed
        costs = {name: cost for name, cost in costs.items() if cost}
        spelling = {"spelling": lexical} if self.blend[:, BLENDED.index("lexical")].any() else {}
        return {"sentence": sentence, "alignment": scores[0] - sentence - lexical, **spelling, **costs}


def in_every_register(values: ArrayLike) -> np.ndarray:
    return np.tile(np.array(values, np.float64), (len(REGISTERS), 1))


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2
