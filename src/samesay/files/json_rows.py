"""JSON Lines, and JSON files that hold one list of records."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from samesay.errors import InputError
from samesay.files.cells import NumberedRow
from samesay.files.sources import TextFile
from samesay.files.table import default_name

SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_DOCUMENT_CHARACTERS = 200_000_000
MAX_NESTING = 100


def looks_like_json(text: TextFile) -> bool:
    """For a file whose name does not say."""
    start = "".join(line.strip() for line in islice(filter(str.strip, text), 3)).replace(" ", "")
    return start.startswith(('{"', '[{"', '["', '[["'))


class JsonRows:
    """Objects become rows under the names of all their keys. Lists and strings become rows without names."""

    def __init__(self, text: TextFile) -> None:
        self._text = text
        self._document = None if self._has_a_value_per_line() else self._read_document()
        keys: dict[str, None] = {}
        objects, width = None, 0
        for number, record in self._records():
            if objects not in (None, objects := isinstance(record, dict)):
                raise InputError(f"{text.name}, row {number}: objects are mixed with other values.")
            if _too_deep(record, MAX_NESTING):
                raise self._nesting_error(number)
            if objects:
                keys.update(dict.fromkeys(record))
            else:
                width = max(width, len(record) if isinstance(record, list) else 1)
        self.columns = list(keys) if objects else [default_name(position) for position in range(width)]

    def __iter__(self) -> Iterator[NumberedRow]:
        for number, record in self._records():
            if isinstance(record, dict):
                yield number, [record.get(name) for name in self.columns]
            else:
                yield number, list(record) if isinstance(record, list) else [record]

    def _records(self) -> Iterator[tuple[int, Any]]:
        if self._document is not None:
            return enumerate(self._document, 1)
        return (
            (number, self._parse(line, number)) for number, line in enumerate(self._text, 1) if line.strip()
        )

    def _has_a_value_per_line(self) -> bool:
        lines = list(islice(filter(None, map(str.strip, self._text.lines(MAX_DOCUMENT_CHARACTERS))), 2))
        return not lines or (
            len(lines) == 2 and lines[0].endswith(("}", "]", '"')) and lines[1][0] not in ",]}"
        )

    def _read_document(self) -> list[Any]:
        lines, size = [], 0
        for line in self._text.lines(MAX_DOCUMENT_CHARACTERS):
            lines.append(line)
            if (size := size + len(line)) > MAX_DOCUMENT_CHARACTERS:
                raise InputError(
                    f"{self._text.name} is one JSON value of over {MAX_DOCUMENT_CHARACTERS:,} characters. "
                    "Save it as JSON Lines, which has no such limit."
                )
        value = self._parse("".join(lines), None)
        if isinstance(value, dict):
            lists = [
                item
                for item in value.values()
                if isinstance(item, list) and item and isinstance(item[0], dict)
            ]
            return lists[0] if len(lists) == 1 else [value]
        return value if isinstance(value, list) else [value]

    def _parse(self, text: str, number: int | None) -> Any:
        try:
            return json.loads(text)
        except RecursionError:
            raise self._nesting_error(number or 1) from None
        except ValueError as error:
            row, cause = number or getattr(error, "lineno", 1), getattr(error, "msg", error)
            raise InputError(f"{self._text.name}, row {row}: not valid JSON ({cause}).") from None

    def _nesting_error(self, number: int) -> InputError:
        return InputError(f"{self._text.name}, row {number}: nested deeper than the limit of {MAX_NESTING}.")


def _too_deep(value: Any, allowed: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not allowed or any(_too_deep(item, allowed - 1) for item in items)
