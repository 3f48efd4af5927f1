"""Results that turn into a DataFrame."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from samesay.errors import SamesayError


class Tabular:
    """A result that can be read as a table. A subclass writes `to_columns`."""

    def to_columns(self) -> dict[str, list[Any]]:
        """The cells of each column, by its name."""
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """The result as a pandas DataFrame."""
        return _library("pandas").DataFrame(self.to_columns())

    def to_polars(self) -> Any:
        """The result as a polars DataFrame."""
        return _library("polars").DataFrame(self.to_columns(), strict=False)


def is_frame(value: object) -> bool:
    """Whether this is a pandas or polars DataFrame, or an Arrow table."""
    return hasattr(value, "columns")


def frame_records(frame: Any) -> Iterable[Mapping[str, Any]]:
    """The rows of a frame in order, as dictionaries, with None for a missing cell."""
    if hasattr(frame, "to_dicts"):
        return frame.to_dicts()
    if hasattr(frame, "to_pylist"):
        return frame.to_pylist()
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _library(name: str) -> Any:
    if find_spec(name) is None:
        raise SamesayError(f"This needs {name}. Run: pip install {name}")
    return import_module(name)
