import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from samesay.evaluation.bootstrap import intervals
from samesay.evaluation.metrics import auc, pearson, spearman

TIED = st.integers(0, 10).map(lambda tenths: tenths / 10)


@given(st.lists(st.tuples(TIED, TIED), min_size=2))
def test_metrics_equal_scipys(pairs):
    scores, ratings = np.array(pairs).T
    yes = ratings > 0.5
    assume(np.ptp(scores) and yes.any() and not yes.all())
    assert pearson(scores, ratings) == pytest.approx(stats.pearsonr(scores, ratings)[0], abs=1e-9)
    assert spearman(scores, ratings) == pytest.approx(stats.spearmanr(scores, ratings)[0], abs=1e-9)
    wins = stats.mannwhitneyu(scores[yes], scores[~yes], method="asymptotic")[0]
    assert auc(scores, yes) == pytest.approx(wins / yes.sum() / (~yes).sum())


def test_undefined_figures_are_nan():
    figures = [
        pearson([0.1] * 3, [1, 2, 3]),
        spearman([1], [1]),
        spearman([1, math.nan], [1, 2]),
        auc([1, 2], [1, 1]),
    ]
    assert all(map(math.isnan, figures))


@pytest.mark.parametrize(("metric", "oracle"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_intervals_match_scipys_bootstrap(metric, oracle):
    random = np.random.default_rng(1)
    ratings = random.integers(0, 6, 200).astype(float)
    scores = ratings + random.normal(0, 1.5, 200)
    expected = stats.bootstrap(
        (scores, ratings),
        lambda a, b: oracle(a, b)[0],
        paired=True,
        n_resamples=1_000,
        method="percentile",
        rng=2,
    )
    found = intervals({"score": scores}, ratings, [metric], seed=0)
    assert found["score"][metric] == pytest.approx(tuple(expected.confidence_interval), abs=0.015)
    assert found == intervals({"score": scores}, ratings, [metric], seed=0)
