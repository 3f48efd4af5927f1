"""Fitting the head by damped least squares. It is small enough to need no torch and no written gradients."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samesay.meaning.features import FEATURES, PENALTIES
from samesay.meaning.head import BLENDED, Head
from samesay.meaning.hybrid import Hybrid
from samesay.measure import Progress
from samesay.training.examples import Pair

_INTERVALS, _HIDDEN_UNITS = 20, 8
_HIDDEN, _OUTPUT = (len(FEATURES) + 1, _HIDDEN_UNITS), (_HIDDEN_UNITS + 1, len(PENALTIES))
FLOOR = 0.5
_SMOOTHNESS, _NUDGE = 0.5, 1e-5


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
        floor = min(float(model.head.floor), FLOOR)
        features = [model.features(*chunk, floor) for chunk in model.prepare_pairs(left, right, progress)]
        ratings, weights = np.array([(pair.rating, pair.weight) for pair in pairs]).T
        return cls(np.concatenate(features).astype(np.float64), ratings, weights)


def recalibrate(start: Head, examples: Examples, l2: float) -> Iterator[Head]:
    """Like `improve_head`, but only the calibration moves, so that no two pairs change order."""
    return _descend(lambda steps: replace(start, calibration=_rising(steps)), _steps(start), examples, l2)


def improve_head(start: Head, examples: Examples, l2: float, keep_blend: bool = False) -> Iterator[Head]:
    """Yield heads that fit `examples` ever better. `l2` regularises them toward `start`."""
    hidden, output = start.hidden, start.output
    if hidden.shape != _HIDDEN:
        # A plain head gets a network whose penalties start near 0.
        random = np.random.default_rng(0)
        hidden, output = random.normal(0, 0.3, _HIDDEN), random.normal(0, 0.3, _OUTPUT)
        output[-1] = -4
        start = replace(start, floor=np.array(FLOOR))

    # A penalty that an older head lacks could not be moved from so far away.
    output = np.maximum(output, -8)

    def head_at(values: np.ndarray) -> Head:
        steps, blend, inner, outer = np.split(values, np.cumsum([_INTERVALS, len(BLENDED), hidden.size]))
        network = {"hidden": inner.reshape(_HIDDEN), "output": outer.reshape(_OUTPUT)}
        return replace(
            start, blend=start.blend if keep_blend else _shares(blend), calibration=_rising(steps), **network
        )

    origin = [_steps(start), np.log(np.maximum(start.blend, 0.01)), hidden.ravel(), output.ravel()]
    return _descend(head_at, np.concatenate(origin), examples, l2)


def _descend(
    head_at: Callable[[np.ndarray], Head], origin: np.ndarray, examples: Examples, l2: float
) -> Iterator[Head]:
    """Levenberg-Marquardt from `origin`, which begins with the calibration's steps."""
    scale = np.sqrt(examples.weights)

    def errors(values: np.ndarray) -> np.ndarray:
        moved = values - origin
        misses = scale * (head_at(values).score(examples.features) - examples.ratings)
        return np.concatenate([misses, l2**0.5 * moved, _SMOOTHNESS * np.diff(moved[:_INTERVALS])])

    values, damping, identity = origin, 1.0, np.eye(len(origin))
    while True:
        now = errors(values)
        slopes = np.stack([(errors(values + nudge) - now) / _NUDGE for nudge in identity * _NUDGE])
        curvature, downhill = slopes @ slopes.T, -slopes @ now
        while True:
            moved = values + np.linalg.solve(curvature + damping * identity, downhill)
            gain = 1 - np.square(errors(moved)).sum() / max(np.square(now).sum(), 1e-12)
            if gain > 0 or damping > 1e6:
                break
            damping *= 4
        if gain < 1e-4:
            return
        values, damping = moved, damping / 3
        yield head_at(values)


def _steps(head: Head) -> np.ndarray:
    """The logs of the calibration's rises. Any values of them give a score that rises from 0 to 1."""
    knots = np.interp(
        np.linspace(0, 1, _INTERVALS + 1), np.linspace(0, 1, len(head.calibration)), head.calibration
    )
    return np.log(np.maximum(np.diff(knots), 1e-4))


def _rising(steps: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(_shares(steps))])


def _shares(logs: np.ndarray) -> np.ndarray:
    sizes = np.exp(logs - logs.max())
    return sizes / sizes.sum()
