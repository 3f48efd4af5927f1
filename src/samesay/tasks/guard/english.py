"""English words: their stems, which are names, and what prepositions make of them."""

import re
from functools import lru_cache

from samesay.tasks.guard.lexicon import lexicon
from samesay.tasks.guard.terms import COUNTRY_OF
from samesay.tasks.guard.words import ACTIVE, CONTENT, GOAL, OWNER, PASSIVE, SOURCE, Kind, Word

_BE = frozenset("am is are was were be been being get gets got 'm 're".split())
_PREPOSITIONS = frozenset(
    """to from by with for of in on at into onto over under above below before after than against about
    through between behind near beside towards toward around across during until since as per via""".split()
)
_LINKS = _PREPOSITIONS | frozenset(
    """has have had do does did will would can could shall should may might must because if so while but
    although though that which then 've 'll 'd""".split()
)
_FILLERS = frozenset(
    """a an the this these those it its there here please very really just also too some any such
    ca wo sha not n't no never cannot what how hi hello hey thanks etc""".split()
)
_PERSONS = {
    form: forms.split()[0]
    for forms in (
        "i me my mine",
        "we us our ours",
        "you your yours u",
        "he him his",
        "she her hers",
        "they them their",
    )
    for form in forms.split()
}
_ROLES = {
    "from": SOURCE,
    "to": GOAL,
    "into": GOAL,
    "onto": GOAL,
    "towards": GOAL,
    "toward": GOAL,
    "of": OWNER,
}
_CONNECTORS = frozenset({"and", "or", ",", "&", ";"})
_ENDING = re.compile(r"(?:(?<=...)(?:ing|ed|ly)|(?<=..)(?<![su])s)$")
_LAST = re.compile(r"(?<=..)[eiy]+$|(?<=([^s]))\1$")
_DERIVED = re.compile("[a-z]{4,20}(?:ed|ing|ly|tions?|ments?|ness|ate|i[sz]e|ous|ive|al|ic)")
_COMPARING = ("compar", "comparison", "relativ")
_LONGEST_PHRASE = 3


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    word = _PERSONS.get(word, word)
    return word if word in _LINKS or len(word) < 3 else _LAST.sub("", _ENDING.sub("", word))


@lru_cache(maxsize=65_536)
def read_word(token: str, telling_case: bool) -> Word:
    """`telling_case`: a capital here is not just the start of a sentence or the style of a headline."""
    word = token.casefold().replace("’", "'")
    if country := COUNTRY_OF.get(word) or COUNTRY_OF.get(word.removesuffix("s")):
        return Word(country, Kind.NAME)
    if telling_case and token != token.lower() and word != "i":
        return Word(word, Kind.NAME)
    if word in _CONNECTORS:
        return Word(word, Kind.CONNECTOR)
    if word in _BE or word in _LINKS or word == "'s":
        return Word("be" if word in _BE else word, Kind.LINK)
    if word in _FILLERS:
        return Word(word, Kind.FILLER)
    if word in _PERSONS or (len(word) > 1 and word in lexicon().english):
        return Word(word, Kind.NOUN)
    if len(word) == 1 or word in lexicon().english_names:
        return Word(word, Kind.NAME)
    return Word(word, Kind.NOUN if token.islower() and _DERIVED.fullmatch(word) else Kind.RARE)


def mark_roles(words: list[Word]) -> list[Word]:
    """Give words their prepositions as roles, and their stems as keys. A passive is put in active order."""
    if all(word.kind is not Kind.LINK and not word.key.isascii() for word in words):
        return words
    marked: list[Word] = []
    role, reach = "", 0
    for word in _as_active(words):
        if word.kind in (Kind.LINK, Kind.CONNECTOR) and word.key != "'s":
            role, reach = _ROLES.get(word.key, word.key), _LONGEST_PHRASE * (word.key in _PREPOSITIONS)
            if marked and marked[-1].key in _COMPARING:
                role = "than"
        elif word.kind in CONTENT and word.key.isascii():
            if word.kind is Kind.NOUN and word.key.endswith(("ed", "ing")) and not reach and not word.role:
                after_be = [found.key for found in marked[-2:] if found.kind is not Kind.NEGATION][-1:] == [
                    "be"
                ]
                word = word._replace(role=PASSIVE if after_be and word.key.endswith("ed") else ACTIVE)
            key = stem(word.key) if word.kind is Kind.NOUN else word.key
            word = word._replace(key=key, role=word.role or (role if reach else ""))
            reach = max(reach - 1, 0)
        marked.append(word)
    return marked


def _as_active(words: list[Word]) -> list[Word]:
    keys = [word.key for word in words]
    by = keys.index("by") if keys.count("by") == 1 else 0
    if by < 3 or keys[by - 2] != "be" or words[by - 1].kind not in CONTENT:
        return words
    start = by - 2
    while start and words[start - 1].kind is Kind.LINK:
        start -= 1
    ends = (at for at in range(by + 1, len(words)) if words[at].kind in (Kind.LINK, Kind.CONNECTOR))
    end = next(ends, len(words))
    return [*words[by + 1 : end], words[by - 1], *words[:start], *words[end:]]
