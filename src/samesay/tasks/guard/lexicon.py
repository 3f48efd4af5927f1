"""Word lists that tell ordinary words from names. `recipes/guard/lexicon.py` builds them."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_name("lexicon.json.gz")
SURNAMES = frozenset(
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진나엄원천방공현함변염"
)


@dataclass(frozen=True)
class Lexicon:
    english: frozenset[str]
    english_names: frozenset[str]
    nouns: frozenset[str]
    fillers: frozenset[str]
    """Adverbs, determiners and bound nouns."""

    names: frozenset[str]
    given_names: frozenset[str]
    not_names: frozenset[str]
    """Everyday words that look like a surname and a given name, such as 나오지."""

    noun_endings: frozenset[str]
    verb_endings: frozenset[str]
    verbs: dict[str, str]
    """From a stem as it is written, such as 갔, to its plain form."""


@cache
def lexicon() -> Lexicon:
    lists = json.loads(gzip.decompress(PATH.read_bytes()))
    verbs = dict(entry.rsplit(":", 1) for entry in lists.pop("verbs"))
    return Lexicon(verbs=verbs, **{name: frozenset(words) for name, words in lists.items()})
