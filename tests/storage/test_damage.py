"""Every kind of stored folder, damaged in every way, gives a clear error or the scores of the whole one."""

import json
import random
import shutil
import warnings
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import samesay
from samesay.blend import Blend
from samesay.meaning.stored import MeaningModel
from samesay.structure.vectors import SenseVectors

TESTS = Path(__file__).parents[1]
RELEASED = {
    "meaning": TESTS / "meaning/format-1",
    "structure": TESTS / "structure/format-1",
    "lstm": TESTS / "training/architectures/format-1/lstm",
    "cross-encoder": TESTS / "training/architectures/format-1/cross-encoder",
}
KINDS = [*RELEASED, "index"]
TEXTS = ["the dog bit the man", "gate 1 is not open", "the cat sleeps", "the dog bit the man"]
MOST_CASES = 30


@pytest.fixture(autouse=True)
def _own_graphs(tmp_path_factory, monkeypatch):
    """The graphs of damaged models must not push the CPU's probe out of the other tests' cache."""
    samesay.load(RELEASED["meaning"])
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path_factory.getbasetemp() / "damaged-graphs"))


def blend():
    return Blend(samesay.load(RELEASED["meaning"]), samesay.load(RELEASED["structure"]))


def results(folder, kind):
    if kind != "index":
        # An encoder may do without its window's setting, which moves only the rounding of int8.
        precision = "fp32" if kind == "encoder" else None
        return samesay.load(folder, precision=precision).score(TEXTS, [*TEXTS[1:], "a big cat"]).tolist()
    with warnings.catch_warnings(action="ignore"):
        hits = samesay.Index.load(folder).search("the man bit the cat")
    return [number for hit in hits for number in (hit.score, hit.position, hit.record["row"], len(hit.text))]


def save(kind, folder):
    if kind == "index":
        samesay.Index.build(TEXTS, blend(), records=[{"row": row} for row in range(4)]).save(folder)
    elif kind == "meaning":
        MeaningModel.open(RELEASED[kind]).save(folder)
    elif kind == "structure":
        SenseVectors.load(RELEASED[kind])[0].save(folder)
    else:
        samesay.load(RELEASED[kind]).save(folder)


def as_released(folder):
    """Without checksums, and with sizes that agree, damage reaches the checks behind those."""
    for path in sorted(folder.rglob("samesay.json"), key=lambda path: -len(path.parts)):
        manifest = {
            key: value for key, value in json.loads(path.read_bytes()).items() if "checksum" not in key
        }
        content = path.with_name(manifest["content"])
        manifest["sizes"] = {name: (content / name).stat().st_size for name in manifest["sizes"]}
        path.write_text(json.dumps(manifest))


def files_of(folder, pattern="*"):
    return [path for path in sorted(folder.rglob(pattern)) if path.is_file() and path.name != ".lock"]


def cut_or_swapped(folder, chance):
    for path in files_of(folder):
        whole = path.read_bytes()
        other = chance.choice([other for other in files_of(folder) if other != path]).read_bytes()
        for name, content in {"empty": b"", "cut": whole[: len(whole) // 2], "swapped": other}.items():
            yield (path, name), lambda path=path, content=content: path.write_bytes(content)
        yield (path, "missing"), path.unlink


def flipped(folder, chance):
    for path in files_of(folder) * 60:
        content = bytearray(path.read_bytes())
        content[place := chance.randrange(len(content))] ^= 1 << chance.randrange(8)
        yield (path, place), lambda path=path, content=content: path.write_bytes(content)


def places_in(value, place=()):
    yield place
    if isinstance(value, dict | list) and len(place) < 4:
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from places_in(value[key], (*place, key))


def wrong_fields(folder, chance, names=("samesay.json",)):
    for path in (path for name in names for path in files_of(folder, name)):
        for place in places_in(json.loads(path.read_bytes())):
            wrongs = ["?", -1, float("nan"), [[]]]
            # Other programs' settings have defaults, and a list may be of any length.
            if path.name == "samesay.json" and place and isinstance(place[-1], str):
                wrongs.append(...)
            for wrong in wrongs:
                root = [json.loads(path.read_bytes())]
                *way, last = (0, *place)
                if wrong is ...:
                    del reduce(getitem, way, root)[last]
                else:
                    reduce(getitem, way, root)[last] = wrong
                yield (path, place, wrong), lambda path=path, root=root: path.write_text(json.dumps(root[0]))


def wrong_arrays(folder, chance):
    for path in files_of(folder, "*.safetensors"):
        arrays = {name: array.copy() for name, array in load_file(path).items()}
        with safe_open(path, "np") as file:
            metadata = file.metadata()
        for name, array in arrays.items():
            wrongs = {"missing": {}, "deeper": {name: array[..., None]}}
            if array.ndim:
                wrongs |= {"short": {name: array[1:]}, "narrow": {name: array[..., 1:].copy()}}
            if array.dtype.kind == "f":
                wrongs["NaN"] = {name: np.full_like(array, np.nan)}
            else:
                wrongs["floats"] = {name: array.astype(np.float64)}
            if name.endswith(("lengths", "/words", "first_sense")):
                wrongs |= {
                    "far": {name: np.full_like(array, np.iinfo(array.dtype).max)},
                    "below": {name: ~array},
                }
            if name.endswith("lengths"):
                wrongs["moved"] = {name: np.roll(array, 1)}
            for how, wrong in wrongs.items():
                changed = {other: arrays[other] for other in arrays if other != name} | wrong
                yield (
                    (path, name, how),
                    lambda path=path, changed=changed, metadata=metadata: save_file(changed, path, metadata),
                )


def survive(folder, kind, damages, *, after=lambda folder: None, exact=True):
    expected, chance = results(folder, kind), random.Random(0)
    whole = {path: path.read_bytes() for path in files_of(folder)}
    cases, refused, faults = list(damages(folder, chance)), 0, []
    for case, damage in chance.sample(cases, min(len(cases), MOST_CASES)):
        damage()
        after(folder)
        try:
            found = results(folder, kind)
            if not (found == pytest.approx(expected, abs=1e-6) if exact else np.isfinite(found).all()):
                faults.append((case, found))
        except samesay.ModelError as error:
            refused += 1
            if str(folder) not in str(error):
                faults.append((case, error))
        except Exception as error:
            faults.append((case, error))
        for path, content in whole.items():
            path.unlink(missing_ok=True)  # A mapped file must not be cut.
            path.write_bytes(content)
    assert faults == []
    assert refused


@pytest.mark.parametrize("damages", [cut_or_swapped, flipped, wrong_fields])
@pytest.mark.parametrize("kind", KINDS)
def test_checksums_find_any_damage(tmp_path, kind, damages):
    save(kind, tmp_path)
    survive(tmp_path, kind, damages)


@pytest.mark.parametrize("damages", [cut_or_swapped, flipped, wrong_fields, wrong_arrays])
@pytest.mark.parametrize("kind", KINDS)
def test_folders_without_checksums(tmp_path, kind, damages):
    if kind == "structure":  # Only its first format was ever saved without them.
        shutil.copytree(RELEASED[kind], tmp_path, dirs_exist_ok=True)
    else:
        save(kind, tmp_path)
    as_released(tmp_path)
    after = as_released if damages is wrong_arrays else lambda folder: None
    # A weight with a flipped bit is just another weight, except where a digest was kept.
    survive(tmp_path, kind, damages, after=after, exact=damages is not flipped or kind == "structure")


def wrong_settings(folder, chance):
    return wrong_fields(folder, chance, ("*config.json", "modules.json"))


@pytest.mark.parametrize("damages", [cut_or_swapped, flipped, wrong_settings, wrong_arrays])
def test_plain_encoder_folders(tmp_path, damages):
    folder = shutil.copytree(next(RELEASED["meaning"].glob("*/encoder")), tmp_path / "encoder")
    survive(folder, "encoder", damages, exact=damages is not flipped)


def test_a_folder_that_lost_its_list_of_modules_is_not_pooled_by_guess(tmp_path):
    folder = shutil.copytree(next(RELEASED["meaning"].glob("*/encoder")), tmp_path / "encoder")
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    (folder / "modules.json").unlink()
    with pytest.raises(samesay.ModelError, match=r"modules\.json is missing"):
        samesay.load(folder)


@pytest.mark.parametrize("kind", KINDS)
def test_a_newer_format_asks_for_an_upgrade(tmp_path, kind):
    save(kind, tmp_path)
    manifest = tmp_path / "samesay.json"
    manifest.write_text(json.dumps({"kind": json.loads(manifest.read_bytes())["kind"], "format": 99}))
    with pytest.raises(samesay.ModelError, match=r"format 99.*upgrade samesay"):
        results(tmp_path, kind)


def test_a_rebuild_rescues_an_index_from_its_texts(tmp_path):
    save("index", tmp_path)
    next(tmp_path.glob("*/prepared.safetensors")).unlink()
    assert samesay.Index.load(tmp_path, rebuild=True).texts == TEXTS


@pytest.mark.parametrize("texts", [[], TEXTS])
def test_an_index_without_checksums_opens(tmp_path, texts):
    samesay.Index.build(texts, blend()).save(tmp_path)
    as_released(tmp_path)
    assert samesay.Index.load(tmp_path).texts == texts
