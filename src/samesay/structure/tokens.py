"""Cutting informal text into tokens, keeping the marks that carry its structure."""

import html
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count

import numpy as np
import regex

from samesay.language.spacing import respace
from samesay.prepared import Ragged

TOKEN = regex.compile(
    r"""(?x)
    (?:[A-Za-z]++ | \d++(?:[.,:]\d++){0,3}+%?)?[가-힣]+           # with its particle: iPhone을, 3시에
    | (?:https?://|www\.)\S+
    | [@\#][A-Za-z][A-Za-z0-9_]*
    | (?:<|&lt;)/?3+(?!\d)                                      # hearts
    | (?:[Tt][._]+[Tt] | [oO0]_+[oO0] | [xX]D+ | D:)(?!\w)      # faces drawn with letters
    | [-^;@*=]_+[-^;@*=] | (?:>|&gt;)[._]*(?:<|&lt;) | \^[-.oㅡ]?\^+ | -\.- | ;;+
    | [:;=]['^o-]?(?:[)(\]\[]+ | [/\\|*DPpOoSs]+(?!\w) | (?<!\d.)3(?!\w))
    | &(?:quot|amp|lt|gt);
    | [ㅠㅜ]+(?:[._][ㅠㅜ]+)? | ㅡ[._,]?ㅡ+ | [ㄱ-ㅛㅝ-ㅟㅢㅣ]+
    | \d+(?:[.,:]\d+)*(?:[a-z]{1,2}\b)?
    | (?<=[\w ])['’](?i:s|m|d|re|ve|ll)\b
    | [\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*                   # scripts without spaces
    | (?:[^\W\d_\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}\ufe0f\u200d])+(?:['’][tT]\b|\d+)?
    | [!?]+ | [.…]+ | ,+ | ~+ | -+ | ``|'' | [♥♡❤]+\ufe0f?
    | \p{Regional_Indicator}{2}                                 # flags, on which \X is quadratic
    | (?=\S)\X
    """
)

# Both match spellings.
GLAD_FACE = regex.compile(
    r"[:;=]['^o-]?[)\]dp3]+|<3+|xd+|\^.?\^|♥+|ㅎㅎ|[😀😃😄😁😆😊☺🙂😉😍🥰😘🤩🤗😎😂🤣🥳👍👏🙌🎉💕💖💙💜💛💚]"
)
UNHAPPY_FACE = regex.compile(
    r"[:;=]['^o-]?[(\[/\\|s]+|</3+|d:|-[_.]+-|t[._]+t|>[._]*<|;;|ㅡ.?ㅡ|[🙁☹😕😞😔😟😣😖😫😩😢😭😒🙄😤😠😡🤬🤮💔👎]"
)

_STRETCHED = regex.compile(r"(\D)\1{2,}")
_DOUBLED = regex.compile(r"(\D)\1+")
_SAME_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..", "♡": "♥", "❤": "♥", "ㅜ": "ㅠ"}
)
_VARIATIONS = regex.compile(r"[\ufe0f\p{Emoji_Modifier}]")
_DIGITS = regex.compile(r"\d+")
_LONGEST_WORD = 40
_SHORTEST_UNSPACED = 5
_LAST_LATIN = "\u024f"


def new_numbering() -> dict[str, int]:
    """Gives each new string the next number from 1. Number 0 is the edge of a text."""
    return defaultdict(count(1).__next__)


def number_tokens(texts: Iterable[str], numbers: dict[str, int]) -> np.ndarray:
    """The numbers of the tokens of normalised texts, end to end, with an edge around each text."""
    stream = [0]
    for text in texts:
        stream += map(numbers.__getitem__, TOKEN.findall(text))
        stream.append(0)
    return np.array(stream, np.int32)


def restore_spaces(tokens: Collection[str]) -> list[list[str]]:
    """The words of each token: itself, unless it is Korean that was typed without its spaces."""
    long = [token for token in tokens if len(token) >= _SHORTEST_UNSPACED and is_hangul(token[0])]
    spaced = dict(zip(long, respace(long), strict=True))
    return [spaced[token].split(" ") if token in spaced else [token] for token in tokens]


def number_words(tokens: Collection[str]) -> tuple[list[str], Ragged]:
    """The distinct words of these tokens, and the numbers of the edge and of each token's words."""
    numbers, split = new_numbering(), restore_spaces(tokens)
    found = np.array([0, *(numbers[word] for words in split for word in words)], np.int32)
    return list(numbers), Ragged.from_lengths(found, [1, *map(len, split)])


def word_places(text: str) -> list[tuple[int, int]]:
    """The start and end of each word that is compared."""
    tokens, places = list(TOKEN.finditer(text)), []
    for token, words in zip(tokens, restore_spaces([token[0] for token in tokens]), strict=True):
        start = token.start()
        for word in words:
            places.append((start, start := start + len(word)))
    return places


def is_hangul(token: str) -> bool:
    """Whether the token ends in a Korean syllable."""
    return "가" <= token[-1] <= "힣"


def spelling(token: str) -> str:
    """The form under which two tokens are the same word: `SOOOO` and `sooo` are, `so` is not."""
    if "가" <= token[0] <= "힣":
        return token
    if not token.isalpha():
        token = _VARIATIONS.sub("", html.unescape(token)) or token
        if token in ("``", "''"):
            return '"'
    token = token.casefold().translate(_SAME_MARKS)
    return _STRETCHED.sub(r"\1\1\1" if token.isalpha() and token < "ㄱ" else r"\1\1", token)


def frame_form(word: str) -> str:
    """What a spelling gives to a frame: for Korean its ending, of which a last 요 or 다 tells little."""
    return word if not is_hangul(word) else word[-2:] if word[-1] in "요다" else word[-1]


def relatives(word: str) -> list[str]:
    """Spellings whose vector can stand in for an unseen word, the closest first."""
    if len(word) > _LONGEST_WORD or is_hangul(word):
        return []
    if GLAD_FACE.fullmatch(word):
        return [";)", ":)", "^^", "😊"]
    if UNHAPPY_FACE.fullmatch(word):
        return [":'(", ":(", "-_-", "😞"]
    bare = word.lstrip("#")
    plain = "".join(c for c in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(c))
    forms = [bare, _STRETCHED.sub(r"\1", bare), _STRETCHED.sub(r"\1\1", bare), _DOUBLED.sub(r"\1", bare)]
    forms += [plain, bare.replace("'", "")]
    if bare[:1].isalpha():
        forms.append(bare.rstrip("0123456789"))
    return forms


def shapes(token: str) -> list[str]:
    """Classes of rare words that the token falls in, the narrowest first. Each class has its own vectors."""
    if token.startswith(("http://", "https://", "www.")):
        found = ["link"]
    elif is_hangul(token):
        found = [*_endings(plain_digits(token), 3, 0), "hangul"]
    elif token[0] in "@#" and len(token) > 1:
        found = [token[0]]
    elif token[0].isdigit():
        found = ["number"]
    elif not token[0].isalpha():
        found = ["mark"]
    elif token[0] > _LAST_LATIN:
        found = _endings(token, 3, 2)  # No wider class, or any two texts in an unknown script would be alike.
    elif token.isupper():
        found = ["capitals", "word"]
    elif token[0].isupper():
        found = ["name", "word"]
    else:
        found = [*_endings(token, 4, 2), "word"]
    return [f"< {shape}>" for shape in found]


def _endings(token: str, longest: int, shortest_stem: int) -> list[str]:
    return ["*" + token[-size:] for size in range(min(longest, len(token) - shortest_stem), 0, -1)]


def plain_digits(word: str) -> str:
    """One number fills a slot as well as another."""
    return _DIGITS.sub("0", word) if word[0].isdigit() else word
