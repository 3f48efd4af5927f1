"""Training on a user's pairs, at toy size."""

import json
import random
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

import samesay
from samesay.cli import main
from samesay.evaluation import evaluate
from samesay.meaning.loading import find_model, start_model
from samesay.meaning.stored import MeaningModel
from samesay.training import loop
from samesay.training.adapting import AdaptedEncoder
from samesay.training.examples import Pair, set_dev_aside, texts_of
from samesay.training.meaning import CHECKPOINT, train_meaning, train_on_labels

# Only the kind of the noun matters, which random weights cannot know.
KINDS = [["dog", "cat", "fish"], ["man", "woman"], ["river", "bank", "gate"]]
FILLERS = "the a red blue big small runs sleeps eats".split()


def toy_pairs(count):
    chance = random.Random(0)

    def text(kind):
        return " ".join([*chance.sample(FILLERS, 2), chance.choice(kind)])

    kinds = [(chance.choice(KINDS), chance.choice(KINDS)) for _ in range(count)]
    return [text(left) for left, _ in kinds], [text(right) for _, right in kinds], [a is b for a, b in kinds]


@pytest.fixture(scope="module")
def encoder(toy_folder):
    return toy_folder()


@pytest.mark.parametrize(
    "settings", [{}, {"architecture": "xlm-roberta", "window": 6}, {"pooling": {"pooling_mode": "cls"}}]
)
def test_the_engine_runs_what_was_trained(toy_folder, tmp_path, monkeypatch, settings):
    import torch

    monkeypatch.setattr("samesay.training.transformer.quickest_dtype", lambda: torch.float32)
    start, pairs = find_model(str(toy_folder(**settings))), list(map(Pair, *toy_pairs(20)))
    pairs.append(Pair("the dog bit the man , a cat", "a man saw the dog", 1))
    learner = AdaptedEncoder(start.spec, start.adapter, texts_of(pairs))
    with torch.no_grad():
        for parameter in learner.trained().values():
            parameter += 0.05 * torch.randn_like(parameter)
    head = replace(start.head, blend=np.array([[0.45, 0.45, 0, 0, 0.1, 0]] * 2))
    model = start_model("toy", MeaningModel(*learner.export(tmp_path), head), precision="fp32")
    scores = model.score([pair.left for pair in pairs], [pair.right for pair in pairs])
    np.testing.assert_allclose(scores, learner.predict(pairs).clip(0), atol=0.005)


def test_it_learns_and_the_folder_stands_alone(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("samesay.training.meaning._LEARNING_RATE", 0.01)
    start = shutil.copytree(encoder, tmp_path / "start")
    training = train_meaning(*toy_pairs(600), tmp_path / "out", model=start, epochs=8)
    assert training.fitted == "adapter and head"
    assert training.after.spearman > training.before.spearman + 0.2
    shutil.rmtree(start)
    model = samesay.load((tmp_path / "out").rename(tmp_path / "moved"))
    assert model.score("big red dog", "a small cat") > model.score("big red dog", "big red gate")
    assert not (tmp_path / "moved" / CHECKPOINT).exists()


@pytest.mark.parametrize(
    ("header", "label"), [("text,intent", "kind{}"), ("질문,FAQ 항목", "the {} is open ?")]
)
def test_the_command_learns_from_labels_and_from_entries(
    encoder, tmp_path, monkeypatch, capsys, header, label
):
    monkeypatch.setattr("samesay.training.meaning._LEARNING_RATE", 0.01)
    texts = toy_pairs(300)[0]
    nouns = [next(kind[0] for kind in KINDS if text.split()[-1] in kind) for text in texts]
    rows = [f"{text},{label.format(noun)}" for text, noun in zip(texts, nouns, strict=True)]
    (tmp_path / "texts.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    arguments = [tmp_path / "texts.csv", "--out", tmp_path / "out", "--model", encoder, "--json"]
    assert main(["train", "meaning", *map(str, arguments)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["after"]["spearman"] > result["before"]["spearman"] + 0.3
    model = samesay.load(tmp_path / "out")
    assert model.score("big red cat", "a small fish") > model.score("big red cat", "big red gate")


@pytest.mark.parametrize("name", ["instant", "fast"])
def test_a_model_from_the_package_learns_new_words_and_stands_alone(name, tmp_path, monkeypatch):
    monkeypatch.setattr("samesay.training.meaning._MOST_HEAD_STEPS", 2)
    teams = [("zorp", "quilby"), ("vexil", "mandrax"), ("plonth", "jubber")]
    rows = [(f"{filler} {word}", team[0]) for team in teams for word in team for filler in FILLERS]
    training = train_on_labels(*zip(*rows, strict=True), tmp_path, model=name, epochs=1)
    assert training.after.spearman > training.before.spearman
    monkeypatch.setattr("samesay.meaning.stored.SHIPPED", tmp_path / "gone")
    trained = samesay.load(tmp_path)
    assert trained.score("zorp", "quilby") > trained.score("zorp", "mandrax")


def test_labels_that_teach_nothing_are_refused(tmp_path):
    texts = [f"text {number}" for number in range(50)]
    for labels, cause in (
        (range(50), "at least 2 labels"),
        (["a"] * 49 + [" "], "position 49"),
        ([1], "1 labels"),
    ):
        with pytest.raises(samesay.InputError, match=cause):
            train_on_labels(texts, labels, tmp_path / "out", head_only=True)


def test_a_killed_run_resumes_to_the_same_model(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    counts = []

    def stage_until(limit):
        @contextmanager
        def stage(name, size):
            def count(done):
                counts.extend([done] * (name == "Training"))
                if sum(counts) > limit:
                    raise KeyboardInterrupt

            yield count

        counts.clear()
        return stage

    train_meaning(*toy_pairs(200), tmp_path / "whole", model=encoder)
    with pytest.raises(KeyboardInterrupt):
        train_meaning(*toy_pairs(200), tmp_path / "resumed", model=encoder, stage=stage_until(40))
    assert (
        train_meaning(*toy_pairs(200), tmp_path / "resumed", model=encoder, stage=stage_until(100)).fitted
        != "head"
    )
    assert counts[0] > 40
    assert samesay.load(tmp_path / "resumed").identity == samesay.load(tmp_path / "whole").identity


@pytest.mark.parametrize("seed", range(3))
def test_noise_never_makes_it_worse_on_dev(encoder, tmp_path, seed):
    left, right, _ = toy_pairs(60)
    noise = np.random.default_rng(seed).random(60).tolist()
    training = train_meaning(left, right, noise, tmp_path, model=encoder, epochs=1, seed=seed)
    dev = set_dev_aside(list(map(Pair, left, right, noise)), seed)[1]
    sides = [pair.left for pair in dev], [pair.right for pair in dev], [pair.rating for pair in dev]
    assert evaluate(*sides, tmp_path).spearman == pytest.approx(training.after.spearman)
    assert training.after.spearman >= evaluate(*sides, encoder).spearman


def test_the_command_fits_a_head_to_another_scale(encoder, tmp_path, capsys):
    left, right, _ = toy_pairs(150)
    ratings = 100 * samesay.load(encoder).score(left, right) ** 4
    rows = [
        "문장1;문장2;점수",
        *(f"{a};{b};{rating:.2f}" for a, b, rating in zip(left, right, ratings, strict=True)),
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(rows), encoding="cp949")
    arguments = [
        tmp_path / "pairs.csv",
        "--out",
        tmp_path / "out",
        "--model",
        encoder,
        "--head-only",
        "--json",
    ]
    assert main(["train", "meaning", *map(str, arguments)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["fitted"] == "head"
    assert result["after"]["mean_absolute_error"] < result["before"]["mean_absolute_error"] / 3


def test_copies_of_a_pair_stay_on_one_side_and_rare_labels_reach_both():
    pairs = [Pair(f"a{number}", f"b{number}", float(number < 4)) for number in range(100)]
    train, dev = set_dev_aside(pairs + [Pair(pair.right, pair.left, pair.rating) for pair in pairs])
    assert (len(train), len(dev)) == (160, 40)
    assert not set(texts_of(train)) & set(texts_of(dev))
    assert all({pair.rating for pair in side} == {0, 1} for side in (train, dev))


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (toy_pairs(10), "at least 30"),
        ((*toy_pairs(40)[:2], [1] * 40), "same rating"),
        (([" ", "a"], ["b", "c"], [0, 1]), "position 0 has an empty text"),
        ((["a"], ["b", "c"], [0, 1]), "1 left texts"),
    ],
)
def test_unusable_pairs_are_refused(pairs, cause, tmp_path):
    with pytest.raises(samesay.InputError, match=cause):
        train_meaning(*pairs, tmp_path / "out", head_only=True)
    assert not (tmp_path / "out").exists()
