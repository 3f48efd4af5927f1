"""A cross-encoder's ratings of English pairs. Reading both texts at once, it sees what an encoder misses."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from samesay.encoders.adapter import Adapter
from samesay.encoders.arithmetic import Arithmetic
from samesay.encoders.engine import Engine
from samesay.encoders.folder import Dense
from samesay.encoders.plan import GraphPlan
from samesay.encoders.source import FolderSource
from samesay.encoders.spec import read_spec
from samesay.meaning.head import logistic
from samesay.measure import ignore_progress
from samesay.prepared import Ragged
from samesay.storage.arrays import map_arrays, save_arrays

JUDGE, REVISION = "cross-encoder/stsb-roberta-base", "d576534b67143e2c70ee9966d7fdbf5835728d13"


class Judge:
    """It runs as a sentence encoder on our own engine, which is about three times as quick as torch."""

    def __init__(self, folder):
        snapshot_download(JUDGE, revision=REVISION, local_dir=folder, allow_patterns=["*.json", "model.s*"])
        config = Path(folder, "config.json")
        config.write_text(json.dumps(json.loads(config.read_bytes()) | {"architectures": ["RobertaModel"]}))
        spec = read_spec(FolderSource(folder))
        spec = replace(spec, pooling=("cls",), after_pooling=_classifier(map_arrays(spec.weights), folder))
        self._engine = Engine(GraphPlan(spec, Adapter({}), Arithmetic.choose()))

    def __call__(self, pairs):
        splitter = self._engine.splitter
        left, right = (splitter.split(side) for side in zip(*pairs, strict=True))
        runs = [[*left.ids.run(row), *splitter.closing * 2, *right.ids.run(row)] for row in range(len(pairs))]
        ids = Ragged.from_lengths(np.concatenate(runs), list(map(len, runs)))
        log_odds, one = self._engine.sentences(ids, left.opening, ignore_progress).T
        return logistic(log_odds / one)


def _classifier(arrays, folder):
    """As dense layers. A second output is always 1, which shows how the engine scaled the first."""
    hidden, last = (
        {f"linear.{part}": arrays[f"classifier.{name}.{part}"] for part in ("weight", "bias")}
        for name in ("dense", "out_proj")
    )
    last["linear.weight"] = np.pad(last["linear.weight"], ((0, 1), (0, 0)))
    last["linear.bias"] = np.pad(last["linear.bias"], (0, 1), constant_values=1)
    save_arrays(hidden, folder / "hidden.safetensors")
    save_arrays(last, folder / "last.safetensors")
    return Dense(folder / "hidden.safetensors", "Tanh"), Dense(folder / "last.safetensors", "Identity")
