"""Right and wrong merges of rated pairs.

python benchmarks/collections/dedupe_accuracy.py dev    # each threshold, to choose the default
python benchmarks/collections/dedupe_accuracy.py test   # the default, beside the peers
"""

import argparse

import numpy as np
from common import collection, corpora, peer_vectors, print_row

import samesay
from samesay.tasks.deduping import choose_threshold

PEER_THRESHOLD = 0.9  # semhash's default; sentence-transformers has none.


def pair_sets(split):
    """Pairs that should merge, and pairs that should not."""
    rated = {"KorSTS": corpora.korsts(split), "STS-B": corpora.stsb(split), "KLUE": corpora.klue(split)}
    sets = {f"{name} ≥ 4.8": [p for p in pairs if p.rating > 0.959] for name, pairs in rated.items()}
    sets |= {f"{name} < 3": [p for p in pairs if p.rating < 0.6] for name, pairs in rated.items()}
    return sets | {
        f"PAWS {code}": [p for p in corpora.paws(code, split) if not p.rating] for code in ("en", "ko")
    }


def sides(pairs):
    return [text for pair in pairs for text in (pair.left, pair.right)]


def sweep(sets, model):
    scored = []
    for pairs in sets.values():
        texts = collection(sides(pairs), model)
        scores = model.compare(texts.prepared, texts.prepared, texts.entries[::2], texts.entries[1::2])
        scored.append((scores, np.array([not samesay.differences(pair.left, pair.right) for pair in pairs])))
    for threshold in np.arange(0.5, 0.95, 0.05):
        print_row(f"{threshold:.2f}", *(((scores >= threshold) & same).mean() for scores, same in scored))


def compare(sets, model, peers):
    for label, guard in (("samesay", True), ("samesay, `guard=False`", False)):
        shares = []
        for pairs in sets.values():
            texts = collection(sides(pairs), model)
            couples = map(texts.take, np.arange(len(texts)).reshape(-1, 2))
            shares.append(np.mean([bool(samesay.dedupe(couple, guard=guard).removed) for couple in couples]))
        print_row(f"{label}, {choose_threshold(model, None, guard):.2f}", *shares)
    if peers:
        vectors = [peer_vectors(sides(pairs)) for pairs in sets.values()]
        for threshold in (PEER_THRESHOLD, 0.95):
            print_row(
                f"MiniLM cosine, {threshold}",
                *(((v[::2] * v[1::2]).sum(1) >= threshold).mean() for v in vectors),
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model", default="fast")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    sets, model = pair_sets(options.split), samesay.load(options.model)
    print_row("", *sets)
    print_row("Pairs", *map(len, sets.values()))
    if options.split == "dev":
        sweep(sets, model)
    else:
        compare(sets, model, not options.no_peers)
