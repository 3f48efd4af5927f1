"""ONNX exports, against sentence-transformers on the weights that they were exported from."""

import json
import pickle
import shutil
import warnings

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

import samesay
from samesay.encoders.exported.spec import LONGEST_WINDOW
from samesay.meaning.loading import find_model

TEXTS = [
    "the dog bit the man .",
    "the man bit the dog .",
    "a cat",
    "개가 사람을 물었다",
    "The Gate is not open ?",
    "dogs",
    "the man saw a dog .",
]
BY_TOKEN = {0: "batch", 1: "length"}


def peer_vectors(folder, texts=TEXTS):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").encode(texts, normalize_embeddings=True)


def export(folder, path, forward, inputs, axes):
    """`forward` takes the folder's model, and then the `inputs`."""
    import torch
    from transformers import AutoModel

    class Wrapped(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(folder, attn_implementation="eager")

        def forward(self, *values):
            return forward(self.model, *values).last_hidden_state

    path.parent.mkdir(exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Wrapped().eval(),
            tuple(inputs.values()),
            path,
            dynamo=False,
            input_names=list(inputs),
            output_names=["last_hidden_state"],
            dynamic_axes=axes | {"last_hidden_state": BY_TOKEN},
        )


@pytest.fixture(scope="module")
def mpnet(toy_folder):
    """Its weights lie outside the graph, a file for each."""
    import torch

    folder = toy_folder("mpnet", pooling={"embedding_dimension": 32, "pooling_mode": "cls"})
    inputs = {"input_ids": torch.full((2, 5), 7), "attention_mask": torch.ones(2, 5, dtype=torch.long)}
    path = folder / "onnx/model.onnx"
    export(folder, path, lambda model, *values: model(*values), inputs, dict.fromkeys(inputs, BY_TOKEN))
    onnx.save(onnx.load(path), path, save_as_external_data=True, all_tensors_to_one_file=False)
    return folder


@pytest.fixture(scope="module")
def qwen(toy_folder):
    """A decoder with a past, and a byte-level tokenizer that adds only an end token."""
    import torch
    from transformers import DynamicCache, PreTrainedTokenizerFast

    pooling = {"embedding_dimension": 32, "pooling_mode": "lasttoken"}
    folder = toy_folder("qwen3", pooling=pooling, window=32, num_key_value_heads=2, head_dim=8)
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(vocab_size=44, special_tokens=["<end>", "<pad>", "<unk>"])
    tokenizer.model = models.BPE(unk_token="<unk>")
    tokenizer.train_from_iterator(TEXTS, trainer)
    tokenizer.post_processor = processors.TemplateProcessing("$A <end>", special_tokens=[("<end>", 0)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)

    def forward(model, ids, mask, positions, *past):
        cache = DynamicCache(zip(past[::2], past[1::2], strict=True))
        hidden = (torch.arange(mask.shape[1]) > positions[:, None, :, None]) | (mask[:, None, None] == 0)
        return model(ids, hidden * -1e9, positions, cache)

    pasts = [f"past_key_values.{layer}.{half}" for layer in (0, 1) for half in ("key", "value")]
    inputs = {
        "input_ids": torch.full((2, 5), 7),
        "attention_mask": torch.ones(2, 8, dtype=torch.long),
        "position_ids": torch.arange(3, 8).repeat(2, 1),
    }
    axes = dict.fromkeys(inputs, BY_TOKEN) | {"attention_mask": {0: "batch", 1: "total"}}
    axes |= {name: {0: "batch", 2: "past"} for name in pasts}
    export(folder, folder / "model.onnx", forward, inputs | {n: torch.zeros(2, 2, 3, 8) for n in pasts}, axes)
    return folder


@pytest.fixture(params=["mpnet", "qwen"])
def exported(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def handmade(toy_folder, tmp_path):
    """Writes a folder with only a tokenizer and a graph, whose `nodes` start from each token's `embedded`."""
    shutil.copy(toy_folder() / "tokenizer.json", tmp_path)

    def write(*nodes, outputs=None, inputs=("input_ids",), shape=("batch", "length"), **constants):
        constants["table"] = np.random.default_rng(0).normal(size=(64, 8)).astype(np.float32)
        outputs = outputs or {"last_hidden_state": [*shape, 8]}
        nodes = nodes or [helper.make_node("Identity", ["embedded"], [next(iter(outputs))])]
        graph = helper.make_graph(
            [helper.make_node("Gather", ["table", inputs[0]], ["embedded"]), *nodes],
            "toy",
            [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name in inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, size) for name, size in outputs.items()],
            [numpy_helper.from_array(array, name) for name, array in constants.items()],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.save(model, tmp_path / "model.onnx")
        return tmp_path

    return write


def assert_independent_of_the_batch(model):
    texts = [*TEXTS, "", "a", "."]
    np.testing.assert_array_equal(model.encode(texts), [model.encode(text) for text in texts])
    alone = [model.score(*pair) for pair in zip(texts, texts[::-1], strict=True)]
    np.testing.assert_array_equal(model.score(texts, texts[::-1]), alone)


def test_vectors_match_sentence_transformers(exported):
    np.testing.assert_allclose(samesay.load(exported).encode(TEXTS), peer_vectors(exported), atol=1e-5)


def test_scores_do_not_depend_on_the_batch(exported):
    assert_independent_of_the_batch(samesay.load(exported))


def test_words_are_aligned_and_an_index_is_kept(exported, tmp_path):
    model = pickle.loads(pickle.dumps(samesay.load(exported)))
    assert model.explain(*TEXTS[:2]).score == model.score(*TEXTS[:2]) < 1
    samesay.Index.build(TEXTS, model=model).save(tmp_path / "index")
    assert samesay.Index.load(tmp_path / "index").search("a cat")[0].text == "a cat"


def test_a_head_is_fitted_and_saved_with_the_export(exported, tmp_path):
    from samesay.training.meaning import train_meaning

    folder = shutil.copytree(exported, tmp_path / "start")
    random = np.random.default_rng(0)
    words = "the a dog cat man saw bit not open".split()
    left, right = ([" ".join(random.choice(words, 4)) for _ in range(120)] for _ in range(2))
    ratings = [len(set(one.split()) & set(other.split())) for one, other in zip(left, right, strict=True)]
    with pytest.raises(samesay.ModelError, match="--head-only"):
        train_meaning(left, right, ratings, tmp_path / "out", model=folder)
    training = train_meaning(left, right, ratings, tmp_path / "out", model=folder, head_only=True)
    assert training.after.mean_absolute_error < training.before.mean_absolute_error

    shutil.rmtree(folder)
    saved, start = samesay.load(tmp_path / "out"), samesay.load(exported)
    np.testing.assert_array_equal(saved.encode(TEXTS), start.encode(TEXTS))
    assert saved.score(*TEXTS[:2]) != start.score(*TEXTS[:2])
    assert not list((tmp_path / "out").rglob("model.safetensors"))


def test_files_may_be_links_as_in_the_hubs_cache(mpnet, tmp_path):
    (tmp_path / "blobs").mkdir()
    for number, path in enumerate(path for path in mpnet.rglob("*") if path.is_file()):
        link = tmp_path / "snapshot" / path.relative_to(mpnet)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(shutil.copy(path, tmp_path / "blobs" / str(number)))
    np.testing.assert_array_equal(*(samesay.load(at).encode(TEXTS) for at in (tmp_path / "snapshot", mpnet)))


def test_external_data_of_a_nodes_attribute_is_saved_too(handmade, tmp_path_factory):
    matrix = numpy_helper.from_array(np.ones((8, 64), np.float32), "matrix")
    folder = handmade(
        helper.make_node("Constant", [], ["matrix"], value=matrix),
        helper.make_node("MatMul", ["embedded", "matrix"], ["states"]),
        outputs={"states": ["batch", "length", 64]},
    )
    settings = {"save_as_external_data": True, "all_tensors_to_one_file": False, "convert_attribute": True}
    onnx.save(onnx.load(folder / "model.onnx"), folder / "model.onnx", **settings)
    find_model(str(folder)).save(saved := tmp_path_factory.mktemp("saved"))
    assert list(saved.rglob("matrix"))
    np.testing.assert_array_equal(samesay.load(saved).encode(TEXTS), samesay.load(folder).encode(TEXTS))


def test_a_decoder_with_no_modules_pools_its_last_token(qwen, tmp_path):
    ignore = shutil.ignore_patterns("modules.json", "1_Pooling", "*.safetensors")
    folder = shutil.copytree(qwen, tmp_path / "plain", ignore=ignore)
    np.testing.assert_array_equal(samesay.load(folder).encode(TEXTS), samesay.load(qwen).encode(TEXTS))


def test_a_tokenizer_with_no_special_tokens_reads_the_empty_text(qwen, tmp_path):
    path = shutil.copytree(qwen, tmp_path / "bare") / "tokenizer.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"post_processor": None}))
    assert_independent_of_the_batch(samesay.load(path.parent))


def test_a_graph_that_quantises_a_whole_batch_gets_each_text_alone(handmade):
    folder = handmade(
        helper.make_node("DynamicQuantizeLinear", ["embedded"], ["levels", "scale", "zero"]),
        helper.make_node("DequantizeLinear", ["levels", "scale", "zero"], ["last_hidden_state"]),
    )
    assert_independent_of_the_batch(samesay.load(folder))


def test_a_graph_may_take_one_text_at_a_time(handmade):
    expected = samesay.load(handmade()).encode(TEXTS)
    np.testing.assert_array_equal(samesay.load(handmade(shape=(1, "length"))).encode(TEXTS), expected)


def test_a_graphs_own_pooling_counts_where_the_folder_names_none(handmade):
    folder = handmade(
        helper.make_node("Identity", ["embedded"], ["token_embeddings"]),
        helper.make_node("Gather", ["embedded", "second"], ["sentence_embedding"], axis=1),
        outputs={"sentence_embedding": ["batch", 8], "token_embeddings": ["batch", "length", 8]},
        second=np.array(1),
    )
    first, same_start, other = samesay.load(folder).encode(["dog runs", "dog sleeps", "cat runs"])
    assert (first == same_start).all() and (first != other).any()


def test_a_long_window_is_cut_so_that_attention_stays_small(handmade):
    folder = handmade(
        helper.make_node("Gather", ["positions", "position_ids"], ["placed"]),
        helper.make_node("Add", ["embedded", "placed"], ["last_hidden_state"]),
        inputs=("input_ids", "position_ids"),
        positions=np.ones((LONGEST_WINDOW, 8), np.float32),  # A longer window would fail here.
    )
    (folder / "config.json").write_text(json.dumps({"max_position_embeddings": 8192}))
    model = samesay.load(folder)
    assert model.encode("dog " * 8000) @ model.encode("dog " * 8000 + "cat " * 500) < 0.9999


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ({"inputs": ("input_ids", "task_id")}, "takes input_ids, task_id"),
        ({"inputs": ("pixel_values",)}, "takes pixel_values"),
        ({"shape": ("batch", 128)}, "exactly 128 tokens"),
        ({"outputs": {"logits": ["batch", "length", 8]}}, "gives logits, but"),
        ({"outputs": {"last_hidden_state": ["batch", "length", "width"]}}, "how wide"),
    ],
)
def test_a_graph_that_cannot_serve_is_named(handmade, graph, cause):
    with pytest.raises(samesay.ModelError, match=cause):
        samesay.load(handmade(**graph))


def test_faults_of_an_export_are_named(mpnet, tmp_path):
    folder = shutil.copytree(mpnet, tmp_path / "model")
    with pytest.raises(samesay.InputError, match="every layer"):
        samesay.load(folder, method="paper")
    data = max((folder / "onnx").glob("*weight"), key=lambda path: path.stat().st_size)
    data.write_bytes(data.read_bytes()[:-20])
    with pytest.raises(samesay.ModelError, match="cannot open"):
        samesay.load(folder)
    data.unlink()
    with pytest.raises(samesay.ModelError, match=f"has no onnx/{data.name}"):
        samesay.load(folder)
    graph = folder / "onnx/model.onnx"
    graph.write_bytes(graph.read_bytes()[:-2000])
    with pytest.raises(samesay.ModelError, match=r"model\.onnx is damaged"):
        samesay.load(folder)
    graph.unlink()
    with pytest.raises(samesay.ModelError, match=r"architecture 'mpnet'.*no model\.onnx"):
        samesay.load(folder)


def test_our_own_graph_comes_first(toy_folder):
    folder = toy_folder()
    (folder / "model.onnx").write_bytes(b"never read")
    assert samesay.load(folder).precision == "int8"


def test_a_real_export_matches_the_weights_that_it_came_from():
    try:
        find_model("Xenova/all-MiniLM-L6-v2")
        original = find_model("sentence-transformers/all-MiniLM-L6-v2").spec.weights.parent
    except samesay.ModelError as error:
        pytest.skip(str(error))
    model, texts = samesay.load("Xenova/all-MiniLM-L6-v2"), [*TEXTS, "How do I reset my PIN?", "river " * 99]
    np.testing.assert_allclose(model.encode(texts), peer_vectors(original, texts), atol=1e-5)
    assert_independent_of_the_batch(model)
