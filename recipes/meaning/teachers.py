"""Keep a teacher's sentence vectors on disk, in shards, so that no text is encoded twice."""

import argparse
import json
import random
import re
from itertools import chain
from pathlib import Path

import corpora
import numpy as np
from starting import GRANITE
from written import clusters, entries, rated_pairs, training_texts

import samesay
from samesay.encoders.pooling import unit

_SHARD = 10_000


def everyday_texts():
    """Requests, questions and remarks, and enough general sentences that those are not forgotten."""
    grouped = (corpora.massive("ko", "train"), corpora.massive("en", "train"), corpora.chatbot("train"))
    rated = corpora.korsts("train") + corpora.stsb("train") + corpora.klue("train")[::3]
    stated = [text for entry in entries("statements", "train") for text in entry.wordings + entry.others]
    return [
        *corpora.some([text for text in training_texts() if corpora.is_korean(text)], 15_000, 40),
        *corpora.some([text for text in training_texts() if not corpora.is_korean(text)], 20_000, 80),
        *corpora.some(stated, 12_000, 60),
        *(text for groups in grouped for texts in groups.values() for text in texts),
        *corpora.some([text for pair in rated for text in pair.texts], 15_000, 110),
        *corpora.some(corpora.column("stylekqc/en.tsv.gz", "text"), 2_000, 60),
        *corpora.column("nlupp/train.tsv", "text"),
        *corpora.some(corpora.column("squad/train.tsv.gz", "question")[:10_000], 2_000, 60),
        *corpora.some(corpora.column("tatoeba/train.tsv.gz", "ko", "en"), 6_000),
        *corpora.some(corpora.column("nsmc/reviews.tsv.gz", "text"), 3_000, 25),
        *corpora.some(corpora.column("krdict/examples.tsv.gz", "text"), 14_000, 32),
        *corpora.some(corpora.column("wordnet-en/synsets.tsv.gz", "definition"), 4_000, 50),
    ]


def broad_texts():
    """Talk, news and captions. Where there is a translation, only the English is read."""
    return [
        *(english for _, english in translated()),
        *corpora.some(corpora.column("krdict/examples.tsv.gz", "text"), 90_000, 36),
        *corpora.some(corpora.column("klue-nli/triplets.tsv.gz", *corpora.TRIPLET), 18_000, 40),
        *corpora.some(corpora.column("nli/ko-xnli-dev.tsv", "premise", "hypothesis"), 5_000, 60),
        *corpora.some(corpora.column("snli/triplets.tsv.gz", *corpora.TRIPLET), 12_000, 70),
        *corpora.some(plain_posts(), 30_000, 70),
        *corpora.some(corpora.column("wordnet-en/synsets.tsv.gz", "definition"), 8_000, 50),
        *corpora.some(corpora.column("squad/train.tsv.gz", "question")[:10_000], 3_000, 70),
        *corpora.some([text for text in training_texts() if not corpora.is_korean(text)], 30_000, 70),
        *corpora.some(corpora.wikipedia(), 15_000, 40),
        *corpora.some(corpora.column("ko-en-park/train.tsv.gz", "ko", "en"), 4_000, 110),
        *corpora.some(corpora.column("stylekqc/en.tsv.gz", "text"), 4_000, 60),
        *corpora.column("chatbot-ko/ChatbotData.csv", "A"),
        *corpora.column("nlupp/train.tsv", "text"),
    ]


def cluster_texts():
    return [english for cluster in clusters("train") for _, english in cluster]


def prose_texts():
    rated = corpora.korsts("train") + corpora.stsb("train") + corpora.klue("train")[::6]
    return cluster_texts() + [text for pair in rated for text in pair.texts]


def plain_posts():
    posts = (text.removeprefix("@user ") for text in corpora.column("sentiment140/train.tsv.gz", "text"))
    return [text for text in posts if re.fullmatch(r"[A-Za-z ,.'?!]{20,}", text)]


def translated():
    """Korean sentences, each with its English."""
    pairs = [*zip(corpora.korsts("train"), corpora.stsb("train"), strict=True), *rated_pairs("train")]
    found = [texts for ko, en in pairs for texts in zip(ko.texts, en.texts, strict=True)]
    scenes = (entry for entry in entries("statements", "train") if entry.field.startswith("s-"))
    found += [texts[:2] for entry in scenes for texts in (entry.wordings, entry.others) if len(texts) > 1]
    rows = corpora.read_table("tatoeba/train.tsv.gz") + corpora.read_table("ko-en-park/train.tsv.gz")
    return found + [(row["ko"], row["en"]) for row in rows if row.get("source") != "news"]


def kept_vectors(folder):
    """By text."""
    known = {}
    for listing in sorted(folder.glob("*.json")):
        known.update(zip(json.loads(listing.read_bytes()), np.load(listing.with_suffix(".npy")), strict=True))
    return known


def ensemble_vectors(work, shares):
    """The teachers' vectors side by side, for the texts that all have read."""
    kept = {name: kept_vectors(work / f"{name}-teacher") for name in shares}
    texts = [text for text in next(iter(kept.values())) if all(text in known for known in kept.values())]
    korean, parts = np.array([corpora.is_korean(text) for text in texts]), []
    for name, share in shares.items():
        vectors = np.array([kept[name][text] for text in texts], np.float32)
        if name == "granite":  # Untrained, it gives unrelated texts a cosine of 0.6.
            for language in (korean, ~korean):
                vectors[language] -= vectors[language].mean(0)
        parts.append((unit(vectors) * share**0.5).astype(np.float16))
    return dict(zip(texts, np.hstack(parts), strict=True))


def taught_vectors(work, shares):
    """Teachers are better in English, so a Korean text gets its translation's vector, joined to any own."""
    known = ensemble_vectors(work, shares)
    for korean, english in chain(translated(), *clusters("train")):
        if english in known:
            both = known[english].astype(np.float32) + known.get(korean, 0)
            known[korean] = unit(both).astype(np.float16)
    return known


def main():
    corpus = {
        "general": corpora.general_texts,
        "everyday": everyday_texts,
        "broad": broad_texts,
        "clusters": cluster_texts,
        "prose": prose_texts,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="granite, or the name of a model's folder in `work`")
    parser.add_argument("texts", choices=corpus)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    name, folder = arguments.teacher, arguments.work / f"{arguments.teacher}-teacher"
    folder.mkdir(exist_ok=True)
    teacher = samesay.load(
        f"{GRANITE.repository}@{GRANITE.revision}" if name == "granite" else arguments.work / name
    )
    known = kept_vectors(folder)
    missing = [text for text in dict.fromkeys(corpus[arguments.texts]()) if text not in known]
    random.Random(0).shuffle(missing)
    for start in range(0, len(missing), _SHARD):
        shard, path = missing[start : start + _SHARD], folder / f"{len(known) + start}.npy"
        np.save(path, teacher.encode(shard).astype(np.float16))
        path.with_suffix(".json").write_text(json.dumps(shard))
        print(f"{start + len(shard):,} of {len(missing):,}", flush=True)


if __name__ == "__main__":
    main()
