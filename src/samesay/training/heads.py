"""Fitting the head by damped least squares. It is small enough to need no torch and no written gradients."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from samesay.meaning.features import FEATURES, PENALTIES
from samesay.meaning.head import REGISTERS, Head, logistic
from samesay.meaning.hybrid import Hybrid
from samesay.measure import Progress
from samesay.training.examples import Pair

_INTERVALS, _HIDDEN_UNITS = 20, 8
_HIDDEN, _OUTPUT = (len(FEATURES) + 1, _HIDDEN_UNITS), (_HIDDEN_UNITS + 1, len(PENALTIES))
FLOOR = 0.5
_SMOOTHNESS, _NUDGE = 0.5, 1e-5
# A wrong order by this much of a score costs about half of the most that it can.
_TEMPERATURE = 0.05


@dataclass(frozen=True)
class Examples:
    """Rated pairs as the head sees them."""

    features: np.ndarray
    ratings: np.ndarray
    weights: np.ndarray
    preferred: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """Rows of the places of two pairs, of which the first should score higher."""

    preference_weights: np.ndarray = field(default_factory=lambda: np.empty(0))

    @classmethod
    def of(cls, model: Hybrid, pairs: Sequence[Pair], progress: Progress | None = None) -> "Examples":
        """`progress` counts texts."""
        left, right = [pair.left for pair in pairs], [pair.right for pair in pairs]
        floor = min(float(model.head.floor), FLOOR)
        features = [model.features(*chunk, floor) for chunk in model.prepare_pairs(left, right, progress)]
        ratings, weights = np.array([(pair.rating, pair.weight) for pair in pairs]).T
        return cls(np.concatenate(features).astype(np.float64), ratings, weights)


def recalibrate(start: Head, examples: Examples, l2: float) -> Iterator[Head]:
    """Like `improve_head`, but only the calibrations move, so that no pairs of one register change order."""
    steps = _steps(start)
    return _descend(lambda moves: replace(start, calibration=_rising(steps + moves)), [steps], examples, l2)


def improve_head(
    start: Head, examples: Examples, l2: float, kept_blends: Sequence[str] = ()
) -> Iterator[Head]:
    """Yield heads that fit `examples` ever better. `l2` regularises them toward `start`.

    The calibrations move as one. The registers in `kept_blends` keep their blend.
    """
    hidden, output = start.hidden, start.output
    if not hidden.size:
        # A plain head gets a network whose penalties start near 0.
        random = np.random.default_rng(0)
        hidden, output = random.normal(0, 0.3, _HIDDEN), random.normal(0, 0.3, _OUTPUT)
        output[-1] = -4
        start = replace(start, floor=np.array(FLOOR))

    # A penalty that an older head lacks could not be moved from so far away.
    output, steps, blend = np.maximum(output, -8), _steps(start), np.log(np.maximum(start.blend, 0.01))
    kept = np.isin(REGISTERS, kept_blends)[:, None]

    def head_at(rises: np.ndarray, weights: np.ndarray, inner: np.ndarray, outer: np.ndarray) -> Head:
        return replace(
            start,
            calibration=_rising(steps + rises),
            blend=np.where(kept, start.blend, _shares(blend + weights)),
            hidden=hidden + inner,
            output=output + outer,
        )

    return _descend(head_at, [steps[0], blend, hidden, output], examples, l2)


def _descend(
    head_at: Callable[..., Head], shaped_like: Sequence[np.ndarray], examples: Examples, l2: float
) -> Iterator[Head]:
    """Levenberg-Marquardt. `head_at` takes how far each array has moved, the calibration's steps first."""
    scale, preference_scale = np.sqrt(examples.weights), np.sqrt(examples.preference_weights)
    (higher, lower), ends = examples.preferred.T, np.cumsum([array.size for array in shaped_like])

    def moves(values: np.ndarray) -> list[np.ndarray]:
        parts = zip(np.split(values, ends[:-1]), shaped_like, strict=True)
        return [part.reshape(array.shape) for part, array in parts]

    def errors(values: np.ndarray) -> np.ndarray:
        moved = moves(values)
        scores = head_at(*moved).score(examples.features)
        misses = scale * (scores - examples.ratings)
        disorder = preference_scale * logistic((scores[lower] - scores[higher]) / _TEMPERATURE)
        return np.concatenate(
            [misses, disorder, l2**0.5 * values, _SMOOTHNESS * np.diff(moved[0])], axis=None
        )

    values, damping, identity = np.zeros(ends[-1]), 1.0, np.eye(ends[-1])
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
        yield head_at(*moves(values))


def _steps(head: Head) -> np.ndarray:
    """The logs of the calibration's rises. Any values of them give a score that rises from 0 to 1."""
    wanted, given = np.linspace(0, 1, _INTERVALS + 1), np.linspace(0, 1, head.calibration.shape[1])
    knots = [np.interp(wanted, given, scores) for scores in head.calibration]
    return np.log(np.maximum(np.diff(knots), 1e-4))


def _rising(steps: np.ndarray) -> np.ndarray:
    return np.pad(np.cumsum(_shares(steps), axis=1), ((0, 0), (1, 0)))


def _shares(logs: np.ndarray) -> np.ndarray:
    sizes = np.exp(logs - logs.max())
    return sizes / sizes.sum(axis=1, keepdims=True)
