"""All that samesay knows of Korean and English: amounts, dates, negation, tense, mood and roles.

Names are imported on first use, since their patterns take a while to compile.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samesay.language.amounts import find_amounts, respell_amounts
    from samesay.language.differing import differences
    from samesay.language.facts import CONFLICTS, FACTS, conflicts, count_negations, read_facts
    from samesay.language.numbers import find_numbers
    from samesay.language.reading import find_negations

VERSION = 1
"""Part of a model's identity. Raise it when `read_facts` changes, so that saved indexes are made again."""

__all__ = [
    "CONFLICTS",
    "FACTS",
    "VERSION",
    "conflicts",
    "count_negations",
    "differences",
    "find_amounts",
    "find_negations",
    "find_numbers",
    "read_facts",
    "respell_amounts",
]

_HOMES = {
    "amounts": ("find_amounts", "respell_amounts"),
    "differing": ("differences",),
    "facts": ("CONFLICTS", "FACTS", "conflicts", "count_negations", "read_facts"),
    "numbers": ("find_numbers",),
    "reading": ("find_negations",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
