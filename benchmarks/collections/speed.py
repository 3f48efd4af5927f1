"""Dedupe and search beside the peers. Each runs in a process of its own, so that peak memory is its own.

python benchmarks/collections/speed.py {dedupe,unguarded,peers} REVIEWS
python benchmarks/collections/speed.py query INDEX
"""

import argparse
import resource
import statistics
import time
from pathlib import Path

from common import peer, reviews

import samesay
from samesay.tasks.stored import open_index


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def peak():
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"


def dedupe(texts, **options):
    model = samesay.load("fast")
    samesay.dedupe(["좋은 영화", "좋은 영화다"], model)
    seconds, result = timed(samesay.dedupe, texts, model, **options)
    print(f"samesay: {seconds:.1f} s, {peak()}; removed {len(result.removed):,}")


def unguarded(texts):
    dedupe(texts, guard=False)


def peers(texts):
    """`paraphrase_mining` is these two steps."""
    from sentence_transformers import util

    model = peer()
    model.encode(["warm up"])
    encoding, vectors = timed(model.encode, texts, convert_to_tensor=True)
    mining, _ = timed(util.paraphrase_mining_embeddings, vectors)
    print(f"sentence-transformers: {encoding + mining:.1f} s ({mining:.1f} mining), {peak()}")


def query(folder):
    """The peer scans the index's own sentence vectors, which are as wide as those that it would make."""
    import torch
    from sentence_transformers import util

    model = samesay.load("fast")
    loading, index = timed(samesay.Index.load, folder, model)
    first, _ = timed(index.search, "첫 질문")
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"{len(index):,} texts, {size / len(index):,.0f} bytes each")
    print(f"load {loading:.2f} s, first query {first:.2f} s")

    stored = set(index.texts)
    queries = [text for text in reviews(1000) if text not in stored][:60]
    segment, _ = open_index(folder, model, False, None)
    vectors, encoder = torch.tensor(model.keys(segment.questions.prepared)), peer()

    def theirs(text, **options):
        return util.semantic_search(encoder.encode(text, convert_to_tensor=True), vectors, **options)

    for name, search in {
        "samesay": index.search,
        "sentence-transformers": theirs,
        "sentence-transformers, dot_score": lambda text: theirs(text, score_function=util.dot_score),
    }.items():
        times = sorted(timed(search, text)[0] * 1e3 for text in queries)
        print(f"{name}: median {statistics.median(times):.1f} ms, slowest {times[-1]:.1f}")


if __name__ == "__main__":
    runs = {"dedupe": dedupe, "unguarded": unguarded, "peers": peers, "query": query}
    parser = argparse.ArgumentParser()
    parser.add_argument("run", choices=runs)
    parser.add_argument("on", help="a number of NSMC reviews, or the folder of an index")
    options = parser.parse_args()
    runs[options.run](Path(options.on) if options.run == "query" else reviews(int(options.on)))
