"""The few closed classes of words that set a text's purpose, whatever its topic."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

(
    PLAIN,
    QUESTION_WORD,
    KOREAN_QUESTION_WORD,
    QUESTION_MARK,
    CHOICE,
    COMPANION,
    NEGATION,
    CONTRAST,
    PROHIBITION,
) = range(9)
"""The classes from `NEGATION` on all negate."""

# Each group's number is its class. Korean entries match pieces, as `split_hangul` writes them.
_MARKER = regex.compile(
    r"""(?x)
    (what | who | whom | whose | which | where | when | why | how)
    | (왜 | (?:누구|누가|언제|어디|어딘|어딨|어느|어떤|어떻|어떠|어때|어땠|무엇|뭐|뭘|뭔|무슨|몇|며칠|얼마).*)
    | ([!?]*\?!* | ？)
    | (or | 아니면? | 혹은 | 또는 | -?중 | 중에.?)
    | (-랑 | 이랑 | -과 | -와)
    | (not | no | never | cannot | .*n't | (?:do|does|did|ca|is|are|was|wo|could|would|have)nt
       | 안 | 못 | (?:-|하?지)?않(?!고).*)
    | (instead | (?:하?지)?[말않]고 | 아니라 | 대신.? | 보다 | 보단)
    | (금지 | 삼가 | 자제 | 안[돼되됩된].* | -?마 | 하?지[마말]
       | (?:하?지)?[말마맙](?:자|아.*|라|라고|세요|십시오|시다?|것|도록))
    """
)

# The last syllables of Korean questions. The first also ends a question inside a sentence: 올지 알려줘.
_QUESTION_ENDINGS = "지까야니요가나래냐"
_INDIRECT = 1


def marker(word: str) -> int:
    """The class of a spelling or Korean piece."""
    found = _MARKER.fullmatch(word)
    return (found and found.lastindex) or PLAIN


def token_markers(words: Sequence[str]) -> list[int]:
    """The class of each word of one token. Lone syllables in a row spell a rare word: 안개 is no negation."""
    spelt = [len(word.lstrip("-")) == 1 and after[0] == "-" for word, after in pairwise(words)]
    return [PLAIN if inside else marker(word) for word, inside in zip(words, [*spelt, False], strict=True)]


def question_ending(last_piece: str) -> int:
    """A number for the way that a token ends, or 0 if no question ends so. Alone, -가 marks a subject."""
    return 0 if last_piece == "-가" else _QUESTION_ENDINGS.find(last_piece[-1]) + 1


def in_context(markers: np.ndarray, endings: np.ndarray, text: np.ndarray) -> np.ndarray:
    """The classes of words in their texts, given the number of each word's text."""

    def anywhere(found: np.ndarray) -> np.ndarray:
        return np.bincount(text, found)[text] > 0

    opening = np.diff(text, prepend=-1) > 0
    punctuated = anywhere(markers == QUESTION_MARK)

    # A question that repeats its ending offers a choice: 갈까 말까?
    candidates = np.flatnonzero((markers == PLAIN) & np.where(punctuated, endings > 0, endings == _INDIRECT))
    _, firsts = np.unique(
        text[candidates] * (len(_QUESTION_ENDINGS) + 1) + endings[candidates], return_index=True
    )
    markers = markers.copy()
    markers[np.delete(candidates, firsts)] = CHOICE

    # Outside a question, "who" opens a clause and "or" is just a word.
    asking = punctuated | anywhere(
        (opening & (markers == QUESTION_WORD)) | (markers == KOREAN_QUESTION_WORD) | (endings == _INDIRECT)
    )
    markers[~asking & (markers < NEGATION)] = PLAIN
    return markers
