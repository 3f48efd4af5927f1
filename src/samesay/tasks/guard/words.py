"""What the guard knows of a word."""

from enum import IntEnum, auto
from typing import NamedTuple


class Kind(IntEnum):
    NAME = auto()
    RARE = auto()
    """A word that is not known to be ordinary, and so may be a name."""

    NOUN = auto()
    """In English, any ordinary word with a meaning of its own."""

    VERB = auto()
    NUMBER = auto()
    DATE = auto()
    NEGATION = auto()
    SYMBOL = auto()
    CONNECTOR = auto()
    LINK = auto()
    """A preposition, auxiliary or conjunction."""

    FILLER = auto()


CONTENT = frozenset({Kind.NAME, Kind.RARE, Kind.NOUN, Kind.VERB, Kind.NUMBER, Kind.DATE})
NAMES = frozenset({Kind.NAME, Kind.RARE})


class Word(NamedTuple):
    key: str
    """The same for all forms of a word."""

    kind: Kind
    role: str = ""
    """What its particle or preposition makes of it, or a verb's voice."""


SUBJECT, OBJECT, RECEIVER, SOURCE, GOAL = "subject", "object", "receiver", "source", "goal"
OWNER, CONJOINED, ACTIVE, PASSIVE = "owner", "conjoined", "active", "passive"
UNMARKED = "unmarked"
"""Korean 도 and 만 take the place of a case particle, and hide the role."""
