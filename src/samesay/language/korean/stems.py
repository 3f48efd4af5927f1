"""Cutting a run of syllables into stems and endings, by the likeliest reading.

A run may be one word, a compound, or a sentence typed without spaces. Costs are negative log frequencies.
"""

import math
import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from samesay.language.tables import read_table

SURNAMES = frozenset(
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진나엄원천방공현함변염"
)

_LONGEST_STEM, _LONGEST_ENDING, _LONGEST_RUN = 6, 6, 60
_CHEAPEST_UNIT = 4.0
# These follow a verb far more often than their counts alone would say: 꺼줘.
_HELPING_VERBS, _HELPED = ("주", "드리", "보"), 3.0
_UNKNOWN_WORD, _UNKNOWN_SYLLABLE, _FULL_NAME, _MISSING_SPACE = 10.0, 5.5, 14.0, 1.5

# Usual misspellings of endings. Each keeps its length, so that places in the text hold.
_MISSPELT = {
    "됬": "됐",
    "됫": "됐",
    "됨니": "됩니",
    "함니": "합니",
    "임니": "입니",
    "슴니": "습니",
    "읍니": "습니",
    "림니": "립니",
    "되요": "돼요",
    "되여": "돼요",
    "께요": "게요",
    "구요": "고요",
    "할꺼": "할거",
    "될꺼": "될거",
    "을꺼": "을거",
    "시퍼": "싶어",
    "십어": "싶어",
    "괜찬": "괜찮",
    "어떻해": "어떡해",
    "슴다": "네요",
    "함다": "해요",
    "몇일": "며칠",
}
# Besides those: the ㅆ of the past tense and of 있다 typed without shift, and a playful 요.
_MISSPELLING = re.compile(
    "|".join(_MISSPELT)
    + "|(?P<unshifted>[잇앗엇엿햇겟됏왓갓봣낫삿줫졋렷셧냇웟](?=[어습는다네나을으고지음던]))"
    + "|[여용욤염]$(?<=[어아세네나해돼까에예게래워줘와가데].)"
)


class Unit(NamedTuple):
    """A stem with its ending."""

    lemma: str
    kind: str
    """`noun`, `bound` (a noun that cannot stand alone), `name`, `unknown`, `adverb` or `verb`."""

    morphemes: str
    """Of the ending, as the analyser that the table was counted with writes them: `었/EP 어요/EF`."""

    length: int


def noun_class(noun: str) -> str:
    """Particles agree with a noun's last sound."""
    return "closed-noun" if (ord(noun[-1]) - 0xAC00) % 28 else "open-noun"


@cache
def _table() -> dict[str, Any]:
    table = read_table("korean")
    return table | {"given_names": frozenset(table["given_names"])}


def is_known(stem: str) -> bool:
    return stem in _table()["stems"]


def cut(run: str) -> tuple[Unit, ...]:
    """The units of a run of Hangul syllables, end to end."""
    run = _MISSPELLING.sub(_respell, run)
    if len(run) <= _LONGEST_RUN:
        return likeliest(run)[1]
    starts = range(0, len(run), _LONGEST_RUN)
    return tuple(unit for start in starts for unit in likeliest(run[start : start + _LONGEST_RUN])[1])


def cut_after_noun(run: str) -> tuple[Unit, ...]:
    """`cut` for syllables that follow a number or a foreign word. The first unit is that word's ending."""
    head = _MISSPELLING.sub(_respell, run[:_LONGEST_RUN])
    _, morphemes, length, rest = min(_continuation(head, name) for name in ("closed-noun", "open-noun"))
    return Unit("", "noun", morphemes, length), *rest, *cut(run[_LONGEST_RUN:])


def possible_verbs(word: str) -> set[str]:
    """The verbs of which a word, with its ending, can be a form."""
    stems = (word[:length] for length in range(1, min(len(word), _LONGEST_STEM) + 1))
    return {
        lemma
        for stem in filter(is_known, stems)
        for lemma, kind, _, name in _stems(stem)
        if kind == "verb" and word[len(stem) :] in _table()["endings"][name]
    }


def _respell(found: re.Match[str]) -> str:
    if found["unshifted"]:
        return chr(ord(found[0]) + 1)
    return _MISSPELT.get(found[0], "요")


@cache
def _stems(written: str) -> list[tuple[str, str, float, str]]:
    """What a stem can be: its lemma, kind and cost, and the class of its endings. The cheapest is first."""
    entries = (entry.split(",") for entry in _table()["stems"][written].split())
    return [(lemma or written, kind, float(cost), name) for lemma, kind, cost, name in entries]


@lru_cache(maxsize=32_768)
def likeliest(run: str) -> tuple[float, tuple[Unit, ...]]:
    """The cost and the units of a short run, exactly as it is spelt."""
    table, least, best = _table(), math.inf, None
    known, endings, lengths = table["stems"], table["endings"], range(min(len(run), _LONGEST_STEM), 0, -1)
    for length in lengths:
        if (stem := run[:length]) in known:
            tail = run[length:]
            for lemma, kind, cost, name in _stems(stem):
                # Unless the tail is one ending, it holds another unit.
                promising = cost + _CHEAPEST_UNIT < least or (cost < least and tail in endings[name])
                if promising and cost + (after := _continuation(tail, name))[0] < least:
                    least, best = cost + after[0], (lemma, kind, length, after)
    for length in lengths if least > _FULL_NAME else ():
        stem, kind, cost = run[:length], "unknown", _UNKNOWN_WORD + _UNKNOWN_SYLLABLE * length
        if length == 3 and stem[0] in SURNAMES and stem[1:] in table["given_names"]:
            kind, cost = "name", _FULL_NAME
        # A known stem may have no ending that fits, and every run must have some reading.
        if cost < least and (stem not in known or best is None):
            after = _continuation(run[length:], noun_class(stem))
            if cost + after[0] < least:
                least, best = cost + after[0], (stem, kind, length, after)
    if best is None:
        return 0.0, ()
    lemma, kind, length, (_, morphemes, ending_length, rest) = best
    return least, (Unit(lemma, kind, morphemes, length + ending_length), *rest)


@lru_cache(maxsize=65_536)
def _continuation(rest: str, name: str) -> tuple[float, str, int, tuple[Unit, ...]]:
    """The likeliest reading of what follows a stem of this class: its cost, the ending, and further units."""
    endings = _table()["endings"][name]
    best: tuple[float, str, int, tuple[Unit, ...]] = math.inf, "", 0, ()
    for length in range(min(len(rest), _LONGEST_ENDING), -1, -1):
        if (ending := endings.get(rest[:length])) is None:
            continue
        cost, morphemes = ending
        if length == len(rest):
            best = cost, morphemes, length, ()
        elif cost + _CHEAPEST_UNIT < best[0]:
            further, units = likeliest(rest[length:])
            cost += further + _MISSING_SPACE * (length > 0)
            cost -= _HELPED * (morphemes == "어/EC" and units[0].lemma in _HELPING_VERBS)
            if cost < best[0]:
                best = cost, morphemes, length, units
    return best
