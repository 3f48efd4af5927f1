import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from safetensors.numpy import save_file

from samesay import InputError, ModelError
from samesay.atomic import atomic_file
from samesay.storage.folders import check_destination, only_writer, read_folder, save_folder
from samesay.storage.manifest import MANIFEST


def save(folder, text):
    with save_folder(folder, "note", 1, {"length": len(text)}) as content:
        (content / "note.txt").write_text(text)


def read_note(saved):
    saved.verify()
    return (saved.content / "note.txt").read_text()


def read(folder):
    return read_folder(folder, "note", 1, read_note)


def names(folder):
    return sorted(path.name[:8] for path in folder.iterdir() if path.name != ".lock")


@pytest.mark.parametrize(
    ("last_step", "survivor"),
    [("folders.flush_to_disk", "old"), ("atomic.flush_to_disk", "old"), ("folders.shutil.rmtree", "killed")],
)
def test_a_killed_save_leaves_a_whole_one_and_the_next_clears_up(tmp_path, last_step, survivor):
    save(tmp_path, "old")
    script = (
        "import os, sys, pathlib; from samesay import atomic; from samesay.storage import folders\n"
        f"{last_step} = lambda *given, **options: os._exit(9)\n"
        "with folders.save_folder(pathlib.Path(sys.argv[1]), 'note', 1, {}) as content:\n"
        "    (content / 'note.txt').write_text('killed')"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert read(tmp_path) == survivor
    save(tmp_path, "new")
    assert read(tmp_path) == "new"
    assert names(tmp_path) == ["content-", "samesay."]


def test_a_save_deletes_only_its_own(tmp_path):
    (mine := tmp_path / "content-20240131").mkdir()
    (mine / "post.md").write_text("the user's own")
    save(tmp_path, "old")
    # As release 0.1.0 named and listed it.
    manifest = {
        key: value
        for key, value in json.loads((tmp_path / MANIFEST).read_bytes()).items()
        if "checksum" not in key
    }
    (tmp_path / manifest["content"]).rename(tmp_path / "content-0a1b2c3d")
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"content": "content-0a1b2c3d"}))
    assert read(tmp_path) == "old"
    save(tmp_path, "new")
    assert (mine / "post.md").exists() and not (tmp_path / "content-0a1b2c3d").exists()


def test_another_kind_is_neither_replaced_nor_opened(tmp_path):
    save(tmp_path, "old")
    with pytest.raises(InputError, match="holds a saved 'note'"), save_folder(tmp_path, "index", 1, {}):
        pass
    with pytest.raises(ModelError, match="holds a saved 'note'"):
        read_folder(tmp_path, "index", 1, read_note)


def test_a_place_that_cannot_take_a_save_is_refused_before_the_work(tmp_path):
    (tmp_path / MANIFEST).write_text('{"threshold": 0.8}')
    with pytest.raises(InputError, match="another program's"):
        check_destination(tmp_path, "note")
    with pytest.raises(InputError, match="is a file"):
        check_destination(tmp_path / MANIFEST / "a" / "b", "note")


def test_damage_is_named(tmp_path):
    save(tmp_path, "whole")
    note, manifest = next(tmp_path.glob("content-*/note.txt")), tmp_path / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), indent=4), newline="\r\n")
    assert read(tmp_path) == "whole"
    for path, content, cause in [
        (note, "whale", "note.txt fails its checksum"),
        (note, "wh", "has 2 bytes instead of 5"),
        (manifest, manifest.read_text().replace('"length": 5', '"length": 6'), "json fails its checksum"),
        (manifest, "{", "is damaged: samesay.json is not JSON"),
    ]:
        path.write_text(content)
        with pytest.raises(ModelError, match=cause):
            read(tmp_path)


@contextmanager
def full_disk():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    save(tmp_path, "old")
    refusal = pytest.raises(InputError, match=r"Cannot (save|write).*too large")
    with refusal, full_disk():
        save(tmp_path, "x" * 200_000)
    with refusal, full_disk(), save_folder(tmp_path, "note", 1, {}) as content:
        save_file({"zeros": np.zeros(200_000)}, content / "arrays.safetensors")
    with refusal, full_disk(), atomic_file(tmp_path / MANIFEST) as draft:
        draft.write_text("x" * 200_000)
    assert read(tmp_path) == "old"
    assert names(tmp_path) == ["content-", "samesay."]


def test_writers_take_turns_and_lose_no_change(tmp_path):
    save(tmp_path, "")

    def append(letter):
        with only_writer(tmp_path):
            save(tmp_path, read(tmp_path) + letter)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, "abcdefgh"))
    assert sorted(read(tmp_path)) == list("abcdefgh")


def test_a_reader_that_a_save_overtakes_gets_the_new_one(tmp_path):
    save(tmp_path, "old")

    def overtaken(saved):
        if saved.details["length"] == 3:
            save(tmp_path, "newer")
        return read_note(saved)

    assert read_folder(tmp_path, "note", 1, overtaken) == "newer"
