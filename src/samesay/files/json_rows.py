"""JSON Lines, and JSON files that hold one table."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, as_text
from samesay.files.names import is_column_name
from samesay.files.sources import MAX_DOCUMENT_CHARACTERS, TextFile
from samesay.files.table import check_width, default_name

SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_NESTING = 100

_decode = json.JSONDecoder(strict=False).decode


def looks_like_json(text: TextFile) -> bool:
    """For a file whose name does not say."""
    return text.start().replace(" ", "").startswith(('{"', '[{"', '["', '[["'))


class JsonRows:
    """Objects become rows under the names of all their keys. Lists and strings become rows without names.

    `sheet` picks one of a document's lists. Among `names`, a path such as `fields.body` adds a column.
    """

    def __init__(self, text: TextFile, suffix: str, sheet: str | None, names: Sequence[str]) -> None:
        self._text = text
        self._document = None
        self.remarks: list[str] = []
        if not self._has_a_value_per_line():
            value = self._parse(text.read(), None)
            is_row = (
                isinstance(value, dict)
                and suffix in (".jsonl", ".ndjson")
                and any(map(is_column_name, value))
            )
            self._document = [value] if is_row else _find_records(value, sheet, text.name, self.remarks)
        keys: dict[str, Any] = {}
        paths = {name: name.split(".") for name in names if "." in name}
        self._paths: dict[str, list[str]] = {}
        objects, width = None, 0
        for number, record in self._records():
            if objects not in (None, objects := isinstance(record, dict)):
                raise InputError(f"{text.name}, row {number}: objects are mixed with other values.")
            if objects:
                keys |= record
                if paths:
                    self._paths |= {
                        name: path for name, path in paths.items() if _at(record, path) is not None
                    }
            width = max(width, len(keys) if objects else len(record) if isinstance(record, list) else 1)
            check_width(text.name, width)
        self._keys = list(keys)
        self._paths = {name: path for name, path in self._paths.items() if name not in keys}
        self.columns = [*keys, *self._paths] if objects else list(map(default_name, range(width)))

    def __iter__(self) -> Iterator[NumberedRow]:
        for number, record in self._records():
            if isinstance(record, dict):
                row = list(map(record.get, self._keys))
                if self._paths:
                    row += (_at(record, path) for path in self._paths.values())
                yield number, row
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

    def _parse(self, text: str, number: int | None) -> Any:
        try:
            value = _decode(text)
        except RecursionError:
            raise self._nesting_error(number) from None
        except ValueError as error:
            row, cause = number or getattr(error, "lineno", 1), getattr(error, "msg", error)
            raise InputError(f"{self._text.name}, row {row}: not valid JSON ({cause}).") from None
        # The list around a document's rows does not count.
        allowed = MAX_NESTING + (number is None and isinstance(value, list))
        if text.count("[") + text.count("{") > allowed and _too_deep(value, allowed):
            raise self._nesting_error(number)
        return value

    def _nesting_error(self, number: int | None) -> InputError:
        where = f"{self._text.name}, row {number}" if number else self._text.name
        return InputError(f"{where}: nested deeper than the limit of {MAX_NESTING}.")


def _find_records(value: Any, sheet: str | None, name: str, remarks: list[str]) -> list[Any]:
    """The rows of a document, however pandas or a web service has wrapped them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if (records := _from_columns(value)) is not None:
        return records
    lists = dict(_record_lists(value, ""))
    if sheet in lists:
        return lists[sheet]
    depth = min((path.count(".") for path in lists), default=0)
    outermost = [path for path in lists if path.count(".") == depth]
    if len(outermost) > 1 or (lists and sheet is not None):
        listed = ", ".join(f"'{path:.40}'" for path in islice(lists, 20))
        raise InputError(f"{name} has the lists {listed}. Choose one with --sheet.")
    if len(lists) > 1:
        remarks.append(f"{name}: reading only its list '{outermost[0]}'; --sheet picks another.")
    return lists[outermost[0]] if lists else [value]


def _from_columns(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of a data frame that was saved in one of its other orientations."""
    names, data, parts = value.get("columns"), value.get("data"), list(value.values())
    if isinstance(names, list) and isinstance(data, list) and all(_is_list(row, len(names)) for row in data):
        return _indexed(
            [dict(zip(map(as_text, names), row, strict=True)) for row in data], value.get("index")
        )
    if not parts or not isinstance(first := parts[0], list | dict) or not first:
        return None
    if all(_is_list(part, len(first)) and not isinstance(part[0], dict) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        return None
    if all(map(str.isdecimal, first)):
        return _indexed([{column: cells[row] for column, cells in value.items()} for row in first], [*first])
    if all(map(str.isdecimal, value)):
        return [{"index": row} | cells for row, cells in value.items()]
    return None


def _indexed(records: list[dict[str, Any]], index: Any) -> list[dict[str, Any]]:
    """A frame's index is a column too, unless it only counts the rows."""
    if not _is_list(index, len(records)) or list(map(str, index)) == list(map(str, range(len(records)))):
        return records
    return [{"index": label} | record for label, record in zip(index, records, strict=True)]


def _is_list(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def _record_lists(value: dict[str, Any], above: str) -> Iterator[tuple[str, list[Any]]]:
    for key, item in value.items():
        if isinstance(item, dict):
            yield from _record_lists(item, f"{above}{key:.100}.")
        elif isinstance(item, list) and item and isinstance(item[0], dict):
            yield above + key, item


def _at(value: Any, path: list[str]) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _too_deep(value: Any, allowed: int) -> bool:
    level = [value]
    for _ in range(allowed + 1):
        if not (level := [item for item in level if isinstance(item, (dict, list))]):
            return False
        level = [item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer)]
    return True
