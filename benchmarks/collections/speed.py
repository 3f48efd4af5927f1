"""Speed and size on NSMC reviews. Each runs in a process of its own, so that peak memory is its own.

python benchmarks/collections/speed.py dedupe 20000
python benchmarks/collections/speed.py unguarded 20000
python benchmarks/collections/speed.py peers 20000
python benchmarks/collections/speed.py dedupe 200000
python benchmarks/collections/speed.py query 200000
"""

import argparse
import resource
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from common import collection, peer, reviews

import samesay
from samesay.prepared import Prepared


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
    """`paraphrase_mining` is these two steps. semhash reuses the vectors, and is charged for them."""
    from semhash import SemHash
    from sentence_transformers import util

    model = peer()
    model.encode(["warm up"])
    encoding, vectors = timed(model.encode, texts, convert_to_tensor=True)
    mining, _ = timed(util.paraphrase_mining_embeddings, vectors)
    print(f"sentence-transformers: {encoding + mining:.1f} s ({mining:.1f} mining), {peak()}")
    hashing, result = timed(lambda: SemHash.from_embeddings(vectors.numpy(), texts, model).self_deduplicate())
    print(f"semhash: {encoding + hashing:.1f} s ({hashing:.1f} its own); removed {len(result.filtered):,}")


def stretched(texts, model):
    """Encode the first 20,000 only. The rest reuse their arrays, with the sentence vectors turned away."""
    real = collection(texts[:20_000], model).prepared
    parts = []
    for turn in range(-(-len(texts) // len(real))):
        changed = {"sentence": np.roll(real.fixed["sentence"], turn, axis=1)}
        changed["fingerprint"] = real.fixed["fingerprint"] + np.uint64(turn)
        parts.append(Prepared({**real.fixed, **changed}, real.ragged))
    entries = np.arange(len(texts))
    return samesay.Collection(model, texts, entries, Prepared.concatenate(parts).take(entries))


def query(texts):
    """A scan's time does not depend on the vectors' values, so both sides scan the same stand-ins."""
    import torch
    from sentence_transformers import util

    model = samesay.load("fast")
    stored = stretched(texts, model)
    queries = [f"{text} 정말" for text in texts[:: len(texts) // 60][:60]]
    vectors, encoder = torch.tensor(model.keys(stored.prepared)), peer()
    with tempfile.TemporaryDirectory() as folder:
        saving, _ = timed(samesay.Index.build(stored).save, folder)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        loading, index = timed(samesay.Index.load, folder, model)
        first, _ = timed(index.search, "첫 질문")
        print(f"{size / len(texts):,.0f} bytes a text")
        print(f"save {saving:.2f} s, load {loading:.2f} s, first query {first:.2f} s")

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
    parser.add_argument("size", type=int)
    options = parser.parse_args()
    runs[options.run](reviews(options.size))
