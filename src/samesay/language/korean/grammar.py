"""What Korean words mean beside their neighbours: helping verbs, modality, requests and courtesy."""

import re

from samesay.language.korean.vocabulary import (
    AND,
    CONNECTIVES,
    DONE,
    DUE,
    FINAL,
    JOINED,
    MODIFIES,
    MOVING,
    ONGOING,
    RESULTING,
    SO_THAT,
)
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
    NAME,
    NEGATION,
    NOT,
    NOUN,
    PAST,
    QUESTION,
    QUESTION_WORDS,
    REQUEST,
    STOP,
    TENSE,
    UNKNOWN,
    VERB,
    Reading,
    Word,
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
_ASK = r"부탁 ?(?:좀 ?)?(?:드[립려릴리림]\w*|합니다|해요?|할게요?|하겠습니다)|바랍니다|요망"
_WONDER = r"""
    (?:(?<=지)|(?<=지[ ]))
    (?:궁금 ?(?:합니다|해요|하네요|한데요)|(?:문의|여쭤) ?(?:드립니다|드려요|합니다|봅니다|봐요))
"""
PHRASES = re.compile(
    rf"(?:(?P<request>{_GIVE}|{_ASK})|(?P<question>{_WONDER}))(?![가-힣])".replace(" ?", "[ ]?"), re.VERBOSE
)
"""Each group is named after the mood of what it matches."""

PHRASE_HINT = re.compile("[줘줄]|주(?:[세십시라삼셈실겠길셨]|$)|부탁|바랍|요망|궁금|문의|여쭤")
"""One word of every phrase matches this."""

_REACH = 12
"""How many words away a question word still bears on a verb."""

_MODIFYING = (DUE, DONE, MODIFIES)
_PREDICATES = frozenset({FINAL, "", *CONNECTIVES.values()}) - {JOINED, AND}
_HELPING = frozenset("있 보 버리 놓 두 내".split())
_NOMINAL = (NOUN, NAME, UNKNOWN)
_PLACES = frozenset("위 속 안".split())
_CHILDREN = frozenset("소년 소녀 아이 아기 꼬마".split())
_MAY_BE_SPARE = _PLACES | {"있", "어리", "작", "무리", "따르", "쯤"}
_TELLING = frozenset({"수", "것", "중", "말", "마", "안", "되", "하", "주", "때", "?", FUTURE, REQUEST, CAN})
_TELLING |= _HELPING | QUESTION_WORDS | _MAY_BE_SPARE | {"a", "i", "경우"}


def read_grammar(reading: Reading, start: int, stop: int) -> None:
    """Settle the words of one sentence, the last of which is its end."""
    words = reading.words
    if _is_headline(reading, start, stop - 2):
        reading.mark(stop - 2, PAST, TENSE, optional=True)
    for at in range(start, stop):
        word = words[at]
        if word.key not in _TELLING:
            continue
        if word.key in _MAY_BE_SPARE and _is_spare(words, at):
            reading.become(at, "어리" if word.key == "작" else word.key, word.kind, optional=True)
            continue
        before = at - 1
        while before > start and words[before].kind in (TENSE, MOOD, LINK):
            before -= 1
        role = words[before].role if before >= start else ""
        if word.kind == STOP or word.key in QUESTION_WORDS:
            _question(reading, start, at, stop)
        elif word.kind in MARKS:
            _mark(reading, start, at)
        elif word.key in ("a", "i"):
            if word.end - word.start == 1:
                reading.become(at, word.key, NAME)  # A동
        elif word.key == "마" and role == JOINED:
            reading.become(at, NOT, NEGATION)
            reading.mark(at, REQUEST, MOOD)
        elif role in _MODIFYING:
            _after_modifier(reading, before, at)
        elif word.kind in (VERB, FILLER):
            _helping_verb(reading, at, role in (JOINED, AND))


def _is_headline(reading: Reading, start: int, last: int) -> bool:
    """Whether a sentence ends in an action's dictionary form, which has no tense: 우승을 차지하다."""
    words = reading.words
    if last <= start or "object" not in (words[last - 1].role, words[last - 2].role):
        return False
    key, role = words[last].key, words[last].role
    bare = reading.text.startswith(f"{key}다", reading.span(last)[0])
    return bare and role == FINAL and key not in ("있", "이", "같")


def _is_spare(words: list[Word], at: int) -> bool:
    """Whether a word only repeats what a particle or its neighbour says: 책상 위에, 어린 소년."""
    previous, word, after = words[at - 1], words[at], words[at + 1]
    if word.key in _PLACES:
        placed = word.role in ("goal", "source", "object", "owner")
        return placed and word.kind == NOUN and previous.kind in _NOMINAL and not previous.role
    match word.key:
        case "있":
            return word.role == MODIFIES and previous.role == "goal" and after.kind in _NOMINAL
        case "쯤":
            return previous.key in QUESTION_WORDS
        case "무리":
            return word.role == "owner"
        case "따르":
            return previous.role == "object" and after.key in MOVING
    return word.role == DONE and after.key in _CHILDREN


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
    word, due = words[at], words[before].role == DUE
    after = at + 1 + (words[at + 1].kind == LINK and words[at + 1].key == "also")
    if word.key == "수" and words[after].key == "있":
        reading.become(at, CAN if after == at + 1 else MAY, MOOD)
        reading.become(after, "", FILLER)
        if after > at + 1:
            reading.drop(at + 1)
    elif word.key == "것" and words[after].key == "같":
        reading.become(at, MAY, MOOD)
        reading.drop(after)
    elif word.key == "것" and due and (word.role in _PREDICATES or words[after].key == "이"):
        reading.become(at, FUTURE, TENSE)
    elif word.key == "중":
        reading.drop(at)
    elif word.key not in ("때", "경우"):
        return
    if due:
        words[before] = words[before]._replace(role=MODIFIES)


def _helping_verb(reading: Reading, at: int, joined: bool) -> None:
    words = reading.words
    word, previous, (start, _) = words[at], words[at - 1], reading.span(at)
    if word.key in ("하", "되") and previous.kind == MOOD and previous.key in (MUST, INTENT):
        reading.become(at, "", FILLER)
    elif word.key == "되" and previous.kind == LINK and previous.key == "even":
        reading.become(at - 1, CAN, MOOD)
        reading.become(at, "", FILLER)
    elif word.key == "되" and words[at + 1].kind != TENSE and word.role != DONE:
        reading.mark(at, CAN, MOOD, optional=True)
    elif (
        word.key in ("말", "안") and word.kind == VERB and (joined or reading.text.startswith("말고", start))
    ):
        reading.become(at, NOT, NEGATION)  # 하지 마, and 않다 as it is often misspelt.
    elif joined and word.key in _HELPING:
        reading.become(at, "두" if word.key == "놓" else word.key, FILLER)
        aspect = (ONGOING if previous.role == AND else RESULTING) if word.key == "있" else JOINED
        words[at - 1] = previous._replace(role=aspect)
    elif word.key == "하" and previous.role == SO_THAT:
        reading.become(at, "시키", VERB)
    elif word.key == "하" and reading.text.endswith(("기로", "기로 "), 0, start):
        reading.become(at, INTENT, MOOD)
    elif word.key == "하" and reading.text[start] == "함" and word.role == FINAL:
        reading.mark(at, PAST, TENSE, optional=True)  # A note such as 주문함 leaves its tense out.
    elif word.key == "주" and previous.kind not in (VERB, FILLER) and reading.text[start] == "드":
        reading.become(at, "하", FILLER)
