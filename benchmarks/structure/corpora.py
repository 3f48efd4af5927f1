"""The data sets, and which of their rows may train vectors, tune settings or be reported."""

import csv
import gzip
import random
from functools import cache
from pathlib import Path

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

# The last rows of these two shuffled files never train the vectors.
HELD_OUT_TWEETS = 12_000
HELD_OUT_REVIEWS = 12_000


@cache
def rows(name, header=True):
    path = DATA / name
    with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8", newline="") as file:
        dialect = {} if name.endswith(".csv") else {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
        return list((csv.DictReader if header else csv.reader)(file, **dialect))


def column(name, *columns):
    return [row[key] for row in rows(name) for key in columns]


def english_text():
    yield from column("sentiment140/train.tsv.gz", "text")[:-HELD_OUT_TWEETS]
    yield from column("trec/train.tsv", "text")
    yield from column("banking77/train.csv", "text")
    yield from dict.fromkeys(text for row in rows("stsb-en/stsb-en-train.csv", False) for text in row[:2])
    yield from dict.fromkeys(column("squad/train.tsv.gz", "question", "sentence"))
    yield from dict.fromkeys(column("paws/en-dev.tsv", "sentence1"))
    yield from dict.fromkeys(column("snli/counterfactual-pairs.tsv.gz", "premise", "hypothesis"))
    yield from column("stylekqc/en.tsv.gz", "text")
    yield from column("nlupp/train.tsv", "text")
    yield from column("bitext/train.tsv", "text")[::2]


def korean_text():
    yield from column("nsmc/reviews.tsv.gz", "text")[:-HELD_OUT_REVIEWS]
    yield from dict.fromkeys(column("korsts/sts-train.tsv", "sentence1", "sentence2"))
    # paraKQC is a test, and KLUE borrows from it.
    tested = set(column("parakqc/parakqc.tsv", "text"))
    pairs = [(row["sentence1"], row["sentence2"]) for row in rows("klue-sts/train.tsv")]
    yield from dict.fromkeys(text for pair in pairs if tested.isdisjoint(pair) for text in pair)
    yield from dict.fromkeys(
        text for row in rows("chatbot-ko/ChatbotData.csv")[::2] for text in (row["Q"], row["A"])
    )
    yield from (row[0] for row in rows("korean-text/kowiki.txt.gz", False)[::4])
    yield from column("krdict/examples.tsv.gz", "text")
    yield from dict.fromkeys(column("klue-nli/pairs.tsv.gz", "premise", "hypothesis"))
    yield from (text for text in column("stylekqc/ko.tsv.gz", "text") if text not in tested)
    yield from column("naver-shopping/text.tsv.gz", "text")


def bilingual_text():
    yield from column("enquiries/train.tsv", "text")
    for name in ("tatoeba/train.tsv.gz", "ko-en-park/train.tsv.gz"):
        yield from column(name, "en", "ko")
    yield from column("massive/train.tsv.gz", "en")


def training_text():
    """What the shipped vectors learn from."""
    texts = [*english_text(), *korean_text(), *bilingual_text()]
    random.Random(0).shuffle(texts)
    return texts


def everyday_text():
    """What the table of moods learns from: mostly questions and requests, in both languages."""
    texts = [
        *column("stylekqc/ko.tsv.gz", "text"),
        *column("stylekqc/en.tsv.gz", "text")[::3],
        *column("enquiries/train.tsv", "text"),
        *column("tatoeba/train.tsv.gz", "en", "ko"),
        *column("massive/train.tsv.gz", "en")[::3],
        *column("nlupp/train.tsv", "text"),
        *column("banking77/train.csv", "text")[::3],
        *column("trec/train.tsv", "text")[::2],
        *column("chatbot-ko/ChatbotData.csv", "Q", "A")[::4],
        *column("chatbot-ko/ChatbotData.csv", "A")[::4],
        *column("naver-shopping/text.tsv.gz", "text")[::6],
        *column("nsmc/reviews.tsv.gz", "text")[:4000],
        *column("sentiment140/train.tsv.gz", "text")[:10_000],
        *column("krdict/examples.tsv.gz", "text")[::50],
        *column("snli/counterfactual-pairs.tsv.gz", "hypothesis")[::6],
    ]
    tested = set(column("parakqc/parakqc.tsv", "text"))
    texts = [text for text in dict.fromkeys(texts) if text not in tested]
    random.Random(0).shuffle(texts)
    return texts
