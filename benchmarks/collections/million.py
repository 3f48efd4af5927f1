"""Dedupe of many short rows, by `instant` or by semhash.

python benchmarks/collections/million.py {samesay,unguarded,semhash,semhash-on-instant} [--rows 1000000]
"""

import argparse
import random
import resource
import time

from common import corpora

import samesay

LONGEST = 80
SOURCES = [
    "nsmc/reviews.tsv.gz",
    "sentiment140/train.tsv.gz",
    "krdict/examples.tsv.gz",
    "stylekqc/ko.tsv.gz",
    "stylekqc/en.tsv.gz",
    "naver-shopping/text.tsv.gz",
]


def short_rows(count):
    texts = [text for name in SOURCES for text in corpora.column(name, "text")] + corpora.wikipedia()
    texts += corpora.column("krdict/definitions.tsv.gz", "definition")
    return [text[:LONGEST] for text in random.Random(0).sample(texts, count)]


class Instant:
    """An encoder for semhash, where its own cannot be downloaded."""

    def encode(self, texts, **options):
        return samesay.load("instant").encode(texts)


def semhash(texts, model=None):
    from semhash import SemHash

    return SemHash.from_records(texts, model=model).self_deduplicate().filtered


if __name__ == "__main__":
    systems = {
        "samesay": lambda texts: samesay.dedupe(texts, "instant").removed,
        "unguarded": lambda texts: samesay.dedupe(texts, "instant", guard=False).removed,
        "semhash": semhash,
        "semhash-on-instant": lambda texts: semhash(texts, Instant()),
    }
    parser = argparse.ArgumentParser()
    parser.add_argument("system", choices=systems)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    rows, start = short_rows(options.rows), (time.perf_counter(), time.process_time())
    removed = systems[options.system](rows)
    wall, cpu = time.perf_counter() - start[0], time.process_time() - start[1]
    own, helpers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(
        f"{options.system}: {wall:.0f} s, {cpu + helpers.ru_utime + helpers.ru_stime:.0f} CPU s, "
        f"peak {own.ru_maxrss / 1e6:.2f} GB; removed {len(removed):,} of {len(rows):,}"
    )
