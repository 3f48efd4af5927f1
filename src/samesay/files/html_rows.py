"""Tables in HTML, which is what the "Excel download" of many office systems holds."""

from collections.abc import Iterator
from typing import Any

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, Row
from samesay.files.sources import TextFile
from samesay.files.table import check_width

SUFFIXES = (".xls", ".html", ".htm")

_BREAK = "\uffff"  # Not a character, so it stands for the line breaks that tags make.


def looks_like_html(text: TextFile) -> bool:
    return text.start().startswith(("<", "MIME-Version:"))


def html_rows(text: TextFile) -> list[NumberedRow]:
    """The rows of a page's tables, one after another, as a spreadsheet would show them."""
    from lxml import etree

    page = text.read().encode()
    opened, closed = (page.lower().count(tag) for tag in (b"<table", b"</table"))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = None if page.startswith(b"MIME-Version:") else etree.fromstring(page, parser)
    if root is None or root.find(".//tr") is None:
        raise InputError(
            f"{text.name} has no table that samesay reads. Open it in Excel and save it as .xlsx."
        )
    if closed < opened or parser.error_log.filter_from_fatals():
        raise InputError(f"{text.name} is damaged or cut short: its table does not end.")
    etree.strip_elements(root, "script", "style", with_tail=False)
    return list(_rows(root, text.name))


def _rows(root: Any, name: str) -> Iterator[NumberedRow]:
    spans: dict[int, tuple[int, str]] = {}  # For a column, the last row that a cell reaches, and its text.
    for number, line in enumerate(root.iter("tr"), 1):
        row: Row = []
        for cell in [*line.xpath("td | th | */td | */th"), None]:
            while (span := spans.get(len(row))) and span[0] >= number:
                row.append(span[1])
            if cell is not None:
                for shown in [_shown(cell), *[""] * (_span(cell, "colspan") - 1)]:
                    spans[len(row)] = number + _span(cell, "rowspan") - 1, shown
                    row.append(shown)
                check_width(name, len(row))
        yield number, row


def _shown(cell: Any) -> str:
    """A table inside the cell is left out, as its rows come in their turn."""
    pieces, waiting = [], [cell]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            pieces.append(item)
        elif item.tag != "table":
            pieces += [_BREAK * (item.tag in ("br", "p", "div", "li")), item.text or ""]
            waiting += [part for child in reversed(item) for part in (child.tail or "", child)]
    return "\n".join(" ".join(line.split()) for line in "".join(pieces).split(_BREAK)).strip()


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "")
    return max(1, int(value)) if value.isdecimal() and len(value) <= 4 else 1
