"""Saved indexes. docs/search.md describes the format."""

import inspect
import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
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
from samesay.storage.manifest import Saved, field, parse, require
from samesay.tasks.boilerplate import Boilerplate
from samesay.tasks.collection import Collection, Workers
from samesay.tasks.segment import Segment

KIND, FORMAT = "index", 2
"""Format 2 added answers and boilerplate. A folder of format 1 reads as one that has neither."""

_ROWS, _LENGTHS = "rows.parquet", ".lengths"
_ROWS_AT_ONCE = 65_536
# For each column of texts: the column of their entries, and the file of their arrays.
_FIELDS = {"text": ("entry", "prepared.safetensors"), "answer": ("answer_entry", "answers.safetensors")}

Recipe = Mapping[str, Any]
"""How to load a model again."""


class _Details(msgspec.Struct, rename={"recipe": "model"}):
    recipe: Recipe
    identity: str
    prepared_by: str
    texts: int
    next_position: int


@dataclass(frozen=True)
class _Texts:
    texts: list[str]
    entries: np.ndarray
    boilerplate: Boilerplate
    prepared: Prepared | None


def save_index(folder: Path, segment: Segment, next_position: int) -> None:
    model = segment.questions.model
    fields = {"text": segment.questions} | ({"answer": segment.answers} if segment.answers else {})
    details = {
        "model": model.recipe,
        "identity": model.identity,
        "prepared_by": __version__,
        "texts": len(segment),
        "next_position": next_position,
        "boilerplate": {name: sorted(texts.boilerplate.phrases) for name, texts in fields.items()},
    }
    columns: dict[str, Any] = {"position": Array(segment.positions.tolist(), DataType.int64())}
    for name, collection in fields.items():
        columns[_FIELDS[name][0]] = Array(collection.entries.tolist(), DataType.int64())
        columns[name] = Array(collection.texts, DataType.large_string())
    columns["record"] = Array(segment.records, DataType.large_string())
    with save_folder(folder, KIND, FORMAT, details) as content:
        with (content / _ROWS).open("wb") as file:
            write_parquet(Table.from_pydict(columns), file, compression="zstd(9)", dictionary_enabled=False)
        for name, collection in fields.items():
            save_file(_pack(collection.prepared), content / _FIELDS[name][1])


def open_index(
    folder: Path,
    model: models.ModelLike | None,
    rebuild: bool,
    progress: Progress | None,
    workers: Workers | None = None,
) -> tuple[Segment, int]:
    """The saved entries, and the position that the next one will get."""
    details, positions, records, fields = read_folder(folder, KIND, FORMAT, partial(_read, rows_only=rebuild))
    recipe, identity = details.recipe, details.identity
    measure = _load(recipe, folder) if model is None else models.resolve(model)
    if not rebuild:
        if measure.identity == identity and (ready := _collections(measure, fields, folder)):
            return Segment(ready["text"], ready.get("answer"), positions, records), details.next_position
        if measure.identity != identity and not _is_renewed(details, measure.recipe):
            raise ModelError(
                f"{folder} was built with the model '{recipe['name']}' ({identity}), not with "
                f"'{measure.name}' ({measure.identity}). Use that model, or prepare the saved texts anew "
                "with `samesay index FOLDER --out FOLDER --model NAME` or `Index.load(..., rebuild=True)`."
            )
        warnings.warn(
            f"'{measure.name}' has changed since {folder} was saved, so its {details.texts:,} texts are "
            "being prepared anew. To skip this, save it again: `samesay index FOLDER --out FOLDER`.",
            stacklevel=3,
        )
    questions, answers = fields["text"].texts, fields["answer"].texts if "answer" in fields else None
    segment = Segment.build(
        questions, answers, positions, records, measure, progress=progress, workers=workers
    )
    return segment, details.next_position


def _collections(model: Measure, fields: Mapping[str, _Texts], folder: Path) -> dict[str, Collection] | None:
    """None if the model's arrays now have another form than the saved ones."""
    layout, collections = _layout(model.prepare([])), {}
    for name, saved in fields.items():
        if saved.prepared is None or _layout(saved.prepared) != layout:
            return None
        with reading(folder):
            model.check_prepared(saved.prepared)
        collections[name] = Collection(model, saved.texts, saved.entries, saved.prepared, saved.boilerplate)
    return collections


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
    details = parse(saved.details, _Details)
    _checked_recipe(details.recipe)
    return details


def _read(saved: Saved, rows_only: bool) -> tuple[_Details, np.ndarray, list[str], dict[str, _Texts]]:
    """A rebuild needs only the rows, so it rescues an index whose arrays are damaged."""
    saved.verify(skipping=[arrays for _, arrays in _FIELDS.values()] if rows_only else [])
    details, table = _details(saved), _read_table(saved)

    def column(name: str, kind: type) -> list[Any]:
        cells = [] if table is None else table[name].to_pylist()
        require(set(map(type, cells)) <= {kind}, f"its column `{name}` has a cell of the wrong type")
        require(len(cells) == details.texts, f"it has {len(cells):,} texts, not {details.texts:,}")
        return cells

    positions, records = np.array(column("position", int), np.int64), column("record", str)
    bounded = np.concatenate([[-1], positions, [details.next_position]])
    require((bounded[1:] > bounded[:-1]).all(), "its positions are out of order")
    if saved.checksums is None:
        require(all(isinstance(json.loads(record), dict) for record in records if record), "a record is cut")

    fields = {}
    for name, phrases in {"text": [], **saved.details.get("boilerplate", {})}.items():
        entry_column, arrays = _FIELDS[name]
        entries = np.array(column(entry_column, int), np.int64)
        prepared = None if rows_only else _unpack(map_arrays(saved.content / arrays), entries)
        fields[name] = _Texts(column(name, str), entries, Boilerplate(frozenset(phrases)), prepared)
    return details, positions, records, fields


def _read_table(saved: Saved) -> Any:
    with (saved.content / _ROWS).open("rb") as file:
        if saved.checksums is not None:
            return read_parquet(file, batch_size=_ROWS_AT_ONCE).read_all()
        # A file that may be damaged goes to the slower reader, which cannot take this process down.
        chunks = parquet_chunks(file, _ROWS, _ROWS_AT_ONCE)
        batches = [batch for chunk in chunks for batch in chunk.arrow or ()]
        return Table.from_batches(batches) if batches else None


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
