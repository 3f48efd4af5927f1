"""What a user says of a file, in place of what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """`open_table` describes each."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    names: Sequence[str] = ()
    max_bytes: int | None = None
