"""The running text of a plain, Markdown or Word file."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from samesay.errors import InputError
from samesay.files.sources import read_text

MAX_DOCUMENT_CHARACTERS = 10_000_000
_MOST_BYTES = 200_000_000

_WORD_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What tracked changes removed, a second drawing of a text box, and the tab stops of a paragraph.
_WORD_UNSEEN = ("del", "moveFrom", "Fallback", "pPr")
_OTHER_FORMATS = (".doc", ".hwp", ".hwpx", ".odt", ".pdf", ".ppt", ".pptx", ".rtf", ".xls", ".xlsx")


def read_document(path: Path, encoding: str | None = None, *, stream: IO[bytes] | None = None) -> str:
    """Markdown and Word lose their markup, and each paragraph or table cell is followed by an empty line.

    With a `stream`, that is read, and `path` only tells the format and appears in messages.
    """
    source, suffix = stream or path.expanduser(), path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"Cannot read {path}: save it as .docx or as plain text first.")
    if isinstance(source, Path) and source.is_file() and source.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path} has {source.stat().st_size:,} bytes; the limit is {_MOST_BYTES:,}.")
    text = (
        _read_word(source, path)
        if suffix == ".docx"
        else read_text(source, name=str(path), encoding=encoding)
    )
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"{path} has {len(text):,} characters; the limit is {MAX_DOCUMENT_CHARACTERS:,}.")
    if not text.strip():
        raise InputError(f"{path} is empty.")
    return "\n\n".join(_markdown_blocks(text)) if suffix in (".md", ".markdown") else text


def _markdown_blocks(text: str) -> Iterator[str]:
    from markdown_it import MarkdownIt

    for block in MarkdownIt("js-default").parse(text):
        if block.type == "inline":
            yield "".join(
                "\n" if part.type.endswith("break") else part.content for part in block.children or []
            )
        elif block.content:
            yield block.content


def _read_word(source: Path | IO[bytes], path: Path) -> str:
    try:
        with zipfile.ZipFile(source) as archive:
            parts = [
                archive.getinfo(name)
                for name in _WORD_PARTS
                if name == _WORD_PARTS[0] or name in archive.namelist()
            ]
            if (size := sum(part.file_size for part in parts)) > _MOST_BYTES:
                raise InputError(f"{path} unpacks to {size:,} bytes; the limit is {_MOST_BYTES:,}.")
            return "".join(
                piece for part in parts for piece in _word_text(ElementTree.fromstring(archive.read(part)))
            )
    except (InputError, MemoryError):
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except Exception as error:  # zipfile, zlib and expat each raise types of their own.
        raise InputError(
            f"Cannot read {path}: it is damaged, has a password or is not a Word file."
        ) from error


def _word_text(element: ElementTree.Element) -> Iterator[str]:
    name = element.tag.rpartition("}")[2]
    if name not in _WORD_UNSEEN:
        yield element.text or "" if name == "t" else _WORD_MARKS.get(name, "")
        for child in element:
            yield from _word_text(child)
        if name == "p":
            yield "\n\n"
