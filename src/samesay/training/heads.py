"""Fitting the head by damped least squares. It is small enough to need no torch and no gradients by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samesay.meaning.features import FEATURES
from samesay.meaning.head import BLENDED, PENALTIES, Head
from samesay.meaning.hybrid import Hybrid
from samesay.measure import Progress
from samesay.training.examples import Pair

_INTERVALS, _HIDDEN_UNITS = 20, 8
_SHAPES = (
    (len(BLENDED),),
    (_INTERVALS,),
    (len(FEATURES) + 1, _HIDDEN_UNITS),
    (_HIDDEN_UNITS + 1, len(PENALTIES)),
)
_SMOOTHNESS, _NUDGE = 1.0, 1e-5


@dataclass(frozen=True)
class Examples:
    """Rated pairs as the head sees them."""

    features: np.ndarray
    ratings: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, model: Hybrid, pairs: Sequence[Pair], progress: Progress | None = None) -> "Examples":
        """`progress` counts texts."""
        left, right = [pair.left for pair in pairs], [pair.right for pair in pairs]
        features = [model.features(*chunk) for chunk in model.prepare_pairs(left, right, progress)]
        ratings, weights = np.array([(pair.rating, pair.weight) for pair in pairs]).T
        return cls(np.concatenate(features).astype(np.float64), ratings, weights)


def improve_head(start: Head, examples: Examples, stiffness: float, seed: int = 0) -> Iterator[Head]:
    """Yield heads that fit `examples` ever better. `stiffness` holds them near `start`, in pairs' worth."""
    origin = _flatten(start, np.random.default_rng(seed))
    scale = np.sqrt(examples.weights)

    def errors(values: np.ndarray) -> np.ndarray:
        moved = values - origin
        bends = np.diff(moved[len(BLENDED) : len(BLENDED) + _INTERVALS])
        misses = scale * (_unflatten(values).score(examples.features) - examples.ratings)
        return np.concatenate([misses, stiffness**0.5 * moved, _SMOOTHNESS * bends])

    values, damping = origin, 1.0
    while True:
        now = errors(values)
        slopes = np.stack([(errors(values + nudge) - now) / _NUDGE for nudge in np.eye(len(values)) * _NUDGE])
        curvature, downhill = slopes @ slopes.T, -slopes @ now
        while True:
            moved = values + np.linalg.solve(curvature + damping * np.eye(len(values)), downhill)
            gain = 1 - np.square(errors(moved)).sum() / max(np.square(now).sum(), 1e-12)
            if gain > 0 or damping > 1e6:
                break
            damping *= 4
        if gain < 1e-4:
            return
        values, damping = moved, damping / 3
        yield _unflatten(values)


def _flatten(head: Head, random: np.random.Generator) -> np.ndarray:
    """Free parameters for `head`. A plain one gets a network whose penalties start near 0."""
    knots = np.interp(
        np.linspace(0, 1, _INTERVALS + 1), np.linspace(0, 1, len(head.calibration)), head.calibration
    )
    hidden, output = head.hidden, head.output
    if hidden.shape != _SHAPES[2]:
        hidden, output = random.normal(0, 0.3, _SHAPES[2]), random.normal(0, 0.3, _SHAPES[3])
        output[-1] = -3
    logs = [np.log(np.maximum(head.blend, 0.01)), np.log(np.maximum(np.diff(knots), 1e-4))]
    return np.concatenate([*logs, hidden.ravel(), output.ravel()])


def _unflatten(values: np.ndarray) -> Head:
    """The blend and the calibration's steps are shares, which keeps the score rising and within 0 to 1."""
    blend, steps, hidden, output = np.split(values, np.cumsum([np.prod(shape) for shape in _SHAPES[:-1]]))
    calibration = np.concatenate([[0], np.cumsum(_shares(steps))])
    return Head(_shares(blend), calibration, hidden.reshape(_SHAPES[2]), output.reshape(_SHAPES[3]))


def _shares(logs: np.ndarray) -> np.ndarray:
    sizes = np.exp(logs - logs.max())
    return sizes / sizes.sum()
