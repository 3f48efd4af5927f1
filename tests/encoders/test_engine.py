"""The engine against sentence-transformers and transformers."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, normalizers

import samesay
from samesay.encoders import session
from samesay.encoders.feeding import Feeder
from samesay.meaning.loading import find_model

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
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
    "truncated": {"files": {"config_sentence_transformers.json": {"truncate_dim": 12}}},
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


def test_sharded_weights_run_and_are_saved(toy_folder, tmp_path):
    from transformers import AutoModel

    folder = toy_folder()
    expected = samesay.load(folder).encode(TEXTS)
    model = AutoModel.from_pretrained(folder)
    model.save_pretrained(tmp_path / "shards", max_shard_size="30KB")
    (folder / "model.safetensors").unlink()
    shutil.copytree(tmp_path / "shards", folder, dirs_exist_ok=True)
    first, *others = sorted(folder.glob("model-*.safetensors"))
    assert others
    find_model(str(folder)).save(tmp_path / "saved")
    for place in (folder, tmp_path / "saved"):
        np.testing.assert_array_equal(samesay.load(place).encode(TEXTS), expected)
    first.unlink()
    with pytest.raises(samesay.ModelError, match=f"has no {first.name}"):
        samesay.load(folder)


@pytest.mark.parametrize("tokenizer_class", ["BertTokenizer", "PreTrainedTokenizerFast"])
@pytest.mark.parametrize("lower_case", [True, False])
def test_the_tokenizers_two_files_disagree_on_case(toy_folder, tokenizer_class, lower_case):
    settings = {"tokenizer_class": tokenizer_class, "do_lower_case": lower_case, "pad_token": "[PAD]"}
    folder = toy_folder(files={"tokenizer_config.json": settings})
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=not lower_case)
    tokenizer.save(str(folder / "tokenizer.json"))
    np.testing.assert_allclose(
        samesay.load(folder, precision="fp32").encode(TEXTS), peer_vectors(folder), atol=1e-5
    )


@pytest.mark.parametrize("passage", ["document", "passage"])
def test_queries_and_passages_get_their_prompts(toy_folder, passage):
    from sentence_transformers import SentenceTransformer

    prompts = {"query": "query : ", passage: "river bank : "}
    folder = toy_folder(files={"config_sentence_transformers.json": {"prompts": prompts}})
    model, peer = samesay.load(folder, precision="fp32"), SentenceTransformer(str(folder), device="cpu")
    for role, prompt in {"query": prompts["query"], "passage": prompts[passage], None: ""}.items():
        expected = peer.encode(TEXTS, prompt=prompt, normalize_embeddings=True)
        np.testing.assert_allclose(model.encode(TEXTS, role=role), expected, atol=1e-5)

    relevance = model.relevance("a dog", TEXTS)
    assert not np.allclose(relevance, samesay.load(toy_folder(), precision="fp32").relevance("a dog", TEXTS))
    hits = samesay.Index.build(answers=TEXTS, model=model).search("a dog", k=len(TEXTS))
    np.testing.assert_allclose([hit.score for hit in hits], np.sort(relevance)[::-1], atol=1e-6)


def test_a_folder_with_no_modules_may_declare_prompts(toy_folder):
    folder = toy_folder(files={"config_sentence_transformers.json": {"prompts": {"query": "query : "}}})
    (folder / "modules.json").unlink()
    model = samesay.load(folder)
    np.testing.assert_array_equal(model.encode("a dog", role="query"), model.encode("query : a dog"))
    np.testing.assert_array_equal(model.encode("a dog", role="passage"), model.encode("a dog"))


def test_a_long_window_attends_in_runs_to_all_of_its_tokens(toy_folder):
    from transformers import AutoConfig, AutoModel

    folder = toy_folder(window=8192)
    config = AutoConfig.from_pretrained(folder, max_position_embeddings=8192, initializer_range=0.3)
    AutoModel.from_config(config).save_pretrained(folder)
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["the", "dog", "bit", "man"], size)) for size in (3, 700, 700, 1100)]
    np.testing.assert_allclose(
        samesay.load(folder, precision="fp32").encode(texts), peer_vectors(folder, texts), atol=1e-5
    )
    feed = Feeder(find_model(str(folder)).spec)([np.zeros((2, 8192), np.int64)])
    weights = [
        queries.size * keys.shape[2] for queries, keys in zip(feed["queries"], feed["keys"], strict=True)
    ]
    assert max(weights) <= config.num_attention_heads * 8192 * 128


def test_the_real_encoder_matches_sentence_transformers():
    texts = ["김밥 두 줄 주세요", "How do I reset my PIN?", "Ｆｕｌｌ-width ① and 🍕", "river " * 50]
    expected = peer_vectors(MINILM, texts)
    np.testing.assert_allclose(samesay.load(MINILM, precision="fp32").encode(texts), expected, atol=1e-5)


def test_int8_holds_for_texts_unlike_its_sample():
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
    # `fast` has 7-bit weights, and its fp32 runs on weights that were stored as bytes.
    for name, least in ((MINILM, 0.99), ("fast", 0.97)):
        rounded, exact = (samesay.load(name, precision=kind).encode(texts) for kind in ("int8", "fp32"))
        assert (rounded * exact).sum(axis=1).min() > least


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
