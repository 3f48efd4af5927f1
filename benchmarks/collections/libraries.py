"""Our exact search, average linkage and bootstrap beside the libraries that could replace them.

python benchmarks/collections/libraries.py [--model instant] [--size 100000]
"""

import argparse
import time

import faiss
import numpy as np
from common import collection, reviews
from scipy import stats
from scipy.sparse import coo_array
from sklearn.cluster import AgglomerativeClustering
from threadpoolctl import threadpool_limits
from usearch.index import search

import samesay
from samesay.evaluation.bootstrap import intervals
from samesay.tasks import finders, scan_kernels
from samesay.tasks.linkage import Graph, average_linkage

NEAREST, CHECKED, NODES = 24, 1_024, 2_000


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def neighbours(texts):
    keys, finder = texts.keys, finders.finder_of(texts)
    scan_kernels.scan(keys, np.arange(99), keys[:2], 1, 1)  # Compiles.
    flat = faiss.index_factory(keys.shape[1], "SQ8_direct_signed", faiss.METRIC_INNER_PRODUCT)
    flat.add(keys)
    queries = keys[:CHECKED]
    for name, work in {
        "samesay": lambda: finder.nearest(queries, NEAREST),
        "faiss": lambda: flat.search(queries, NEAREST),
        "usearch": lambda: search(keys, queries, NEAREST, "ip", exact=True, threads=1),
    }.items():
        print(f"{CHECKED:,} queries on all of {len(keys):,} keys: {name} {timed(work)[0]:.2f} s")
    seconds, (found, _) = timed(lambda: finders.finder_of(texts, queries=len(keys)).nearest(keys, NEAREST))
    recall = np.mean(list(map(np.isin, finder.nearest(queries, NEAREST)[0], found)))
    print(f"The {NEAREST} nearest of every key, through cells: {seconds:.1f} s, recall {recall:.3f}")


def linkage(texts):
    some = texts.take(texts.first_rows[:NODES])
    found, cosines = finders.finder_of(some).nearest(some.keys, 21)
    graph = Graph.of(NODES, np.arange(NODES).repeat(21), found.ravel(), cosines.ravel())
    links = coo_array((graph.weights, (graph.lows, graph.highs)), shape=(NODES, NODES))
    library = AgglomerativeClustering(50, linkage="average", connectivity=links)
    seconds, _ = timed(lambda: average_linkage(graph).cut(50))
    theirs, _ = timed(lambda: library.fit(some.keys.astype(np.float32)))
    print(f"Average linkage of {NODES:,} texts: samesay {seconds:.2f} s, scikit-learn {theirs:.2f} s")


def bootstrap():
    """As many pairs as KorSTS's test set has."""
    scores, noise = np.random.default_rng(0).random((2, 1_379))
    ratings = np.rint(2.5 * (scores + noise))

    def both(first, second, axis):
        ranked = (stats.rankdata(side, axis=axis) for side in (first, second))
        return np.stack([stats.pearsonr(*pair, axis=axis).statistic for pair in ((first, second), ranked)])

    seconds, _ = timed(lambda: intervals({"score": scores}, ratings, ["pearson", "spearman"], 0))
    options = {"paired": True, "n_resamples": 1_000, "method": "percentile"}
    theirs, _ = timed(lambda: stats.bootstrap((scores, ratings), both, **options))
    print(f"Intervals of Pearson and Spearman: samesay {seconds:.3f} s, SciPy {theirs:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="instant")
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    texts = collection(reviews(options.size), samesay.load(options.model, threads=1))
    with threadpool_limits(1):
        neighbours(texts)
        linkage(texts)
        bootstrap()
