"""Saved indexes. docs/collections.md describes the format."""

import inspect
import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from arro3.core import Array, DataType, Table
from arro3.io import read_parquet, write_parquet
from safetensors.numpy import save_file

from samesay import __version__, models
from samesay.blend import Blend
from samesay.errors import InputError, ModelError, SamesayError
from samesay.files.parquet import parquet_chunks
from samesay.measure import Measure, Progress
from samesay.prepared import Prepared, Ragged
from samesay.storage.arrays import map_arrays, require_finite
from samesay.storage.folders import read_folder, reading, save_folder
from samesay.storage.manifest import Saved, field, require
from samesay.tasks.collection import Collection, Workers
from samesay.tasks.shelf import Shelf

KIND, FORMAT = "index", 1
_ROWS, _PREPARED, _LENGTHS = "rows.parquet", "prepared.safetensors", ".lengths"
_ROWS_AT_ONCE = 65_536

Recipe = Mapping[str, Any]
"""How to load a model again."""


@dataclass(frozen=True)
class _Details:
    recipe: Recipe
    identity: str
    prepared_by: str
    texts: int
    next_position: int


@dataclass(frozen=True)
class _Rows:
    positions: np.ndarray
    entries: np.ndarray
    texts: list[str]
    records: list[str]


def save_index(folder: Path, shelf: Shelf, next_position: int) -> None:
    collection = shelf.collection
    details = {
        "model": collection.model.recipe,
        "identity": collection.model.identity,
        "prepared_by": __version__,
        "texts": len(shelf),
        "next_position": next_position,
    }
    columns: dict[str, Any] = {
        "position": Array(shelf.positions.tolist(), DataType.int64()),
        "entry": Array(collection.entries.tolist(), DataType.int64()),
        "text": Array(collection.texts, DataType.large_string()),
        "record": Array(shelf.records, DataType.large_string()),
    }
    with save_folder(folder, KIND, FORMAT, details) as content:
        with (content / _ROWS).open("wb") as file:
            write_parquet(Table.from_pydict(columns), file, compression="zstd(9)", dictionary_enabled=False)
        save_file(_pack(collection.prepared), content / _PREPARED)


def open_index(
    folder: Path,
    model: models.ModelLike | None,
    rebuild: bool,
    progress: Progress | None,
    workers: Workers | None = None,
) -> tuple[Shelf, int]:
    """The saved texts, and the position that the next one will get."""
    details, rows, prepared = read_folder(folder, KIND, FORMAT, partial(_read, rows_only=rebuild))
    recipe, identity, texts = details.recipe, details.identity, rows.texts
    measure = _load(recipe, folder) if model is None else models.resolve(model)
    if prepared is not None:
        if measure.identity == identity and _layout(measure.prepare([])) == _layout(prepared):
            with reading(folder):
                measure.check_prepared(prepared)
            collection = Collection(measure, texts, rows.entries, prepared)
            return Shelf(collection, rows.positions, rows.records), details.next_position
        if measure.identity != identity and not _is_renewed(details, measure.recipe):
            raise ModelError(
                f"{folder} was built with the model '{recipe['name']}' ({identity}), not with "
                f"'{measure.name}' ({measure.identity}). Use that model, or prepare the saved texts anew "
                "with `samesay index FOLDER --out FOLDER --model NAME` or `Index.load(..., rebuild=True)`."
            )
        warnings.warn(
            f"'{measure.name}' has changed since {folder} was saved, so its {len(texts):,} texts are being "
            "prepared anew. To skip this next time, save it again: `samesay index FOLDER --out FOLDER`.",
            stacklevel=3,
        )
    collection = Collection.build(texts, measure, progress=progress, workers=workers)
    return Shelf(collection, rows.positions, rows.records), details.next_position


def describe_index(folder: Path) -> tuple[str, int]:
    """The name of a saved index's model, and its number of texts."""
    details = read_folder(folder, KIND, FORMAT, _details)
    return details.recipe["name"], details.texts


def saved_identity(folder: Path) -> str:
    """The identity of the model that prepared a saved index."""
    return read_folder(folder, KIND, FORMAT, _details).identity


def saved_model(folder: Path, threads: int | None, device: str = "cpu") -> Measure:
    """The model that a saved index names."""
    return _load(read_folder(folder, KIND, FORMAT, _details).recipe, folder, threads, device)


def _details(saved: Saved) -> _Details:
    return _Details(
        _checked_recipe(field(saved.details, "model", dict)),
        field(saved.details, "identity", str),
        field(saved.details, "prepared_by", str),
        field(saved.details, "texts", int),
        field(saved.details, "next_position", int),
    )


def _read(saved: Saved, rows_only: bool) -> tuple[_Details, _Rows, Prepared | None]:
    """A rebuild needs only the rows, so it rescues an index whose arrays are damaged."""
    saved.verify(skipping=[_PREPARED] if rows_only else [])
    details, rows = _details(saved), _read_rows(saved)
    require(len(rows.texts) == details.texts, f"it has {len(rows.texts):,} texts, not {details.texts:,}")
    bounded = np.concatenate([[-1], rows.positions, [details.next_position]])
    require((bounded[1:] > bounded[:-1]).all(), "its positions are out of order")
    return details, rows, None if rows_only else _unpack(map_arrays(saved.content / _PREPARED), rows.entries)


def _read_rows(saved: Saved) -> _Rows:
    with (saved.content / _ROWS).open("rb") as file:
        table: Any
        if saved.checksums is not None:
            table = read_parquet(file, batch_size=_ROWS_AT_ONCE).read_all()
        else:
            # A file that may be damaged goes to the slower reader, which cannot take this process down.
            batches = [
                batch for chunk in parquet_chunks(file, _ROWS, _ROWS_AT_ONCE) for batch in chunk.arrow or ()
            ]
            if not batches:
                return _Rows(np.empty(0, np.int64), np.empty(0, np.int64), [], [])
            table = Table.from_batches(batches)

    def column(name: str, kind: type) -> list[Any]:
        cells = table[name].to_pylist()
        require(set(map(type, cells)) <= {kind}, f"its column `{name}` has a cell of the wrong type")
        return cells

    records = column("record", str)
    if saved.checksums is None:
        require(all(isinstance(json.loads(record), dict) for record in records if record), "a record is cut")
    positions, entries = (np.array(column(name, int), np.int64) for name in ("position", "entry"))
    return _Rows(positions, entries, column("text", str), records)


def _checked_recipe(recipe: Recipe) -> Recipe:
    field(recipe, "name", str)
    if "members" in recipe:
        require(
            len(list(map(_checked_recipe, field(recipe, "members", list)))) == 2, "a blend needs two members"
        )
        field(recipe, "weight", float, 0, 1)
    elif "custom" not in recipe:
        known = inspect.signature(models.load).parameters.keys() - {"model", "threads", "device"}
        for option in field(recipe, "options", dict):
            require(option in known and field(recipe["options"], option, str), f"{option!r:.40} is no option")
    return recipe


def _is_renewed(details: _Details, recipe: Recipe) -> bool:
    """Whether a model with another identity may be the index's own, as a release has changed it."""
    if _is_shipped(recipe) and _is_shipped(details.recipe):
        return recipe == details.recipe
    if "custom" in recipe or "custom" in details.recipe:
        return recipe == details.recipe and details.prepared_by != __version__
    # A folder may have moved, and only its old identity could have told.
    return details.prepared_by != __version__


def _is_shipped(recipe: Recipe) -> bool:
    if "members" in recipe:
        return all(map(_is_shipped, recipe["members"]))
    return "options" in recipe and recipe["name"] in models.NAMES


def _load(recipe: Recipe, folder: Path, threads: int | None = None, device: str = "cpu") -> Measure:
    name = recipe["name"]
    if "members" in recipe:
        meaning, structure = recipe["members"]
        return Blend(
            _load(meaning, folder, threads, device), _load(structure, folder, threads), recipe["weight"]
        )
    if "custom" in recipe:
        raise ModelError(f"{folder} was built with your own measure '{name}'. Pass it as `model`.")
    try:
        if recipe["options"] or threads is not None or device != "cpu":
            return models.load(name, threads=threads, device=device, **recipe["options"])
        return models.resolve(name)
    except InputError as error:
        raise ModelError(f"{folder} needs the model '{name}'. {error}") from error
    except SamesayError as error:
        raise ModelError(
            f"{folder} needs the model '{name}'. If it has moved, give its place. {error}"
        ) from error


def _layout(prepared: Prepared) -> dict[str, Any]:
    return {name: (array.dtype, array.shape[1:]) for name, array in prepared.to_arrays().items()}


def _pack(prepared: Prepared) -> dict[str, np.ndarray]:
    """Lengths take a byte or two for each text, where offsets would take eight."""
    arrays = dict(prepared.fixed)
    for name, runs in prepared.ragged.items():
        arrays[name] = runs.values
        arrays[name + _LENGTHS] = runs.lengths.astype(np.min_scalar_type(runs.lengths.max(initial=0)))
    return {name: np.ascontiguousarray(array) for name, array in arrays.items()}


def _unpack(arrays: dict[str, np.ndarray], entries: np.ndarray) -> Prepared:
    names = [name.removesuffix(_LENGTHS) for name in arrays if name.endswith(_LENGTHS)]
    require_finite(arrays)
    size, ragged = len(arrays["fingerprint"]), {}
    for name in names:
        values, lengths = arrays.pop(name), arrays.pop(name + _LENGTHS)
        whole = lengths.shape == (size,) and lengths.dtype.kind == "u" and (lengths <= len(values)).all()
        require(whole and lengths.sum() == len(values), f"the lengths of {name} do not fit it")
        ragged[name] = Ragged.from_lengths(values, lengths)
    require(all(len(array) == size for array in arrays.values()), "its arrays do not agree with one another")
    # Entries are numbered in the order of their first rows.
    highest = np.maximum.accumulate(np.concatenate([[-1], entries]))
    in_order = entries.min(initial=0) >= 0 and (entries - 1 <= highest[:-1]).all()
    require(in_order and highest[-1] == size - 1, "its rows do not agree with its arrays")
    return Prepared(arrays, ragged)
