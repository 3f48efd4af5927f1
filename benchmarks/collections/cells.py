"""What a large collection loses by reading only the nearest cells of keys, beside reading them all.

python benchmarks/collections/cells.py INDEX
"""

import sys
from pathlib import Path

import numpy as np
from common import print_row

import samesay
from samesay.tasks import finders
from samesay.tasks.stored import open_index

NEAREST, QUERIES = 24, 2_000

if __name__ == "__main__":
    texts = open_index(Path(sys.argv[1]), None, False, None)[0].questions
    size, nearest, removed = len(texts.prepared), [], []
    for cells_from in (finders.CELLS_FROM, size + 1):
        finders.CELLS_FROM = cells_from
        # The nearest of all is the text itself.
        found, _ = finders.finder_of(texts, queries=size).nearest(texts.keys[:QUERIES], NEAREST + 1)
        nearest.append(found[:, 1:])
        removed.append({row.position for row in samesay.dedupe(texts).removed})
    print_row(f"Of the {NEAREST} nearest keys", np.mean(list(map(np.isin, nearest[1], nearest[0]))))
    print_row(f"Of {len(removed[1]):,} repeats", len(removed[0] & removed[1]) / len(removed[1]))
