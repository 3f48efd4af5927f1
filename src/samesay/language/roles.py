"""The little grammar that word order needs: a word's stem, and the role that its form gives it."""

from enum import IntEnum
from functools import lru_cache
from zlib import crc32


class Role(IntEnum):
    PLAIN = 0
    SLIGHT = 1
    """Punctuation and articles, whose places say nothing of who did what."""

    CONNECTOR = 2
    """And, or, a comma: what stands on either side may trade places."""

    AGENT_MARK = 3
    """The "by" of a passive, which trades places without changing who did what."""

    KOREAN = 4
    """A Korean word with no case particle."""

    CONJOINED = 5
    SUBJECT = 6
    OBJECT = 7
    RECEIVER = 8
    SOURCE = 9
    GOAL = 10
    STANDARD = 11
    OWNER = 12


ROLE_MASK, NAME_FLAG, STEM_SHIFT = 15, 16, 5

_PARTICLES = {
    Role.CONJOINED: "와 과 이랑 랑 이나",
    Role.SUBJECT: "이 가 은 는 께서 께서는",
    Role.OBJECT: "을 를",
    Role.RECEIVER: "에게 한테 께",
    Role.SOURCE: "에서 부터 에서부터 로부터 으로부터 에게서 한테서",
    Role.GOAL: "로 으로 까지 에",
    Role.STANDARD: "보다",
    Role.OWNER: "의",
}
ROLE_OF_PARTICLE = {
    particle: role for role, particles in _PARTICLES.items() for particle in particles.split()
}
_PARTICLES_BY_END = {
    end: sorted((particle for particle in ROLE_OF_PARTICLE if particle[-1] == end), key=len, reverse=True)
    for end in {particle[-1] for particle in ROLE_OF_PARTICLE}
}
_ROLE_OF_WORD = dict.fromkeys(
    ["and", "or", "nor", "vs", "versus", ",", "&", "/", "및", "또는", "그리고", "혹은", "아니면"],
    Role.CONNECTOR,
)
_ROLE_OF_WORD |= dict.fromkeys(["a", "an", "the"], Role.SLIGHT) | {"by": Role.AGENT_MARK}
# Pronouns change their stem with their role, and are still the same person.
_PRONOUNS = {
    "me": "i",
    "him": "he",
    "her": "she",
    "us": "we",
    "them": "they",
    "내": "나",
    "제": "저",
    "네": "너",
}


def stem_and_role(word: str) -> tuple[str, Role]:
    word = word.casefold()
    if word in _ROLE_OF_WORD:
        return word, _ROLE_OF_WORD[word]
    if not "가" <= word[-1] <= "힣":
        return word, Role.PLAIN if word[0].isalnum() else Role.SLIGHT
    for particle in _PARTICLES_BY_END.get(word[-1], ()):
        if word.endswith(particle, 1):
            return word[: -len(particle)], ROLE_OF_PARTICLE[particle]
    return word, Role.KOREAN


@lru_cache(maxsize=65_536)
def word_tag(word: str) -> int:
    """A non-zero 32-bit code: a hash of the stem, a flag for a capital or a digit, and the role."""
    stem, role = stem_and_role(word)
    stem = _PRONOUNS.get(stem, stem)
    name = NAME_FLAG if word[0].isupper() or word[0].isdigit() else 0
    return (crc32(stem.encode()) >> STEM_SHIFT | 1) << STEM_SHIFT | name | role
