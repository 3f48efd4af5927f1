import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from samesay import Classifier, InputError, classify
from samesay.blend import Blend
from samesay.tasks import softmax


def test_texts_get_the_label_of_their_group_with_the_nearest_examples(bags, topics):
    texts, labels = topics(8, 12)
    predictions = classify(texts[:20], texts[20:], np.array(labels[20:]), bags)
    assert [prediction.label for prediction in predictions] == labels[:20]
    assert min(prediction.confidence for prediction in predictions) > 0.9
    scores = bags.matrix(texts[:1], texts[20:])[0]
    assert [(example.position, example.score) for example in predictions[0].nearest] == [
        (at, scores[at]) for at in np.argsort(-scores)[:3]
    ]
    assert json.loads(json.dumps(predictions[0].to_dict()))["label"] == labels[0]


def test_confidence_is_about_the_share_that_is_right(bags, topics):
    texts, labels = topics(4, 300)
    chance = np.random.default_rng(1)
    noisy = np.where(chance.random(len(labels)) < 0.4, chance.integers(0, 4, len(labels)), labels)
    predictions = classify(texts[:400], texts[400:], noisy[400:], bags)
    right = np.mean([prediction.label for prediction in predictions] == noisy[:400])
    assert np.mean([prediction.confidence for prediction in predictions]) == pytest.approx(right, abs=0.07)


def test_the_regression_is_scikit_learns():
    chance = np.random.default_rng(0)
    for rows in (30, 200):
        classes = np.arange(rows) % 4
        keys = (chance.normal(size=(4, 48))[classes] * 3 + chance.normal(size=(rows, 48)) * 12).astype(
            np.int8
        )
        inputs = keys - keys.mean(axis=0)
        inputs /= np.sqrt(np.square(inputs).sum(axis=1).mean())
        expected = LogisticRegression(C=1 / softmax._L2).fit(inputs, classes).predict_proba(inputs)
        found = softmax.softmax(softmax.SoftmaxRegression.fit(keys, classes, 4).logits(keys))
        assert np.abs(found - expected).max() < 0.05


def test_probabilities_agree_with_predictions(bags, topics):
    texts, labels = topics(5, 6)
    classifier = Classifier(texts[10:], labels[10:], bags)
    chances, frame = classifier.probabilities(texts[:12]), classifier.predict(texts[:12]).to_pandas()
    assert chances.sum(axis=1) == pytest.approx(1)
    assert frame["label"].tolist() == [classifier.classes[at] for at in chances.argmax(axis=1)]
    assert frame["confidence"].tolist() == pytest.approx(chances.max(axis=1))


def test_none_of_these(bags, topics):
    texts, labels = topics(4, 10)
    asked = ["a1 b1 c1", "quite another thing", ""]
    assert [found.label for found in classify(asked, texts, labels, bags, threshold=0.6)] == [1, None, None]
    near, far, empty = classify(asked, texts, labels, bags)
    assert far.label is not None and far.confidence < near.confidence
    assert (empty.label, empty.nearest) == (None, [])


def test_one_example_for_each_label_is_enough(bags):
    predictions = classify(
        ["red car here", "blue bus"], ["red car", "blue bus"], pd.Series(["x", "y"], [5, 2]), bags
    )
    assert [prediction.label for prediction in predictions] == ["x", "y"]


def test_an_example_keeps_its_own_label_and_copies_share_a_vote(bags):
    examples, labels = (
        ["a b c", "a b c", "a b c", *(f"a b c x{at}" for at in range(9))],
        ["p", "p", "q", *"r" * 9],
    )
    (prediction,) = classify(["a b c"], examples, labels, bags)
    assert prediction.label == "p" and prediction.confidence == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize("by_last_word", [False, True])
def test_a_blend_learns_which_member_tells_the_labels(bags, last_word, by_last_word):
    pairs = np.random.default_rng(0).integers(0, 12, (200, 2))
    texts = [f"a{topic} b{topic} own{at} end{end}" for at, (topic, end) in enumerate(pairs)]
    labels = pairs[:, int(by_last_word)]
    classifier = Classifier(texts[:150], labels[:150], Blend(bags, last_word, 0.5))
    assert (classifier.model.weight <= 0.5) == by_last_word
    assert np.mean([prediction.label for prediction in classifier.predict(texts[150:])] == labels[150:]) > 0.9


@pytest.mark.parametrize(
    ("examples", "labels", "message"),
    [
        (["a", "b"], ["x"], "2 examples but 1 labels"),
        ([], [], "no examples"),
        (["a", " "], ["x", "y"], "Position 1 of `examples` is empty"),
        (["a", "b"], "xy", "must be a sequence"),
        *(
            (["a", "b"], ["x", label], "Position 1 of `labels`")
            for label in (None, float("nan"), pd.NA, ["y"])
        ),
    ],
)
def test_bad_examples_are_named(bags, examples, labels, message):
    with pytest.raises(InputError, match=message):
        classify(["a"], examples, labels, bags)
