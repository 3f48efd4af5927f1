"""How the CPU time of `match` and `compare_documents` grows with ten times the input.

python benchmarks/collections/growth.py {match,compare} [--model fast] [--size N]
"""

import argparse
import random
import resource
import string
import time

from common import corpora, print_row

import samesay


def product_tables(size):
    """Made-up products with the words of real titles. The right table has each in another shop's style."""
    titles = sorted({row["title1"] for row in corpora.read_table("abt-buy/train.tsv.gz")})
    chance, left, right = random.Random(0), [], []
    for _ in range(size):
        brand, *words = chance.choice(titles).split()[:-1]
        series, number = "".join(chance.choices(string.ascii_uppercase, k=2)), chance.randrange(100, 100_000)
        left.append(f"{brand} {' '.join(words)} {series}{number}".title())
        right.append(f"{brand} {series}-{number} {' '.join(word for word in words if chance.random() < 0.7)}")
    return left, right


def match(size, model):
    left, right = product_tables(size)
    start = time.process_time()
    result = samesay.match(left, right[::-1], model)
    right_ones = sum(bool(hit) and hit.position == size - 1 - at for at, hit in enumerate(result))
    return time.process_time() - start, right_ones / size


def compare(size, model):
    """Every sentence is reworded, so that none is spared the model."""
    rows = corpora.read_table("stylekqc/ko.tsv.gz") + corpora.read_table("parakqc/parakqc.tsv")
    pairs = [(ours["text"], theirs["text"]) for ours, theirs in zip(rows[::2], rows[1::2], strict=False)]
    sides = zip(*random.Random(0).sample(pairs, size), strict=True)
    start = time.process_time()
    result = samesay.compare_documents(*map("\n\n".join, sides), model)
    return time.process_time() - start, min(len(result.links) / size, 1.0)


if __name__ == "__main__":
    jobs = {"match": (match, 100_000), "compare": (compare, 5_000)}
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--size", type=int)
    options = parser.parse_args()
    (job, size), model = jobs[options.job], samesay.load(options.model)
    job(50, model)
    print_row("Size", "CPU seconds", "Matched or linked")
    times = []
    for count in ((options.size or size) // 10, options.size or size):
        seconds, found = job(count, model)
        times.append(seconds)
        print_row(f"{count:,}", f"{seconds:.2f}", found)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{times[1] / times[0]:.1f} times; peak {peak:.2f} GB")
