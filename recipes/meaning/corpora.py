"""The public data sets, and the parts of them that are set aside."""

import csv
import gzip
import random
import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from samesay.training.examples import Pair

DATA = Path(__file__).parents[3] / "shared" / "data"


def _open(name):
    return (gzip.open if name.endswith(".gz") else open)(DATA / name, "rt", encoding="utf-8", newline="")


@cache
def read_table(name):
    dialect = {} if name.endswith(".csv") else {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    with _open(name) as file:
        return list(csv.DictReader(file, **dialect))


def column(name, *columns):
    """The different texts of those columns."""
    return list(dict.fromkeys(row[title] for row in read_table(name) for title in columns))


def wikipedia():
    with _open("korean-text/kowiki.txt.gz") as file:
        return file.read().splitlines()


def some(texts, count, longest=1000):
    """A fixed sample."""
    short = [text for text in texts if len(text) <= longest]
    return random.Random(0).sample(short, min(count, len(short)))


def _pairs(name, rating, top):
    return [Pair(row["sentence1"], row["sentence2"], float(row[rating]) / top) for row in read_table(name)]


def korsts(split):
    return _pairs(f"korsts/sts-{split}.tsv", "score", 5)


def stsb(split):
    with (DATA / f"stsb-en/stsb-en-{split}.csv").open(encoding="utf-8", newline="") as file:
        return [Pair(left, right, float(rating) / 5) for left, right, rating in csv.reader(file)]


def across(split):
    """The first sentence in Korean, and the second in English."""
    return [Pair(ko.left, en.right, ko.rating) for ko, en in zip(korsts(split), stsb(split), strict=True)]


def split_of(key, dev, test):
    share = zlib.crc32(key.encode()) / 2**32
    return "test" if share < test else "dev" if share < test + dev else "train"


def klue(split):
    """Dev and test are carved from KLUE's training set. The rest shares no sentence with them."""
    pairs = _pairs("klue-sts/train.tsv", "score", 5)
    splits = [split_of(pair.left + pair.right, dev=0.05, test=0.1) for pair in pairs]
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
    splits = [split_of(" ".join(sorted(_names(pair))), dev=0.15, test=0.35) for pair in english]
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


TRIPLET = ("anchor", "entailed", "contradicted")


def general_texts():
    """Sentences of many kinds, for a student to learn from its teacher's vectors."""
    rated = korsts("train") + stsb("train") + klue("train")
    return list(
        dict.fromkeys(
            [
                *(text for pair in rated for text in (pair.left, pair.right)),
                *column("tatoeba/train.tsv.gz", "ko", "en"),
                *column("nli/ko-xnli-dev.tsv", "premise", "hypothesis"),
                *column("snli/counterfactual-triplets.tsv", *TRIPLET),
                *column("snli/triplets.tsv.gz", *TRIPLET),
                *some(column("krdict/examples.tsv.gz", "text"), 60_000, 45),
                *some(column("klue-nli/triplets.tsv.gz", *TRIPLET), 18_000, 50),
                *some(column("ko-en-park/train.tsv.gz", "ko", "en"), 7_000, 140),
                *some(wikipedia(), 15_000, 50),
                *some(column("squad/train.tsv.gz", "question"), 5_000),
                *some(column("sentiment140/train.tsv.gz", "text"), 5_000, 70),
            ]
        )
    )


def edited_korean():
    return column("krdict/examples.tsv.gz", "text") + some(wikipedia(), 80_000)


def everyday_korean():
    """Questions, remarks and reviews, without those that were typed with few spaces."""
    texts = [
        *(text for pair in korsts("train") + klue("train") for text in (pair.left, pair.right)),
        *(row["text"] for row in read_table("stylekqc/ko.tsv.gz") if row["split"] == "train"),
        *column("enquiries/train.tsv", "text"),
        *column("chatbot-ko/ChatbotData.csv", "Q", "A"),
        *column("klue-nli/triplets.tsv.gz", *TRIPLET),
        *column("tatoeba/train.tsv.gz", "ko"),
        *column("naver-shopping/text.tsv.gz", "text"),
        *column("nsmc/reviews.tsv.gz", "text"),
    ]
    return [text for text in dict.fromkeys(texts) if is_korean(text) and not re.search(r"[가-힣]{7}", text)]


def is_korean(text):
    return bool(re.search("[가-힣]", text))


def english_texts():
    return [
        *(text for pair in stsb("train") + paws("en", "train") for text in (pair.left, pair.right)),
        *column("snli/triplets.tsv.gz", *TRIPLET),
        *column("squad/train.tsv.gz", "question", "sentence"),
        *column("stylekqc/en.tsv.gz", "text"),
        *column("bitext/train.tsv", "text"),
        *column("nlupp/train.tsv", "text") * 3,
        *column("tatoeba/train.tsv.gz", "en"),
        *column("ko-en-park/train.tsv.gz", "en") * 2,
        *column("wordnet-en/synsets.tsv.gz", "definition"),
        *some(column("sentiment140/train.tsv.gz", "text"), 60_000),
    ]


def grouped(rows, label, text):
    """The different texts that have each label."""
    groups = {}
    for row in rows:
        groups.setdefault(row[label], {})[row[text]] = None
    return {name: tuple(texts) for name, texts in groups.items()}


def massive(language, split):
    """Requests by intent. Four of the nine scenarios are held out, and their rows shared by dev and test."""
    rows = read_table("massive/train.tsv.gz") + read_table("massive/dev.tsv")

    def split_of_row(row):
        held_out = row["scenario"] in ("audio", "datetime", "lists", "social")
        return split_of(row["id"], dev=0.5, test=0.5) if held_out else "train"

    return grouped((row for row in rows if split_of_row(row) == split), "intent", language)


def chatbot(split):
    """Everyday remarks, grouped by the reply that they share."""
    groups = grouped(read_table("chatbot-ko/ChatbotData.csv"), "A", "Q").items()
    return {reply: texts for reply, texts in groups if len(texts) > 1 and split_of(reply, 0.1, 0.1) == split}


def squad(split):
    """Questions by their answering sentence. The rows are in order of article, and the last are held out."""
    rows = read_table("squad/train.tsv.gz")
    part = {"train": slice(-1600), "dev": slice(-1500, -800), "test": slice(-700, None)}[split]
    return grouped(rows[part], "sentence", "question")
