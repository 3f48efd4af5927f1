"""Choosing the α of the paper's equation 10."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from samesay.architectures.hybrid import mix
from samesay.evaluation.metrics import pearson
from samesay.meaning.stored import EVEN_ALPHA
from samesay.measure import Measure
from samesay.training.examples import Pair

ALPHAS = np.arange(101) / 100


def components_of(model: Measure, pairs: Sequence[Pair]) -> dict[str, np.ndarray]:
    prepared = model.prepare([pair.left for pair in pairs] + [pair.right for pair in pairs])
    return model.breakdown(prepared, prepared, *np.arange(len(prepared)).reshape(2, -1))[1]


def best_alpha(components: Mapping[str, np.ndarray], ratings: ArrayLike) -> float:
    """By Pearson's correlation, as the authors chose theirs."""
    figures = [pearson(mix(components, alpha), ratings) for alpha in ALPHAS]
    return EVEN_ALPHA if np.isnan(figures).all() else float(ALPHAS[np.nanargmax(figures)])
