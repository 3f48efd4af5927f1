"""Rebuild the paper's Table 2 on KorSTS, and the plot of α. A second call resumes from the work folder."""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np
from korean import korsts, sentences
from results import Run, draw, hybrids, table

from samesay.architectures import ARCHITECTURES, CROSS_ENCODER
from samesay.architectures.morphemes import split_morphemes, write_morphemes
from samesay.architectures.siamese import align
from samesay.architectures.word_vectors import WordVectors
from samesay.atomic import atomic_file
from samesay.encoders.pooling import unit
from samesay.meaning.loading import find_model
from samesay.text import normalise
from samesay.training.alpha import components_of
from samesay.training.architectures.cross_training import fit_cross_encoder
from samesay.training.architectures.siamese_training import fit_siamese
from samesay.training.architectures.word2vec import learn_word_vectors

PLOT = Path(__file__).parents[2] / "docs" / "images" / "paper-alpha.png"
EPOCHS = {"lstm": 4, "cnn-lstm": 3, "gcnn-gru": 3, "capsule": 3, CROSS_ENCODER: 2}


@cache
def word_vectors(work):
    morphemes, vectors = work / "morphemes.txt", work / "words.safetensors"
    if not vectors.exists():
        if not morphemes.exists():
            write_morphemes(sentences(), morphemes)
        learn_word_vectors(morphemes).save(vectors)
    return WordVectors.open(vectors)


def plain_alignments(work):
    """Equations 7 to 9 as printed, where every morpheme counts the same: all vectors get unit length."""
    fitted = word_vectors(work)
    even = WordVectors(fitted.words, unit(fitted.table.astype(np.float32)))

    def codes(text):
        return even.codes(split_morphemes(normalise(text)).forms)

    return {
        f"{split} alignment": np.array(
            [align(even, codes(pair.left), codes(pair.right)) for pair in korsts(split)]
        )
        for split in ("dev", "test")
    }


def train(architecture, seed, work, checkpoint):
    settings = {"epochs": EPOCHS[architecture], "seed": seed, "checkpoint": checkpoint, "report": show}
    if architecture != CROSS_ENCODER:
        return fit_siamese(architecture, word_vectors(work), korsts("train"), korsts("dev"), **settings)
    return fit_cross_encoder(find_model("accurate").spec, korsts("train"), korsts("dev"), **settings)


def show(status):
    if status.step % 100 == 0 or status.step == status.steps:
        print(f"  step {status.step} of {status.steps}; dev", *np.round(status.dev, 3), flush=True)


def run(architecture, seed, work):
    """Train one model, unless its scores are in `work` already."""
    path = work / f"{architecture}-{seed}.npz"
    if not path.exists():
        print(f"{architecture}, seed {seed}", flush=True)
        began, checkpoint = time.process_time(), path.with_suffix(".checkpoint")
        model = train(architecture, seed, work, checkpoint)
        scores = {
            f"{split} {name}": values
            for split in ("dev", "test")
            for name, values in components_of(model, korsts(split)).items()
        }
        if seed == 0:
            model.alpha = Run(scores).alpha
            model.save(work / architecture)
        with atomic_file(path) as draft:
            np.savez(draft, **scores)
        checkpoint.unlink()
        print(f"  {time.process_time() - began:.0f} s of CPU", flush=True)
    return Run(dict(np.load(path)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for word vectors, checkpoints, scores and models")
    parser.add_argument("--architectures", nargs="+", choices=ARCHITECTURES, default=ARCHITECTURES)
    parser.add_argument("--seeds", type=int, default=5, help="runs of each small model")
    parser.add_argument("--plot", type=Path, default=PLOT)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    runs = {
        name: [
            run(name, seed, arguments.work) for seed in range(1 if name == CROSS_ENCODER else arguments.seeds)
        ]
        for name in arguments.architectures
    }
    print(table(runs))
    if small := {name: seeds for name, seeds in runs.items() if name != CROSS_ENCODER}:
        print(f"\nWith the paper's plain means:\n\n{hybrids(small, plain_alignments(arguments.work))}")
    draw(runs, arguments.plot)


if __name__ == "__main__":
    main()
