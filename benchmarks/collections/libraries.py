"""Our neighbour search and average linkage beside the libraries that could replace them, on one thread.

python benchmarks/collections/libraries.py [--model instant] [--size 100000]
"""

import argparse
import time

import faiss
import numpy as np
from common import collection, print_row, reviews
from scipy.sparse import coo_array
from sklearn.cluster import AgglomerativeClustering
from threadpoolctl import threadpool_limits
from usearch.index import Index

import samesay
from samesay.tasks import finders, scan_kernels
from samesay.tasks.linkage import Graph, average_linkage

NEAREST, CHECKED, NODES = 24, 1_024, 2_000


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def ours(texts):
    return finders.finder_of(texts, queries=len(texts)).nearest(texts.keys, NEAREST)[0]


def faiss_inverted_file(texts):
    """With as many cells, rounds and cells read as ours, and the same bytes."""
    keys, cells = texts.keys.astype(np.float32), int(3 * len(texts.keys) ** 0.5)
    index = faiss.index_factory(keys.shape[1], f"IVF{cells},SQ8_direct_signed", faiss.METRIC_INNER_PRODUCT)
    index.by_residual, index.nprobe = False, 64
    index.cp.niter, index.cp.spherical, index.cp.min_points_per_centroid = 4, True, 1
    index.train(keys[: 32 * cells])
    index.add(keys)
    return index.search(keys, NEAREST)[1]


def usearch_graph(texts):
    index = Index(ndim=texts.keys.shape[1], metric="cos", dtype="i8")
    index.add(np.arange(len(texts.keys)), texts.keys, threads=1)
    return index.search(texts.keys, NEAREST, threads=1).keys


def neighbours(texts):
    keys = texts.keys
    finders.finder_of(texts, np.arange(finders.CELLS_FROM // 4), len(texts)).nearest(keys[:2], 1)  # Compiles.
    scan_kernels.scan(keys, np.arange(99), keys[:2], 1, 1)
    seconds, (true, _) = timed(lambda: finders.finder_of(texts).nearest(keys[:CHECKED], NEAREST))
    flat = faiss.IndexScalarQuantizer(
        keys.shape[1], faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
    )
    flat.add(keys.astype(np.float32))
    theirs, _ = timed(lambda: flat.search(keys[:CHECKED].astype(np.float32), NEAREST))
    print(f"{CHECKED:,} queries on every key: samesay {seconds:.2f} s, faiss {theirs:.2f} s")
    print_row(f"The {NEAREST} nearest of each of {len(keys):,} keys", "CPU seconds", "Recall")
    for name, search in {"samesay": ours, "faiss": faiss_inverted_file, "usearch": usearch_graph}.items():
        seconds, found = timed(lambda search=search: search(texts))
        print_row(name, f"{seconds:.1f}", np.mean(list(map(np.isin, true, found))))


def linkage(texts):
    some = texts.take(texts.first_rows[:NODES])
    found, cosines = finders.finder_of(some).nearest(some.keys, 21)
    graph = Graph.of(NODES, np.arange(NODES).repeat(21), found.ravel(), cosines.ravel())
    links = coo_array((graph.weights, (graph.lows, graph.highs)), shape=(NODES, NODES))
    library = AgglomerativeClustering(50, linkage="average", connectivity=links)
    seconds, _ = timed(lambda: average_linkage(graph).cut(50))
    theirs, _ = timed(lambda: library.fit(some.keys.astype(np.float32)))
    print(f"Average linkage of {NODES:,} texts: samesay {seconds:.2f} s, scikit-learn {theirs:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="instant")
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    texts = collection(reviews(options.size), samesay.load(options.model, threads=1))
    with threadpool_limits(1):
        neighbours(texts)
        linkage(texts)
