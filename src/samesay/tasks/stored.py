"""Saved indexes. docs/collections.md describes the format."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from arro3.core import Array, DataType, Table
from arro3.io import read_parquet, write_parquet
from safetensors.numpy import save_file

from samesay import __version__, models
from samesay.blend import Blend
from samesay.errors import ModelError, SamesayError
from samesay.files.arrays import map_arrays
from samesay.files.folders import open_folder, save_folder
from samesay.measure import Measure, Progress
from samesay.prepared import Prepared, Ragged
from samesay.tasks.collection import Collection
from samesay.tasks.shelf import Shelf

KIND, FORMAT = "index", 1
_LENGTHS = ".lengths"

Recipe = Mapping[str, Any]
"""How to load a model again."""


def save_index(folder: Path, shelf: Shelf, next_position: int) -> None:
    collection = shelf.collection
    details = {
        "model": _recipe(collection.model),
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
        with (content / "rows.parquet").open("wb") as file:
            write_parquet(Table.from_pydict(columns), file, compression="zstd(9)", dictionary_enabled=False)
        save_file(_pack(collection.prepared), content / "prepared.safetensors")


def open_index(
    folder: Path, model: models.ModelLike | None, rebuild: bool, progress: Progress | None
) -> tuple[Shelf, int]:
    """The saved texts, and the position that the next one will get."""
    with open_folder(folder, KIND, FORMAT) as saved:
        recipe, identity = saved.details["model"], saved.details["identity"]
        same_release = saved.details["prepared_by"] == __version__
        next_position = int(saved.details["next_position"])
        with (saved.content / "rows.parquet").open("rb") as file:
            rows: Any = read_parquet(file, batch_size=65_536).read_all()
        texts, records = rows["text"].to_pylist(), rows["record"].to_pylist()
        positions, entries = (np.array(rows[name].to_pylist(), np.int64) for name in ("position", "entry"))
        prepared = _unpack(map_arrays(saved.content / "prepared.safetensors"), entries)

    measure = _load(recipe, folder) if model is None else models.resolve(model)
    if not rebuild and measure.identity == identity and _layout(measure.prepare([])) == _layout(prepared):
        return Shelf(Collection(measure, texts, entries, prepared), positions, records), next_position
    if not rebuild:
        # A release may change what a name stands for. Anything else is a different model.
        renewed = _recipe(measure) == recipe and (_is_shipped(recipe) or not same_release)
        if not renewed and measure.identity != identity:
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
    return Shelf(Collection.build(texts, measure, progress=progress), positions, records), next_position


def describe_index(folder: Path) -> tuple[str, int]:
    """The name of a saved index's model, and its number of texts."""
    with open_folder(folder, KIND, FORMAT) as saved:
        return saved.details["model"]["name"], saved.details["texts"]


def saved_model(folder: Path, threads: int | None) -> Measure:
    """The model that a saved index names."""
    with open_folder(folder, KIND, FORMAT) as saved:
        recipe = saved.details["model"]
    return _load(recipe, folder, threads)


def _recipe(model: Measure) -> Recipe:
    if isinstance(model, Blend):
        members = [_recipe(model.meaning), _recipe(model.structure)]
        return {"name": model.name, "members": members, "weight": model.weight}
    if not type(model).__module__.startswith("samesay."):
        return {"name": model.name, "custom": True}
    return {"name": model.name, "options": dict(model.options)}


def _is_shipped(recipe: Recipe) -> bool:
    if "members" in recipe:
        return all(map(_is_shipped, recipe["members"]))
    return "options" in recipe and recipe["name"] in models.NAMES


def _load(recipe: Recipe, folder: Path, threads: int | None = None) -> Measure:
    name = recipe["name"]
    if "members" in recipe:
        meaning, structure = (_load(member, folder, threads) for member in recipe["members"])
        return Blend(meaning, structure, recipe["weight"])
    if "custom" in recipe:
        raise ModelError(f"{folder} was built with your own measure '{name}'. Pass it as `model`.")
    try:
        if recipe["options"] or threads is not None:
            return models.load(name, threads=threads, **recipe["options"])
        return models.resolve(name)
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
    ragged = {name: Ragged.from_lengths(arrays.pop(name), arrays.pop(name + _LENGTHS)) for name in names}
    size = len(prepared := Prepared(arrays, ragged))
    # Compiled kernels do not check bounds.
    if not (
        all(len(array) == size for array in arrays.values())
        and all(len(runs) == size and runs.offsets[-1] == len(runs.values) for runs in ragged.values())
        and all((runs.lengths >= 0).all() for runs in ragged.values())
        and np.array_equal(np.unique(entries), np.arange(size))
    ):
        raise ValueError("its arrays do not agree with one another")
    return prepared
