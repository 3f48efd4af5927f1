"""Train the adapter of `fast` or `accurate`. It resumes from its checkpoint after a kill."""

import argparse
import random
from pathlib import Path

from contrasts import contrasts
from corpora import across, klue, korsts, stsb
from teaching import taught

from samesay.encoders.source import HubSource
from samesay.meaning.stored import MeaningModel
from samesay.training.adapting import AdaptedEncoder
from samesay.training.examples import Pair, texts_of
from samesay.training.loop import Schedule, fit

BASES = {
    "fast": HubSource(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    "accurate": HubSource(
        "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
        "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    ),
}
EPOCHS = {"fast": 5, "accurate": 3}
LEARNING_RATES = {"fast": 8e-4, "accurate": 4e-4}


def bilingual_groups():
    """Four texts give four rated pairs and a translation."""
    return [
        (
            korean,
            english,
            Pair(korean.left, english.right, korean.rating, 0.5),
            Pair(english.left, korean.right, korean.rating, 0.5),
            Pair(korean.left, english.left, 1.0, 0.1),
        )
        for korean, english in zip(korsts("train"), stsb("train"), strict=True)
    ]


def epochs_for(name):
    """Each epoch has all of STS, its own share of KLUE, and fresh contrasts. `accurate` teaches `fast`."""
    count, bilingual, rated = EPOCHS[name], bilingual_groups(), klue("train")
    epochs = [bilingual + [(pair,) for pair in rated[epoch::count]] for epoch in range(count)]
    if name == "fast":
        epochs = taught(epochs)
    return [groups + contrasts("train", 900, seed=epoch) for epoch, groups in enumerate(epochs)]


def report(status):
    if status.step % 50 == 0 or status.step == status.steps:
        print(
            f"step {status.step} of {status.steps}; dev",
            *(f"{figure:.4f}" for figure in status.dev),
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=BASES)
    parser.add_argument("work", type=Path, help="a folder for the checkpoint and the result")
    arguments = parser.parse_args()
    name, work = arguments.name, arguments.work
    work.mkdir(parents=True, exist_ok=True)

    base, epochs = MeaningModel.unfitted(BASES[name]), epochs_for(name)
    sample = texts_of(pair for group in random.Random(0).sample(epochs[0], 300) for pair in group)
    learner = AdaptedEncoder(base.spec, base.adapter, sample)
    dev = korsts("dev")[::2] + stsb("dev")[1::6] + across("dev")[3::6]
    fit(learner, epochs, dev, Schedule(LEARNING_RATES[name]), work / f"{name}.checkpoint", report)
    MeaningModel(base.spec, learner.adapter(), base.head).save(work / name)


if __name__ == "__main__":
    main()
