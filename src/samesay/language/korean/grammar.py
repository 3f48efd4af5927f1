"""What Korean words mean beside their neighbours: helping verbs, modality, requests and courtesy."""

import re

from samesay.language.korean.vocabulary import AND, FINAL, JOINED, MODIFIES
from samesay.language.words import (
    CAN,
    FILLER,
    FUTURE,
    INTENT,
    LINK,
    MARKS,
    MAY,
    MOOD,
    MUST,
    NEGATION,
    NOT,
    QUESTION,
    QUESTION_WORDS,
    REQUEST,
    STOP,
    TENSE,
    VERB,
    Reading,
)

_THANKS = (
    r"(?:감사|고맙|좋) ?(?:하|드리)? ?겠 ?(?:습니다|어요?|네요|는데요?)|(?:감사|고맙) ?(?:합니다|습니다)"
)
_GIVE = r"""
    (?:주 ?(?:세[요여용]|십시오|시오|라|삼|셈|실래요?|시 ?겠 ?(?:어요|습니까|나요)
        |겠 ?(?:니|어요?)|(?:시기|시길|길) ?바[랍라래]\w*
        | (?:시면|셨으면) ?(?:THANKS|안 ?(?:될까요|되나요|돼요)|합니다|해요))
    | 줘(?:[요용라]| ?봐요?)? | 줄래요?
    | (?:줄|주실) ?수 ?있 ?(?:나요?|니|을까요?|으신가요|으실까요|습니까|는지요|(?:어요?|으세요)(?= ?\?)))
""".replace("THANKS", _THANKS)
_ASK = r"부탁 ?(?:좀 ?)?(?:드[립려릴리]\w*|합니다|해요?|할게요?|하겠습니다)|바랍니다|요망"
PHRASES = re.compile(rf"(?P<request>(?:{_GIVE}|{_ASK})(?![가-힣]))".replace(" ?", "[ ]?"), re.VERBOSE)
"""Each group is named after the mood of what it matches."""

PHRASE_HINT = re.compile("[줘줄]|주(?:[세십시라삼셈실겠길셨]|$)|부탁|바랍|요망")
"""One word of every phrase matches this."""

_REACH = 12
"""How many words away a question word still bears on a verb."""

_MODIFYING = ("due", "done", MODIFIES)
_HELPING = frozenset("있 보 버리 놓 두 내".split())
_TELLING = (
    frozenset({"수", "것", "중", "말", "마", "안", "되", "하", "주", "때", "?", FUTURE, REQUEST, CAN})
    | _HELPING
)
_TELLING |= QUESTION_WORDS


def read_grammar(reading: Reading, start: int, stop: int) -> None:
    """Settle the words of one sentence, the last of which is its end."""
    words = reading.words
    for at in range(start, stop):
        word = words[at]
        if word.key not in _TELLING:
            continue
        before = at - 1
        while before > start and words[before].kind in (TENSE, MOOD, LINK):
            before -= 1
        role = words[before].role if before >= start else ""
        if word.kind == STOP or word.key in QUESTION_WORDS:
            _question(reading, start, at, stop)
        elif word.kind in MARKS:
            _mark(reading, start, at)
        elif word.key == "마" and role == JOINED:
            reading.become(at, NOT, NEGATION)
            reading.mark(at, REQUEST, MOOD)
        elif role in _MODIFYING:
            _after_modifier(reading, before, at)
        elif word.kind in (VERB, FILLER):
            _helping_verb(reading, at, role in (JOINED, AND))


def _question(reading: Reading, start: int, at: int, stop: int) -> None:
    words = reading.words
    if words[at].kind != STOP:
        reading.mark(at, QUESTION, MOOD, optional=True)
        if words[at].key == "어떻":
            for other in range(at, min(at + _REACH, stop)):
                if words[other].key == MUST:
                    reading.become(other, MUST, MOOD, optional=True)
            reading.mark(at, CAN, MOOD, optional=True)
        return
    # A question mark leaves a request a request, but shows that 세요 only honours the listener.
    for other in range(start, at):
        if words[other].key == REQUEST and words[other].kind == MOOD:
            if words[other].role == REQUEST:
                return
            reading.drop(other)
    reading.mark(at, QUESTION, MOOD)


def _mark(reading: Reading, start: int, at: int) -> None:
    words = reading.words
    word, last = words[at], words[at - 2] if at - 2 >= start else words[at]
    if word.key == FUTURE and "알" in (words[at - 1].key, last.key):
        reading.drop(at)  # 알겠다 and 모르겠다 are of the present.
    elif word.key == CAN and word.kind == MOOD and words[at + 1].key == "하":
        reading.become(at + 1, "", FILLER)
    elif (
        word.key == REQUEST
        and word.role != REQUEST
        and any(w.key in QUESTION_WORDS for w in words[max(at - _REACH, start) : at])
    ):
        reading.become(at, REQUEST, MOOD, optional=True)


def _after_modifier(reading: Reading, before: int, at: int) -> None:
    """A bound noun after 할, 한 or 하는."""
    words = reading.words
    word, due = words[at], words[before].role == "due"
    after = at + 1 + (words[at + 1].kind == LINK and words[at + 1].key == "also")
    if word.key == "수" and words[after].key == "있":
        reading.become(at, CAN if after == at + 1 else MAY, MOOD)
        reading.become(after, "", FILLER)
        if after > at + 1:
            reading.drop(at + 1)
    elif word.key == "것" and words[after].key == "같":
        reading.become(at, MAY, MOOD)
        reading.drop(after)
    elif word.key == "것" and due and (word.role in (FINAL, "") or words[after].key == "이"):
        reading.become(at, FUTURE, TENSE)
    elif word.key == "중":
        reading.drop(at)
    elif word.key != "때":
        return
    words[before] = words[before]._replace(role=MODIFIES)


def _helping_verb(reading: Reading, at: int, joined: bool) -> None:
    words = reading.words
    word, previous, (start, _) = words[at], words[at - 1], reading.span(at)
    if word.key in ("하", "되") and previous.kind == MOOD and previous.key in (MUST, INTENT):
        reading.become(at, "", FILLER)
    elif word.key == "되" and previous.kind == LINK and previous.key == "even":
        reading.become(at - 1, CAN, MOOD)
        reading.become(at, "", FILLER)
    elif word.key == "되" and words[at + 1].kind != TENSE and word.role != "done":
        reading.mark(at, CAN, MOOD, optional=True)
    elif (
        word.key in ("말", "안") and word.kind == VERB and (joined or reading.text.startswith("말고", start))
    ):
        reading.become(at, NOT, NEGATION)  # 하지 마, and 않다 as it is often misspelt.
    elif joined and word.key in _HELPING:
        reading.drop(at)
        if previous.role == AND:
            words[at - 1] = previous._replace(role=JOINED)
    elif word.key == "주" and previous.kind not in (VERB, FILLER) and reading.text[start] == "드":
        reading.become(at, "하", FILLER)
