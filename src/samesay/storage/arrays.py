"""Arrays in safetensors files. They are memory-mapped, where the library offers NumPy only copies."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from samesay.storage.manifest import require

_DTYPES = {"BOOL": "?", "BF16": "bfloat16"} | {
    f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)
}


def map_arrays(path: Path) -> dict[str, np.ndarray]:
    """Every array of the file, read from disk only where touched. Writes to them stay in memory."""
    # The library would report a file that may not be read as missing.
    with path.open("rb"), safe_open(path, "np"):
        pass  # Opening validates the header against the file's size.
    # Copy-on-write, because numba would compile each kernel again for read-only arrays.
    file = np.asarray(np.memmap(path, np.uint8, "c"))
    start = 8 + int(file[:8].view("<u8")[0])
    header = json.loads(file[8:start].tobytes())
    header.pop("__metadata__", None)
    if any(entry["dtype"] == "BF16" for entry in header.values()):
        import ml_dtypes  # noqa: F401 (teaches NumPy the type)
    for name, entry in header.items():
        require(entry["dtype"] in _DTYPES, f"{name} has the number type {entry['dtype']}")
    return {
        name: file[start:][slice(*entry["data_offsets"])]
        .view(_DTYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
    }


def save_arrays(arrays: Mapping[str, np.ndarray], path: Path, metadata: dict[str, str] | None = None) -> None:
    """The library writes an array's memory as it lies, which would silently scramble a transposed one."""
    save_file({name: np.asarray(array, order="C") for name, array in arrays.items()}, path, metadata)


def require_finite(arrays: Mapping[str, np.ndarray]) -> None:
    """One NaN would reach every score, or be rounded to a number that looks right."""
    for name, array in arrays.items():
        require(array.dtype.kind in "iub" or np.isfinite(array).all(), f"{name} holds NaN or infinity")
