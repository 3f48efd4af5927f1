"""Rebuild the word lists by which the guard of `dedupe` tells ordinary words from names.

    python recipes/guard/lexicon.py

They are counts over the training parts of ../shared/data; the Korean is analysed with Kiwi.
"""

import csv
import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from kiwipiepy import Kiwi

sys.path.insert(0, str(Path(__file__).parents[1] / "meaning"))
from corpora import DATA, klue, korsts, paws, read_table, stsb

from samesay.tasks.guard.lexicon import PATH, SURNAMES

NOUNS, FILLERS, VERBS = (
    {"NNG", "XR", "NP", "NR"},
    {"NNB", "MAG", "MAJ", "MM", "IC"},
    {"VV", "VA", "VX", "VCN"},
)
SEEN = 3
NAME_SHARE = 0.25


def sentences(*splits):
    return {text for pairs in splits for pair in pairs for text in (pair.left, pair.right)}


def packed(name):
    with gzip.open(DATA / name, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t")[-1] for line in file]


def column(name, *keys):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return {row[key] for row in csv.DictReader(file) for key in keys}


def english_words():
    """Words that are seldom capitalised inside a sentence, and words that mostly are."""
    texts = sentences(stsb("train"), paws("en", "train")) | column("banking77/train.csv", "text")
    texts |= {row["text"] for row in read_table("trec/train.tsv")} | set(packed("sentiment140/train.tsv.gz"))
    lower, capital = Counter(), Counter()
    for text in texts:
        words = re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", text)
        # Those who never capitalise, or always do, tell nothing about names.
        if text[:1].isupper() and sum(word.islower() for word in words) > 0.6 * len(words):
            lower.update(word for word in words if word.islower())
            capital.update(word.lower() for word in words if word.istitle())
    return {
        "english": [
            word for word, n in lower.items() if n >= 2 and capital[word] < 0.4 * (n + capital[word])
        ],
        "english_names": [word for word, n in capital.items() if n >= 2 and n > 0.7 * (n + lower[word])],
    }


def korean_texts():
    chance = random.Random(0)
    texts = sentences(korsts("train"), klue("train")) | column("chatbot-ko/ChatbotData.csv", "Q")
    texts |= {*chance.sample(packed("korean-text/kowiki.txt.gz"), 45_000)}
    return sorted(texts | {*chance.sample(packed("nsmc/reviews.tsv.gz"), 20_000)})


def count_korean(analysed):
    counts = defaultdict(Counter)
    for text, tokens in analysed:
        for word in re.finditer("[가-힣]+", text):
            inside = [token for token in tokens if word.start() <= token[2] < token[3] <= word.end()]
            stem = None
            for form, tag, start, end in inside:
                if tag in VERBS and not (tag == "VX" and stem):
                    counts["verbs"][text[start:end], form] += 1
                    stem = "verb", end
                elif tag in NOUNS | FILLERS | {"NNP"} and not (tag == "NNB" and stem):
                    counts["names" if tag == "NNP" else "nouns" if tag in NOUNS else "fillers"][form] += 1
                    stem = "noun", end
            if inside and len(word[0]) <= 3 and all(token[1] != "NNP" for token in inside):
                counts["plain"][word[0]] += 1
            if stem and (ending := text[stem[1] : word.end()]):
                counts[f"{stem[0]} endings"][ending] += 1
    return counts


def korean_words(counts):
    nouns, fillers, names = counts["nouns"], counts["fillers"], counts["names"]
    given = Counter(name[1:] for name in names if len(name) == 3 and name[0] in SURNAMES)
    # A given name that is also an everyday word, such as 지원, counts as a name only after a surname.
    uses = nouns + fillers | counts["plain"]
    bare = {name for name, people in given.items() if uses[name] < 15 * people}
    proper = {name for name, n in names.items() if n >= NAME_SHARE * (n + uses[name])}
    proper = {name for name in proper if names[name] >= (SEEN if len(name) <= 4 else 10**9)} | bare
    verbs = {surface: lemma for (surface, lemma), n in reversed(counts["verbs"].most_common()) if n >= 2}

    def often(counter, least=SEEN):
        return {word for word, n in counter.items() if n >= least}

    return {
        "nouns": {word for word in often(nouns) - proper if nouns[word] >= fillers[word]},
        "fillers": {word for word in often(fillers) - proper if nouns[word] < fillers[word]},
        "names": proper,
        "given_names": given,
        "not_names": {
            word for word in often(counts["plain"], 2) if word[0] in SURNAMES and word[1:] in given
        },
        "noun_endings": often(counts["noun endings"]),
        "verb_endings": often(counts["verb endings"]),
        "verbs": [f"{surface}:{lemma}" for surface, lemma in verbs.items()],
    }


def analyse(texts):
    kiwi = Kiwi(num_workers=1)
    for text in texts:
        yield text, [(t.form, t.tag.partition("-")[0], t.start, t.end) for t in kiwi.tokenize(text)]


def write(counts):
    lists = english_words() | korean_words(counts)
    lists = {name: sorted(words) for name, words in lists.items()}
    PATH.write_bytes(gzip.compress(json.dumps(lists, ensure_ascii=False).encode(), mtime=0))
    print({name: len(words) for name, words in lists.items()})


if __name__ == "__main__":
    write(count_korean(analyse(korean_texts())))
