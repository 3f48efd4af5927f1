"""Saved meaning models. The shipped ones and users' own have one format."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from samesay.encoders.adapter import Adapter
from samesay.encoders.exported.spec import ExportSpec, read_spec_or_export
from samesay.encoders.source import FolderSource, HubSource, Source
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.table import TABLE_FILE, TableSpec, read_table_spec
from samesay.encoders.weights import Weights
from samesay.meaning.features import FEATURES, PENALTIES
from samesay.meaning.head import BLENDED, NEVER, REGISTERS, UNFITTED_RELEVANCE, Head, in_every_register
from samesay.measure import Thresholds
from samesay.storage.arrays import require_finite, save_arrays
from samesay.storage.folders import read_folder, save_folder
from samesay.storage.manifest import Saved, field, require

KIND, FORMAT = "meaning", 3
EVEN_ALPHA = 0.5
CALIBRATED = Thresholds(dedupe=0.81)
"""For a head that was fitted to ratings."""

_FEATURES_OF_FORMAT = {1: 25, 2: 34}
SHIPPED = Path(__file__).with_name("shipped")
SHIPPED_NAMES = ("instant", "fast", "accurate")


@dataclass(frozen=True)
class MeaningModel:
    """An encoder, with all that was fitted on top of it."""

    spec: EncoderSpec | ExportSpec | TableSpec
    adapter: Adapter
    head: Head
    paper_alpha: float = EVEN_ALPHA
    folds: bool = False
    """Whether it reads texts folded, as it must if it was trained so."""

    companion: "MeaningModel | None" = None
    companion_share: float = 0.0
    """The share of the companion's sentence vector in this model's."""

    thresholds: Thresholds = Thresholds()  # noqa: RUF009 (it is frozen)
    prose_probe: tuple[float, ...] = ()
    """As a `Reader` takes it. With none, every text is scored as prose."""

    @classmethod
    def unfitted(cls, source: Source) -> "MeaningModel":
        return cls(read_spec_or_export(source), Adapter({}), Head.plain(EVEN_ALPHA))

    @classmethod
    def open(cls, folder: Path) -> "MeaningModel":
        return read_folder(folder, KIND, FORMAT, cls._read)

    @classmethod
    def _read(cls, saved: Saved) -> "MeaningModel":
        saved.verify()
        details = saved.details if saved.format == FORMAT else _migrated(saved.details, saved.format)
        adapter, inside = Adapter(load_file(saved.content / "adapter.safetensors")), saved.content / "encoder"
        spec: EncoderSpec | ExportSpec | TableSpec
        if (inside / TABLE_FILE).is_file():
            spec = read_table_spec(FolderSource(inside))
        else:
            hub = details.get("hub")
            spec = read_spec_or_export(
                HubSource(field(hub, "repository", str), field(hub, "revision", str))
                if hub
                else FolderSource(inside)
            )
            _check_adapter(adapter, spec)

        companion, share = None, field(details, "companion_share", float, 0, 1)
        if share:
            name = details.get("shipped_companion")
            companion = cls.open(SHIPPED / name if name in SHIPPED_NAMES else saved.content / "companion")
        levels = field(details, "thresholds", dict)
        thresholds = {name: field(levels, name, float, 0, 1) for name in levels if levels[name] is not None}
        probe = np.array(field(details, "prose_probe", list), np.float64)
        require_finite({"prose_probe": probe})
        require(probe.shape in ((0,), (_sentence_width(spec) + 1,)), "its probe does not fit its encoder")
        return cls(
            spec,
            adapter,
            _head(field(details, "head", dict)),
            float(field(details, "paper_alpha", float, 0, 1)),
            field(details, "folds", bool),
            companion,
            share,
            Thresholds(**thresholds),
            tuple(probe.tolist()),
        )

    def save(self, folder: Path, shipped_companion: str | None = None) -> None:
        """An encoder from the hub is named by its revision. One in a folder may change, so is copied.

        So is a companion, unless it is named: only models that ship together can count on each other.
        """
        source = self.spec.source
        hub = vars(source) if isinstance(source, HubSource) else None
        details: dict[str, Any] = {
            "hub": hub,
            "paper_alpha": self.paper_alpha,
            "folds": self.folds,
            "companion_share": self.companion_share,
            "shipped_companion": shipped_companion,
            "thresholds": asdict(self.thresholds),
            "head": self.head.to_json(),
            "prose_probe": self.prose_probe,
        }
        with save_folder(folder, KIND, FORMAT, details) as content:
            save_arrays(self.adapter.arrays, content / "adapter.safetensors")
            for name, path in ({} if hub else self.spec.files).items():
                (content / "encoder" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, content / "encoder" / name)
            if self.companion and not shipped_companion:
                self.companion.save_inside(content / "companion")

    def save_inside(self, folder: Path) -> None:
        """Save as part of another folder's content."""
        self.save(folder)
        # A listed file that tools leave out of a copy would make the outer folder count as damaged.
        (folder / ".lock").unlink(missing_ok=True)


def _migrated(details: Mapping[str, Any], version: int) -> dict[str, Any]:
    """Older heads give no weight to what came later, and so give the scores that they gave."""
    head = field(details, "head", dict)
    *hidden, constant = field(head, "hidden", list)
    require(len(hidden) == _FEATURES_OF_FORMAT[version], "its head has the wrong shape")
    hidden += [[0] * len(constant)] * (len(FEATURES) - len(hidden))
    later = (0, 0), (0, len(PENALTIES) - len(head["output"][0]))
    output = np.pad(np.array(head["output"], float), later)
    output[-1, len(head["output"][0]) :] = NEVER
    widened = {
        "blend": in_every_register(np.pad(head["blend"], (0, len(BLENDED) - len(head["blend"])))),
        "calibration": in_every_register(head["calibration"]),
        "hidden": [*hidden, constant],
        "output": output,
    }
    lacked = {"directed": UNFITTED_RELEVANCE, "ceiling": 1, "floor": -2 if len(constant) else 1}
    thresholds = asdict(CALIBRATED) if len(head["calibration"]) > 2 else {}
    defaults = {"folds": False, "companion_share": 0, "thresholds": thresholds, "prose_probe": []}
    return {**defaults, **details, "head": lacked | head | widened}


def _sentence_width(spec: EncoderSpec | ExportSpec | TableSpec) -> int:
    return spec.width if isinstance(spec, TableSpec) else spec.truncated_width or spec.width


def _head(values: dict[str, Any]) -> Head:
    head = Head.from_json(values)
    require_finite(vars(head))
    require(len(head.blend) == len(head.calibration) == len(REGISTERS), "its head has the wrong shape")
    require(np.allclose(head.blend.sum(axis=1), 1, 0, 1e-6), "its blend does not add up to 1")
    rises = np.diff(head.calibration, prepend=0, append=1)
    require(rises.shape[1] > 2 and rises.min() > -1e-6, "its calibration does not rise from 0 to 1")
    require(head.ceiling.ndim == head.floor.ndim == 0 and 0 < head.ceiling <= 1, "its bounds are not scores")
    return head


def _check_adapter(adapter: Adapter, spec: EncoderSpec | ExportSpec) -> None:
    if isinstance(spec, ExportSpec):
        require(not adapter.arrays, "it has an adapter, which an ONNX export cannot take")
        return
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
