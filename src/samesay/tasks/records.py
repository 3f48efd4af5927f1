"""The records that an index keeps with its entries, and filters on them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from samesay.errors import InputError
from samesay.files.cells import as_json, as_text, folded
from samesay.tabular import frame_records, is_frame

Records = Iterable[Mapping[str, Any]]
"""A dictionary for each entry. A DataFrame serves too."""

Where = Mapping[str, Any]
"""For each column of the records, a value or a list of values that an entry may have there."""

Lookup = dict[str, np.ndarray]
"""The rows that have each value in one column."""


def stored_records(records: Records | None, count: int) -> list[str]:
    """Each of `count` records as JSON."""
    if records is None:
        return [""] * count
    rows = frame_records(records) if is_frame(records) else records
    stored = [_as_stored(position, record) for position, record in enumerate(rows)]
    if len(stored) != count:
        raise InputError(f"There are {count:,} texts but {len(stored):,} records.")
    return stored


def parsed(record: str) -> dict[str, Any]:
    return json.loads(record) if record else {}


def lookup(records: Sequence[str], column: str) -> Lookup:
    """Empty if no record has the column. A cell that is a list has each of its values."""
    rows = defaultdict(list)
    for row, record in enumerate(map(parsed, records)):
        if column in record:
            for value in spellings(record[column]) or [""]:
                rows[value].append(row)
    return {value: np.array(some) for value, some in rows.items()}


def spellings(values: Any) -> list[str]:
    """One value or several, as text: a 3 may have been read as "3" or 3.0, and "Seoul" typed "seoul"."""
    values = _plain(values)
    several = values if isinstance(values, list | tuple | Set) else [values]
    return [folded(as_text(_whole(as_json(_plain(value))))) for value in several]


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _as_stored(position: int, record: Mapping[str, Any]) -> str:
    if not isinstance(record, Mapping):
        raise InputError(f"Position {position} of `records` is not a dictionary: found {record!r:.40}.")
    try:
        plain = as_json({name: _plain(value) for name, value in record.items()})
        return json.dumps(plain, separators=(",", ":"))
    except RecursionError:
        raise InputError(f"Position {position} of `records` is nested too deeply.") from None
