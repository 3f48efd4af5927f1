"""The public rated pairs, and the parts of them that are set aside."""

import csv
import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np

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
    """Dev and test are carved from KLUE's training set. The rest shares no sentence with them."""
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


def paws(language, split):
    """Parts of PAWS dev, `en` or `ko`. Pairs about the same names, in either language, stay together."""
    english = _pairs("paws/en-dev.tsv", "label", 1)
    splits = [_split_of(" ".join(sorted(_names(pair))), dev=0.15, test=0.35) for pair in english]
    if language == "en":
        return [pair for pair, found in zip(english, splits, strict=True) if found == split]
    korean = _pairs("paws/ko-dev.tsv", "label", 1)
    return [pair for pair, row in zip(korean, _english_rows(), strict=True) if splits[row] == split]


def _names(pair):
    """The capitalised words and numbers that both sentences have, which translators mostly left alone."""
    left, right = (set(re.findall(r"[A-Z][A-Za-z]+|\d+", text)) for text in (pair.left, pair.right))
    return left & right - {"The", "He", "She", "It", "In"} or set(sorted(pair.left.split(), key=len)[-1:])


@cache
def _english_rows():
    """The row that each Korean pair translates. The files have no ids, but they are in the same order."""
    english, korean = (_pairs(f"paws/{language}-dev.tsv", "label", 1) for language in ("en", "ko"))
    labels, rows_with = np.array([pair.rating for pair in english]), {}
    for row, pair in enumerate(english):
        for name in _names(pair):
            rows_with.setdefault(name, []).append(row)
    totals = [np.zeros(len(english), np.float32)]
    for pair in korean:
        fit = (labels == pair.rating).astype(np.float32)
        for name in _names(pair):
            fit[rows_with.get(name, [])] += 2
        totals.append(
            fit + np.concatenate([[-1e6], np.maximum.accumulate(totals[-1])[:-1]]).astype(np.float32)
        )
    rows = [len(english)]
    for total in reversed(totals[1:]):
        rows.append(int(total[: rows[-1]].argmax()))
    return rows[:0:-1]
