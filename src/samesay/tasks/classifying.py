"""Labelling texts by a vote of their nearest examples and a logistic regression together."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from samesay.errors import InputError
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import ModelLike
from samesay.tabular import Tabular
from samesay.tasks.collection import Collection, answer_each, check_count, check_threshold, collect
from samesay.tasks.finders import finder_of
from samesay.tasks.neighbours import as_rows, best_matches
from samesay.tasks.softmax import SoftmaxRegression, softmax
from samesay.tasks.voting import VOTERS, Ballots, fit_vote
from samesay.text import check_texts, normalise

_DEEPEST = 512
# Votes fade quickly with the score, so the search goes deeper only for the sake of the best few.
_CERTAIN = 5
_TRIALS, _FOLDS = 1000, 4
_CHANCES_AT_ONCE = 2_000_000
# Examples times classes times the keys' width. Past this a regression takes long, and a vote does as well.
_MOST_TO_REGRESS = 1_000_000_000
# The weights of the regression and of the vote: the usual ones, and those that examples may choose.
_USUAL_MIX = np.array([0.8, 0.3])
_MIXES = np.array(list(product([0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.1, 1.5], [0, 0.15, 0.3, 0.5, 0.75, 1])))
_PRIOR, _LEAST_CHANCE = 10, 0.01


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


class Predictions(list[Prediction], Tabular):
    """A prediction for each text."""

    def to_columns(self) -> dict[str, list[Any]]:
        """A text that is like none of the examples has an empty label and confidence."""
        nearest = [prediction.nearest[0] if prediction.nearest else None for prediction in self]
        return {
            "label": [prediction.label for prediction in self],
            "confidence": [None if it.label is None else it.confidence for it in self],
            "nearest_text": [example and example.text for example in nearest],
            "nearest_label": [example and example.label for example in nearest],
            "score": [example and example.score for example in nearest],
        }


class Classifier:
    """Learns `labels` from `examples`. Cross-validation weighs the vote against the regression."""

    classes: list[Any]
    """The different labels, in the order that they first appear."""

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
        self.classes = list(numbers)
        self._ballots = Ballots.count(given.entries, np.array([numbers[label] for label in self.labels]))
        self._given = given

        asking, found = _trials(given, self._ballots)
        rows = asking.repeat(found.shape[1])
        options = given.model.compare_variants(given.prepared, given.prepared, rows, found.ravel())
        scores = [option.reshape(found.shape) for option in options.values()]
        choice, self._vote = fit_vote(self._ballots, asking, found, scores)
        self.model = list(options)[choice]
        self._examples = replace(given, model=self.model)
        self._finder = finder_of(self._examples)

        self._regression, self._mix = None, _USUAL_MIX
        if self._examples.keys.size * max(len(self.classes), 16) <= _MOST_TO_REGRESS:
            self._regression = self._regress(leaving_out=asking[:0])
            self._mix = self._fit_mix(asking, self._vote.chances(self._ballots, found, scores[choice]))

    def _regress(self, leaving_out: np.ndarray) -> SoftmaxRegression:
        classes = self._ballots.classes
        entries = np.arange(len(classes)).repeat(classes.lengths)
        kept = ~np.isin(entries, leaving_out)
        return SoftmaxRegression.fit(
            self._examples.keys[entries[kept]], classes.values[kept], len(self.classes)
        )

    def _fit_mix(self, asking: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """The weights that best predict the examples in `asking`, when neither part has seen them."""
        truths, logits = self._ballots.first_classes(asking), np.zeros(votes.shape)
        by_class = np.argsort(truths, kind="stable")
        folds = 1 if len(asking) * _FOLDS <= len(self._examples.prepared) else min(_FOLDS, len(asking))
        for fold in (by_class[first::folds] for first in range(folds) if len(asking)):
            logits[fold] = self._regress(asking[fold]).logits(self._examples.keys[asking[fold]])

        def loss(mix: np.ndarray) -> float:
            chances = _mixed(logits, votes, mix)[np.arange(len(truths)), truths]
            return _PRIOR * np.square(mix - _USUAL_MIX).sum() - np.log(chances + 1e-3).sum()

        return min(_MIXES, key=loss)

    def predict(
        self, texts: Iterable[str], *, threshold: float = 0.0, k: int = 3, progress: Progress | None = None
    ) -> Predictions:
        """A prediction for each text, with its `k` nearest examples.

        The label is None if the text is empty, or if no example of the winning label scores `threshold`.
        """
        threshold, k = check_threshold(threshold), check_count(k, "k")
        report, steps = progress or ignore_progress, 1 if isinstance(texts, Collection) else 2
        answer = partial(self._predict, threshold=threshold, k=k)
        return Predictions(
            answer_each(texts, "texts", self._given, answer, lambda count: report(steps * count))
        )

    def probabilities(self, texts: Iterable[str]) -> np.ndarray:
        """A row for each text, with the chance of each of `classes`."""

        def answer(asked: Collection) -> Iterator[list[np.ndarray]]:
            return (list(chances) for *_, chances in self._weigh(asked, 1))

        rows = answer_each(texts, "texts", self._given, answer, ignore_progress)
        return np.array(rows).reshape(-1, len(self.classes))

    def _weigh(self, texts: Collection, k: int) -> Iterator[tuple[np.ndarray, ...]]:
        """Some entries at a time, with their nearest examples, those scores, and the chance of each class."""
        queries, count, certain = replace(texts, model=self.model), max(VOTERS, k), max(_CERTAIN, k)
        for batch in best_matches(
            queries, self._examples, self._finder, count, deepest=_DEEPEST, certain=certain
        ):
            step = max(_CHANCES_AT_ONCE // len(self.classes), 1)
            for start in range(0, len(batch[0]), step):
                entries, found, scores = (array[start : start + step] for array in batch)
                chances = self._vote.chances(self._ballots, found[:, :VOTERS], scores[:, :VOTERS])
                if self._regression:
                    new = scores[:, 0] < 1
                    chances[new] = _mixed(
                        self._regression.logits(queries.keys[entries[new]]), chances[new], self._mix
                    )
                yield entries, found, scores, chances

    def _predict(self, texts: Collection, threshold: float, k: int) -> Iterator[list[Prediction]]:
        for entries, found, scores, chances in self._weigh(texts, k):
            winners, best = chances.argmax(axis=1), np.zeros(len(entries))
            voters, classes, _ = self._ballots.cast(found)
            backers = voters[classes == winners[voters // found.shape[1]]]
            np.maximum.at(best, backers // found.shape[1], scores.ravel()[backers])
            predictions = []
            for at, winner in enumerate(winners.tolist()):
                nearest = [] if texts.empty[entries[at]] else self._nearest(found[at, :k], scores[at, :k], k)
                if nearest and best[at] >= threshold:
                    predictions.append(
                        Prediction(self.classes[winner], min(float(chances[at, winner]), 1), nearest)
                    )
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
) -> Predictions:
    """Give each of `texts` one of the `labels` of the `examples`. See `Classifier.predict`."""
    check_threshold(threshold), check_count(k, "k")
    if isinstance(texts, Collection):
        model = texts.model if model is None else model
    else:
        texts = check_texts(texts)
    classifier = Classifier(examples, labels, model, progress=progress)
    return classifier.predict(texts, threshold=threshold, k=k, progress=progress)


def _mixed(logits: np.ndarray, votes: np.ndarray, mix: np.ndarray) -> np.ndarray:
    return softmax(mix[0] * logits + mix[1] * np.log(votes + _LEAST_CHANCE))


def _trials(examples: Collection, ballots: Ballots) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the examples, each with its best matches among the others."""
    size = len(examples.prepared)
    # The only example of a class cannot be predicted from the others.
    fair = np.flatnonzero(np.bincount(ballots.classes.values)[ballots.first_classes(np.arange(size))] > 1)
    if not len(fair):
        return fair, np.empty((0, 1), np.int64)
    asking = np.sort(np.random.default_rng(0).permutation(fair)[:_TRIALS])
    # More than will vote, since another weight of a blend ranks them differently.
    count = min(size, 1 + VOTERS * (3 if examples.model.members else 1))
    matches = best_matches(examples, examples, finder_of(examples), count, asking=asking, deepest=4 * VOTERS)
    found = np.concatenate([found for _, found, _ in matches])
    others = np.argsort(found == asking[:, None], axis=1, kind="stable")[:, :-1]
    return asking, np.take_along_axis(found, others, 1)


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
