import io
import zlib
from types import SimpleNamespace

import numpy as np
import pytest

from samesay.cli import main
from samesay.measure import Evidence, Match, Measure, Thresholds
from samesay.prepared import Prepared
from samesay.text import word_spans


class SharedWords(Measure):
    """The cosine of two bags of words."""

    name = identity = "shared-words"
    thresholds = Thresholds(dedupe=0.81)

    def _prepare(self, texts, progress):
        bags = np.zeros((len(texts), 512), np.float32)
        for bag, text in zip(bags, texts, strict=True):
            bag[[zlib.crc32(word.encode()) % 512 for word in text.split()]] = 1
        progress(len(texts))
        return Prepared({"bag": bags / np.sqrt(np.maximum(bags.sum(1, keepdims=True), 1))}, {})

    def _compare(self, left, right, rows, columns):
        return (left.fixed["bag"][rows] * right.fixed["bag"][columns]).sum(1)

    def _breakdown(self, left, right, rows, columns):
        scores = self._compare(left, right, rows, columns)
        return scores, {"sentence": scores**2, "alignment": np.sqrt(scores)}

    def _explain(self, left, right, prepared):
        ours, theirs = (
            {text[start:end]: (start, end) for start, end in word_spans(text)} for text in (left, right)
        )
        return Evidence(
            {"words": self._compare(prepared, prepared, [0], [1])[0]},
            [Match(ours[word], theirs[word], 1) for word in ours if word in theirs],
            [span for word, span in ours.items() if word not in theirs],
            [span for word, span in theirs.items() if word not in ours],
        )

    def keys(self, prepared):
        return prepared.fixed["bag"]


@pytest.fixture
def toy(monkeypatch):
    """Stands in for every model. `toy.loads` lists how each was asked for."""
    model = SharedWords()
    model.loads = []

    def load(name, **options):
        if name is not model:
            model.loads.append({"model": name, **options})
        return model

    monkeypatch.setattr("samesay.models.load", load)
    return model


@pytest.fixture
def samesay_command(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
