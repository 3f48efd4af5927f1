"""Dividing a sparse graph of scores into a given number of groups."""

import numpy as np

from samesay.compiled import kernel

_SWEEPS = 10


def divide(neighbours: np.ndarray, weights: np.ndarray, groups: int) -> np.ndarray:
    """A group from 0 for each node. There are more groups than asked if the graph has more separate parts.

    Row `i` of `neighbours` holds the nodes that node `i` links to, with positive `weights`.
    """
    nodes = len(neighbours)
    own = np.arange(nodes).repeat(neighbours.shape[1])
    apart = own != neighbours.ravel()
    own, other, weight = own[apart], neighbours.ravel()[apart], weights.ravel()[apart].astype(np.float64)
    sources = np.concatenate([own, other])
    order = np.argsort(sources, kind="stable")
    offsets = np.searchsorted(sources[order], np.arange(nodes + 1))
    targets, weight = np.concatenate([other, own])[order], np.concatenate([weight, weight])[order]
    degrees = np.bincount(sources[order], weight, nodes)

    parents, strengths = _merge(offsets, targets.copy(), weight.copy(), np.ones(nodes))
    undone = np.argsort(-strengths, kind="stable")[nodes - groups :]
    parents[undone] = undone
    while not np.array_equal(parents, above := parents[parents]):
        parents = above
    labels = np.unique(parents, return_inverse=True)[1]
    _settle(offsets, targets, weight, degrees, labels)
    return labels


@kernel
def _merge(
    offsets: np.ndarray, targets: np.ndarray, weights: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Average linkage by nearest-neighbour chains, with a missing link as 0.

    Returns the node that each was merged into, and the mean weight between the two groups at that time.
    """
    nodes = len(sizes)
    parents, roots, strengths = np.arange(nodes), np.arange(nodes), np.zeros(nodes)
    # Each group's links form a list, so that a merge only joins two lists.
    heads, tails, after = offsets[:-1].copy(), offsets[1:] - 1, np.arange(1, len(targets) + 1)
    for node in range(nodes):
        if tails[node] < heads[node]:
            heads[node] = -1
        else:
            after[tails[node]] = -1
    slots, chain = np.full(nodes, -1), np.empty(nodes, np.int64)
    for start in range(nodes):
        length = 0
        while length or (roots[start] == start and heads[start] >= 0):
            if not length:
                chain[0], length = start, 1
            node, before = chain[length - 1], chain[length - 2] if length > 1 else -1
            _gather_links(node, heads, tails, after, targets, weights, roots, slots)
            best, strength, link = -1, 0.0, heads[node]
            while link >= 0:
                other = targets[link]
                mean = weights[link] / (sizes[node] * sizes[other])
                # Sums differ in their last bits by the side they are seen from; the margin stops a loop.
                if mean * (1 + 1e-9 * (other == before)) > strength * (1 + 1e-9 * (best == before)):
                    best, strength = other, mean
                slots[other], link = -1, after[link]
            if best < 0:
                length -= 1
            elif best != before:
                chain[length] = best
                length += 1
            else:
                low, high = min(node, best), max(node, best)
                parents[high], roots[high], strengths[high] = low, low, strength
                sizes[low] += sizes[high]
                after[tails[low]], tails[low] = heads[high], tails[high]
                length -= 2
    return parents, strengths


@kernel
def _gather_links(
    node: int,
    heads: np.ndarray,
    tails: np.ndarray,
    after: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    roots: np.ndarray,
    slots: np.ndarray,
) -> None:
    """Leave `node` one link to each other group, with the sum of the weights, and note it in `slots`."""
    link, last = heads[node], -1
    heads[node] = -1
    while link >= 0:
        other = targets[link]
        while roots[other] != other:
            roots[other] = roots[roots[other]]
            other = roots[other]
        if slots[other] >= 0:
            weights[slots[other]] += weights[link]
        elif other != node:
            slots[other], targets[link] = link, other
            if last < 0:
                heads[node] = link
            else:
                after[last] = link
            last = link
        link = after[link]
    if last >= 0:
        tails[node], after[last] = last, -1


@kernel
def _settle(
    offsets: np.ndarray, targets: np.ndarray, weights: np.ndarray, degrees: np.ndarray, labels: np.ndarray
) -> None:
    """Undo early mistakes: move single nodes while that keeps more of each group's weight inside it."""
    groups = labels.max() + 1
    inside, volumes, pulls = np.zeros(groups), np.zeros(groups), np.zeros(groups)
    members = np.zeros(groups, np.int64)
    for node in range(len(labels)):
        volumes[labels[node]] += degrees[node]
        members[labels[node]] += 1
        for link in range(offsets[node], offsets[node + 1]):
            inside[labels[node]] += weights[link] * (labels[targets[link]] == labels[node])
    for _ in range(_SWEEPS):
        for node in range(len(labels)):
            own, degree, links = labels[node], degrees[node], range(offsets[node], offsets[node + 1])
            if members[own] == 1:
                continue
            for link in links:
                pulls[labels[targets[link]]] += 2 * weights[link]
            inside[own] -= pulls[own]
            volumes[own] -= degree
            best, gain = (
                own,
                (inside[own] + pulls[own]) / (volumes[own] + degree) - inside[own] / volumes[own],
            )
            for link in links:
                new = labels[targets[link]]
                found = (inside[new] + pulls[new]) / (volumes[new] + degree) - inside[new] / volumes[new]
                if found > gain + 1e-12:
                    best, gain = new, found
            inside[best] += pulls[best]
            volumes[best] += degree
            members[own] -= 1
            members[best] += 1
            for link in links:
                pulls[labels[targets[link]]] = 0
            labels[node] = best
