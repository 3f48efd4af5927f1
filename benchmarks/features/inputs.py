"""Draw the texts: short Korean film reviews and English tweets by turns, all different, in a seeded order.

python benchmarks/features/inputs.py FILE
"""

import csv
import gzip
import json
import random
import sys
from itertools import chain, islice
from pathlib import Path

from samesay.text import normalise

DATA = Path(__file__).parents[3] / "shared" / "data"
# With these limits on characters, the two languages have about as many word pieces.
SOURCES = {"ko": ("nsmc/reviews.tsv.gz", 32), "en": ("sentiment140/train.tsv.gz", 85)}

LARGEST = 100_000
"""The first this many texts are the inputs. As many more serve as queries, examples and warm-up."""


def draw():
    """Texts, each with its language and sentiment as a label."""
    sides = []
    for language, (name, longest) in SOURCES.items():
        with gzip.open(DATA / name, "rt", encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            short = [row for row in rows if len(row["text"]) <= longest]
        random.Random(7).shuffle(short)
        sides.append([(row["text"], f"{language}-{row['label']}") for row in short])
    drawn = {normalise(text): (text, label) for text, label in chain.from_iterable(zip(*sides, strict=False))}
    rows = [row for key, row in drawn.items() if key][: 2 * LARGEST]
    if len(rows) < 2 * LARGEST:
        raise SystemExit(f"The data has only {len(rows):,} such texts.")
    return rows


def read(path, start, count):
    """Some drawn texts, and their labels."""
    with path.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in islice(file, start, start + count)]
    return [text for text, _ in rows], [label for _, label in rows]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(json.dumps(row) + "\n" for row in draw()), encoding="utf-8")
