"""Saved meaning models. `format-1` is a toy that samesay 0.1.0 trained and saved: never write it again."""

import json
import shutil
from pathlib import Path

import pytest

import samesay

FORMAT_1 = Path(__file__).with_name("format-1")


def test_format_1_opens_with_the_scores_that_it_was_saved_with():
    scores = samesay.load(FORMAT_1, precision="fp32").score(
        ["the dog bit the man", "gate 1 is not open", "big red dog"],
        ["the man bit the dog", "gate 2 is open", "a small cat"],
    )
    assert scores.tolist() == pytest.approx([0.99451, 0.96483, 0.96787], abs=5e-4)


@pytest.mark.parametrize(
    "name", ["samesay.json", "adapter.safetensors", "model.safetensors", "tokenizer.json"]
)
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:100])])
def test_a_missing_or_truncated_file_is_a_clear_error(tmp_path, name, damage):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    damage(next(folder.rglob(name)))
    with pytest.raises(samesay.ModelError, match=r"is damaged|is not a model"):
        samesay.load(folder)


def test_a_head_of_the_wrong_shape_is_refused_on_loading(tmp_path):
    manifest = shutil.copytree(FORMAT_1, tmp_path / "model") / "samesay.json"
    content = json.loads(manifest.read_text())
    content["details"]["head"]["hidden"].pop()
    manifest.write_text(json.dumps(content))
    with pytest.raises(samesay.ModelError, match="is damaged"):
        samesay.load(manifest.parent)
