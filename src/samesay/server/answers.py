"""The size of an answer that repeats stored texts, which the size of its request does not bound."""

from collections.abc import Sequence

from samesay.errors import InputError
from samesay.server import limits


def mean_length(texts: Sequence[str]) -> float:
    return sum(map(len, texts)) / max(len(texts), 1)


def check_answer(hits: int, characters: float) -> None:
    """Call it with an estimate before the work, and with the true size before the answer is written out."""
    if hits > limits.MAX_HITS:
        problem = f"{hits:,} hits; the limit is {limits.MAX_HITS:,}"
    elif characters > limits.MAX_ECHOED_CHARACTERS:
        problem = f"hits of about {characters:,.0f} characters; the limit is {limits.MAX_ECHOED_CHARACTERS:,}"
    else:
        return
    raise InputError(f"That asks for {problem}. Lower `k`, or send fewer texts.")
