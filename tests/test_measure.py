"""The protocol, through a measure written with public names alone."""

import numpy as np
import pytest

import samesay


class Letters(samesay.Measure):
    """Shared letters. As a query, a text loses its question mark, and only its own letters count."""

    name = identity = "letters"
    asymmetric = True

    def _prepare(self, texts, progress):
        sets = np.array([[letter in text for letter in "abcdef?"] for text in texts], np.float32)
        progress(len(texts))
        return samesay.Prepared({"letters": sets.reshape(-1, 7)}, {})

    def _prepare_as(self, texts, role, progress):
        return self._prepare([text.rstrip("?") if role == "query" else text for text in texts], progress)

    def _compare(self, left, right, rows, columns):
        return (self.keys(left)[rows] * self.keys(right)[columns]).sum(1)

    def _relevance(self, queries, passages, rows, columns):
        asked = queries.fixed["letters"][rows]
        return (asked * passages.fixed["letters"][columns]).sum(1) / np.maximum(asked.sum(1), 1)

    def _explain(self, left, right, prepared):
        return samesay.Evidence({"letters": self._compare(prepared, prepared, [0], [1])[0]}, [], [], [])

    def keys(self, prepared):
        letters = prepared.fixed["letters"]
        return letters / np.sqrt(np.maximum(letters.sum(1, keepdims=True), 1))


def test_relevance_has_a_direction_and_keeps_the_bounds():
    model = Letters()
    assert model.relevance("ab?", ["abcd", "a", "", " ab?"]) == pytest.approx([0.9999, 0.5, 0, 1])
    assert model.relevance("abcd", ["ab"]) == pytest.approx([0.5])
    assert model.relevance("ab", []).shape == (0,)


def test_relevance_is_the_score_unless_a_measure_says_otherwise():
    class Plain(Letters):
        asymmetric, _relevance = False, samesay.Measure._relevance

    assert (
        Plain().relevance("ab?", ["abcd", "f"]).tolist() == Plain().matrix(["ab?"], ["abcd", "f"])[0].tolist()
    )


def test_relevance_names_bad_input():
    with pytest.raises(samesay.InputError, match="`passages` must be a sequence"):
        Letters().relevance("ab", "abcd")
    with pytest.raises(samesay.InputError, match="`query` is not a string"):
        Letters().relevance(["ab"], ["abcd"])


def test_only_a_calibrated_meaning_model_has_a_threshold_for_dedupe(fast):
    assert 0.5 < fast.thresholds.dedupe < 1
    others = [Letters(), samesay.load("structure"), samesay.Blend(fast, Letters())]
    assert [model.thresholds.dedupe for model in others] == [None] * 3
