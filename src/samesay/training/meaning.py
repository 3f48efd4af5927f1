"""Fitting a meaning model to a user's own rated pairs or labelled texts."""

import random
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np

from samesay.errors import InputError, require_extra
from samesay.evaluation.metrics import pearson, spearman
from samesay.files.ratings import Ratings, as_ratings
from samesay.meaning.loading import find_model, start_model
from samesay.meaning.stored import CALIBRATED, KIND, MeaningModel
from samesay.models import DEFAULT_MODEL
from samesay.storage.folders import check_destination
from samesay.text import check_texts, normalise
from samesay.training.examples import Group, Pair, set_dev_aside, texts_of
from samesay.training.heads import Examples, improve_head, recalibrate
from samesay.training.labelled import Labelled
from samesay.training.stages import Stage, unseen

CHECKPOINT = "checkpoint.safetensors"
DEFAULT_EPOCHS = 4
_LEARNING_RATE, _TABLE_RATE = 5e-4, 5e-3
# The head has a few hundred parameters, which more pairs than this no longer move.
_MOST_HEAD_PAIRS, _MOST_HEAD_STEPS, _HEAD_PENALTY = 4000, 12, 0.1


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
    """Fit a model to rated pairs, and save it. The same call resumes a run that was killed.

    Args:
        left, right: The two texts of each pair.
        ratings: People's ratings on any scale, or yes/no labels.
        out: The folder to save in.
        model: What to start from: a meaning model's name, a folder or a Hugging Face id.
        head_only: Leave the encoder as it is, which takes seconds and needs no torch.
        epochs: The most passes over the pairs.
        seed: Of the split and the order.
        threads: Defaults to the CPUs allowed.
        stage: Told of each stage's progress.
    """
    train, dev = set_dev_aside(checked_pairs(left, right, ratings), seed)
    job = _Job(Path(out).expanduser(), str(model), None if head_only else epochs, seed, threads, stage)
    groups: list[Group] = [(pair,) for pair in train]
    return job.run(train, dev, lambda: groups, texts_per_batch=64)


def train_on_labels(
    texts: Iterable[str],
    labels: Iterable[Hashable],
    out: str | PathLike[str],
    *,
    entries: bool = False,
    model: str | PathLike[str] = DEFAULT_MODEL,
    head_only: bool = False,
    epochs: int = DEFAULT_EPOCHS,
    seed: int = 0,
    threads: int | None = None,
    stage: Stage = unseen,
) -> Training:
    """Fit a model so that texts of one label score high, and others low. The rest is as in `train_meaning`.

    Args:
        texts: Such as users' queries.
        labels: Each text's class or intent.
        entries: Whether each label is itself a text to be found, as a FAQ entry is.
    """
    names = check_texts(cast(Iterable[str], labels), "labels") if entries else list(labels)
    labelled = Labelled.of(check_texts(texts), names, entries, seed)
    job = _Job(Path(out).expanduser(), str(model), None if head_only else epochs, seed, threads, stage)
    train, dev = labelled.pairs(start_model("training", job.start, threads=threads), seed)
    return job.run(train, dev, partial(labelled.epoch, random.Random(seed)), texts_per_batch=1)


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


class _Job:
    def __init__(
        self, folder: Path, model: str, epochs: int | None, seed: int, threads: int | None, stage: Stage
    ) -> None:
        """With no `epochs`, only the head is fitted."""
        if epochs is not None:
            if epochs < 1:
                raise InputError(f"Training needs at least one epoch, not {epochs}.")
            require_extra("train", "torch", "transformers")
        if model in ("structure", "blend"):
            raise InputError(f"'{model}' is not a meaning model. Start from fast, accurate or an encoder.")
        check_destination(folder, KIND)
        self.folder, self.start, self.epochs = folder, find_model(model), epochs
        self.seed, self.threads, self.stage = seed, threads, stage

    def run(
        self, train: list[Pair], dev: list[Pair], epoch: Callable[[], list[Group]], texts_per_batch: int
    ) -> Training:
        """Of the model as it was, with a new head, and with new weights too, the best on dev is saved."""
        sample = random.Random(self.seed).sample(train, min(len(train), _MOST_HEAD_PAIRS))
        with TemporaryDirectory() as scratch:
            adapted = None
            # This comes first, so that a run that resumes or cannot train does not wait for the heads.
            if self.epochs:
                epochs = [epoch() for _ in range(self.epochs)]
                adapted = self._fit_encoder(epochs, texts_per_batch, sample, dev, Path(scratch))
            before, with_head = self._fit_head(self.start, sample, dev)
            candidates = {"nothing": before, "head": with_head}
            if adapted:
                candidates["adapter and head"] = self._fit_head(adapted, sample, dev)[1]
            fitted = max(candidates, key=lambda name: candidates[name].merit)
            model = candidates[fitted].model
            if model.thresholds.dedupe is None and model.head.is_calibrated:
                model = replace(model, thresholds=CALIBRATED)
            model.save(self.folder)
        if adapted:
            (self.folder / CHECKPOINT).unlink(missing_ok=True)
        return Training(len(train), len(dev), before.figures, candidates[fitted].figures, fitted)

    def _fit_head(
        self, model: MeaningModel, train: list[Pair], dev: list[Pair]
    ) -> tuple[_Candidate, _Candidate]:
        """The model as it is, and with the closest-fitting head that ranks dev at least as well."""
        measure = start_model("training", model, threads=self.threads)
        with self.stage("Reading texts", 2 * (len(train) + len(dev))) as progress:
            examples, aside = Examples.of(measure, train, progress), Examples.of(measure, dev, progress)
        heads = [model.head]
        with self.stage("Fitting the head", 2 * _MOST_HEAD_STEPS) as progress:
            for fitting in (recalibrate, improve_head):
                for head in islice(fitting(model.head, examples, _HEAD_PENALTY), _MOST_HEAD_STEPS):
                    heads.append(head)
                    progress(1)
        candidates = [
            _Candidate(replace(model, head=head), Figures.of(head.score(aside.features), aside.ratings))
            for head in heads
        ]
        no_worse = [other for other in candidates if other.figures.spearman >= candidates[0].figures.spearman]
        return candidates[0], min(no_worse, key=lambda other: other.figures.mean_absolute_error)

    def _fit_encoder(
        self,
        epochs: list[list[Group]],
        texts_per_batch: int,
        sample: list[Pair],
        dev: list[Pair],
        scratch: Path,
    ) -> MeaningModel:
        from samesay.torch_threads import torch_threads
        from samesay.training.adapting import learner_for
        from samesay.training.loop import Schedule, fit, reporting

        schedule = Schedule(
            _LEARNING_RATE, texts_per_batch, patience=2, seed=self.seed, embedding_rate=_TABLE_RATE
        )
        with torch_threads(self.threads):
            learner = learner_for(self.start, texts_of(sample[:500]), self.seed)
            with self.stage("Training", 100) as progress:
                fit(learner, epochs, dev, schedule, self.folder / CHECKPOINT, reporting(progress))
            spec, adapter = learner.export(scratch)
        # The companion has learnt nothing of these texts, so it gets less say.
        return replace(self.start, spec=spec, adapter=adapter, companion_share=self.start.companion_share / 2)
