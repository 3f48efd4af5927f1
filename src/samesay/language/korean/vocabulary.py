"""From Korean stems and endings to words, with the negation, tense, mood and roles that they spell."""

import re
from functools import cache

from samesay.language.korean.stems import Unit, cut, cut_after_noun, is_known
from samesay.language.roles import ROLE_OF_PARTICLE, Role
from samesay.language.words import (
    ADVERB,
    CAN,
    FILLER,
    FUTURE,
    HEARSAY,
    INTENT,
    LINK,
    MOOD,
    MUST,
    NEGATION,
    NOT,
    NOUN,
    PAST,
    PROPOSAL,
    QUESTION,
    REQUEST,
    TENSE,
    VERB,
    WISH,
    Word,
    by_form,
)

TOPIC, CONJOINED = "topic", "conjoined"
JOINED, AND, MODIFIES, FINAL = "joined", "and", "modifies", "final"
"""A verb's roles: it runs on into the next verb, it ends one of several clauses, it describes
the next noun, or it ends a sentence."""

DUE, DONE, ONGOING, RESULTING = "due", "done", "ongoing", "resulting"
"""As in 먹을 약, 먹은 약, 열리고 있다 and 열려 있다."""

CAUSE, CONTRAST, MEANWHILE, PURPOSE, BACKGROUND = "cause", "contrast", "meanwhile", "purpose", "background"
SO_THAT, OPEN, SETTLED = "so that", "open", "settled"
CONNECTIVES = {
    ending: role
    for role, endings in {
        JOINED: "어 지 어야 어도 어다",
        AND: "고 구 며 으며 고서",
        CAUSE: "어서 여서 라서 니까 으니까 니깐 으니깐 므로 으므로 느라 느라고 길래 기에",
        CONTRAST: "지만 다지만 으나 건만",
        MEANWHILE: "면서 으면서",
        SO_THAT: "게 게끔",
        PURPOSE: "러 으러",
        OPEN: "ᆯ지 을지",
        SETTLED: "는지 ᆫ지 은지",
        BACKGROUND: "는데 ᆫ데 은데",
    }.items()
    for ending in endings.split()
}
"""How an ending joins its clause to the next."""

MOVING = frozenset("달리 뛰 걷 뛰어다니 달려가 걸어가 헤엄치 날아다니".split())
"""Verbs whose object is the place where they happen."""

_SAME_WORD = {
    NOUN: by_form(
        """나 내 저 제 / 너 네 니 당신 / 우리 저희 / 것 거 / 뭐 무엇 머 무어 / 누구 누가
        이거 이것 / 그거 그것 / 저거 저것"""
    ),
    ADVERB: by_form(
        "나 내 제 / 너 네 니 / 어떤 어느 무슨 뭔 / 어떻 어떻게 어찌 / 또는 혹은 아니면 / 또 또한 / 뭐 머"
    ),
    VERB: by_form("주 드리 / 있 계시 / 어떻 어떡하 어떠하"),
}
_INDEFINITE = {"뭐": "무언가", "무엇": "무언가", "누구": "누군가", "어디": "어딘가", "언제": "언젠가"}
_INTENSIFIERS = frozenset(
    "좀 정말 정말로 진짜 너무 너무나 넘 아주 매우 엄청 굉장히 무척 되게 꽤 상당히 완전 혹시 한번".split()
)
_FILLERS = {
    VERB: frozenset("하 되 이".split()),
    NOUN: frozenset("나 너 것 님 들 적 이거 그거 저거".split()),
    "bound": frozenset("것 씨 님 들".split()),
    ADVERB: frozenset(
        """나 너 이 그 저 예 참 혹 그냥 걍 제발 일단 대체 도대체 역시 과연 솔직히 그리고 및 근데
        그런데 그럼 그러면 그래서 하지만 그러나 아 어 음 오 와 아이고 저기 저기요 여보세요 히""".split()
    ),
}

_Mark = tuple[str, str, bool]
_NOT: _Mark = (NOT, NEGATION, False)
# Stems that are, or hold, a mark: what is left of the word, and the marks.
_MARKED: dict[str, tuple[str, list[_Mark]]] = {
    "않": ("", [_NOT]),
    "아니하": ("", [_NOT]),
    "아니": ("", [_NOT]),
    "못하": ("", [_NOT, (CAN, MOOD, False)]),
    "안되": ("되", [_NOT]),
    "안하": ("하", [_NOT]),
    "없": ("있", [_NOT]),
    "모르": ("알", [_NOT]),
    "싶": ("", [(WISH, MOOD, False)]),
    "원하": ("", [(WISH, MOOD, False)]),
}
_MARKED_ADVERBS: dict[str, list[_Mark]] = {"안": [_NOT], "못": [_NOT, (CAN, MOOD, False)], "없이": [_NOT]}
_MARKED_NOUNS: dict[str, list[_Mark]] = {
    "가능": [(CAN, MOOD, False)],
    "불가": [_NOT, (CAN, MOOD, False)],
    "불가능": [_NOT, (CAN, MOOD, False)],
    "금지": [_NOT, (MUST, MOOD, False)],
    "예정": [(FUTURE, TENSE, False)],
}
_SPECIAL = frozenset().union(
    *_SAME_WORD.values(),
    *_FILLERS.values(),
    _INTENSIFIERS,
    _INDEFINITE,
    _MARKED,
    _MARKED_ADVERBS,
    _MARKED_NOUNS,
)
"""Any other stem is a word just as it is."""

# Patterns of one morpheme, as `Unit` writes it, and what it adds. Any other morpheme only sets the tone.
_ENDINGS: list[tuple[str, list[_Mark]]] = [
    (r"[었엇였]었?/EP", [(PAST, TENSE, False)]),
    (r"[겠겟]/EP|[ᆯ을][게께]요?/E.", [(FUTURE, TENSE, False)]),
    (r"[ᆯ을]래요?/E.", [(WISH, MOOD, False)]),
    (
        r"(?:나[요여]|[ᆫ은는던]가요?|[ᆯ을]까요?|[ᆸ습]니까|느?냐|[ᆫ은는ᆯ을]지요)/E.|[니나]/EF",
        [(QUESTION, MOOD, False)],
    ),
    (r"으?(?:세[요여]|ᆸ시오|십시오)/E.|어라/E.|라/EF|렴/E.", [(REQUEST, MOOD, False)]),
    (r"[ᆸ읍]시다/E.|자/EF", [(PROPOSAL, MOOD, False)]),
    (r"[ᆫ는]?[대래]요?/EF|[ᆫ는]?다던데/E.", [(HEARSAY, MOOD, False)]),
    (r"[ᆫ는]?다[고며]/EC", [("said", LINK, False)]),
    (r"[으어]?라[고구며]/EC", [("told", LINK, False)]),
    (r"자[고며]/EC", [("proposed", LINK, False)]),
    (r"[느으]?냐[고며]/EC", [("asked", LINK, False)]),
    (r"[ᆯ으을]?려(?:[고구]?요?|다가?|니까?)/E.|고자/EC|으?려는/ETM", [(INTENT, MOOD, False)]),
    (r"어야[지만죠]?/E.", [(MUST, MOOD, False)]),
    (r"(?:으|[ᆫ는]?다|[더으]?라|자)?면/EC", [("if", LINK, False)]),
    (r"[ᆯ으을]?려면/EC", [("in order to", LINK, False)]),
    (r"(?:어|더라|라|래|[ᆯ을]지라)도/EC", [("even", LINK, False)]),
    (r"[다라]?거나/..|라?든[지가]?/..|이?나/J[CX]", [("또는", LINK, False)]),
    (r"만/JX|뿐/JX|밖에/JX", [("only", LINK, False)]),
    (r"(?:도|조차|마저)/JX", [("also", LINK, False)]),
    (r"(?:처럼|같이|마냥)/JKB", [("처럼", LINK, False)]),
    (r"(?:곤|더니|듯이?)/EC|(?:[은는]?커녕|말고|이?나마)/JX", [("", LINK, False)]),
    (r"(?:부터|까지|마다|대로|만큼|보다|치고|쯤|도록|다가|자마자|[ᆯ을]수록|던|씩)/.*", [("", LINK, False)]),
]
_PATTERNS = [(re.compile(pattern), marks) for pattern, marks in _ENDINGS]
# 습니다만 has no "only", and 했는대 is a misspelling of 했는데.
_MISREAD = {"니다/EC 만/JX": "는데/EC", "니다/EF 만/JX": "는데/EC", "/EP 는대/": "/EP 는데/"}
# The analyser takes these for connectives, except where a sentence ends.
_CLOSING = {"니": QUESTION, "나": QUESTION, "자": PROPOSAL, "라": REQUEST}
_TOPICS, _CASES = ("은", "는", "ᆫ"), ("receiver", "source", "goal")


def read_run(run: str, start: int, after: Word | None, closing: bool) -> list[Word]:
    """The words of a run of syllables that begins at `start`.

    `after` is a number or a foreign word that the run is joined to, and comes back first, with its role.
    `closing` says that a sentence ends here.
    """
    words: list[Word] = []
    units = cut_after_noun(run) if after else cut(run)
    for place, unit in enumerate(units, 1):
        end = start + unit.length
        role, marks = _ending(unit.morphemes, closing and place == len(units))
        if after and place == 1:
            words.append(after._replace(role=role))
        elif unit.lemma in _SPECIAL or unit.lemma[-1] in "없있":
            words += _stem(unit, start, end, role)
        else:
            words.append(Word(unit.lemma, NOUN if unit.kind == "bound" else unit.kind, start, end, role))
        if marks and words[-1].key != "또는":
            words += [Word(key, kind, start, end, "", optional) for key, kind, optional in marks]
        start = end
    return words


def _stem(unit: Unit, start: int, end: int, role: str) -> list[Word]:
    lemma, kind = unit.lemma, NOUN if unit.kind == "bound" else unit.kind
    marks: list[_Mark] = []
    if lemma == "아니" and unit.morphemes == "면/EC":
        lemma, kind = "또는", LINK
    elif lemma in _INDEFINITE and unit.morphemes.startswith("이/VCP ᆫ가/EC") and role != FINAL:
        return [Word(_INDEFINITE[lemma], NOUN, start, end, role, _INDEFINITE[lemma] == "무언가")]
    elif kind == VERB:
        if len(lemma) > 2 and lemma[-1] in "없있" and is_known(lemma[:-1]):
            noun = Word(lemma[:-1], NOUN, start, start + len(lemma) - 1)
            return [noun, *_stem(unit._replace(lemma=lemma[-1]), noun.end, end, role)]
        lemma, marks = _MARKED.get(lemma, (lemma.replace("없", "있"), [_NOT] * lemma.endswith("없")))
    elif found := (_MARKED_ADVERBS if kind == ADVERB else _MARKED_NOUNS).get(lemma):
        lemma, marks = "", found
    words = [Word(key, mark, start, end, role, optional) for key, mark, optional in marks]
    if not lemma:
        return words
    key = _SAME_WORD.get(kind, _SAME_WORD[NOUN]).get(lemma, lemma)
    filler = key in _FILLERS.get(unit.kind, ()) or (kind != VERB and key in _INTENSIFIERS)
    filler &= not (key in ("나", "너") and role in ("goal", CONJOINED))  # 제로 and 나랑 must stay.
    return [Word(key, FILLER if filler else kind, start, end, role), *words]


@cache
def _ending(morphemes: str, closing: bool) -> tuple[str, tuple[_Mark, ...]]:
    role, marks = "", []
    for wrong, right in _MISREAD.items():
        morphemes = morphemes.replace(wrong, right)
    for morpheme in morphemes.split():
        form, _, tag = morpheme.partition("/")
        found = next((marks for pattern, marks in _PATTERNS if pattern.fullmatch(morpheme)), [])
        marks += [(key or form, kind, optional) for key, kind, optional in found]
        if tag in ("JX", "JKS", "JKO", "JKB", "JKG", "JC"):
            # 에게는 still names the receiver.
            role = role if role in _CASES and form in _TOPICS else _particle_role(form, tag) or role
        elif tag == "ETM":
            role = {"ᆯ": DUE, "을": DUE, "ᆫ": DONE, "은": DONE}.get(form, MODIFIES)
        elif tag == "EF" or (tag == "EC" and closing):
            role = FINAL
            if tag == "EC" and form in _CLOSING:
                marks.append((_CLOSING[form], MOOD, False))
            elif morphemes in ("어/EF", "어/EC"):
                marks.append((REQUEST, MOOD, True))
        elif tag == "EC":
            role = CONNECTIVES.get(form, "")
    return role, tuple(marks)


def _particle_role(form: str, tag: str) -> str:
    if form in _TOPICS:
        return TOPIC
    if tag == "JC" or form == "하고":
        return CONJOINED
    role = ROLE_OF_PARTICLE.get({"ᆯ": "을", "서": "에서", "ᆯ로": "로"}.get(form, form), Role.PLAIN)
    return role.name.lower() if role else ""
