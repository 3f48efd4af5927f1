"""Cutting informal text into tokens, keeping the marks that carry its structure."""

import html
import unicodedata

import regex

TOKEN = regex.compile(
    r"""(?x)
    [가-힣]+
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
_DIGIT = regex.compile(r"\d")
_LONGEST_WORD = 40


def is_hangul(token: str) -> bool:
    """Whether the token is a run of Korean syllables, or a piece of one."""
    return "가" <= token[-1] <= "힣"


def spelling(token: str) -> str:
    """The form under which two tokens are the same word: `SOOOO` and `sooo` are, `so` is not."""
    if not token.isalpha():
        token = _VARIATIONS.sub("", html.unescape(token)) or token
        if token in ("``", "''"):
            return '"'
    token = token.casefold().translate(_SAME_MARKS)
    return _STRETCHED.sub(r"\1\1\1" if token.isalpha() and token < "ㄱ" else r"\1\1", token)


def relatives(word: str) -> list[str]:
    """Spellings whose vector can stand in for an unseen word, the closest first."""
    if len(word) > _LONGEST_WORD:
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
        forms += [bare.rstrip("0123456789"), bare + "s"]
        forms += [bare[:-cut] for cut in (1, 2, 3) if len(bare) - cut >= 3 + cut]
    return forms


def shapes(token: str) -> list[str]:
    """Classes of rare words that the token falls in, the narrowest first. Each class has its own vectors."""
    if token.startswith(("http://", "https://", "www.")):
        found = ["link"]
    elif token[0] in "@#" and len(token) > 1:
        found = [token[0]]
    elif token[0].isdigit():
        found = [_DIGIT.sub("0", token[:8].lower()), "number"]
    elif is_hangul(token):
        found = ["ending" if token[0] == "-" else "hangul"]
    elif not token[0].isalpha():
        found = ["mark"]
    elif token.isupper():
        found = ["capitals", "word"]
    elif token[0].isupper():
        found = ["name", "word"]
    else:
        found = ["*" + token[-3:], "*" + token[-2:], "*" + token[-1:], "word"]
    return [f"< {shape}>" for shape in found]
