"""The size of an answer that repeats stored texts, which the size of its request does not bound."""

from collections.abc import Iterable, Sequence

from samesay.errors import InputError
from samesay.server import limits
from samesay.tasks.searching import Hit


def mean_length(texts: Sequence[str]) -> float:
    return sum(map(len, texts)) / max(len(texts), 1)


def echoed(hits: Iterable[Hit]) -> int:
    """The characters of stored text that these hits repeat."""
    return sum(
        len(hit.text) + len(hit.answer or "") + sum(len(str(value)) for value in hit.record.values())
        for hit in hits
    )


def check_answer(hits: int, characters: float) -> None:
    """Call it with an estimate before the work, and with the true size before the answer is written out."""
    if hits > limits.MAX_HITS:
        problem = f"{hits:,} hits; the limit is {limits.MAX_HITS:,}"
    elif characters > limits.MAX_ECHOED_CHARACTERS:
        problem = f"hits of about {characters:,.0f} characters; the limit is {limits.MAX_ECHOED_CHARACTERS:,}"
    else:
        return
    raise InputError(f"That asks for {problem}. Lower `k`, or send fewer texts.")
