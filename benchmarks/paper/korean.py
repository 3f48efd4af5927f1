"""The rated pairs, and the Korean text for Word2Vec."""

import csv
import gzip
import random
import sys
from itertools import islice
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "recipes" / "meaning"))

from corpora import DATA, korsts, read_table

__all__ = ["korsts", "sentences"]

_COLUMNS = {
    "korsts/sts-train.tsv": ("sentence1", "sentence2"),
    "klue-sts/train.tsv": ("sentence1", "sentence2"),
    "paws/ko-dev.tsv": ("sentence1",),
    "nli/ko-xnli-dev.tsv": ("premise", "hypothesis"),
}


def sentences():
    """Every second sentence of Wikipedia, and the smaller sets. KorSTS gives its training split alone."""
    with gzip.open(DATA / "korean-text/kowiki.txt.gz", "rt", encoding="utf-8") as file:
        texts = list(islice(file, 0, None, 2))
    with (DATA / "chatbot-ko/ChatbotData.csv").open(encoding="utf-8", newline="") as file:
        texts += [row[column] for row in csv.DictReader(file) for column in "QA"]
    for name, columns in _COLUMNS.items():
        texts += [row[column] for row in read_table(name) for column in columns]
    texts = list(dict.fromkeys(texts))
    random.Random(0).shuffle(texts)
    return texts
