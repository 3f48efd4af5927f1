"""The GPU path. Without a GPU, its graph runs on the CPU and its refusals are checked."""

import numpy as np
import onnxruntime
import pytest

import samesay
from samesay.encoders import network, runtime, session

LEFT = ["환불 되나요?", "The dog bit the man.", "river " * 200, "", "Gate 12 is open"]
RIGHT = ["환불받고 싶어요", "The man bit the dog.", "a long river", "x", "Gate 21 is open"]


def gpu_trouble():
    try:
        runtime.require_gpu()
    except samesay.ModelError as error:
        return str(error)
    return None


@pytest.fixture(params=["on a GPU", "on the CPU in its place"])
def gpu(request, monkeypatch):
    if request.param == "on the CPU in its place":
        monkeypatch.setattr(network, "require_gpu", lambda: None)
        monkeypatch.setattr(session, "start_session", lambda graph, device: runtime.start_session(graph))
    elif trouble := gpu_trouble():
        pytest.skip(trouble)


@pytest.mark.parametrize("method", [None, "paper"])
def test_fp16_is_close_to_fp32(gpu, method):
    exact = samesay.load(method=method, precision="fp32").score(LEFT, RIGHT)
    np.testing.assert_allclose(
        samesay.load(method=method, device="cuda").score(LEFT, RIGHT), exact, atol=0.01
    )


def test_an_index_built_on_a_gpu_opens_on_a_cpu(gpu, toy_folder, tmp_path, recwarn):
    folder, texts = toy_folder(), ["the dog runs", "a cat sleeps", "red fish"]
    built = samesay.Index.build(texts, model=samesay.load(folder, device="cuda"))
    built.save(tmp_path / "index")
    recwarn.clear()
    opened = samesay.Index.load(tmp_path / "index")
    assert not recwarn
    assert opened.model.reader.encoder.plan.arithmetic.device == "cpu"
    scores = [[hit.score for hit in index.search("a dog runs")] for index in (built, opened)]
    np.testing.assert_allclose(*scores, atol=0.01)


@pytest.mark.skipif(not gpu_trouble(), reason="this machine has a GPU")
def test_with_no_gpu_there_is_no_fallback(toy_folder):
    with pytest.raises(samesay.ModelError, match="The device 'cuda' needs"):
        samesay.load(toy_folder(), device="cuda")


@pytest.mark.skipif(runtime._CUDA in onnxruntime.get_available_providers(), reason="needs the CPU build")
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_the_runtimes_own_silent_fallback_is_caught(toy_folder, monkeypatch):
    monkeypatch.setattr(network, "require_gpu", lambda: None)
    with pytest.raises(samesay.ModelError, match="CUDA"):
        samesay.load(toy_folder(), device="cuda")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"device": "tpu"}, "Choose cpu or cuda"),
        ({"device": "cuda", "precision": "int8"}, "Choose fp16 or fp32"),
        ({"precision": "fp16"}, "Choose int8 or fp32"),
        ({"model": "structure", "device": "cuda"}, "on the CPU alone"),
    ],
)
def test_what_a_device_cannot_do_is_named(settings, cause):
    with pytest.raises(samesay.InputError, match=cause):
        samesay.load(**settings)
