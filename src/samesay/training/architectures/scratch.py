"""What `samesay train meaning --architecture` does: split the pairs, train, and measure the result."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samesay.errors import require_extra
from samesay.models import load
from samesay.training.examples import Pair, set_dev_aside
from samesay.training.meaning import CHECKPOINT, Figures, Training
from samesay.training.stages import Stage, unseen


def train_from_scratch(
    architecture: str,
    pairs: Sequence[Pair],
    out: Path,
    *,
    encoder: str | None,
    corpus: Sequence[Path],
    epochs: int | None,
    seed: int,
    threads: int | None,
    stage: Stage = unseen,
) -> Training:
    """Train one of the paper's five networks."""
    require_extra("train", "torch", "transformers", "gensim", "kiwipiepy")
    from samesay.training.architectures.training import train_architecture

    train, dev = set_dev_aside(pairs, seed)
    train_architecture(
        architecture,
        train,
        dev,
        out,
        encoder=encoder,
        corpus=corpus,
        epochs=epochs,
        seed=seed,
        checkpoint=out / CHECKPOINT,
        threads=threads,
        stage=stage,
    )
    (out / CHECKPOINT).unlink(missing_ok=True)
    scores = load(out, threads=threads).score([pair.left for pair in dev], [pair.right for pair in dev])
    figures = Figures.of(scores, np.array([pair.rating for pair in dev]))
    return Training(len(train), len(dev), None, figures, architecture)
