"""The paper's hybrid against a plain loop over its equations, on vectors from transformers."""

import numpy as np
import pytest

import samesay

PAIRS = [
    ("the dog bit the man .", "a man saw dogs"),
    ("개가 사람을 물었다", "사람이 개를 물었다"),
    ("red", "the gate is open"),
]


def cosine(a, b):
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


def test_equations_6_to_10(toy_folder):
    from transformers import AutoModel, AutoTokenizer

    folder = toy_folder()
    transformer, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    model = samesay.load(folder, method="paper", precision="fp32")

    def read(text):
        states = transformer(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
        blocks = [state[0].detach().numpy() for state in states[1:]]
        return blocks[-1].mean(axis=0), (sum(blocks) / len(blocks))[1:-1]  # Equation 6.

    def directed(words, others):
        return sum(max(cosine(word, other) for other in others) for word in words) / len(words)  # 7 and 8.

    for left, right in PAIRS:
        (left_sentence, left_words), (right_sentence, right_words) = read(left), read(right)
        deep = cosine(left_sentence, right_sentence)
        lexical = (directed(left_words, right_words) + directed(right_words, left_words)) / 2  # 9.
        explanation = model.explain(left, right)
        assert explanation.score == pytest.approx(0.5 * deep + 0.5 * lexical, abs=1e-5)  # 10.
        assert explanation.parts == pytest.approx({"sentence": deep / 2, "alignment": lexical / 2}, abs=1e-5)


def test_an_unknown_method_or_precision_lists_the_choices():
    with pytest.raises(samesay.InputError, match="paper"):
        samesay.load(method="papre")
    with pytest.raises(samesay.InputError, match="int8 or fp32"):
        samesay.load(precision="int4")
