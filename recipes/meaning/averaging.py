"""Move a trained model part of the way back to where it began.

Training on the fields that we have costs a model some of what it knew of others. The weighted mean of the two
sets of weights keeps most of both (Wortsman et al., 2022, "Robust fine-tuning of zero-shot models").
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from samesay.encoders.adapter import Adapter
from samesay.encoders.source import FolderSource
from samesay.encoders.spec import read_spec
from samesay.encoders.weights import WORD_EMBEDDINGS, Weights
from samesay.meaning.loading import find_model
from samesay.storage.arrays import map_arrays, save_arrays


def averaged(trained, start, kept, scratch):
    if not isinstance(trained.spec.source, FolderSource):
        return replace(trained, adapter=_averaged_updates(trained.adapter.arrays, start.adapter.arrays, kept))
    ours, theirs = Weights(trained.spec.weights), Weights(start.spec.weights)
    # New pieces began as guesses, so the embeddings stay as they were trained.
    arrays = {
        name: ours[name] if name == WORD_EMBEDDINGS else kept * ours[name] + (1 - kept) * theirs[name]
        for name in map_arrays(trained.spec.weights)
    }
    shutil.copytree(trained.spec.weights.parent, scratch, dirs_exist_ok=True)
    save_arrays(arrays, scratch / trained.spec.weights.name)
    return replace(trained, spec=read_spec(FolderSource(scratch)))


def _averaged_updates(ours, theirs, kept):
    """The mean of two low-rank updates has the ranks of both, and the readout stays.

    Updates that only went on from the start's are near enough to them to be averaged number by number.
    """
    if all(ours[name].shape == theirs[name].shape for name in ours):
        return Adapter({name: kept * ours[name] + (1 - kept) * theirs[name] for name in ours})
    arrays = dict(ours)
    for name in ours:
        if name.endswith(".up"):
            arrays[name] = np.hstack([kept * ours[name], (1 - kept) * theirs[name]])
        elif name.endswith(".down"):
            arrays[name] = np.vstack([ours[name], theirs[name]])
    return Adapter(arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path, help="the result goes beside it, as NAME-averaged")
    parser.add_argument("start", type=Path)
    parser.add_argument("kept", type=float, help="the trained weights' share")
    arguments = parser.parse_args()
    trained, start = find_model(str(arguments.trained)), find_model(str(arguments.start))
    with TemporaryDirectory() as scratch:
        averaged(trained, start, arguments.kept, Path(scratch)).save(Path(f"{arguments.trained}-averaged"))


if __name__ == "__main__":
    main()
