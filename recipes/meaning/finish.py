"""Fit the head on an adapter, choose the paper's alpha on dev, and put the model in the package."""

import argparse
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from contrasts import contrasts
from corpora import across, klue, korsts, paws, stsb

from samesay.encoders.adapter import Adapter
from samesay.evaluation.metrics import pearson
from samesay.meaning.head import Head
from samesay.meaning.loading import SHIPPED, start_model
from samesay.meaning.stored import MeaningModel
from samesay.training.examples import Pair
from samesay.training.heads import Examples, improve_head

# Updates at full strength fit train too closely. These shares of them did best on KorSTS dev.
STRENGTH = {"fast": 0.7, "accurate": 0.75}
STIFFNESS, STEPS = 0.02, 20
# PAWS has yes/no labels. Its non-paraphrases still share nearly all their content, so they rate well above 0.
PAWS = {"en": {"no": 0.5, "weight": 0.03}, "ko": {"no": 0.45, "weight": 0.4}}
CONTRAST_WEIGHT = 0.15


def head_pairs():
    pairs = korsts("train") + stsb("train") + across("train")[::6] + klue("train")[::5]
    for language, setting in PAWS.items():
        pairs += [
            Pair(pair.left, pair.right, 0.95 if pair.rating else setting["no"], setting["weight"])
            for pair in paws(language, "train")[:2000]
        ]
    groups = contrasts("train", 1200, seed=99, fresh=True)
    return pairs + [replace(pair, weight=CONTRAST_WEIGHT) for group in groups for pair in group]


def weakened(adapter, strength):
    arrays = adapter.arrays.items()
    return Adapter({name: array * strength if name.endswith(".up") else array for name, array in arrays})


def fitted_head(examples):
    *_, head = islice(improve_head(Head.plain(0.5), examples, STIFFNESS), STEPS)
    return head


def paper_alpha(model):
    """As the paper's authors choose it: the best Pearson on KorSTS dev, in steps of 0.01."""
    dev = Examples.of(start_model("paper", model, method="paper"), korsts("dev"))
    alphas = np.arange(101) / 100
    return float(
        max(alphas, key=lambda alpha: pearson(dev.features[:, :2] @ [alpha, 1 - alpha], dev.ratings))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["fast", "accurate"])
    parser.add_argument("work", type=Path, help="the folder that adapt.py wrote to")
    arguments = parser.parse_args()

    model = MeaningModel.open(arguments.work / arguments.name)
    model = replace(model, adapter=weakened(model.adapter, STRENGTH[arguments.name]))
    head = fitted_head(Examples.of(start_model(arguments.name, model), head_pairs()))
    replace(model, head=head, paper_alpha=paper_alpha(model)).save(SHIPPED / arguments.name)


if __name__ == "__main__":
    main()
