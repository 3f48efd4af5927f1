"""Data, the peer, and a cache of what takes minutes to encode. Set SAMESAY_BENCHMARK_CACHE to move it."""

import csv
import gzip
import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from safetensors.numpy import load_file, save_file

import samesay
from samesay.prepared import Prepared

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
import corpora

PEER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = Path(os.environ.get("SAMESAY_BENCHMARK_CACHE") or user_cache_path("samesay-benchmarks"))


def reviews(count, name="nsmc/reviews.tsv.gz"):
    with gzip.open(corpora.DATA / name, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t")[1] for line in file][1 : count + 1]


def banking(split):
    with (corpora.DATA / f"banking77/{split}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], np.array([row["category"] for row in rows])


def parakqc():
    rows = corpora.read_table("parakqc/parakqc.tsv")
    return [row["text"] for row in rows], np.array([row["set"] for row in rows])


def _place(maker, texts):
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / f"{sha256(chr(0).join([maker, *texts]).encode()).hexdigest()[:16]}.safetensors"


def collection(texts, model):
    if not (path := _place(model.identity, texts)).exists():
        built = samesay.Collection.build(texts, model)
        save_file({**built.prepared.to_arrays(), "entries": built.entries}, path)
    arrays = load_file(path)
    return samesay.Collection(model, texts, arrays.pop("entries"), Prepared.from_arrays(arrays))


@cache
def peer(dtype="float32"):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(PEER, device="cpu", model_kwargs={"dtype": dtype})


def peer_vectors(texts):
    """Unit vectors, computed in bfloat16: four times as fast, and nearly the same."""
    if not (path := _place(PEER, texts)).exists():
        vectors = peer("bfloat16").encode(texts, batch_size=64).astype(np.float32)
        save_file({"vectors": vectors / np.linalg.norm(vectors, axis=1, keepdims=True)}, path)
    return load_file(path)["vectors"]


def print_row(*cells):
    print(
        "|" + "|".join(f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in cells) + "|",
        flush=True,
    )
