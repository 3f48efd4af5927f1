"""From words as they are written to the entries that have vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from samesay.structure.tokens import plain_digits, relatives, shapes

# No token holds a space, so these names cannot clash with one.
EDGE, UNKNOWN = "< edge>", "< unknown>"
"""The first two entries of every vocabulary: the start or end of a text, and a word of no known shape."""


@dataclass(frozen=True)
class Vocabulary:
    """The spellings that have vectors, and the classes (`tokens.shapes`) that stand in for the others."""

    words: Sequence[str]

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def find(self, word: str, spelling: str) -> int:
        """The word's own entry, or else that of a near spelling, or else that of its narrowest class."""
        own = self.positions.get(plain_digits(spelling))
        return own or self.first_of([*relatives(spelling), *shapes(word)])

    def first_of(self, options: Iterable[str]) -> int:
        return next(filter(None, map(self.positions.get, options)), self.positions[UNKNOWN])
