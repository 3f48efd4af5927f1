import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

import samesay
from samesay import Index, InputError, ModelError
from samesay.blend import Blend

FIXTURES = Path(__file__).with_name("fixtures")
FAQ = ["환불은 어떻게 받나요?", "배송은 며칠 걸리나요?", "How do I reset my password?"]
texts_of = st.lists(st.lists(st.sampled_from("abcdef"), max_size=4).map(" ".join), max_size=30)


def found(hits):
    return [(hit.position, hit.text, hit.score) for hit in hits]


def by_scoring_all(model, query, stored, k):
    scores = model.matrix([query], list(stored.values()))[0].tolist()
    return sorted(zip(stored, stored.values(), scores, strict=True), key=lambda hit: (-hit[2], hit[0]))[:k]


@given(
    st.lists(texts_of | st.lists(st.integers(0, 99), max_size=5), max_size=8), texts_of, st.integers(1, 12)
)
def test_any_adds_and_removes_search_like_a_dictionary(bags, steps, queries, k):
    index, stored, added = Index.build([], bags), {}, 0
    for step in steps:
        if step and isinstance(step[0], int):
            index.remove(gone := [position for position in step if position in stored])
            stored = {position: text for position, text in stored.items() if position not in gone}
        else:
            assert index.add(step) == list(range(added, added + len(step)))
            stored, added = stored | dict(enumerate(step, added)), added + len(step)
    assert (index.positions, index.texts) == (list(stored), list(stored.values()))
    assert list(map(found, index.search(queries, k))) == [
        by_scoring_all(bags, query, stored, k) for query in queries
    ]


def test_a_larger_index_finds_the_true_best_alone_or_in_a_batch(bags, topics):
    texts = topics(200, 25)[0]
    index, queries = Index.build(texts, bags), [f"a{group} b{group + 1}" for group in range(40)]
    results = index.search(queries)
    assert results == [index.search(query) for query in queries]
    assert list(map(found, results)) == [
        by_scoring_all(bags, query, dict(enumerate(texts)), 10) for query in queries
    ]


def test_a_saved_index_is_mapped_and_can_be_changed_and_saved_in_place(bags, tmp_path):
    index = Index.build(
        ["red car", "blue car", "secret plan"], bags, records=[{"n": np.int64(1)}, {}, {"n": "비밀"}]
    )
    index.save(tmp_path)
    loaded = Index.load(tmp_path, bags)
    assert loaded.search("car") == index.search("car")
    assert loaded.search("red car", 1)[0].record == {"n": 1}
    array = loaded._segments[0].questions.prepared.fixed["sum"]
    while isinstance(array.base, np.ndarray):
        array = array.base
    assert isinstance(array, np.memmap)

    loaded.remove(2)
    loaded.save(tmp_path)
    again = Index.load(tmp_path, bags)
    assert again.add(["green car"]) == [3]
    assert again.positions == [0, 1, 3]
    assert pl.read_parquet(next(tmp_path.glob("*/rows.parquet")))["text"].to_list() == ["red car", "blue car"]


def test_an_empty_index_saves_and_opens(bags, tmp_path):
    Index.build([], bags).save(tmp_path)
    assert Index.load(tmp_path, bags).search("anything") == []


def test_a_different_model_is_refused_by_name(bags, last_word, tmp_path):
    Index.build(["red car", "red bus"], bags).save(tmp_path)
    with pytest.raises(ModelError, match=r"'bags'.*'last-word'"):
        Index.load(tmp_path, last_word)
    with pytest.raises(ModelError, match=r"bags/1.*bags/2"):
        Index.load(tmp_path, type(bags)(identity="bags/2"))
    with pytest.raises(ModelError, match="your own measure 'bags'"):
        Index.load(tmp_path)
    assert Index.load(tmp_path, last_word, rebuild=True).search("a bus")[0].text == "red bus"


def test_format_1_opens(bags):
    index = Index.load(FIXTURES / "index-1", bags)
    assert (index.positions, index.texts) == ([0, 2, 3], ["환불 방법", "reset my pin", "환불 방법"])
    assert [(hit.position, hit.score, hit.record) for hit in index.search("환불 방법", 2)] == [
        (0, 1, {"답변": "고객센터"}),
        (3, 1, {}),
    ]
    assert index.add(["new"]) == [4]


def test_an_index_opens_whole_after_its_named_model_has_changed(fast, tmp_path):
    with pytest.warns(UserWarning, match="'fast' has changed"):
        index = Index.load(FIXTURES / "index-1-of-older-weights")
    hit = index.search("환불은 어떻게 하나요", 1)[0]
    assert (hit.position, hit.record) == (0, {"답변": "고객센터"})
    assert hit.score == fast.score("환불은 어떻게 하나요", "환불 방법")
    with pytest.raises(ModelError, match=r"'fast'.*'structure'"):
        Index.load(FIXTURES / "index-1-of-older-weights", "structure")


@pytest.mark.parametrize("name", ["fast", "structure", "blend"])
def test_each_model_reloads_itself_and_agrees_with_its_score(name, fast, tmp_path):
    structure = samesay.load("structure", method="greedy")
    model = {"fast": fast, "structure": structure, "blend": Blend(fast, structure, 0.7)}[name]
    Index.build(FAQ, model).save(tmp_path)
    index = Index.load(tmp_path)
    assert index.model.identity == model.identity
    for hit in index.search("배송은 얼마나 걸리나요?"):
        assert hit.score == pytest.approx(model.score("배송은 얼마나 걸리나요?", hit.text), abs=1e-6)
        assert index.explain("배송은 얼마나 걸리나요?", hit).score == pytest.approx(hit.score, abs=1e-6)


def test_a_killed_save_leaves_the_old_index(bags, tmp_path):
    shutil.copytree(FIXTURES / "index-1", folder := tmp_path / "index")
    script = f"""
import os, runpy, samesay, samesay.tasks.stored as stored
bags = runpy.run_path({str(FIXTURES.with_name("conftest.py"))!r})["Bags"]()
index = samesay.Index.load({str(folder)!r}, bags)
index.remove(0)
stored.save_file = lambda arrays, path: (path.write_bytes(b"half"), os._exit(9))
index.save({str(folder)!r})"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert Index.load(folder, bags).positions == [0, 2, 3]


def test_a_damaged_or_newer_index_is_refused(bags, tmp_path):
    shutil.copytree(FIXTURES / "index-1", folder := tmp_path / "index")
    arrays = load_file(path := next(folder.glob("*/prepared.safetensors")))
    save_file(arrays | {"words.lengths": arrays["words.lengths"] * 50}, path)
    with pytest.raises(ModelError, match="damaged"):
        Index.load(folder, bags)
    manifest = json.loads((folder / "samesay.json").read_bytes())
    (folder / "samesay.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(ModelError, match="upgrade"):
        Index.load(folder, bags)


def test_threads_search_while_one_adds(bags):
    index = Index.build(["red car"], bags)

    def work(number):
        index.add([f"text {number}"])
        return index.search(f"text {number}", 1)[0].text

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(200))) == [f"text {number}" for number in range(200)]
    assert index.positions == list(range(201))


def test_an_index_can_be_sent_to_another_process():
    index = Index.build(FAQ, "structure")
    assert pickle.loads(pickle.dumps(index)).search("배송") == index.search("배송")


@pytest.mark.parametrize("wrap", [np.array, pl.Series, iter, lambda texts: pd.Series(texts, index=[7, 3])])
def test_other_sequences_count_by_position(bags, wrap):
    assert (
        Index.build(wrap(["red car", "blue bus"]), bags).search(wrap(["blue bus", "x"]))[0][0].position == 1
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add(["택배 조회", float("nan"), None]), "Position 1"),
        (lambda index: index.add("one text"), "sequence of strings"),
        (lambda index: index.add(["a", "b"], records=[{}]), "2 texts but 1 records"),
        (lambda index: index.add(["a"], records=["a"]), "not a dictionary"),
        (lambda index: index.remove([0, 5]), "position 5"),
        (lambda index: index.remove("0"), "position '0'"),
        (lambda index: index.search("a", 0), "`k`"),
        (lambda index: index.search(None), "sequence of strings"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(bags, call, message):
    index = Index.build(["red car"], bags)
    with pytest.raises(InputError, match=message):
        call(index)
    assert index.texts == ["red car"]


def test_a_record_that_holds_itself_is_refused(bags):
    record = {}
    record["again"] = record
    with pytest.raises(InputError, match="Position 1 of `records` is nested"):
        Index.build(["a", "b"], bags, records=[{}, record])


def test_copies_of_a_query_are_prepared_once_and_all_counted(bags, monkeypatch):
    monkeypatch.setattr("samesay.tasks.collection._TEXTS_AT_ONCE", 2)
    index, queries = Index.build(["a b", "c d", "e f"], bags), ["a", "c", "a ", "e", "c", "f", "a"]
    alone, prepared, counts = [index.search(query, 2) for query in queries], [], []
    prepare = bags._prepare
    monkeypatch.setattr(
        bags, "_prepare", lambda texts, report: prepared.append(texts) or prepare(texts, report)
    )
    assert index.search(queries, 2, progress=counts.append) == alone
    assert (prepared, counts) == ([["a", "c"], ["e", "f"]], [5, 2])
