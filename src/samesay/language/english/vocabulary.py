"""From English tokens to words: their lemmas, and the small words that spell negation, tense and mood."""

from functools import cache
from typing import NamedTuple

from samesay.language.tables import read_table
from samesay.language.words import (
    ADVERB,
    CAN,
    FILLER,
    FUTURE,
    LINK,
    MAY,
    MOOD,
    MUST,
    NAME,
    NEGATION,
    NOT,
    NOUN,
    PAST,
    PROPOSAL,
    SHOULD,
    TENSE,
    WISH,
    WOULD,
    Word,
    by_form,
)

PAST_FORM, PARTICIPLE, MAYBE_PAST = "past form", "participle", "maybe past"
GERUND, INFLECTED, BASE = "gerund", "inflected", "base"
"""A word's form, which is its role until its sentence has been read."""

PERSONS = by_form(
    """i me my mine / you your yours u ur / we us our ours / he him his
    she her hers / they them their theirs / it its itself"""
)
POSSESSIVES = frozenset("my your ur his our their its".split())
DETERMINERS = frozenset("a an the this these that those some any".split())
PREPOSITIONS = by_form(
    """at / in inside / on upon / into / onto / through / along / across / to toward towards
    of / for / with / by via / about regarding concerning / as"""
)
"""These give a role to what follows, and need no partner."""

LINKS = by_form(
    """from / over / under below beneath underneath / above / before / after / than / against / between
    near beside / around / during / until till til / since / per each every / off / out / up / down / outside
    self myself yourself himself herself ourselves yourselves themselves / behind / among amongst amid amidst
    if whether / unless / because / while whilst / although though / or nor / only / also / too / except
    what which / who whom / whose / where / when / why / how"""
)
_FILLERS = frozenset(
    """there here very really just so quite and but then please pls plz kindly oh um hmm lol
    actually basically honestly ever yet such own currently , 's""".split()
)
_ADVERBS = frozenset("now still already always often sometimes usually again soon later first almost".split())

_Part = tuple[str, str]
_NOT: _Part = (NOT, NEGATION)
_PAST: _Part = (PAST, TENSE)
_AUXILIARIES: dict[str, list[_Part]] = {
    **{form: [("be", FILLER)] for form in "be am is are been being 'm 're".split()},
    **{form: [("be", FILLER), _PAST] for form in ("was", "were")},
    **{form: [("have", FILLER)] for form in ("have", "has", "having", "'ve")},
    **{form: [("do", FILLER)] for form in ("do", "does")},
    "had": [("have", FILLER), _PAST],
    "did": [("do", FILLER), _PAST],
    **{form: [(FUTURE, TENSE)] for form in ("will", "shall", "'ll", "gonna")},
    **{form: [(CAN, MOOD)] for form in ("can", "could", "able", "possible")},
    **{form: [(MAY, MOOD)] for form in ("may", "might", "maybe", "perhaps")},
    **{form: [(MUST, MOOD)] for form in ("must", "gotta")},
    **{form: [(SHOULD, MOOD)] for form in ("should", "ought")},
    **{form: [(WOULD, MOOD)] for form in ("would", "'d")},
    **{form: [(WISH, MOOD)] for form in ("want", "wants", "wanna")},
    **{form: [(CAN, MOOD), _NOT] for form in ("cannot", "unable", "impossible")},
    **{form: [_NOT] for form in ("not", "n't", "never", "no", "none", "neither")},
    "wanted": [(WISH, MOOD), _PAST],
    "let's": [(PROPOSAL, MOOD)],
    "without": [("with", FILLER), _NOT],
    "nothing": [_NOT, ("anything", NOUN)],
    "nobody": [_NOT, ("anyone", NOUN)],
    "nowhere": [_NOT, ("anywhere", NOUN)],
}
_CONTRACTED = {"can't": "can n't", "won't": "will n't", "shan't": "shall n't", "ain't": "is n't"}
_CONTRACTED |= {
    f"{verb}nt": f"{verb} n't"
    for verb in "do does did is are was were has have had could would should".split()
}
_CONTRACTED |= {
    "dosent": "does n't",
    "dosen't": "does n't",
    "cant": "can n't",
    "wont": "will n't",
    "im": "i 'm",
    "ive": "i 've",
    "youre": "you 're",
    "lets": "let's",
}
_CONTRACTED |= {f"{word}s": f"{word} 's" for word in "what where how who that there".split()}


class Forms(NamedTuple):
    lemmas: dict[str, str]
    past: frozenset[str]
    participles: frozenset[str]
    verbs: frozenset[str]
    names: frozenset[str]


@cache
def forms() -> Forms:
    table = read_table("english")
    lemmas, past = table["lemmas"], frozenset(table["past"])
    verbs = frozenset(lemmas.get(form, form) for form in past)
    return Forms(lemmas, past, frozenset(table["participles"]), verbs, frozenset(table["names"]))


def read_word(token: str, start: int) -> list[Word]:
    """The words of a run of letters and apostrophes that begins at `start`."""
    end, word = start + len(token), token.lower().replace("’", "'")
    if token in ("US", "IT", "WHO"):
        return [Word(word, NAME, start, end)]
    return [Word(key, kind, start, end, role) for part in _split(word) for key, kind, role in _meanings(part)]


def is_small_word(word: str) -> bool:
    """Whether a lower-case word belongs to grammar, and so to no dictionary of nouns and verbs."""
    return any(
        word in words
        for words in (_AUXILIARIES, _CONTRACTED, PERSONS, DETERMINERS, PREPOSITIONS, LINKS, _FILLERS)
    )


def _split(word: str) -> list[str]:
    if word in _CONTRACTED:
        return _CONTRACTED[word].split()
    if "'" not in word:
        return [word]
    if word.endswith("n't") and len(word) > 3:
        return [word[:-3], "n't"]
    base, _, clitic = word.rpartition("'")
    if base and word != "let's" and clitic in ("s", "m", "d", "re", "ve", "ll"):
        return [base, f"'{clitic}"]
    return [word]


def _meanings(word: str) -> list[tuple[str, str, str]]:
    if word in _AUXILIARIES:
        return [(key, kind, word) for key, kind in _AUXILIARIES[word]]
    if word in PERSONS:
        return [(PERSONS[word], FILLER if PERSONS[word] in ("i", "you", "it") else NOUN, word)]
    if word in DETERMINERS or word in _FILLERS or word in PREPOSITIONS:
        return [(word, FILLER, "")]
    if word in LINKS:
        return [(LINKS[word], LINK, word)]
    known = forms()
    lemma = known.lemmas.get(word, word)
    if word in known.past:
        return [(lemma, NOUN, MAYBE_PAST if lemma == word else PAST_FORM)]
    if word in known.participles and lemma != word:
        return [(lemma, NOUN, PARTICIPLE)]
    if word in _ADVERBS or (word.endswith("ly") and len(word) > 5 and word not in known.verbs):
        return [(word, ADVERB, "")]
    if word in known.names or len(word) == 1:
        return [(word.replace("'", ""), NAME, "")]
    form = BASE if lemma == word else GERUND if word.endswith("ing") else INFLECTED
    return [(lemma.replace("'", ""), NOUN, form)]
