"""Labelling texts by a vote of their nearest examples."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from samesay.errors import InputError
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import ModelLike
from samesay.tasks.collection import Collection, answer_each, check_count, check_threshold, collect
from samesay.tasks.finders import finder_of
from samesay.tasks.neighbours import as_rows, best_matches
from samesay.tasks.voting import VOTERS, Ballots, fit_vote
from samesay.text import check_texts, normalise

_DEEPEST = 512
# Votes fade quickly with the score, so the search goes deeper only for the sake of the best few.
_CERTAIN = 5
_TRIALS = 1000


@dataclass(frozen=True)
class Example:
    """A labelled example, and its score against the text."""

    position: int
    text: str
    label: Any
    score: float


@dataclass(frozen=True)
class Prediction:
    """`label` is None for "none of these". `confidence` estimates the chance that the label is right."""

    label: Any
    confidence: float
    nearest: list[Example]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {**vars(self), "nearest": [dict(vars(example)) for example in self.nearest]}


class Classifier:
    """Labelled examples, and how their votes count. That is learnt by predicting each from the others."""

    model: Measure
    """With `blend`, it has the weight that suits the examples."""

    def __init__(
        self,
        examples: Iterable[str],
        labels: Iterable[Hashable],
        model: ModelLike | None = None,
        *,
        progress: Progress | None = None,
    ) -> None:
        texts = examples if isinstance(examples, Collection) else check_texts(examples, "examples")
        self.labels = _check_labels(labels, len(texts))
        for position, text in enumerate(texts):
            if not normalise(text):
                raise InputError(f"Position {position} of `examples` is empty.")
        (given,) = collect(model, progress, examples=texts)
        numbers = {label: number for number, label in enumerate(dict.fromkeys(self.labels))}
        self._classes = list(numbers)
        self._ballots = Ballots.count(given.entries, np.array([numbers[label] for label in self.labels]))
        self._given = given

        asking, found, _ = _trials(given)
        rows = asking.repeat(found.shape[1])
        options = given.model.compare_variants(given.prepared, given.prepared, rows, found.ravel())
        scores = [option.reshape(found.shape) for option in options.values()]
        choice, self._vote = fit_vote(self._ballots, asking, found, scores)
        self.model = list(options)[choice]
        self._examples = replace(given, model=self.model)
        self._finder = finder_of(self._examples)

    def predict(
        self, texts: Iterable[str], *, threshold: float = 0.0, k: int = 3, progress: Progress | None = None
    ) -> list[Prediction]:
        """A prediction for each text, with its `k` nearest examples.

        The label is None if the text is empty, or if no example of the winning label scores `threshold`.
        """
        threshold, k = check_threshold(threshold), check_count(k, "k")
        report, steps = progress or ignore_progress, 1 if isinstance(texts, Collection) else 2
        answer = partial(self._predict, threshold=threshold, k=k)
        return answer_each(texts, "texts", self._given, answer, lambda count: report(steps * count))

    def _predict(self, texts: Collection, threshold: float, k: int) -> Iterator[list[Prediction]]:
        queries, count, certain = replace(texts, model=self.model), max(VOTERS, k), max(_CERTAIN, k)
        for entries, found, scores in best_matches(
            queries, self._examples, self._finder, count, deepest=_DEEPEST, certain=certain
        ):
            winners, chances, best = self._vote.decide(self._ballots, found[:, :VOTERS], scores[:, :VOTERS])
            predictions = []
            for at, entry in enumerate(entries.tolist()):
                nearest = [] if queries.empty[entry] else self._nearest(found[at, :k], scores[at, :k], k)
                if nearest and best[at] >= threshold:
                    predictions.append(Prediction(self._classes[winners[at]], float(chances[at]), nearest))
                else:
                    predictions.append(Prediction(None, 0.0, nearest))
            yield predictions

    def _nearest(self, entries: np.ndarray, scores: np.ndarray, count: int) -> list[Example]:
        return [
            Example(row, self._examples.texts[row], self.labels[row], score)
            for row, score in as_rows(self._examples, entries, scores, count)
        ]


def classify(
    texts: Iterable[str],
    examples: Iterable[str],
    labels: Iterable[Hashable],
    model: ModelLike | None = None,
    *,
    threshold: float = 0.0,
    k: int = 3,
    progress: Progress | None = None,
) -> list[Prediction]:
    """Label each text as its nearest examples are labelled. See `Classifier.predict`."""
    check_threshold(threshold), check_count(k, "k")
    if isinstance(texts, Collection):
        model = texts.model if model is None else model
    else:
        texts = check_texts(texts)
    classifier = Classifier(examples, labels, model, progress=progress)
    return classifier.predict(texts, threshold=threshold, k=k, progress=progress)


def _trials(examples: Collection) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sample of the examples, each with its best matches among the others, and their scores."""
    size = len(examples.prepared)
    asking = np.sort(np.random.default_rng(0).permutation(size)[:_TRIALS])
    # More than will vote, since another weight of a blend ranks them differently.
    count = min(size, 1 + VOTERS * (3 if examples.model.members else 1))
    matches = best_matches(examples, examples, finder_of(examples), count, asking=asking, deepest=4 * VOTERS)
    asking, found, scores = map(np.concatenate, zip(*matches, strict=True))
    others = np.argsort(found == asking[:, None], axis=1, kind="stable")[:, :-1]
    return asking, np.take_along_axis(found, others, 1), np.take_along_axis(scores, others, 1)


def _check_labels(labels: Iterable[Hashable], examples: int) -> list[Any]:
    unordered = isinstance(labels, Mapping | Set) or hasattr(labels, "columns")
    if isinstance(labels, str | bytes) or unordered or not isinstance(labels, Iterable):
        raise InputError(f"`labels` must be a sequence, not a {type(labels).__name__}.")
    plain = [label.item() if isinstance(label, np.generic) else label for label in labels]
    if len(plain) != examples:
        raise InputError(f"There are {examples:,} examples but {len(plain):,} labels.")
    if not plain:
        raise InputError("There are no examples to learn from.")
    for position, label in enumerate(plain):
        # NaN, and pandas' NA, are not equal to themselves.
        if label is None or not isinstance(label, Hashable) or (label == label) is not True:
            raise InputError(f"Position {position} of `labels` is not a label: found {label!r:.40}.")
    return plain
