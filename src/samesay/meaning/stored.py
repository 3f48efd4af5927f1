"""Saved meaning models. The shipped ones and users' own have one format."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file, save_file

from samesay.encoders.adapter import Adapter
from samesay.encoders.source import FolderSource, HubSource, Source
from samesay.encoders.spec import EncoderSpec, read_spec
from samesay.files.folders import open_folder, save_folder
from samesay.meaning.head import Head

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
        with open_folder(folder, KIND, FORMAT) as saved:
            hub = saved.details["hub"]
            spec = read_spec(HubSource(**hub) if hub else FolderSource(saved.content / "encoder"))
            adapter = Adapter(load_file(saved.content / "adapter.safetensors"))
            return cls(
                spec, adapter, Head.from_json(saved.details["head"]), float(saved.details["paper_alpha"])
            )

    def save(self, folder: Path) -> None:
        """An encoder from the hub is named by its revision. One in a folder may change, so is copied."""
        source = self.spec.source
        hub = vars(source) if isinstance(source, HubSource) else None
        details: dict[str, Any] = {"hub": hub, "paper_alpha": self.paper_alpha, "head": self.head.to_json()}
        with save_folder(folder, KIND, FORMAT, details) as content:
            save_file(dict(self.adapter.arrays), content / "adapter.safetensors")
            for name, path in ({} if hub else self.spec.files).items():
                (content / "encoder" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, content / "encoder" / name)
