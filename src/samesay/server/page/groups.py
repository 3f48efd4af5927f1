"""A whole result as groups of positions, which the page lists, searches and lets a person overrule."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from operator import attrgetter
from typing import Any

from samesay.tasks.clustering import Clustering
from samesay.tasks.deduping import Deduplication, Removed, Spared

Group = dict[str, Any]


def duplicate_groups(found: Deduplication) -> dict[str, list[Group]]:
    """The closest calls first, since they are what a person should check."""
    by_score = attrgetter("score")
    return {
        "repeats": _by_keeper(sorted(found.removed, key=by_score)),
        "spared": _by_keeper(sorted(found.spared, key=by_score, reverse=True)),
    }


def _by_keeper(matches: Iterable[Removed | Spared]) -> list[Group]:
    members = defaultdict(list)
    for match in matches:
        reason = {"reason": match.reason} if isinstance(match, Spared) else {}
        members[match.kept_position].append({"at": match.position, "score": match.score, **reason})
    return [{"leader": keeper, "members": own} for keeper, own in members.items()]


def cluster_groups(found: Clustering) -> dict[str, list[Group]]:
    """The largest first, under the numbers that the download gives them."""
    clusters, alone, outliers = [], [], set(found.outliers)
    for number, ((leader, *rest), keywords) in enumerate(zip(found.members, found.keywords, strict=True)):
        if rest and leader not in outliers:
            members = [{"at": at, "score": found.scores[at]} for at in rest]
            clusters.append({"number": number, "keywords": keywords, "leader": leader, "members": members})
        else:
            alone += [{"at": at, "number": number} for at in sorted([leader, *rest])]
    return {"clusters": clusters, "alone": alone}


def overruled(found: Deduplication, keep: Collection[int]) -> Deduplication:
    """`found`, with the removed rows that a person chose to keep among the spared."""
    back = [
        Spared(match.position, match.kept_position, match.score, "", "Kept by hand")
        for match in found.removed
        if match.position in keep
    ]
    return replace(
        found,
        kept=sorted(found.kept + [match.position for match in back]),
        removed=[match for match in found.removed if match.position not in keep],
        spared=found.spared + back,
    )
