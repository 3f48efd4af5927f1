"""Fitting a meaning model to a user's own rated pairs."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from samesay.errors import InputError, require_extra
from samesay.evaluation.metrics import pearson, spearman
from samesay.files.ratings import Ratings, as_ratings
from samesay.meaning.loading import find_model, start_model
from samesay.meaning.stored import KIND, MeaningModel
from samesay.models import DEFAULT_MODEL
from samesay.storage.folders import check_destination
from samesay.text import check_texts, normalise
from samesay.training.examples import Pair, set_dev_aside, texts_of
from samesay.training.heads import Examples, improve_head, recalibrate
from samesay.training.stages import Stage, unseen

CHECKPOINT = "checkpoint.safetensors"
DEFAULT_EPOCHS = 4
_LEARNING_RATE = 5e-4
# The head has a few hundred parameters, which more pairs than this no longer move.
_MOST_HEAD_PAIRS, _MOST_HEAD_STEPS, _HEAD_STIFFNESS = 4000, 12, 0.1


@dataclass(frozen=True)
class Figures:
    """Agreement with the dev pairs."""

    spearman: float
    pearson: float
    mean_absolute_error: float

    @classmethod
    def of(cls, scores: np.ndarray, ratings: np.ndarray) -> "Figures":
        correlations = np.nan_to_num([spearman(scores, ratings), pearson(scores, ratings)]).tolist()
        return cls(correlations[0], correlations[1], float(np.abs(scores - ratings).mean()))


@dataclass(frozen=True)
class Training:
    train_pairs: int
    dev_pairs: int
    before: Figures | None
    after: Figures
    fitted: str
    """What the saved model has new: `adapter and head`, `head`, `nothing`, or the name of an architecture."""


def train_meaning(
    left: Iterable[str],
    right: Iterable[str],
    ratings: Iterable[float] | Ratings,
    out: str | PathLike[str],
    *,
    model: str | PathLike[str] = DEFAULT_MODEL,
    head_only: bool = False,
    epochs: int = DEFAULT_EPOCHS,
    seed: int = 0,
    threads: int | None = None,
    stage: Stage = unseen,
) -> Training:
    """Fit `model` to the pairs and save it in `out`. The same call resumes a run that was killed.

    Of the model as it was, with a new head, and with a new adapter and head, the best on dev is saved.
    """
    folder = Path(out).expanduser()
    if epochs < 1 and not head_only:
        raise InputError(f"Training needs at least one epoch, not {epochs}.")
    if not head_only:
        require_extra("train", "torch", "transformers")
    if model in ("structure", "blend"):
        raise InputError(f"'{model}' is not a meaning model. Start from fast, accurate or an encoder.")
    train, dev = set_dev_aside(checked_pairs(left, right, ratings), seed)
    check_destination(folder, KIND)

    start = find_model(str(model))
    for_head = random.Random(seed).sample(train, min(len(train), _MOST_HEAD_PAIRS))
    # The adapter comes first, so that a run that resumes or cannot train does not wait for the heads.
    adapted = None if head_only else _fit_adapter(start, train, dev, folder, epochs, seed, threads, stage)
    before, with_head = _fit_head(start, for_head, dev, threads, stage)
    candidates = {"nothing": before, "head": with_head}
    if adapted:
        candidates["adapter and head"] = _fit_head(adapted, for_head, dev, threads, stage)[1]

    fitted = max(candidates, key=lambda name: candidates[name].merit)
    candidates[fitted].model.save(folder)
    if adapted:
        (folder / CHECKPOINT).unlink(missing_ok=True)
    return Training(len(train), len(dev), before.figures, candidates[fitted].figures, fitted)


def checked_pairs(
    left: Iterable[str], right: Iterable[str], ratings: Iterable[float] | Ratings
) -> list[Pair]:
    lefts, rights = check_texts(left, "left"), check_texts(right, "right")
    values = (ratings if isinstance(ratings, Ratings) else as_ratings(ratings)).values.tolist()
    if not len(lefts) == len(rights) == len(values):
        raise InputError(
            f"There are {len(lefts)} left texts, {len(rights)} right texts and {len(values)} ratings."
        )
    if len(set(values)) == 1:
        raise InputError(
            "Every pair has the same rating. Training needs pairs that are alike and pairs that are not."
        )
    for position, texts in enumerate(zip(lefts, rights, strict=True)):
        if not all(map(normalise, texts)):
            raise InputError(f"The pair at position {position} has an empty text.")
    return list(map(Pair, lefts, rights, values))


@dataclass(frozen=True)
class _Candidate:
    model: MeaningModel
    figures: Figures

    @property
    def merit(self) -> tuple[float, float]:
        return self.figures.spearman, -self.figures.mean_absolute_error


def _fit_head(
    model: MeaningModel, train: Sequence[Pair], dev: Sequence[Pair], threads: int | None, stage: Stage
) -> tuple[_Candidate, _Candidate]:
    """The model as it is, and with the closest-fitting head that ranks dev at least as well."""
    measure = start_model("training", model, threads=threads)
    with stage("Reading texts", 2 * (len(train) + len(dev))) as progress:
        examples, aside = Examples.of(measure, train, progress), Examples.of(measure, dev, progress)
    heads = [model.head]
    with stage("Fitting the head", 2 * _MOST_HEAD_STEPS) as progress:
        for fitting in (recalibrate, improve_head):
            for head in islice(fitting(model.head, examples, _HEAD_STIFFNESS), _MOST_HEAD_STEPS):
                heads.append(head)
                progress(1)
    candidates = [
        _Candidate(replace(model, head=head), Figures.of(head.score(aside.features), aside.ratings))
        for head in heads
    ]
    no_worse = [other for other in candidates if other.figures.spearman >= candidates[0].figures.spearman]
    return candidates[0], min(no_worse, key=lambda other: other.figures.mean_absolute_error)


def _fit_adapter(
    start: MeaningModel,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    folder: Path,
    epochs: int,
    seed: int,
    threads: int | None,
    stage: Stage,
) -> MeaningModel:
    from samesay.training.adapting import AdaptedEncoder
    from samesay.training.loop import Schedule, fit, reporting
    from samesay.training.threads import torch_threads

    sample = texts_of(random.Random(seed).sample(list(train), min(len(train), 500)))
    schedule = Schedule(_LEARNING_RATE, patience=2, seed=seed)
    groups = [(pair,) for pair in train]
    with torch_threads(threads):
        learner = AdaptedEncoder(start.spec, start.adapter, sample, seed)
        with stage("Training", 100) as progress:
            fit(learner, [groups] * epochs, dev, schedule, folder / CHECKPOINT, reporting(progress))
        return replace(start, adapter=learner.adapter())
