"""Structural similarity: purpose and feeling, from how a text is built."""

from pathlib import Path

from samesay.errors import InputError
from samesay.structure.greedy import Greedy, GreedyInOrder, Paper
from samesay.structure.measure import Structure
from samesay.structure.vectors import SenseVectors

__all__ = ["SHIPPED", "Structure", "load_structure"]

SHIPPED = Path(__file__).with_name("shipped")
METHODS = {measure.method: measure for measure in (Structure, Greedy, GreedyInOrder, Paper)}


def load_structure(
    folder: Path | None, *, method: str | None = None, threads: int | None = None
) -> Structure:
    """The measure on the vectors saved in `folder`, or on the English and Korean ones in the package.

    `method` is one of `METHODS`, and `threads` defaults to the CPUs that the process may use.
    """
    name = str(folder or "structure")
    if method and method not in METHODS:
        raise InputError(f"'{name}' has no method {method!r}. Choose from: {', '.join(METHODS)}.")
    vectors, digest = SenseVectors.load(folder or SHIPPED)
    return METHODS[method or Structure.method](vectors, name, digest, threads)
