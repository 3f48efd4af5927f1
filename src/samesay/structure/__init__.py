"""Structural similarity: purpose and feeling, from how a text is built."""

from pathlib import Path

from samesay.structure.measure import Structure
from samesay.structure.vectors import SenseVectors

__all__ = ["SHIPPED", "Structure", "load_structure"]

SHIPPED = Path(__file__).with_name("shipped")


def load_structure(
    folder: Path | None, *, method: str | None = None, threads: int | None = None
) -> Structure:
    """The measure on the vectors saved in `folder`, or on the English and Korean ones in the package."""
    vectors, digest = SenseVectors.load(folder or SHIPPED)
    return Structure(vectors, str(folder or "structure"), digest, method, threads)
