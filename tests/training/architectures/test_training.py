import gzip
from contextlib import contextmanager

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr

import samesay
from samesay.architectures.networks import _BothWays
from samesay.meaning.loading import find_model
from samesay.training import loop
from samesay.training.alpha import best_alpha, components_of
from samesay.training.architectures import cross_training, training
from samesay.training.architectures.training import train_architecture
from samesay.training.examples import Pair


def ignore(status):
    pass


def test_it_learns_and_the_saved_model_has_what_it_learnt(trained, toy_pairs):
    dev = toy_pairs[1]
    assert max(trained.checks) > max(trained.checks[0] + 0.1, 0.7)
    scores = trained.model.score([pair.left for pair in dev], [pair.right for pair in dev])
    ratings = [pair.rating for pair in dev]
    assert pearsonr(scores, ratings)[0] > 0.75
    assert pearsonr(scores, ratings)[0] > pearsonr(components_of(trained.model, dev)["alignment"], ratings)[0]


def test_the_engine_runs_the_cross_encoder_that_was_trained(toy_folder, toy_pairs, monkeypatch):
    learners = []
    monkeypatch.setattr(
        cross_training, "fit", lambda learner, *rest: learners.append(learner) or loop.fit(learner, *rest)
    )
    dev = [*toy_pairs[1], Pair("red dog " * 30, "the cat sleeps " * 9, 0.5)]
    spec = find_model(str(toy_folder("xlm-roberta", window=24))).spec
    model = cross_training.fit_cross_encoder(
        spec, toy_pairs[0], dev, epochs=2, seed=0, checkpoint=None, report=ignore
    )
    expected = learners[0].to(loop.best_device()).predict(dev)
    assert expected.std() > 0.1
    np.testing.assert_allclose(components_of(model, dev)["sentence"], expected, atol=0.04)


@pytest.mark.parametrize("kind", [torch.nn.LSTM, torch.nn.GRU])
def test_two_one_way_networks_equal_torchs_two_way_one(kind):
    torch.manual_seed(0)
    ours, theirs = _BothWays(kind, 5, 3), kind(5, 3, batch_first=True, bidirectional=True)
    theirs.load_state_dict(
        ours.onward.state_dict()
        | {f"{name}_reverse": value for name, value in ours.backward.state_dict().items()}
    )
    words, lengths = torch.randn(3, 6, 5), torch.tensor([6, 1, 4])
    states, last = ours(words, lengths)
    for text, length in enumerate(lengths):
        expected = theirs(words[text, :length])[0]
        torch.testing.assert_close(states[text, :length], expected)
        torch.testing.assert_close(last[text], torch.cat([expected[-1, :3], expected[0, 3:]]))


def test_alpha_recovers_a_known_mix():
    sentence, alignment = np.random.default_rng(0).random((2, 200))
    components = {"sentence": sentence, "alignment": alignment}
    assert best_alpha(components, 0.3 * sentence + 0.7 * alignment) == 0.3
    assert best_alpha(components, np.ones(200)) == 0.5


def test_a_killed_run_resumes_with_its_word_vectors(toy_pairs, tmp_path, monkeypatch):
    settings = {"epochs": 2, "checkpoint": tmp_path / "checkpoint"}

    def kill(status):
        if status.step == 7:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        train_architecture("lstm", *toy_pairs, tmp_path, **settings, report=kill)
    monkeypatch.delattr(training, "learn_word_vectors")
    steps = []
    train_architecture(
        "lstm", *toy_pairs, tmp_path, **settings, report=lambda status: steps.append(status.step)
    )
    assert steps == list(range(7, 21))
    assert not list(tmp_path.glob("words-*"))
    assert samesay.load(tmp_path).score("red dog", "blue dog") > 0


def test_a_corpus_adds_its_morphemes(toy_pairs, tmp_path):
    corpus = tmp_path / "corpus.txt.gz"
    corpus.write_bytes(gzip.compress("김밥을 먹었다.\r\n\r\n학생이 김밥을 먹는다.\r\n".encode("cp949") * 3))
    train_architecture("lstm", *toy_pairs, tmp_path / "out", corpus=[corpus], epochs=1, report=ignore)
    assert {"김밥", "을", "먹", "dog"} <= set(samesay.load(tmp_path / "out").vectors.words)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("gru", {}, "Choose lstm, cnn-lstm"),
        ("lstm", {"encoder": "accurate"}, "Only the cross-encoder"),
        ("lstm", {"corpus": ["typo.txt"]}, "Cannot read typo.txt"),
        ("cross-encoder", {"corpus": ["texts.txt"]}, "takes no corpus"),
    ],
)
def test_bad_settings_are_refused(toy_pairs, tmp_path, name, settings, message):
    with pytest.raises(samesay.InputError, match=message):
        train_architecture(name, *toy_pairs, tmp_path / "out", **settings, report=ignore)
    assert not (tmp_path / "out").exists()


def test_texts_too_few_for_word_vectors(tmp_path):
    pairs = [Pair("dog", "cat", 0), Pair("fish", "bread", 1)]
    with pytest.raises(samesay.InputError, match="Add a corpus"):
        train_architecture("lstm", pairs, pairs, tmp_path, report=ignore)


def test_each_stage_counts_up_and_torch_keeps_the_callers_threads(toy_pairs, tmp_path):
    counted = {}

    @contextmanager
    def stage(name, steps):
        counts = []
        yield counts.append
        counted[name] = sum(counts) / steps

    before = torch.get_num_threads()
    train_architecture("lstm", *toy_pairs, tmp_path, epochs=1, threads=before + 1, stage=stage)
    samesay.load(tmp_path, threads=before + 1).score("red dog", "blue dog")
    assert counted == {"Splitting into morphemes": 1, "Learning word vectors": 1, "Training": 1}
    assert torch.get_num_threads() == before


def test_long_texts_make_small_batches_and_the_longest_are_left_out(toy_folder):
    pairs = [
        Pair(f"{number} " + "dog " * 490, "cat " * 490 + str(number), number % 2) for number in range(40)
    ]
    batches = loop._batches([[(pair,) for pair in [*pairs, Pair("dog " * 501, "cat", 1)]]], loop.Schedule(1))
    assert list(map(len, batches)) == [4] * 10

    long = [Pair("dog " * 501, "cat", number % 2) for number in range(4)]
    spec = find_model(str(toy_folder(window=24))).spec
    with pytest.raises(samesay.InputError, match="up to 2,000 characters"):
        cross_training.fit_cross_encoder(spec, long, long, epochs=1, seed=0, checkpoint=None, report=ignore)


def test_a_damaged_checkpoint_is_named(toy_pairs, tmp_path):
    (checkpoint := tmp_path / "checkpoint").write_bytes(b"half")
    with pytest.raises(samesay.ModelError, match="checkpoint is damaged"):
        train_architecture("lstm", *toy_pairs, tmp_path, epochs=1, checkpoint=checkpoint)
