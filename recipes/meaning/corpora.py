"""The public rated pairs, and the parts of them that are set aside."""

import csv
import zlib
from pathlib import Path

from samesay.training.examples import Pair

DATA = Path(__file__).parents[3] / "shared" / "data"


def read_tsv(name):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _pairs(name, column, top):
    return [Pair(row["sentence1"], row["sentence2"], float(row[column]) / top) for row in read_tsv(name)]


def korsts(split):
    return _pairs(f"korsts/sts-{split}.tsv", "score", 5)


def stsb(split):
    with (DATA / f"stsb-en/stsb-en-{split}.csv").open(encoding="utf-8", newline="") as file:
        return [Pair(left, right, float(rating) / 5) for left, right, rating in csv.reader(file)]


def across(split):
    """The first sentence in Korean, and the second in English."""
    return [Pair(ko.left, en.right, ko.rating) for ko, en in zip(korsts(split), stsb(split), strict=True)]


def _split_of(key, dev, test):
    share = zlib.crc32(key.encode()) / 2**32
    return "test" if share < test else "dev" if share < test + dev else "train"


def klue(split):
    """KLUE publishes no test labels, so parts of its training set serve. Train shares no sentence with them."""
    pairs = _pairs("klue-sts/train.tsv", "score", 5)
    splits = [_split_of(pair.left + pair.right, dev=0.05, test=0.1) for pair in pairs]
    chosen = [pair for pair, found in zip(pairs, splits, strict=True) if found == split]
    if split != "train":
        return chosen
    aside = {
        text
        for pair, found in zip(pairs, splits, strict=True)
        if found != "train"
        for text in (pair.left, pair.right)
    }
    return [pair for pair in chosen if not aside & {pair.left, pair.right}]
