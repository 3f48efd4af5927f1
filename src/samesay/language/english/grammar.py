"""What English words mean beside their neighbours: tense, questions, requests and courtesy."""

import re

from samesay.language.english.vocabulary import (
    BASE,
    DETERMINERS,
    GERUND,
    MAYBE_PAST,
    PARTICIPLE,
    PAST_FORM,
    PERSONS,
    POSSESSIVES,
    PREPOSITIONS,
    forms,
)
from samesay.language.words import (
    ADVERB,
    CAN,
    CONTENT,
    FILLER,
    FUTURE,
    LINK,
    MAY,
    MOOD,
    MUST,
    NAME,
    NEGATION,
    NOUN,
    NUMBER,
    PAST,
    QUESTION,
    QUESTION_WORDS,
    REQUEST,
    SHOULD,
    STOP,
    TENSE,
    WISH,
    Reading,
    Word,
)

PHRASES = re.compile(
    r"""\b(?=[cdwijm])(?:
    (?P<question>(?:(?:can|could|would)\ (?:you|u)\ (?:please\ )?(?:tell\ me|let\ me\ know)|do\ you\ know
        | i(?:\ would|'d)\ like\ to\ know | i\ (?:want|need)\ to\ know
        | (?:i\ was\ |i'm\ |i\ am\ |just\ ){1,2}wondering | i\ wonder | (?:may|can|could)\ i\ ask)
        (?:\ (?:if|whether)\b|(?=,?\ (?:wh|how))) | would\ it\ be(?=\ possible))
    | (?P<request>(?:can|could|would)\ (?:you|u)(?!\ like)(?:\ mind|\ be\ able\ to)?\b
        | i(?:\ would|'d)\ (?:really\ )?(?:appreciate(?:\ it)?|be\ grateful)\ if\ you\ (?:could|would)\b)
    | (?P<wish>(?:would|i'?d)\ (?:like|love)\b))""",
    re.VERBOSE,
)
"""Each group is named after the mood of what it matches."""

PHRASE_HINT = re.compile(r"\b(?:you|u|know|wonder|wondering|ask|possible|like|love)\b")
"""One word of every phrase matches this."""

_FINITE = frozenset(
    "am is are was were do does did have has had will shall can could may might must should would".split()
)
_SUBJECTS = frozenset("i you u we he she they it".split())
_CLAUSE_OPENERS = frozenset({",", "but", "that", "if", "because", "while", "although", "so", *QUESTION_WORDS})
_PLEASE = frozenset({"please", "pls", "plz", "kindly"})
_TAKE_A_PARTICLE = frozenset("check log sign turn switch opt hand plug put give".split())
# "Up" only says that these are done to the end.
_FINISHED_BY_UP = frozenset("cut chop slice dice mix heat warm fill clean tidy finish eat climb lift".split())
_WAYS = frozenset("road street path trail track sidewalk highway beach hallway".split())
_CHILDREN = frozenset("boy girl child kid baby toddler puppy kitten".split())
# A letter after one of these is a label, even if it spells a word.
_LABELLED = frozenset(
    "type size gate hall plan class grade part block zone vitamin series level phase".split()
)
_TELLING = frozenset("ok okay well not do to in into on down what who how".split())
_QUANTIFYING = frozenset("some few little young small just about group people something up".split())
_NO_WORD = Word("", FILLER)
_LETTERS = frozenset({"a", "i", "you"})
_NUMBERED = re.compile(r"\.? ?\d")


def read_grammar(reading: Reading, start: int, stop: int) -> None:
    """Settle the words of one sentence, the last of which is its end."""
    words = reading.words
    for at, word in enumerate(words[start + 1 : stop - 1], start + 1):
        if word.key in _LETTERS and _is_label(reading, at):
            words[at] = Word(word.role or "a", NAME, word.start, word.end)
    _mood(reading, start, stop)
    auxiliary = ""
    for at in range(start, stop - 1):
        word = words[at]
        key, role = word.key, word.role
        if role in (PAST_FORM, PARTICIPLE, MAYBE_PAST):
            _tense(reading, at, auxiliary, words[at - 1] if at > start else None)
            auxiliary = "be" if auxiliary else ""
        elif role in _FINITE or key in ("be", "have", "'s", "get"):
            auxiliary = (
                "perfect" if key == "have" and role != "had" else "be" if role != "been" else auxiliary
            )
            if role == "been" and auxiliary == "perfect":
                reading.mark(at, PAST, TENSE, optional=words[at + 1].role == GERUND)
                auxiliary = "be"
        elif (
            key in _CLAUSE_OPENERS
            or (role in _SUBJECTS and at > start and words[at - 1].kind in CONTENT)
            or (key == "and" and words[at + 1].role != PAST_FORM)
        ):
            auxiliary = ""
        if key == "have" and _owns(words[at + 1 + (role == "had") : min(at + 9, stop)]):
            reading.become(at, key, NOUN)
            auxiliary = ""
        elif key == "get" and words[at + 1].role in (PAST_FORM, PARTICIPLE):
            reading.become(at, "be", FILLER)
            auxiliary = "be"
        elif key in _QUANTIFYING:
            _quantifier(reading, at, start)
        elif key in _TELLING:
            _small_word(reading, at, start)


def _owns(rest: list[Word]) -> bool:
    """Whether "have" is the verb itself, as in "I have a card", and helps no other."""
    for word in rest:
        if word.role in (PAST_FORM, PARTICIPLE, MAYBE_PAST, "been", "had") or word.key == "to":
            return False
        if word.kind == NUMBER or (word.key in DETERMINERS and word is rest[0]):
            break
    return True


def _tense(reading: Reading, at: int, auxiliary: str, previous: Word | None) -> None:
    """A past form is a tense, unless it describes a noun or follows "is"."""
    role = reading.words[at].role
    describes = previous is not None and (
        previous.key in DETERMINERS or previous.key in PREPOSITIONS or previous.role in POSSESSIVES
    )
    if describes or auxiliary == "be":
        return
    if auxiliary == "perfect":
        reading.mark(at, PAST, TENSE, optional=role == MAYBE_PAST)
    else:
        reading.mark(at, PAST, TENSE, optional=role != PAST_FORM or reading.words[at + 1].key == "by")


def _mood(reading: Reading, start: int, stop: int) -> None:
    words = reading.words
    first, please = start, False
    while first < stop - 1 and words[first].kind == FILLER and not words[first].role:
        if words[first].key in DETERMINERS or words[first].key in PREPOSITIONS or words[first].key == "there":
            break
        please |= words[first].key in _PLEASE
        first += 1
    word = words[first]
    if word.role == REQUEST or first == stop - 1:
        return
    second = first + 1
    while second < stop - 1 and words[second].kind in (TENSE, NEGATION):
        second += 1
    after = words[second]
    negative = words[second - 1].kind == NEGATION
    subject = after.role in PERSONS or after.key in DETERMINERS or after.key == "there"
    inverted = word.role in _FINITE and (subject or not (negative or after.role in (PAST_FORM, PARTICIPLE)))
    if words[stop - 1].key == "?":
        if not any(other.role == REQUEST for other in words[start:stop]):
            reading.mark(stop - 1, QUESTION, MOOD)
    elif inverted and not (word.role == "have" and after.key in DETERMINERS):
        reading.mark(first, QUESTION, MOOD)
    elif word.role == "do" and negative:
        reading.mark(first, REQUEST, MOOD, optional=not please)
    elif word.kind == NOUN and word.role in (BASE, MAYBE_PAST) and (subject or word.key in forms().verbs):
        sure = please or (subject and word.key in forms().verbs)
        reading.mark(first, REQUEST, MOOD, optional=not sure)
    if after.key in ("i", "we") and (word.key == MAY or word.role == "shall"):
        reading.become(first, CAN if word.key == MAY else SHOULD, MOOD)
    for at in range(first, stop - 1):
        if words[at].key in QUESTION_WORDS and (at == first or words[at + 1].role in _FINITE):
            reading.mark(at, QUESTION, MOOD, optional=True)


def _quantifier(reading: Reading, at: int, start: int) -> None:
    """Words that tell how much in one place, and say nothing in another."""
    word, after = reading.words[at : at + 2]
    previous = reading.words[_place_before(reading, at)] if at > start else _NO_WORD
    match word.key:
        case "some" if at == start or after.key == "of":
            reading.become(at, "some", LINK)
        case "young" | "little" | "small" if after.key in _CHILDREN:
            reading.become(at, "young", NOUN, optional=True)
        case "few" | "little" if not (
            previous.key in DETERMINERS or previous.role in POSSESSIVES or previous.kind == NUMBER
        ):
            reading.become(at, f"too {word.key}", NOUN)  # Without its "a", it says that there is a lack.
        case "just" if after.kind == NUMBER or (after.key in DETERMINERS and previous.kind in (NOUN, MOOD)):
            reading.become(at, "only", LINK)
        case "group" if after.key == "of" and previous.key in ("a", "the", ""):
            reading.spare(at)
        case "people" if previous.kind == NUMBER:
            reading.spare(at)
        case "something" if previous.kind == NOUN and after.kind == STOP:
            reading.spare(at)
        case "up" if previous.key in _FINISHED_BY_UP:
            reading.spare(at)
        case "about" if after.kind == NUMBER:
            reading.become(at, "about", ADVERB)


def _place_before(reading: Reading, at: int) -> int:
    return at - 1 - (reading.words[at - 1].kind == TENSE)


def _small_word(reading: Reading, at: int, start: int) -> None:
    """Words that are mere grammar in one place, and say something in another."""
    words = reading.words
    word, after = words[at], words[at + 1]
    before = _place_before(reading, at)
    previous = words[before] if before >= start else _NO_WORD
    match word.key:
        case "down" if after.key in DETERMINERS and words[at + 2].key in _WAYS:
            reading.become(at, "along", FILLER)
        case "ok" | "okay" | "well" if at == start and (after.key == "," or after.role in _SUBJECTS):
            reading.drop(at)
        case "not" if word.role == "no" and after.key == ",":
            reading.become(at, "no", ADVERB)
        case "not" if word.role == "no" and _NUMBERED.match(reading.text, reading.span(at)[1]):
            reading.become(at, "number", NOUN)
        case "do" if (
            word.role == "do"
            and after.kind != NEGATION
            and (previous.key == "to" or previous.role in _SUBJECTS or after.kind == STOP)
        ):
            reading.become(at, "do", NOUN)
        case "do" if previous.kind == NOUN and after.key in DETERMINERS and previous.role != GERUND:
            reading.become(at, "do", NOUN)
            reading.spare(at)  # "A boy does a trick", but also "which cards does the shop take".
        case "to" if previous.role == "me" and words[before - 1].key in ("ask", "expect", "need", WISH):
            reading.become(before, "me", NOUN)  # To ask me to leave is not to ask to leave.
        case "to" if previous.key in ("stop", "remember"):
            reading.become(at, "to", LINK)  # To stop to smoke is not to stop smoking.
        case "to" if previous.key in ("have", "need") and words[before - 1].key not in ("a", "the"):
            reading.become(before, MUST, MOOD)
        case "to" if previous.key == "go" and after.role == BASE and _is_going_to(reading, before, after):
            reading.become(before, FUTURE, TENSE)
        case "in" | "on" | "into" if previous.key in _TAKE_A_PARTICLE or (
            after.kind == STOP and words[start].key not in QUESTION_WORDS
        ):
            reading.become(at, word.key[:2], LINK)
        case "what" | "who" if word.role != "what" and previous.kind in (NOUN, NAME, ADVERB):
            reading.drop(at)  # It only opens a clause.
        case "how" if after.kind == MOOD and after.key in (CAN, SHOULD):
            reading.become(at + 1, after.key, MOOD, optional=True)


def _is_label(reading: Reading, at: int) -> bool:
    """Whether an "a", "i" or "u" is a letter, as in "gate A" and "type I", and no word."""
    words, text, (start, end) = reading.words, reading.text, reading.span(at)
    previous, after = words[at - 1], words[at + 1]
    if end - start > 1:
        return False
    if text[start - 1] == "-" or text[start - 1].isalnum():
        return True
    if words[at].key != "a":
        described = words[at - 2].key in DETERMINERS or words[at - 2].role in POSSESSIVES
        return previous.key in _LABELLED and not (described or words[at - 2].key in QUESTION_WORDS)
    if after.kind not in CONTENT:
        return after.key not in ("very", "really", "just", "quite")
    if text[start] == "A":
        return previous.key in _LABELLED or not (reading.is_title or previous.key in forms().verbs)
    return previous.key in _LABELLED and previous.key not in forms().verbs


def _is_going_to(reading: Reading, at: int, after: Word) -> bool:
    start, end = reading.span(at)
    places = ("school", "bed", "work", "town", "court", "market")
    return (
        reading.text[start:end].lower() == "going" and after.key in forms().verbs and after.key not in places
    )
