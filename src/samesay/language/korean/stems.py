"""Cutting a run of syllables into stems and endings, by the likeliest reading.

A run may be one word, a compound, or a sentence typed without spaces. Costs are negative log frequencies.
"""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from samesay.language.tables import read_table

SURNAMES = frozenset(
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진나엄원천방공현함변염"
)

_LONGEST_STEM, _LONGEST_ENDING, _LONGEST_RUN = 6, 6, 60
_CHEAPEST_UNIT = 1.0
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
    "몇일": "며칠",
}
_MISSPELLING = re.compile("|".join(_MISSPELT))
# The ㅆ of the past tense and of 있다, typed without shift.
_UNSHIFTED = re.compile("[잇앗엇엿햇겟됏왓갓봣낫삿줫졋렷셧냇](?=[어습는다네나을으고지음])")
_PLAYFUL_END = re.compile("(?<=[어아세네나해돼까에예게래워줘와가데])[여용욤염]$")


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
    run = _PLAYFUL_END.sub("요", _MISSPELLING.sub(lambda found: _MISSPELT[found[0]], run))
    run = _UNSHIFTED.sub(lambda found: chr(ord(found[0]) + 1), run)
    if len(run) <= _LONGEST_RUN:
        return _cheapest(run)[1]
    starts = range(0, len(run), _LONGEST_RUN)
    return tuple(unit for start in starts for unit in _cheapest(run[start : start + _LONGEST_RUN])[1])


def possible_verbs(word: str) -> set[str]:
    """The verbs of which a word, with its ending, can be a form."""
    stems = (word[:length] for length in range(1, min(len(word), _LONGEST_STEM) + 1))
    return {
        lemma
        for stem in filter(is_known, stems)
        for lemma, kind, _, endings in _stems(stem)
        if kind == "verb" and word[len(stem) :] in endings
    }


def likeliest(run: str) -> tuple[float, tuple[Unit, ...]]:
    """The cost and the units of a short run, exactly as it is spelt."""
    return _cheapest(run)


def cut_after_noun(run: str) -> tuple[Unit, ...]:
    """`cut` for syllables that follow a number or a foreign word. The first unit is that word's ending."""
    nouns = [("", "noun", 0.0, _table()["endings"][name]) for name in ("closed-noun", "open-noun")]
    return _extend(run[:_LONGEST_RUN], 0, nouns, (float("inf"), ()))[1] + cut(run[_LONGEST_RUN:])


_Stem = tuple[str, str, float, dict[str, tuple[float, str]]]
_Reading = tuple[float, tuple[Unit, ...]]


@cache
def _stems(written: str) -> list[_Stem]:
    entries = (entry.split(",") for entry in _table()["stems"][written].split())
    return [
        (lemma or written, kind, float(cost), _table()["endings"][name])
        for lemma, kind, cost, name in entries
    ]


@lru_cache(maxsize=32_768)
def _cheapest(run: str) -> _Reading:
    if not run:
        return 0.0, ()
    table = _table()
    known, unknown = table["stems"], []
    best: _Reading = float("inf"), ()
    for length in range(min(len(run), _LONGEST_STEM), 0, -1):
        if run[:length] in known:
            best = _extend(run, length, _stems(run[:length]), best)
        else:
            unknown.append(length)
    # A known stem may have no ending that fits, and every run must have some reading.
    for length in (unknown if best[1] else [*unknown, 1]) if best[0] > _FULL_NAME else ():
        stem = run[:length]
        named = length == 3 and stem[0] in SURNAMES and stem[1:] in table["given_names"]
        kind, cost = (
            ("name", _FULL_NAME) if named else ("unknown", _UNKNOWN_WORD + _UNKNOWN_SYLLABLE * length)
        )
        if cost < best[0]:
            best = _extend(run, length, [(stem, kind, cost, table["endings"][noun_class(stem)])], best)
    return best


def _extend(run: str, length: int, stems: list[_Stem], best: _Reading) -> _Reading:
    """The cheaper of `best` and the readings that begin with one of these stems."""
    size = len(run)
    for lemma, kind, stem_cost, endings in stems:
        if stem_cost >= best[0]:
            continue
        for stop in range(min(size, length + _LONGEST_ENDING), length - 1, -1):
            if (ending := endings.get(run[length:stop])) is None:
                continue
            cost = stem_cost + ending[0]
            rest: tuple[Unit, ...] = ()
            if stop < size:
                if cost + _CHEAPEST_UNIT >= best[0]:
                    continue
                rest_cost, rest = _cheapest(run[stop:])
                cost += rest_cost + _MISSING_SPACE * (stop > length)
                if ending[1] == "어/EC" and rest[0].lemma in _HELPING_VERBS:
                    cost -= _HELPED
            if cost < best[0]:
                best = cost, (Unit(lemma, kind, ending[1], stop), *rest)
    return best
