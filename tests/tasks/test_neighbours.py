import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesay
from samesay.tasks import finders, scan_kernels
from samesay.tasks.scan import _scan_with_blas, _unpack, scan


@given(
    st.integers(0, 300),
    st.integers(0, 40),
    st.integers(1, 50),
    st.sampled_from([2, 33, 384]),
    st.integers(1, 3),
)
def test_scan_is_a_stable_sort_of_all_products(size, asked, count, width, threads):
    vectors = np.random.default_rng(size).normal(size=(size + asked, width))
    vectors = np.rint(127 * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.int8)
    keys, queries = vectors[:size], vectors[size:]
    entries = np.flatnonzero(np.arange(size) % 5)
    products = queries.astype(int) @ keys.astype(int).T
    found, best = scan(keys, entries, queries, count, threads)
    assert np.array_equal(found, entries[np.argsort(-products[:, entries], axis=1, kind="stable")[:, :count]])
    assert np.array_equal(best, np.take_along_axis(products, found, 1))


def test_blas_and_any_number_of_threads_agree():
    keys = np.random.default_rng(0).integers(-30, 30, (70_000, 8), dtype=np.int8)
    given = (keys, np.arange(70_000), keys[:3], 40)
    assert np.array_equal(scan_kernels.scan(*given, 1), scan_kernels.scan(*given, 3))
    assert np.array_equal(_unpack(_scan_with_blas(*given)), scan(*given, 1))


@pytest.mark.parametrize(("asked", "count"), [(0, 3), (40, 3), (40, 500)])
def test_cells_give_as_many_as_asked_with_their_true_cosines(bags, topics, monkeypatch, asked, count):
    monkeypatch.setattr(finders, "CELLS_FROM", 200)
    monkeypatch.setattr(finders, "_CELLS_READ", 2)
    texts = samesay.Collection.build(topics(100, 10)[0], bags)
    keys = texts.keys
    found, cosines = finders.finder_of(texts, queries=1000).nearest(keys[:asked], count)
    assert found.shape == (asked, count) and (found >= 0).all()
    assert all(len(set(row)) == count for row in found) and (np.diff(cosines) <= 0).all()
    products = np.einsum("qk,qck->qc", keys[:asked].astype(int), keys[found].astype(int))
    assert cosines == pytest.approx(products / 127**2)


def test_cells_find_each_key_while_they_grow_whatever_the_threads(bags, topics, monkeypatch):
    monkeypatch.setattr(finders, "CELLS_FROM", 200)
    monkeypatch.setattr(finders, "_CELLS_READ", 4)
    texts, answers = samesay.Collection.build(topics(100, 10)[0], bags), []
    for threads in (1, 3):
        monkeypatch.setattr(bags, "threads", threads)
        finder, order = finders.InvertedFile(texts), np.arange(1000)[::-1]
        for stop in range(70, 1070, 70):
            finder.add(order[stop - 70 : stop])
            found, _ = finder.nearest(texts.keys[order[:stop]], 3)
            assert np.array_equal(found[:, 0], order[:stop])
        answers.append(found)
    assert np.array_equal(*answers)


@pytest.mark.parametrize(
    "task",
    [
        lambda texts: samesay.dedupe(texts, threshold=0.55, guard=False).kept,
        lambda texts: samesay.dedupe(texts, threshold=0.55, guard=False, against=texts.texts[:200]).kept,
        lambda texts: samesay.cluster(texts, 120).labels,
    ],
)
def test_the_cells_of_large_collections_agree_with_the_scan(task, bags, topics, monkeypatch):
    texts = samesay.Collection.build(topics(120, 9)[0], bags)
    exact = task(texts)
    monkeypatch.setattr(finders, "CELLS_FROM", 100)
    monkeypatch.setattr(finders, "_CELLS_READ", 1)
    approximate = task(texts)
    assert approximate == task(texts)
    assert len(set(enumerate(exact)) & set(enumerate(approximate))) > 0.97 * len(exact) or (
        len(set(exact) & set(approximate)) > 0.97 * len(exact)
    )


def test_a_large_collection_is_never_compared_all_against_all(bags, topics, monkeypatch):
    texts, pairs = topics(300, 10)[0], []
    compare = bags.compare
    monkeypatch.setattr(bags, "compare", lambda *given: pairs.append(len(given[2])) or compare(*given))
    for task in (samesay.dedupe, samesay.cluster):
        task(texts, model=bags)
    assert sum(pairs) < 0.2 * len(texts) ** 2 / 2


def test_a_collection_prepared_in_parts_is_the_same(bags, topics, monkeypatch):
    texts = [*topics(5, 9)[0], "", "a b"]
    whole = samesay.Collection.build(texts, bags).prepared.to_arrays()
    monkeypatch.setattr("samesay.tasks.collection._CHARACTERS_AT_ONCE", 50)
    parts = samesay.Collection.build(texts, bags).prepared.to_arrays()
    assert whole.keys() == parts.keys() and all(np.array_equal(whole[name], parts[name]) for name in whole)
