"""Small groups of related sentences, with the judge's rating of every pair in each.

A model soon knows the 5,749 pairs that people rated by heart, and then nothing holds it to their scale while
it learns FAQs. These pairs are new at each step (Thakur et al., 2021, "Augmented SBERT").
"""

import argparse
import json
import random
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import corpora
import numpy as np
from judging import Judge
from sources import across, shuffled
from teachers import plain_posts, translated
from written import clusters

import samesay
from samesay.encoders.pooling import unit
from samesay.meaning.folding import fold
from samesay.meaning.lexical import lexical_vectors
from samesay.training.examples import Pair

_SHARD, _LONGEST = 1000, 150


def _letters(text):
    return re.sub(r"\W", "", text.lower())


@cache
def _held_out():
    return {_letters(text) for pair in corpora.stsb("dev") + corpora.stsb("test") for text in pair.texts}


def _unseen(texts):
    """Without any sentence of the rated dev and test sets, some of which recur in train."""
    distinct = {_letters(text): text for text in texts if len(text) <= _LONGEST}
    return [text for letters, text in distinct.items() if letters not in _held_out()]


def _mined(texts, count, model):
    """A text with its nearest, one that is near in meaning, and one that is near in its words."""
    texts, chance = _unseen(texts), random.Random(0)
    meanings, words = model.encode(texts), unit(lexical_vectors(fold(texts)))
    groups = []
    for seeds in np.array_split(chance.sample(range(len(texts)), count), count // 500):
        by_meaning, by_words = meanings[seeds] @ meanings.T, words[seeds] @ words.T
        for seed, meaning, wording in zip(seeds, by_meaning, by_words, strict=True):
            rows = [seed]
            for nearness, among in (meaning + wording / 2, 1), (meaning, 3), (wording, 2):
                nearness[rows] = -9
                rows.append(chance.choice(np.argpartition(-nearness, among)[:among]))
            groups.append([texts[row] for row in rows])
    return list({frozenset(group): group for group in groups}.values())


def _groups(kind, model):
    match kind:
        case "translated":
            return _mined([english for _, english in translated()], 16_000, model)
        case "english":
            captions = corpora.column("snli/triplets.tsv.gz", *corpora.TRIPLET)
            edited = corpora.column("snli/counterfactual-triplets.tsv", *corpora.TRIPLET)
            return _mined(captions + edited, 3000, model) + _mined(plain_posts(), 3000, model)
        case _:
            written = clusters("dev" if kind == "clusters-dev" else "train")
            return [_unseen(english for _, english in cluster) for cluster in written]


@cache
def _korean_of():
    written = [texts for split in ("train", "dev") for cluster in clusters(split) for texts in cluster]
    return {english: korean for korean, english in [*written, *translated()]}


def judged(work, kind):
    """Each group's rated pairs."""
    rows = (
        row for path in sorted(work.glob(f"judged/{kind}/*.json")) for row in json.loads(path.read_bytes())
    )
    return [
        tuple(Pair(*texts, rating) for texts, rating in zip(combinations(group, 2), ratings, strict=True))
        for group, ratings in rows
    ]


def in_korean(pairs):
    return tuple(Pair(_korean_of()[pair.left], _korean_of()[pair.right], pair.rating) for pair in pairs)


def _in_both_languages(pairs):
    crossed = zip(in_korean(pairs), pairs, strict=True)
    return tuple(pair for group in across(crossed) for pair in group)


def sources(work):
    """Like those of `sources`. Each pass has every group once, in Korean, in English or in both."""

    def source(kind, forms):
        return lambda chance: [chance.choice(forms)(group) for group in shuffled(judged(work, kind), chance)]

    translating = [tuple, in_korean, in_korean, _in_both_languages]
    return {
        "judged_translations": source("translated", translating),
        "judged_clusters": source("clusters", translating),
        "judged_english": source("english", [tuple]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["translated", "english", "clusters", "clusters-dev"])
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    folder, judge = arguments.work / "judged" / arguments.kind, Judge(arguments.work / "judge")
    folder.mkdir(parents=True, exist_ok=True)
    done = [group for path in folder.glob("*.json") for group, _ in json.loads(path.read_bytes())]
    known = set(map(frozenset, done))
    groups = _groups(arguments.kind, samesay.load(arguments.work / "fast-6"))
    groups = [group for group in groups if len(group) > 1 and frozenset(group) not in known]
    for start in range(0, len(groups), _SHARD):
        shard = groups[start : start + _SHARD]
        ratings = iter(
            judge([texts for group in shard for texts in combinations(group, 2)]).round(3).tolist()
        )
        rows = [(group, [next(ratings) for _ in combinations(group, 2)]) for group in shard]
        (folder / f"{len(done) + start}.json").write_text(json.dumps(rows))
        print(f"{start + len(shard):,} of {len(groups):,}", flush=True)


if __name__ == "__main__":
    main()
