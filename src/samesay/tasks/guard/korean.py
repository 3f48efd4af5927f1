"""Korean words: their stems, which are names, and what particles make of them."""

import re
from functools import lru_cache

from samesay.language.roles import Role, stem_and_role
from samesay.tasks.guard.lexicon import SURNAMES, lexicon
from samesay.tasks.guard.words import ACTIVE, PASSIVE, UNMARKED, Kind, Word

_LONGEST_STEM, _LONGEST_ENDING, _LONGEST_RUN = 8, 8, 40
_ONE_WORD = {
    form: forms.split()[0]
    for forms in ("나 내 저 제 난 날", "우리 저희", "너 네 니 당신 넌 널", "남자 남성", "여자 여성")
    for form in forms.split()
}
_LIGHT_VERBS = frozenset({"있", "없", "하", "되", "않", "말", "못하", "아니", "같", "싶"})
_JOINED_VERBS = _LIGHT_VERBS | {"주", "보", "오", "좋", "많", "먹", "받", "나오"}
_ACTIVE = re.compile("[하했해한할합함](?!테)")
_PASSIVE = re.compile("당[하했해한할합함]|받")
_OTHER_VERB = re.compile("[되됐돼된될됩됨]|시[키켜켰킨킬킵]")
# Endings whose first sound closes the stem's last syllable, as in 바꿉니다, 바꾼다 and 바꿀까요.
_FUSED_ENDING = re.compile("(.)(니다|니까|시다|다|[게까래]요?)$")
_FUSED_CONSONANTS = {"니": 17, "시": 17, "다": 4, "게": 8, "까": 8, "래": 8}
_AFTER_PARTICLE = re.compile("(?<=[게테께서로에지터])[는도만]$|(?<=보다)[는도]$")
# What may follow an unknown word. Particles agree with its last sound, which keeps 가을 and 하은 whole.
_AFTER_NAME = re.compile(
    r"""(?x) (?:씨|님|들)?
    (?: (?P<closed>이?(?:은|을|과|으로|이)|이(?:가|는|를|랑|나|라고|다|에요|었다|야))
      | (?P<open>가|는|를|와|랑|라고|예요|였다|야)
      | (?:이?(?:에게|한테)서?|께서?|에서|에|로|부터|까지|보다|처럼)[는도의]? | 이?의 | 도 | 입니다 )?"""
)


# Alone, most surnames are ordinary words too.
SURNAME_BEFORE_TITLE = re.compile(
    rf"(?<![가-힣])[{''.join(sorted(SURNAMES))}]"
    r"(?= ?(?:씨|대리|[과부팀]장|교수|선생)"
    r"| (?:[군양]\b|[차실사회원]장|주임|이사|대표|박사|기자|의원|감독|선수|작가))"
)


@lru_cache(maxsize=32_768)
def read_run(run: str) -> tuple[Word, ...]:
    """The words in a run of syllables: several if it is a compound or was typed without spaces."""
    if len(run) > _LONGEST_RUN:
        return (Word(run, Kind.RARE),)
    if fused := _FUSED_ENDING.search(run):
        last = ord(fused[1])
        if _FUSED_CONSONANTS[fused[2][0]] == (consonant := (last - ord("가")) % 28):
            words = _known(run[: fused.start()] + chr(last - consonant) + "고", True)
            if words and words[-1].kind is Kind.VERB:
                return words
    return _known(run, True) or (_unknown(run),)


@lru_cache(maxsize=4096)
def role_of(ending: str) -> str:
    if ending.removeprefix("들") in ("도", "만"):
        return UNMARKED
    role = stem_and_role("가" + _AFTER_PARTICLE.sub("", ending))[1]
    return role.name.lower() if role > Role.KOREAN else ""


def is_ending(run: str) -> bool:
    """Whether syllables that follow a number or a foreign word belong to it."""
    return bool(_AFTER_NAME.fullmatch(run))


@lru_cache(maxsize=8192)
def _known(run: str, first: bool) -> tuple[Word, ...]:
    """The reading with the fewest words and names, then the longest first stem. Empty if there is none."""
    words = lexicon()
    readings = []
    for cut in range(min(len(run), _LONGEST_STEM), 0, -1):
        stem, rest = run[:cut], run[cut:]
        # One syllable is a noun or a verb by chance, so only a particle can make it the noun.
        for kind in _kinds(stem)[:: -1 if cut == 1 and rest and not role_of(rest) else 1]:
            endings = words.verb_endings if kind is Kind.VERB else words.noun_endings
            if not rest or rest in endings:
                # One syllable at the end of a compound is as likely the end of a name.
                if first or cut > 1 or (rest and kind is Kind.VERB and words.verbs[stem] in _JOINED_VERBS):
                    return (_word(stem, kind, rest),)
                continue
            for length in range(min(len(rest) - 1, _LONGEST_ENDING), -1, -1):
                joins = (
                    rest[:length] in endings
                    if length
                    else kind is not Kind.VERB and (cut > 1 or stem in "안못잘")
                )
                if joins and (first or cut + length > 1) and (others := _known(rest[length:], False)):
                    readings.append(
                        (_word(stem, kind, rest if _PASSIVE.match(rest) else rest[:length]), *others)
                    )
    return min(readings, key=lambda found: sum(1 + (word.kind is Kind.NAME) for word in found), default=())


def _kinds(stem: str) -> list[Kind]:
    words = lexicon()
    full_name = len(stem) == 3 and stem[0] in SURNAMES and stem[1:] in words.given_names
    if stem in _ONE_WORD or stem in words.nouns:
        kinds = [Kind.NOUN]
    elif stem in words.fillers:
        kinds = [Kind.FILLER]
    else:
        named = stem in words.names or (full_name and stem not in words.not_names)
        kinds = [Kind.NAME] if named and stem not in words.verbs else []
    return [*kinds, Kind.VERB] if stem in words.verbs else kinds


def _word(stem: str, kind: Kind, ending: str) -> Word:
    if kind is Kind.VERB:
        plain = lexicon().verbs[stem]
        return Word(plain, Kind.FILLER if plain in _LIGHT_VERBS else kind)
    if kind is Kind.NOUN:
        for pattern, voice in ((_ACTIVE, ACTIVE), (_PASSIVE, PASSIVE), (_OTHER_VERB, "")):
            if pattern.match(ending):
                return Word(stem, Kind.VERB, voice)
    if kind is Kind.FILLER and role_of(ending) and (len(stem) > 1 or stem in "원엔불"):
        kind = Kind.NOUN  # A bound noun, such as 달러, with a part of its own.
    if stem == "그" and ending:
        return Word("그들" if ending[0] == "들" else stem, Kind.NOUN, role_of(ending))
    return Word(_ONE_WORD.get(stem, stem), kind, role_of(ending))


def _unknown(run: str) -> Word:
    for cut in range(min(2, len(run)), len(run)):
        if found := _AFTER_NAME.fullmatch(run, cut):
            closed = (
                ord(run[(found.start(found.lastgroup) if found.lastgroup else cut) - 1]) - ord("가")
            ) % 28 > 0
            if found.lastgroup in (None, "closed" if closed else "open"):
                return Word(run[:cut], Kind.RARE, role_of(run[cut:]))
    return Word(run, Kind.RARE)
