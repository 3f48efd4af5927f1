"""What word order and part of speech add to `fast`: its head, fitted again without them."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
from calibrating import fitted_head, head_examples
from corpora import korsts, paws

import samesay
from samesay.evaluation.metrics import auc, spearman
from samesay.meaning import order
from samesay.meaning.features import FEATURES
from samesay.training.heads import Examples

PART_OF_SPEECH = ["crossed_names", "loose_pivots", "passive", "carried", "recast", "exchanged"]
LEFT_OUT = {
    "no word order, negation or numbers": [*order.FEATURES, "negation", "numbers", "contradiction"],
    "with negation and numbers": order.FEATURES,
    "and word order": PART_OF_SPEECH,
    "and part of speech": [],
}


def main():
    model = samesay.load("fast")
    train = head_examples(model)
    rated, english, korean = (
        Examples.of(model, pairs) for pairs in (korsts("test"), paws("en", "dev"), paws("ko", "dev"))
    )
    for label, names in LEFT_OUT.items():
        kept = ~np.isin(FEATURES, names)
        head = fitted_head(replace(train, features=train.features * kept), model.head.blend[0])
        figures = (
            f"{name} {metric(head.score(dev.features * kept), dev.ratings):.4f}"
            for name, metric, dev in (
                ("KorSTS", spearman, rated),
                ("PAWS en", auc, english),
                ("PAWS ko", auc, korean),
            )
        )
        print(f"{label}:", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
