"""Turning a name, a folder or a Hugging Face id into a model."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import overload

import numpy as np

from samesay.encoders.arithmetic import Arithmetic
from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.measure import Measure
from samesay.storage.folders import saved_kind

DEFAULT_MODEL = "fast"
NAMES = ("instant", "fast", "accurate", "structure", "blend")

ModelLike = str | os.PathLike[str] | Measure


def load(
    model: ModelLike = DEFAULT_MODEL,
    *,
    method: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Measure:
    """Load `fast`, `instant`, `accurate`, `structure`, `blend`, a folder or a Hugging Face id.

    `method` selects a variant of the measure, such as `paper`. `device` is `cpu` or `cuda`.
    `precision` is `fp32`, or by default `int8` on the CPU and `fp16` on the GPU.
    `threads` defaults to the CPUs that the process may use. A loaded model is returned as it is.
    """
    if isinstance(model, Measure):
        return model
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"A model is a name, a folder or a loaded model, not a {type(model).__name__}.")
    named = isinstance(model, str) and model in NAMES
    folder = Path(model).expanduser()
    name = str(folder.resolve()) if not named and folder.is_dir() else os.fspath(model)

    if name == "blend":
        from samesay.blend import Blend

        meaning = load("fast", precision=precision, threads=threads, device=device)
        return Blend(meaning, load("structure", method=method, threads=threads))
    kind = name if named else saved_kind(folder)
    if kind in ("architecture", "structure") and Arithmetic.choose(device, precision).device != "cpu":
        raise InputError(f"'{name}' runs on the CPU alone, not on {device!r}. Meaning models run on 'cuda'.")
    if kind == "architecture":
        from samesay.architectures.loading import load_architecture

        return load_architecture(Path(name), threads=threads)
    if kind == "structure":
        from samesay.structure import load_structure

        return load_structure(None if named else Path(name), method=method, threads=threads)

    from samesay.meaning.loading import find_model, start_model

    return start_model(name, find_model(name), method, precision, threads, device)


def resolve(model: ModelLike) -> Measure:
    """`load` with default settings, keeping the named models for later calls."""
    return _load_named(model) if isinstance(model, str) and model in NAMES else load(model)


@cache
def _load_named(name: str) -> Measure:
    return load(name)


@overload
def score(left: str, right: str, model: ModelLike = ...) -> float: ...  # type: ignore[overload-overlap]


@overload
def score(left: Iterable[str], right: Iterable[str], model: ModelLike = ...) -> np.ndarray: ...


def score(
    left: str | Iterable[str], right: str | Iterable[str], model: ModelLike = DEFAULT_MODEL
) -> float | np.ndarray:
    """How alike two texts are, from 0 to 1. Two sequences give an array, pair by pair."""
    return resolve(model).score(left, right)


def explain(left: str, right: str, model: ModelLike = DEFAULT_MODEL) -> Explanation:
    """The score of two texts, with the terms and the words that made it."""
    return resolve(model).explain(left, right)
