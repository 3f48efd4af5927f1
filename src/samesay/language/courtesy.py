"""The set phrases that open and close a message, in Korean and English."""

import re
from itertools import pairwise

import regex

from samesay.language.sentences import sentence_spans

_GREETING = r"""
    (?:hi|hiya|hello|hey|dear|greetings|good\ (?:morning|afternoon|evening|day))
    (?:\ (?:there(?!'s|\ (?:is|are|was|were|has|seems)\b)|all(?!\ (?:my|our|of|the)\b)
        |everyone|guys|team|support|customer|service|care|sir|madam|or|folks))*
    | to\ whom\ it\ may\ concern
    | 안녕하[세셔]요 | 안녕하십니까 | 반갑습니다 | 실례합니다
"""
_CLOSING = r"""
    (?:many\ )?(?:thanks|thank\ you|thx|thanx|tysm)(?:\ (?:so|very|much|a\ lot|again|in\ advance))*
    (?:\ for\ (?:your|the|any)\ (?:help|time|attention|support|assistance))?
    | (?:(?:best|kind|kindest|warm|warmest)\ )?regards | (?:yours\ )?(?:sincerely|faithfully)
    | best\ wishes | cheers | have\ a\ (?:nice|good|great)\ (?:day|weekend) | sent\ from\ my\ \w+
    | (?:(?:항상|늘|미리|정말)\ )?(?:감사합니다|감사드립니다|감사해요|고맙습니다)
    | 수고\ ?(?:하세요|하십시오|하십니다|많으십니다|많으세요) | 좋은\ 하루\ (?:되세요|보내세요)
"""
# These can also be part of a sentence that has a subject, so they count only where they stand alone.
_PLEA = r"""
    (?:i\ )?hope\ (?:you(?:\ are|[ ']re)\ (?:doing\ )?well|this\ \w+\ finds\ you\ well)
    | (?:i\ )?look(?:ing)?\ forward\ to\ (?:hearing\ from\ you|your\ \w+)
    | (?:please|pls|plz)\ (?:help|advise)(?:\ me)? | help(?:\ me)?\ please
    | any\ (?:help|advice)\ (?:is\ |would\ be\ )?(?:much\ |greatly\ )?appreciated
    | (?:빠른\ )?(?:답변|확인|잘)\ ?부탁\ ?(?:드립니다|드려요|드릴게요|합니다|해요) | 문의\ ?드립니다
"""
_ALONE = rf"""
    {_PLEA} | best | dear(?:\ \w+){{1,3}}
    | (?:\w+\ )?(?:담당자|상담원|고객)님께? | (?:\w+\ ){{1,2}}(?:드림|올림) | (?:\w+\ ){{0,2}}\w+\ ?에서\ 보냄
"""
_ENDED = """[.!?~,)"요다줘까니냐야어해래죠봐돼라데네오]"""
_ADDRESSEE = "(?:사장|담당자|상담원|판매자|선생)님"
ASIDES = rf"""
    (?:(?<![a-z]\ )|(?<=hi\ )|(?<=hello\ )|(?<=hey\ ))(?:{_GREETING})(?!\w)(?<!dear)
    | (?:^|(?<={_ENDED})|(?<={_ENDED}\ ))(?:{_CLOSING})(?!\w|\ for|\ to)
    | (?<=[a-z]\ )(?:{_CLOSING})(?!\w|[ -](?!please|and\b|{_CLOSING})[a-z])
    | (?<=[.!?,~]\ )(?:{_PLEA}|ty|tia|help)(?=[.!?]|\W*$|\W+than[kx])
    | (?:(?:i\ have\ a\ |just\ a\ )?quick|i\ have\ a)\ question(?=[:,.!]|\ -)
    | {_ADDRESSEE},?\ ?안녕하세[요여용] | (?<=안녕하세요[ ]){_ADDRESSEE}\b
    | excuse\ me | sorry(?:\ to\ bother\ you|(?=,|\ but))
    | 실례(?:지만|합니다만) | (?:죄송|미안)\ ?(?:하지만|한데요?|합니다만) | 안녕\ ?하세[요여용]
    | 수고가\ 많으십니다 | ^(?:죄송합니다|문의\ ?드립니다|(?:담당자|고객)님)(?=[.,!])
"""
"""A verbose pattern of the courtesies that a lower-case text says the same without.

Inside a sentence they are words like any other: "a thank you card", "the Hello Kitty mug".
"""

ASIDE_HINT = re.compile(
    r"\b(?:hi|hiya|hello|hey|dear|greetings|good|concern|excuse|sorry|than[kx]s?|thx|ty|tysm|tia|regards|sincerely"
    r"|faithfully|wishes|cheers|nice|great|sent|hope|forward|help|advi[sc]e|question)\b"
    r"|안녕|반갑|실례|죄송|미안|감사|고맙|수고|하루|드립|부탁|님"
)
"""One word of each of those matches this."""

_COURTESY = regex.compile(rf"(?x){_GREETING}|{_CLOSING}|{_ALONE}")
# People leave the stops out: a phrase also ends at a formula, a Korean verb's final form, or a label.
_CUT = regex.compile(
    rf"""(?xi)
    \b(?P<formula>{_GREETING}|{_CLOSING})\b\W*+
    | (?:니다|[어아해세네데에예나가까]요)(?!\w)[^\w\s]*+\s\W*+
    | [:\]]\s++ | (?<=\s)(?=--|[|—]\s)
    """
)
_WORD = regex.compile(r"\w+")


def phrase_spans(text: str) -> list[tuple[int, int]]:
    """The sentences of a message, cut further so that each greeting or closing stands alone."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        cuts = {start, end}
        for found in _CUT.finditer(text, start, end):
            cuts |= set(found.span()) if found["formula"] else {found.end()}
        spans += pairwise(sorted(cuts))
    return spans


def wording(phrase: str) -> str:
    """The words of a phrase, without regard to case or punctuation."""
    return " ".join(_WORD.findall(phrase.casefold()))


def is_courtesy(words: str) -> bool:
    """Whether a phrase's `wording` is a formula and nothing else."""
    return bool(_COURTESY.fullmatch(words))
