"""Dividing a sparse graph of scores into groups, by average linkage.

scipy's linkage needs every pair's distance, and scikit-learn's, given a graph, is many times slower than
this (`benchmarks/collections/libraries.py`).
"""

from typing import NamedTuple, Self

import numpy as np

from samesay.parallel import checkpoint

_SWEEPS = 12


class Graph(NamedTuple):
    """Each link once, from its lower node to its higher."""

    nodes: int
    lows: np.ndarray
    highs: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, nodes: int, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> Self:
        """Links between the same two nodes are summed. Loops, and links without weight, are dropped."""
        kept = (sources != targets) & (weights > 0)
        cells = np.minimum(sources, targets)[kept] * nodes + np.maximum(sources, targets)[kept]
        cells, sums = _sum_by(cells, weights[kept].astype(np.float64))
        return cls(nodes, *np.divmod(cells, nodes), sums)

    @property
    def degrees(self) -> np.ndarray:
        return sum(np.bincount(ends, self.weights, self.nodes) for ends in (self.lows, self.highs))  # type: ignore[return-value]


class Dendrogram(NamedTuple):
    """For each node, the merge that ended its group. One that was never merged is its own parent."""

    parents: np.ndarray
    strengths: np.ndarray
    """The mean weight between the two groups, with a missing link as 0."""

    between: np.ndarray
    expected: np.ndarray
    """The share of all weight that lay between the two groups, and the share that chance would put there."""

    def cut(self, groups: int) -> np.ndarray:
        """A group from 0 for each node. There are more than asked if the graph has more separate parts."""
        parents = self.parents.copy()
        undone = np.argsort(-self.strengths, kind="stable")[len(parents) - groups :]
        parents[undone] = undone
        while not np.array_equal(parents, above := parents[parents]):
            parents = above
        return np.unique(parents, return_inverse=True)[1]

    def natural_count(self, resolution: float = 1) -> int:
        """The number of groups whose modularity is highest. A higher `resolution` favours smaller ones."""
        gains = self.between - resolution * self.expected
        modularity = np.cumsum([0, *gains[np.argsort(-self.strengths, kind="stable")][:-1]])
        return len(modularity) - int(modularity.round(9).argmax())


def average_linkage(graph: Graph) -> Dendrogram:
    """Each round merges all the groups that are each other's nearest, which ends as one at a time would."""
    nodes, volumes, total = graph.nodes, graph.degrees, 2 * graph.weights.sum()
    tree, sizes = Dendrogram(np.arange(nodes), *np.zeros((3, nodes))), np.ones(nodes)
    shuffling = np.random.default_rng(0)
    while len(graph.weights):
        _, lows, highs, weights = graph
        means = weights / (sizes[lows] * sizes[highs])
        # Ties are broken in a shuffled order: in the order of the nodes, few pairs would agree.
        ranks = means.astype(np.float32).view(np.int32).astype(np.int64) << 32
        ranks += shuffling.permutation(len(ranks))
        best = np.zeros(nodes, np.int64)
        np.maximum.at(best, lows, ranks)
        np.maximum.at(best, highs, ranks)
        mutual = (best[lows] == ranks) & (best[highs] == ranks)
        low, high = lows[mutual], highs[mutual]
        tree.parents[high], tree.strengths[high] = low, means[mutual]
        tree.between[high] = 2 * weights[mutual] / total
        tree.expected[high] = 2 * volumes[low] * volumes[high] / total**2
        sizes[low] += sizes[high]
        volumes[low] += volumes[high]
        graph = Graph.of(nodes, tree.parents[lows], tree.parents[highs], weights)
    return tree


def refine(graph: Graph, labels: np.ndarray) -> np.ndarray:
    """Undo early mistakes: move single nodes while that keeps more of each group's weight inside it."""
    labels, groups, degrees = labels.copy(), labels.max() + 1, graph.degrees
    sources, targets = np.concatenate([graph.lows, graph.highs]), np.concatenate([graph.highs, graph.lows])
    weights = np.tile(graph.weights, 2)
    for sweep in range(_SWEEPS):
        checkpoint()
        within = labels[graph.lows] == labels[graph.highs]
        inside = 2 * np.bincount(labels[graph.lows], graph.weights * within, groups)
        volumes = np.bincount(labels, degrees, groups)
        # A third of the nodes at a time, since two that moved together might only change places.
        turn = sources % 3 == sweep % 3
        cells, pulls = _sum_by(sources[turn] * groups + labels[targets[turn]], 2 * weights[turn])
        nodes, new = np.divmod(cells, groups)
        sign = np.where(new == labels[nodes], -1, 1)
        after = (inside[new] + sign * pulls) / np.maximum(volumes[new] + sign * degrees[nodes], 1e-12)
        gains = sign * (after - inside[new] / volumes[new])
        # Of each node's options, its own group has the gain of having it.
        order = np.lexsort((-gains, nodes))
        best = order[np.flatnonzero(np.diff(nodes[order], prepend=-1))]
        moved = labels.copy()
        moved[nodes[best]] = new[best]
        emptied = (np.bincount(moved, minlength=groups) == 0)[labels]
        while emptied.any():
            moved[emptied] = labels[emptied]
            emptied = (np.bincount(moved, minlength=groups) == 0)[labels]
        labels = moved
    return labels


def _sum_by(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different keys, rising, and the sum of each one's values."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(values[order], starts)
