"""How far a figure might move on another sample of pairs."""

from collections.abc import Mapping, Sequence

import numpy as np

from samesay.evaluation.metrics import Draws, sorted_places

Interval = tuple[float, float]

_DRAWS_AT_ONCE = 1 << 16


def resample_count(pairs: int) -> int:
    """1,000, falling to 200 for large sets, whose intervals are narrow anyway."""
    return min(1_000, max(200, 20_000_000 // pairs))


def intervals(
    scores: Mapping[str, np.ndarray], ratings: np.ndarray, metrics: Sequence[str], seed: int
) -> dict[str, dict[str, Interval]]:
    """95% percentile intervals, by score and by metric of `Draws`. All scores see the same resamples."""
    random = np.random.default_rng(seed)
    series = [np.asarray(values, np.float64) for values in (ratings, *scores.values())]
    places = [sorted_places(values) for values in series]
    found: dict[str, dict[str, list[float]]] = {name: {metric: [] for metric in metrics} for name in scores}
    resamples, step = resample_count(len(ratings)), max(1, _DRAWS_AT_ONCE // len(ratings))
    for done in range(0, resamples, step):
        picks = random.integers(len(ratings), size=(min(step, resamples - done), len(ratings)))
        theirs, *ours = (Draws(values, order, picks) for values, order in zip(series, places, strict=True))
        for figures, draws in zip(found.values(), ours, strict=True):
            for metric, values in figures.items():
                values.extend(getattr(draws, metric)(theirs))
    return {
        name: {metric: _middle(np.array(values)) for metric, values in figures.items()}
        for name, figures in found.items()
    }


def _middle(values: np.ndarray) -> Interval:
    defined = values[~np.isnan(values)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)
