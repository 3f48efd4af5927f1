"""What people call their columns, in English and Korean."""

import re
from collections.abc import Sequence

from samesay.files.cells import folded


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


TEXT = _words(
    "text texts sentence sentences sent question questions query q utterance review comment content body "
    "message tweet document doc phrase inquiry prompt post "
    "텍스트 문장 질문 질의 문의 내용 본문 리뷰 댓글 발화 문서 메시지 후기 의견 민원"
)
LABEL = _words("label labels goldlabel 라벨 레이블")
CLASS = LABEL | _words(
    "class category intent intention topic tag type sentiment genre "
    "분류 범주 카테고리 의도 주제 유형 태그 감정 감성 구분 클래스"
)
RATING = LABEL | _words(
    "score rating similarity sim gold relatedness relatednessscore similarityscore isduplicate duplicate "
    "isparaphrase quality 점수 유사도 평점 정답 유사도점수 중복여부"
)
BOOKKEEPING = _words(
    "id idx index no num number guid uuid pairid qid key row date time year url filename user author name "
    "timestamp 번호 순번 연번 아이디 날짜 일시 연도 작성자 작성일 이름 타임스탬프"
)
PAIRS = (
    ("left", "right"),
    ("a", "b"),
    ("s1", "s2"),
    ("first", "second"),
    ("premise", "hypothesis"),
    ("source", "target"),
    ("src", "tgt"),
    ("reference", "candidate"),
    ("reference", "hypothesis"),
    ("reference", "prediction"),
    ("original", "paraphrase"),
    ("anchor", "positive"),
    ("왼쪽", "오른쪽"),
    ("전제", "가설"),
    ("원문", "번역문"),
    ("원문", "비교문"),
    ("기준문장", "비교문장"),
    ("첫번째문장", "두번째문장"),
)
SURVEY_ANSWER = _words("response openendedresponse")
"""What SurveyMonkey writes under a question, in the second row of its header."""
STATE = _words("status state stage priority 상태 단계 여부 우선순위")
ADDED = re.compile(
    r"(samesay_)?((hit|match)(_.*)?|matched|kept_(text|shard)|differs_in|nearest_(text|label)"
    r"|representative|keywords)"
)
"""Columns of words that samesay's commands add, which a later command must not take for the user's."""
SIDES = (("1", "2"), ("a", "b"), ("left", "right"))

_OTHER = _words(
    "answer title subject summary description comments note notes memo column 답변 제목 설명 비고 메모"
)
# These mark a header, but do not rival a column called `text`.
_MORE_TEXT = _words("feedback queries utterances reviews messages tweets 피드백 문의사항 건의사항")
_AUTHORS = _words("customer user 고객 사용자")
_ASIDE = re.compile(r"(?<=\S)\s*[(\[].*[)\]]\W*$")
# Too likely as the first word of a list to mark a header.
_PLAIN_WORDS = _words("a b no left right first second positive")
_KNOWN = (
    TEXT | CLASS | RATING | BOOKKEEPING | _OTHER | _MORE_TEXT | {name for pair in PAIRS for name in pair}
) - _PLAIN_WORDS
_COMPOUNDS = {author + text for author in _AUTHORS for text in TEXT | _MORE_TEXT} | {
    f"{kind}내용" for kind in TEXT | {"상담", "접수"}
}


def key(name: str) -> str:
    """A name without case, spaces and punctuation: `Sentence 1` and `sentence_1` are the same."""
    return re.sub(r"[\W_]+", "", folded(name))


def ends_in(name: str, names: frozenset[str]) -> bool:
    """Whether the last word of a name, as in `review_text` or `상담내용`, is one of `names`."""
    words = re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    last = words[-1] if words else ""
    return last in names or (not last.isascii() and last.endswith(tuple(names)))


def is_column_name(cell: object) -> bool:
    """Whether a cell is a well-known column name, as in `text`, `text2` or `text (en)`."""
    if not isinstance(cell, str) or len(cell) > 40 or cell.rstrip().endswith(("?", "!")):
        return False
    name = key(_ASIDE.sub("", cell))
    numbered = re.fullmatch(r"(.{2,}?)(?:\d|a|b)|(q)\d", name)
    return name in _KNOWN or name in _COMPOUNDS or bool(numbered and (numbered[1] or numbered[2]) in _KNOWN)


def mark_names(row: Sequence[object]) -> list[bool]:
    """For each cell, whether it is a column name, or one of two such as `left` and `right`."""
    keys = [key(cell) if isinstance(cell, str) and len(cell) <= 40 else "" for cell in row]
    paired = {name for pair in PAIRS if set(pair) <= set(keys) for name in pair}
    return [name in paired or is_column_name(cell) for name, cell in zip(keys, row, strict=True)]
