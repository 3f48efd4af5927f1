"""What one cell holds, whichever format it came from."""

import base64
import datetime
import json
import math
import re
import unicodedata
from numbers import Number
from operator import length_hint
from typing import Any, NamedTuple

Cell = Any
"""A string, a value of the file's own type, or None where the file has nothing."""

Row = list[Cell]
NumberedRow = tuple[int, Row]


class Style(NamedTuple):
    """What a workbook knows of a cell besides its value, and a written workbook gets back."""

    number_format: str | int | None = None
    link: str | None = None


RowStyles = tuple[Style | None, ...]
"""By column, as far as the last cell that has one."""


class Formula(str):
    """A formula that was saved without its value."""


EXACT_INTEGERS = 10**15
"""A spreadsheet keeps every digit of a whole number below this."""

_NUMBER = re.compile(r"([-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d+)?) ?(%|점)?", re.ASCII)
_SENTENCE_END = re.compile(r"(?:[?!]|[^\W\d]\.|[요다까죠])$")
_YES = "true yes y t o same similar duplicate paraphrase 예 네 참 같음 유사".split()
_NO = "false no n f x different dissimilar 아니오 아니요 거짓 다름 비유사".split()
_ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def is_blank(cell: Cell) -> bool:
    return not cell.strip() if isinstance(cell, str) else is_missing(cell)


def ends_as_sentence(cell: Cell) -> bool:
    return bool(_SENTENCE_END.search(as_text(cell).strip()[-2:]))


def row_size(row: Row) -> int:
    """About how many characters a row holds."""
    return len(row) + sum(map(length_hint, row))


def as_text(cell: Cell) -> str:
    """The cell as a text file shows it. A missing one is empty."""
    if isinstance(cell, str):
        return cell
    if is_missing(cell):
        return ""
    if isinstance(cell, (list, dict)):
        return json.dumps(as_json(cell), ensure_ascii=False)
    return base64.b64encode(cell).decode() if isinstance(cell, bytes) else str(cell)


def as_unicode(cell: Cell) -> str:
    """`as_text`, with half an emoji, which JSON can hold and UTF-8 cannot, spelt as an escape."""
    return as_text(cell).encode(errors="backslashreplace").decode()


def as_json(cell: Cell) -> Any:
    """The cell as a value that strict JSON can hold."""
    if cell is None or isinstance(cell, (str, int)):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else as_text(cell) or None
    if isinstance(cell, list | tuple):
        return [as_json(item) for item in cell]
    if isinstance(cell, dict):
        return {as_text(key): as_json(item) for key, item in cell.items()}
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else as_text(cell)


def as_number(cell: Cell) -> float | None:
    """The cell as a small number, such as a rating, in which a comma can only be a decimal comma."""
    if not isinstance(cell, str | Number):
        return None
    found = _NUMBER.fullmatch(folded(str(cell)).replace("−", "-"))
    if not found:
        return None
    number = float(found[1].replace(",", ".")) / (100 if found[2] == "%" else 1)
    return number if abs(number) < EXACT_INTEGERS else None


def as_answer(cell: Cell) -> bool | None:
    """The cell as a yes or a no, if it spells one."""
    return _ANSWERS.get(folded(as_text(cell)))


def folded(text: str) -> str:
    """Without the differences of case, width, composition and outer space."""
    return unicodedata.normalize("NFKC", text).casefold().strip()
