"""Where the sentences of a Korean or English document start and end."""

import regex

from samesay.parallel import checkpoint

_NUMBERING = r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[가나다라마바사아자차카타파하])[.)]"
_MARKER = rf"(?:[-*+•·▪◦○●■□※>]+|\#{{1,6}}|{_NUMBERING})[^\S\n]+|[①-⑳]"
_LIST_MARKERS = regex.compile(rf"\s*(?:(?:{_MARKER})\s*)*")
_STARTS_AN_ITEM = regex.compile(rf"\s*(?:{_MARKER}|\|)")
_LINE = regex.compile(r"[^\n\r\v\f\u2028\u2029]*(?:\r\n|[\n\r\v\f\u2028\u2029]|\Z)")
_STOP = regex.compile(
    r"""(?x)
    (?<![.!?…])[.!?…]++ (?: ["'”’)\]]++ (?=\s++\P{Ll}) | (?=\s) )
    | (?<=[다요죠까])[.!?]++ (?=\p{Hangul})
    | [。！？]++ [」』”’)]*+
    """
)
# Read backwards from a full stop: titles, initials, and the parts of a date such as "2024. 3. 1."
_ABBREVIATION = regex.compile(
    r"""(?xr)
    \b(?: (?i: mrs?|ms|dr|prof|sr|jr|st|mt|vs|cf|fig|approx|e\.g|i\.e|u\.s|gen|gov|sen|rep) | \p{Lu}
    | \d{4}\.\ ?\d\d?(?:\.\ ?\d\d?)? )\.
    """
)
# These end a sentence only before a capital.
_MAYBE_ABBREVIATION = regex.compile(
    r"(?ir)\b(?:no|nos|vol|art|sec|pp?|etc|al|inc|ltd|co|corp|[ap]\.m|jan|feb|aug|sept?|oct|nov|dec|\d{4})\."
)
_GOES_ON = regex.compile(r"\s*[\p{Ll}\d(]")
_WORDY = regex.compile(r"[\p{L}\p{N}\p{Extended_Pictographic}]")
# A line this long, in bytes, may have been cut to fit a page. Hangul is wide, and takes more bytes too.
_WRAPPED_FROM, _MOST_LINES = 50, 5
_FINISHED_LINE = regex.compile(r"(?r)(?:[.!?:。！？|]|니다|[요죠까])\W*")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, heading and list item, without its bullet or number."""
    spans = []
    for start, end in _paragraphs(text):
        checkpoint()
        start = _LIST_MARKERS.match(text, start, end).end()  # type: ignore[union-attr]
        stops = [stop.end() for stop in _STOP.finditer(text, start, end) if _ends(text, stop.end())]
        for first, last in zip([start, *stops], [*stops, end], strict=True):
            piece = text[first:last]
            if _WORDY.search(piece):
                spans.append((last - len(piece.lstrip()), first + len(piece.rstrip())))
    return spans


def _ends(text: str, stop: int) -> bool:
    if _ABBREVIATION.match(text, 0, stop):
        return False
    return not (_MAYBE_ABBREVIATION.match(text, 0, stop) and _GOES_ON.match(text, stop))


def _paragraphs(text: str) -> list[tuple[int, int]]:
    """Lines, with those joined that were wrapped in the middle of a sentence.

    A list of texts, one to a line, may lack stops too; but a wrapped sentence soon reaches one.
    """
    paragraphs: list[tuple[int, int]] = []
    lines_to_stop = _MOST_LINES
    for line in reversed(list(_LINE.finditer(text))):
        words = line[0].strip()
        if lines_to_stop < _MOST_LINES and _is_cut_short(words):
            paragraphs[-1] = line.start(), paragraphs[-1][1]
            lines_to_stop += 1
        else:
            paragraphs.append(line.span())
            lines_to_stop = _MOST_LINES
        if _STARTS_AN_ITEM.match(words):
            lines_to_stop = _MOST_LINES
        elif _STOP.search(words + " "):
            lines_to_stop = 0
    return paragraphs[::-1]


def _is_cut_short(line: str) -> bool:
    long = len(line.encode(errors="replace")) >= _WRAPPED_FROM
    return long and not line.startswith("#") and not _FINISHED_LINE.match(line)
