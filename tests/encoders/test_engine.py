"""The engine against sentence-transformers and transformers."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import samesay
from samesay.encoders import session

TEXTS = [
    "the dog bit the man .",
    "a cat",
    "개가 사람을 물었다",
    "The Gate is not open ?",
    "dogs",
    "the man saw a dog .",
]
PROMPTED = {"config_sentence_transformers.json": {"prompts": {"q": "query : "}, "default_prompt_name": "q"}}


def peer_vectors(folder, texts=TEXTS):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").encode(texts, normalize_embeddings=True)


def pooled(*modes, **settings):
    return {"pooling": {"embedding_dimension": 32, "pooling_mode": list(modes), **settings}}


FOLDERS = {
    "bert": {},
    "xlm-roberta": {"architecture": "xlm-roberta", "layer_norm_eps": 1e-2},
    "tanh gelu": {"hidden_act": "gelu_new"},
    "relu": {"hidden_act": "relu"},
    "every pooling": pooled("max", "cls", "mean", "weightedmean", "lasttoken", "mean_sqrt_len_tokens"),
    "pooling flags": {
        "pooling": {
            "word_embedding_dimension": 32,
            "pooling_mode_mean_tokens": True,
            "pooling_mode_cls_token": True,
        }
    },
    "prompt": {"files": PROMPTED},
    "prompt not pooled": {"files": PROMPTED, **pooled("mean", "cls", "weightedmean", include_prompt=False)},
    "lower case": {"files": {"sentence_bert_config.json": {"max_seq_length": 16, "do_lower_case": True}}},
    "no declared window": {"files": {"sentence_bert_config.json": {}}},
}


@pytest.mark.parametrize("settings", FOLDERS.values(), ids=FOLDERS)
def test_vectors_match_sentence_transformers(toy_folder, settings):
    folder = toy_folder(**settings)
    expected = peer_vectors(folder)
    np.testing.assert_allclose(samesay.load(folder, precision="fp32").encode(TEXTS), expected, atol=1e-5)
    assert (samesay.load(folder).encode(TEXTS) * expected).sum(axis=1).min() > 0.999


def test_dense_and_normalize_modules(toy_folder):
    dense = {
        "in_features": 32,
        "out_features": 8,
        "bias": True,
        "activation_function": "torch.nn.modules.activation.Tanh",
    }
    folder = toy_folder(
        modules=[("2_Normalize", "Normalize"), ("3_Dense", "Dense")], files={"3_Dense/config.json": dense}
    )
    random = np.random.default_rng(0)
    layer = {"linear.weight": random.normal(size=(8, 32)), "linear.bias": random.normal(size=8)}
    save_file(
        {name: array.astype(np.float32) for name, array in layer.items()},
        folder / "3_Dense/model.safetensors",
    )
    np.testing.assert_allclose(
        samesay.load(folder, precision="fp32").encode(TEXTS), peer_vectors(folder), atol=1e-5
    )


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_plain_folder_with_prefixed_half_weights(toy_folder, dtype):
    import torch
    from safetensors import torch as stored

    folder = toy_folder()
    expected = peer_vectors(folder)
    weights = stored.load_file(folder / "model.safetensors")
    halved = {f"bert.{name}": value.to(getattr(torch, dtype)) for name, value in weights.items()}
    stored.save_file(halved, folder / "model.safetensors")
    (folder / "modules.json").unlink()
    np.testing.assert_allclose(samesay.load(folder, precision="fp32").encode(TEXTS), expected, atol=0.01)


def test_the_real_encoder_matches_sentence_transformers(fast):
    from samesay.meaning.loading import find_model

    texts = ["김밥 두 줄 주세요", "How do I reset my PIN?", "Ｆｕｌｌ-width ① and 🍕", "river " * 50]
    expected = peer_vectors(find_model("fast").spec.weights.parent, texts)
    np.testing.assert_allclose(
        samesay.load(method="paper", precision="fp32").encode(texts), expected, atol=1e-5
    )


def test_int8_holds_for_texts_unlike_its_sample(fast):
    texts = [
        "배송이 사흘째 안 와서 문의드립니다",
        "My card was charged twice",
        "مرحبا، كيف حالك اليوم؟",
        "यह किताब बहुत अच्छी है।",
        "def area(r): return 3.14 * r ** 2",
        "1234567890" * 12,
        "river " * 100,
        "?" * 30,
        "ㅠ" * 80,
        "THE END",
    ]
    assert (fast.encode(texts) * samesay.load(precision="fp32").encode(texts)).sum(axis=1).min() > 0.99


def test_a_long_text_is_the_mean_of_its_windows(toy_folder):
    from sentence_transformers import SentenceTransformer

    folder = toy_folder(window=8)
    windows = ["the dog bit the man", "a cat eats red fish"]
    mean = SentenceTransformer(str(folder), device="cpu").encode(windows).mean(axis=0)
    vector = samesay.load(folder, precision="fp32").encode(" ".join(windows))
    np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), atol=1e-5)


def test_seven_bit_weights_cannot_saturate_and_lose_little(toy_folder, tmp_path, monkeypatch):
    import onnx

    folder = toy_folder()
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path))
    monkeypatch.setattr(session, "byte_products_saturate", lambda: True)
    assert (samesay.load(folder).encode(TEXTS) * peer_vectors(folder)).sum(axis=1).min() > 0.999
    (graph,) = tmp_path.glob("graphs/*")
    arrays = map(onnx.numpy_helper.to_array, onnx.load(graph).graph.initializer)
    largest = max(int(abs(array).max()) for array in arrays if array.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("config.json", {"model_type": "t5"}, "architecture 't5'"),
        ("config.json", {"position_embedding_type": "relative_key"}, "relative_key"),
        ("config.json", {"hidden_act": "mish"}, "mish"),
        ("config.json", {"architectures": ["BertForSequenceClassification"]}, "cross-encoder"),
        ("config.json", {"num_hidden_layers": 3}, "no weights named encoder.layer.2"),
        ("config.json", {"hidden_size": 64}, "sizes"),
        ("1_Pooling/config.json", {"pooling_mode": "median"}, "median"),
    ],
)
def test_what_cannot_run_is_named(toy_folder, name, change, cause):
    path = toy_folder() / name
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(samesay.ModelError, match=cause):
        samesay.load(path.parents[name.count("/")])


@pytest.mark.parametrize("name", ["config.json", "modules.json", "tokenizer.json", "model.safetensors"])
def test_a_truncated_file_is_named(toy_folder, name):
    path = toy_folder() / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(samesay.ModelError, match=f"{name} is damaged"):
        samesay.load(path.parent)


def test_new_weights_in_the_same_folder_are_noticed(toy_folder):
    folder = toy_folder()
    before = samesay.load(folder)
    vectors, weights = before.encode(TEXTS), load_file(folder / "model.safetensors")
    weights["encoder.layer.0.output.dense.weight"] *= -1
    save_file(weights, folder / "model.safetensors")
    after = samesay.load(folder)
    assert after.identity != before.identity
    assert not np.allclose(after.encode(TEXTS), vectors, atol=0.01)
