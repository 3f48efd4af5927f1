"""Saved meaning models. The shipped ones and users' own have one format."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from samesay.encoders.adapter import Adapter
from samesay.encoders.source import FolderSource, HubSource, Source
from samesay.encoders.spec import EncoderSpec, read_spec
from samesay.encoders.weights import Weights
from samesay.meaning.head import Head
from samesay.storage.arrays import require_finite, save_arrays
from samesay.storage.folders import read_folder, save_folder
from samesay.storage.manifest import Saved, field, require

KIND, FORMAT = "meaning", 1
EVEN_ALPHA = 0.5


@dataclass(frozen=True)
class MeaningModel:
    """An encoder, with all that was fitted on top of it."""

    spec: EncoderSpec
    adapter: Adapter
    head: Head
    paper_alpha: float = EVEN_ALPHA

    @classmethod
    def unfitted(cls, source: Source) -> "MeaningModel":
        return cls(read_spec(source), Adapter({}), Head.plain(EVEN_ALPHA))

    @classmethod
    def open(cls, folder: Path) -> "MeaningModel":
        return read_folder(folder, KIND, FORMAT, cls._read)

    @classmethod
    def _read(cls, saved: Saved) -> "MeaningModel":
        saved.verify()
        details = saved.details
        head, paper_alpha = _head(field(details, "head", dict)), field(details, "paper_alpha", float, 0, 1)
        adapter = Adapter(load_file(saved.content / "adapter.safetensors"))
        if hub := details.get("hub"):
            spec = read_spec(HubSource(field(hub, "repository", str), field(hub, "revision", str)))
        else:
            spec = read_spec(FolderSource(saved.content / "encoder"))
        _check_adapter(adapter, spec)
        return cls(spec, adapter, head, float(paper_alpha))

    def save(self, folder: Path) -> None:
        """An encoder from the hub is named by its revision. One in a folder may change, so is copied."""
        source = self.spec.source
        hub = vars(source) if isinstance(source, HubSource) else None
        details: dict[str, Any] = {"hub": hub, "paper_alpha": self.paper_alpha, "head": self.head.to_json()}
        with save_folder(folder, KIND, FORMAT, details) as content:
            save_arrays(self.adapter.arrays, content / "adapter.safetensors")
            for name, path in ({} if hub else self.spec.files).items():
                (content / "encoder" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, content / "encoder" / name)


def _head(values: dict[str, Any]) -> Head:
    head = Head.from_json(values)
    require_finite(vars(head))
    require(head.blend.ndim == 1 and abs(head.blend.sum() - 1) < 1e-6, "its blend does not add up to 1")
    rises = np.diff([0, *head.calibration, 1])
    require(len(rises) > 2 and rises.min() > -1e-6, "its calibration does not rise from 0 to 1")
    return head


def _check_adapter(adapter: Adapter, spec: EncoderSpec) -> None:
    require_finite(adapter.arrays)
    shapes, weights = {name: array.shape for name, array in adapter.arrays.items()}, Weights(spec.weights)
    for name, array in adapter.arrays.items():
        layer, _, part = name.rpartition(".")
        if part in ("up", "down"):
            up, down = shapes.get(f"{layer}.up", ()), shapes.get(f"{layer}.down", ())
            fits = len(up) == len(down) == 2 and up[1] == down[0] and f"{layer}.weight" in weights
            fits = fits and weights.mapped(f"{layer}.weight").shape == (up[0], down[1])
        elif layer == "readout":
            fits = shapes.get("readout.weight") == (*shapes.get("readout.bias", ()), 2 * spec.width)
        else:
            fits = True
        require(fits and array.dtype.kind == "f", f"{name} of its adapter does not fit its encoder")
