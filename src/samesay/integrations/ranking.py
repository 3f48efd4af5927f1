"""What the rerankers share."""

from collections.abc import Sequence

from samesay.measure import Measure


def best_passages(
    model: Measure, query: str, passages: Sequence[str], top_n: int | None, threshold: float
) -> list[tuple[int, float]]:
    """The position and `relevance` of the best passages that reach `threshold`, ties by position."""
    ranked = sorted(enumerate(model.relevance(query, passages).tolist()), key=lambda found: -found[1])
    return [(position, score) for position, score in ranked if score >= threshold][:top_n]
