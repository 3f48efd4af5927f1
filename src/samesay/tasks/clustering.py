"""Sorting texts into groups, as they fall, by a threshold or into a given number."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from samesay.errors import InputError
from samesay.measure import Progress, ignore_progress
from samesay.models import ModelLike
from samesay.parallel import unlocked_cached_property
from samesay.prepared import Ragged
from samesay.tabular import Tabular
from samesay.tasks.boilerplate import Boilerplate
from samesay.tasks.collection import NO_BOILERPLATE, Collection, check_count, check_threshold, collect
from samesay.tasks.finders import finder_of
from samesay.tasks.keywords import keywords
from samesay.tasks.leaders import follow_leaders
from samesay.tasks.linkage import Graph, average_linkage, refine
from samesay.tasks.neighbours import best_matches
from samesay.text import check_texts, distinct_texts

READABLE = 50
"""By default, clusters that are linked at all are merged until there are at most this many."""

# By default, a link's weight is raised to a power, so that a few close texts outweigh many loose ones.
# Scales differ, so it is the power that gives this weight at the model's threshold for clusters: 3 for 0.5.
_WEIGHT_AT_THRESHOLD, _RESOLUTION = 1 / 8, 1.3
# A text is an outlier if its best link is under this share of the usual best, or under this share of the
# model's threshold for clusters; or if its group is under this share of the usual size.
_OF_USUAL_LINK, _OF_THRESHOLD, _OF_USUAL_SIZE = 0.6, 0.5, 0.25
# Each text links to about half as many as a cluster will hold, within these bounds.
_FEWEST_LINKS, _MOST_LINKS = 10, 20
# Pairs scored for the graph. A few texts are all compared; for many, looking deeper finds no better groups.
_PAIR_BUDGET = 32_000
_CONTENDERS, _JUDGES = 12, 48

# Links do not depend on the threshold, so they are kept for the next one while their collection lives.
_known_links: WeakKeyDictionary[Collection, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Clustering(Tabular):
    """Clusters are numbered from 0, the largest first. Any outliers are one more, the last."""

    labels: list[int]
    """The cluster of each text."""

    representatives: list[int]
    """For each cluster, the position of its most typical text."""

    scores: list[float]
    """Each text's score against the representative of its cluster."""

    texts: list[str] = field(repr=False)

    outliers: list[int] = field(default_factory=list)
    """The positions of the texts that fit nowhere."""

    boilerplate: Boilerplate = field(default=NO_BOILERPLATE, repr=False)

    @unlocked_cached_property
    def keywords(self) -> list[list[str]]:
        """For each cluster, the words that set it apart, best first. The outliers have none."""
        groups = self.members[: -1 if self.outliers else None]
        found = keywords([[self.texts[at] for at in group] for group in groups], self.boilerplate)
        return found + [[]] * bool(self.outliers)

    @property
    def members(self) -> list[list[int]]:
        """The positions in each cluster: its representative, then the rest by falling score."""
        members: list[list[int]] = [[position] for position in self.representatives]
        for position in np.argsort(-np.array(self.scores), kind="stable").tolist():
            if position != self.representatives[self.labels[position]]:
                members[self.labels[position]].append(position)
        return members

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            name: getattr(self, name)
            for name in ("labels", "representatives", "scores", "keywords", "outliers")
        }

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each text. An outlier has `(outliers)` for keywords, and no representative or score."""
        sizes, apart = (
            np.bincount(self.labels).tolist(),
            self.labels[self.outliers[0]] if self.outliers else None,
        )
        words = [
            "(outliers)" if label == apart else ", ".join(own) for label, own in enumerate(self.keywords)
        ]
        heads = [None if label == apart else self.texts[at] for label, at in enumerate(self.representatives)]
        return {
            "text": self.texts,
            "cluster": self.labels,
            "cluster_size": [sizes[label] for label in self.labels],
            "representative": [heads[label] for label in self.labels],
            "score": [
                None if label == apart else score
                for label, score in zip(self.labels, self.scores, strict=True)
            ],
            "keywords": [words[label] for label in self.labels],
        }


def cluster(
    texts: Iterable[str],
    clusters: int | None = None,
    *,
    threshold: float | None = None,
    model: ModelLike | None = None,
    progress: Progress | None = None,
) -> Clustering:
    """Sort `texts` into the groups that they fall into, and one more of outliers.

    Or make exactly `clusters` groups, or as many as it takes for each text to pass `threshold` against its
    group's representative. Then nothing is an outlier, and empty texts get one more group, of their own.
    `progress` counts each text as it is prepared (unless it is in a `Collection`), then as it is compared.
    """
    if clusters is not None and threshold is not None:
        raise InputError("Give a number of clusters or a threshold, not both.")
    texts = texts if isinstance(texts, Collection) else check_texts(texts)
    check_clusters(clusters, texts)
    check_threshold(threshold or 0)
    (collection,) = collect(model, progress, texts=texts)
    distinct = len(collection.prepared)
    if not distinct:
        return Clustering([], [], [], [])

    report = progress or ignore_progress
    apart = np.zeros(distinct, bool)
    if threshold is not None:
        centres = _by_threshold(collection, threshold, report)
    elif clusters is None:
        centres, apart = _as_they_fall(collection, report)
    elif collection.empty.any() and distinct > 1:
        # Empty texts are like nothing else, so they would use up one of the clusters.
        centres, filled = np.arange(distinct), np.flatnonzero(~collection.empty)
        rest = collection.take(np.flatnonzero(~collection.empty[collection.entries]))
        report(len(collection) - len(rest))
        centres[filled] = filled[_by_count(rest, min(clusters, len(filled)), report)]
    else:
        centres = _by_count(collection, clusters, report)
    scores = collection.model.compare(collection.prepared, collection.prepared, np.arange(distinct), centres)
    used, labels, sizes = np.unique(centres[collection.entries], return_inverse=True, return_counts=True)
    order = np.lexsort((-sizes, apart[used]))
    return Clustering(
        order.argsort()[labels].tolist(),
        collection.first_rows[used[order]].tolist(),
        scores[collection.entries].tolist(),
        collection.texts,
        np.flatnonzero(apart[collection.entries]).tolist(),
        collection.boilerplate,
    )


def check_clusters(clusters: int | None, texts: Iterable[str]) -> None:
    """Refuse, before long work, more clusters than the texts can fill."""
    if clusters is not None:
        distinct = len(texts.prepared if isinstance(texts, Collection) else distinct_texts(texts)[0])
        if check_count(clusters, "clusters") > distinct:
            raise InputError(f"Cannot make {clusters:,} clusters of {distinct:,} different texts.")


def _links(
    collection: Collection, count: int, deepest: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's best matches, itself among them, and their scores."""
    size = len(collection.prepared)
    finder = finder_of(collection, queries=size)
    neighbours, scores = [], []
    for entries, found, scored in best_matches(collection, collection, finder, count + 1, deepest=deepest):
        neighbours.append(found)
        scores.append(scored)
        progress(int(collection.rows.lengths[entries].sum()))
    return np.concatenate(neighbours), np.concatenate(scores)


def _graph(neighbours: np.ndarray, weights: np.ndarray) -> Graph:
    sources = np.arange(len(neighbours)).repeat(neighbours.shape[1])
    return Graph.of(len(neighbours), sources, neighbours.ravel(), weights.ravel())


def _as_they_fall(collection: Collection, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The representative of each entry, and whether it is an outlier."""
    size, copies = len(collection.prepared), collection.rows.lengths
    neighbours, scores = _links(collection, _MOST_LINKS, _PAIR_BUDGET // size, progress)
    best = np.where(neighbours == np.arange(size)[:, None], 0, scores).max(axis=1)
    threshold = collection.model.thresholds.cluster
    linked = best >= max(_OF_USUAL_LINK * np.median(best), _OF_THRESHOLD * threshold)
    power = math.log(_WEIGHT_AT_THRESHOLD, min(max(threshold, 0.01), 0.9))
    # A link is weighed against the best that its two texts have, so a loose group holds as a tight one does.
    scales = np.where(linked, np.maximum(best, 1e-6) ** -0.5, 0)
    graph = _graph(neighbours, (scores * scales[:, None] * scales[neighbours]) ** power)
    tree = average_linkage(graph)
    count, fewest = tree.natural_count(), int((tree.strengths == 0).sum())
    # A finer resolution would shatter a group that holds most of the texts.
    if count - (graph.degrees == 0).sum() > 2:
        count = tree.natural_count(_RESOLUTION)
    while True:
        labels = refine(graph, tree.cut(count))
        rows = np.bincount(labels, copies * ~collection.empty)
        usual = min(np.median(rows[labels]), len(collection) / READABLE)
        large = rows >= max(_OF_USUAL_SIZE * usual, 2)
        if large.sum() <= READABLE or count == fewest:
            break
        count = max(count - int(large.sum() - READABLE), fewest)
    apart = ~large[labels]
    labels = np.unique(np.where(apart, count, labels), return_inverse=True)[1]
    return _medoids(collection, labels)[labels], apart


def _by_threshold(collection: Collection, threshold: float, progress: Progress) -> np.ndarray:
    """The representative of each entry. Texts in the thick of a group get the first chance to lead it."""
    if collection not in _known_links:
        _known_links[collection] = _links(collection, _FEWEST_LINKS, _MOST_LINKS, progress)
        progress = ignore_progress
    neighbours, scores = _known_links[collection]
    support = (collection.rows.lengths[neighbours] * scores * (scores >= threshold)).sum(axis=1)
    order = np.argsort(-support, kind="stable")
    following = follow_leaders(collection, order, threshold, lambda entry, close: True, progress)

    centres, held = np.arange(len(order)), np.ones(len(order))
    for entry, close in following.items():
        centres[entry], held[entry] = close
    # A leader that came later may suit a text better.
    followers = np.array(sorted(following), np.int64)
    leaders = finder_of(collection, np.unique(centres), len(followers))
    for entries, found, scored in best_matches(
        collection, collection, leaders, 1, asking=followers, deepest=8
    ):
        better = scored[:, 0] > held[entries]
        centres[entries[better]] = found[better, 0]
    return centres


def _by_count(collection: Collection, clusters: int, progress: Progress) -> np.ndarray:
    """The representative of each entry."""
    size = len(collection.prepared)
    links = min(max(size // clusters // 2, _FEWEST_LINKS), _MOST_LINKS)
    neighbours, scores = _links(collection, links, _PAIR_BUDGET // size, progress)
    graph = _graph(neighbours, scores + 1e-6)
    labels = average_linkage(graph).cut(clusters)
    labels = refine(graph, labels)
    centres = _medoids(collection, labels)
    if len(centres) > clusters:
        # No link joins these groups, so their representatives are clustered in turn.
        order = centres.argsort()
        above = _by_count(collection.take(collection.first_rows[centres[order]]), clusters, ignore_progress)
        labels = np.unique(above, return_inverse=True)[1][order.argsort()[labels]]
        centres = _medoids(collection, labels)
    return centres[labels]


def _medoids(collection: Collection, labels: np.ndarray) -> np.ndarray:
    """Of the entries nearest each group's mean key, the one that scores best against a spread of its rows."""
    groups = Ragged.from_lengths(np.argsort(labels, kind="stable"), np.bincount(labels))
    copies = collection.rows.lengths
    medoids = groups.values[groups.offsets[:-1]]
    for group in np.flatnonzero(groups.lengths > 1).tolist():
        members = groups.run(group)
        keys, weights = collection.keys[members].astype(np.float64), copies[members]
        contenders = np.sort(members[np.argsort(-(keys @ (weights @ keys)), kind="stable")[:_CONTENDERS]])
        rows = members.repeat(weights)
        judges = rows[np.linspace(0, len(rows) - 1, min(len(rows), _JUDGES)).astype(np.int64)]
        scores = collection.model.compare_all(*map(collection.prepared.take, (contenders, judges)))
        medoids[group] = contenders[scores.sum(axis=1, dtype=np.float64).argmax()]
    return medoids
