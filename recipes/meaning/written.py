"""The model-written, model-labelled data in `written/`. Its README gives the format."""

import lzma
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from corpora import split_of

from samesay.training.examples import Pair

FOLDER = Path(__file__).with_name("written")
# Fields of intents that no model trains on.
_HELD_OUT = {
    "dev": "ferries graduate-school furniture-delivery duty-free theme-parks certificate-exams "
    "domains-and-websites cloud-hosting meal-kits",
    "test": "crypto-exchange flower-delivery opticians military-service funerals dentist webtoons "
    "golf-and-ski study-cafes cruises charities dating-apps council-services",
}


@dataclass(frozen=True)
class Entry:
    field: str
    family: int
    wordings: tuple[str, ...]
    """Texts that say the same."""

    others: tuple[str, ...]
    """An intent's answer, or texts that look like the first wording and say something else."""


@cache
def entries(kind, split):
    """`intents`, `statements`, `glossary`, `rated` or `clusters`. Whole fields go to dev and test."""
    found, field, family = [], "", 0
    for line in lzma.decompress((FOLDER / f"{kind}.txt.xz").read_bytes()).decode().splitlines():
        if line.startswith("# field:"):
            field = line.partition(":")[2].strip()
        if "|" not in line:
            family += 1
        elif split == _split(kind, field):
            wordings, _, others = line.partition("||")
            found.append(Entry(field, family, _texts(wordings), _texts(others)))
    return found


def rated_pairs(split):
    """Each pair in Korean, and in English."""
    rows = (entry.wordings for entry in entries("rated", split))
    return [(Pair(*row[3:], float(row[0]) / 5), Pair(*row[1:3], float(row[0]) / 5)) for row in rows]


def clusters(split):
    """Sentences about one thing, each in Korean and in English."""
    families = groupby(entries("clusters", split), lambda entry: entry.family)
    return [[entry.wordings[::-1] for entry in family] for _, family in families]


def training_texts():
    every = (entry for kind in ("intents", "statements", "glossary") for entry in entries(kind, "train"))
    return [text for entry in every for text in entry.wordings + entry.others]


def _split(kind, field):
    if kind == "statements":
        return split_of(field, dev=0.06, test=0.08)
    if kind == "rated":
        return split_of(field, dev=0.12, test=0)
    if kind == "clusters":
        return split_of(field, dev=0.08, test=0)
    held = (split for split, fields in _HELD_OUT.items() if kind == "intents" and field in fields.split())
    return next(held, "train")


def _texts(part):
    return tuple(dict.fromkeys(filter(None, map(str.strip, part.split("|")))))
