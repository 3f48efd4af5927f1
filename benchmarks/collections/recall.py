"""How many of the ten best texts, by scoring them all, a search finds.

python benchmarks/collections/recall.py MODEL {reviews,tweets,banking77} SIZE [--queries 200]
"""

import argparse
import time

import numpy as np
from common import banking, collection, print_row, reviews

import samesay

SOURCES = {
    "reviews": reviews,
    "tweets": lambda size: reviews(size, "sentiment140/train.tsv.gz"),
    "banking77": lambda size: (banking("train")[0] + banking("test")[0])[:size],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("source", choices=SOURCES)
    parser.add_argument("size", type=int)
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args()
    model = samesay.load(options.model)
    everything = collection(SOURCES[options.source](options.size), model)
    asked, stored = map(
        everything.take, np.split(np.random.default_rng(0).permutation(len(everything)), [options.queries])
    )

    index = samesay.Index.build(stored)
    index.search("warm up")
    start = time.process_time()
    results = index.search(asked, 10)
    spent = (time.process_time() - start) / len(asked)
    found = []
    for entry, hits in zip(asked.entries, results, strict=True):
        scores = model.compare_all(asked.prepared.take([entry]), stored.prepared)[0][stored.entries]
        found.append(np.mean([hit.score >= np.sort(scores)[-10] for hit in hits]))
    print_row(
        model.name,
        options.source,
        f"{len(stored):,}",
        len(asked),
        f"{np.mean(found):.3f}",
        f"{spent * 1e3:.1f} ms",
    )
