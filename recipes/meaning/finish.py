"""Pack a trained model, fit its head, and put it in the package."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

from calibrating import finished_head
from corpora import korsts
from registers import prose_probe

from samesay.encoders.arithmetic import Arithmetic
from samesay.encoders.graph import build_graph
from samesay.encoders.plan import GraphPlan
from samesay.encoders.source import FolderSource
from samesay.encoders.spec import read_spec
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import as_bytes
from samesay.meaning.loading import start_model
from samesay.meaning.stored import CALIBRATED, SHIPPED, SHIPPED_NAMES, MeaningModel
from samesay.storage.arrays import map_arrays, save_arrays
from samesay.training.alpha import best_alpha, components_of

# The weights of `BLENDED`. A register that is left out has its weights fitted.
BLENDS = {
    "instant": {"everyday": (0.42, 0.46, 0, 0, 0.12, 0)},
    "fast": {"everyday": (0.68, 0.22, 0, 0, 0.1, 0), "prose": (0.58, 0.15, 0, 0, 0.07, 0.2)},
    "accurate": {"everyday": (0.7, 0.22, 0, 0, 0.08, 0), "prose": (0.4, 0.21, 0, 0, 0.04, 0.35)},
}
# The less, the further the registers' calibrations part, which costs most where the probe is least sure.
CALIBRATION_L2 = {"instant": 40, "fast": 40, "accurate": 0.9}
# The weight of a paraphrase in PAWS outscoring a non-paraphrase. In Korean it costs some true reorderings.
PREFERENCES = {
    "instant": {"en": 0.01, "ko": 0.03},
    "fast": {"en": 0.008, "ko": 0.03},
    "accurate": {"en": 0.01, "ko": 0.055},
}
COMPANION, COMPANION_SHARES = "instant", {"fast": 0.35, "accurate": 0.35}


def packed(model, folder):
    """With its weights as bytes, and one int8 graph for every CPU, built from the exact weights."""
    shutil.copytree(model.spec.weights.parent, folder, dirs_exist_ok=True)
    arrays = {}
    for name, array in map_arrays(model.spec.weights).items():
        arrays |= as_bytes(name, array) if array.size > 100_000 else {name: array}
    save_arrays(arrays, folder / model.spec.weights.name)
    exact = GraphPlan(model.spec, model.adapter, Arithmetic.choose())
    small = replace(exact, spec=read_spec(FolderSource(folder)))
    graph = folder / f"{small.identity}.onnx"
    graph.write_bytes(build_graph(exact, Splitter(model.spec), seven_bits=True))
    return replace(model, spec=replace(small.spec, files=small.spec.files | {graph.name: graph}))


def paper_alpha(model):
    """As the paper's authors choose it: the best Pearson on KorSTS dev, in steps of 0.01."""
    dev = korsts("dev")
    return best_alpha(
        components_of(start_model("paper", model, method="paper"), dev), [pair.rating for pair in dev]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SHIPPED_NAMES)
    parser.add_argument("trained", type=Path, help="the folder that its last stage wrote")
    parser.add_argument("--into", type=Path, default=SHIPPED, help="where the finished models are kept")
    arguments = parser.parse_args()
    name, model = arguments.name, replace(MeaningModel.open(arguments.trained), thresholds=CALIBRATED)

    if name == "fast":
        model = packed(model, arguments.trained.with_name("fast-packed"))
    if name != "instant":
        model = replace(model, paper_alpha=paper_alpha(model))
    model = replace(model, prose_probe=prose_probe(start_model(name, model)))
    if share := COMPANION_SHARES.get(name):
        model = replace(model, companion=MeaningModel.open(arguments.into / COMPANION), companion_share=share)
    settings = BLENDS[name], CALIBRATION_L2[name], PREFERENCES[name], arguments.trained.parent
    model = replace(model, head=finished_head(start_model(name, model), *settings))
    model.save(arguments.into / name, COMPANION if share and arguments.into == SHIPPED else None)
    (arguments.into / name / ".lock").unlink()


if __name__ == "__main__":
    main()
