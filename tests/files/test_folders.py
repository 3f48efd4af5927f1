import json
import subprocess
import sys

import pytest

from samesay import InputError, ModelError
from samesay.files.folders import MANIFEST, open_folder, save_folder


def save(folder, text):
    with save_folder(folder, "note", 1, {"length": len(text)}) as content:
        (content / "note.txt").write_text(text)


def read(folder):
    with open_folder(folder, "note", 1) as saved:
        return (saved.content / "note.txt").read_text()


def test_a_killed_save_leaves_the_old_one_and_the_next_clears_up(tmp_path):
    save(tmp_path, "old")
    (tmp_path / "mine.txt").write_text("the user's own")
    script = (
        "import os, sys, pathlib; from samesay.files.folders import save_folder\n"
        "with save_folder(pathlib.Path(sys.argv[1]), 'note', 1, {}) as content:\n"
        "    (content / 'note.txt').write_text('ha'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert read(tmp_path) == "old"
    save(tmp_path, "new")
    assert read(tmp_path) == "new"
    assert len(list(tmp_path.glob("content-*"))) == 1 and (tmp_path / "mine.txt").exists()


def test_another_kind_is_neither_replaced_nor_opened(tmp_path):
    save(tmp_path, "old")
    with pytest.raises(InputError, match="holds a saved 'note'"), save_folder(tmp_path, "index", 1, {}):
        pass
    with pytest.raises(ModelError, match="holds a saved 'note'"), open_folder(tmp_path, "index", 1):
        pass


def test_damage_and_newer_formats_are_named(tmp_path):
    save(tmp_path, "whole")
    next(tmp_path.glob("content-*/note.txt")).write_text("wh")
    with pytest.raises(ModelError, match="has 2 bytes instead of 5"):
        read(tmp_path)
    manifest = tmp_path / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    with pytest.raises(ModelError, match="upgrade samesay"):
        read(tmp_path)
    manifest.write_text("{")
    with pytest.raises(ModelError, match="is damaged"):
        read(tmp_path)
