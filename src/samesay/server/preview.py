"""The part of a result that the page shows: enough to judge a threshold by."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from samesay.tasks.clustering import Clustering
from samesay.tasks.deduping import Deduplication

_GROUPS, _MEMBERS, _SPARED = 60, 5, 20

Member = tuple[int, float]
"""A position, and its score against the text that leads its group."""


def preview_duplicates(found: Deduplication, texts: Sequence[str], numbers: Sequence[int]) -> dict[str, Any]:
    """The closest calls first, since they are what the threshold decides."""
    repeats: dict[int, list[Member]] = defaultdict(list)
    for removed in sorted(found.removed, key=lambda removed: removed.score):
        repeats[removed.kept_position].append((removed.position, removed.score))
    groups = [
        _group(keeper, members[::-1], texts, numbers) for keeper, members in list(repeats.items())[:_GROUPS]
    ]
    spared = [
        _group(one.kept_position, [(one.position, one.score)], texts, numbers)
        | {"difference": one.difference}
        for one in sorted(found.spared, key=lambda one: -one.score)[:_SPARED]
    ]
    counts = {"kept": len(found.kept), "removed": len(found.removed), "spared": len(found.spared)}
    return {"counts": counts, "groups": groups, "hidden": len(repeats) - len(groups), "spared": spared}


def preview_clusters(found: Clustering, numbers: Sequence[int]) -> dict[str, Any]:
    """The largest first."""
    shared = [members for members in found.members if len(members) > 1]
    groups = [
        _group(leader, [(at, found.scores[at]) for at in rest], found.texts, numbers)
        for leader, *rest in shared[:_GROUPS]
    ]
    grouped = sum(map(len, shared))
    counts = {"clusters": len(shared), "grouped": grouped, "alone": len(found.labels) - grouped}
    return {"counts": counts, "groups": groups, "hidden": len(shared) - len(groups), "spared": []}


def _group(
    leader: int, members: list[Member], texts: Sequence[str], numbers: Sequence[int]
) -> dict[str, Any]:
    """Of `members`, which are by falling score, an even spread from the best to the worst."""
    shown = [members[at] for at in np.linspace(0, len(members) - 1, min(len(members), _MEMBERS), dtype=int)]
    return {
        "size": len(members) + 1,
        "leader": {"row": numbers[leader], "text": texts[leader]},
        "members": [{"row": numbers[at], "text": texts[at], "score": score} for at, score in shown],
    }
