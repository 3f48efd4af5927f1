"""What is known of an encoder before it runs, and reading one whose graph we can build."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from samesay.encoders.folder import Dense, ModelFolder, optional
from samesay.encoders.source import Source
from samesay.encoders.weights import SHARD_INDEX, WORD_EMBEDDINGS, Weights, shard_names
from samesay.errors import ModelError
from samesay.storage.folders import reading
from samesay.storage.manifest import field, require

_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
ACTIVATIONS = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
}


class UnbuildableError(ModelError):
    """We cannot build this model's graph, though an export of it could run."""


@dataclass(frozen=True)
class Vocabulary:
    """What every kind of encoder has, with every file already on disk."""

    source: Source
    identity: str
    files: dict[str, Path]
    """Each file that was read, by its name in the folder."""

    weights: Path
    tokenizer: Path
    vocabulary: int
    """How many tokens have an embedding."""

    lower_case: bool
    prompt: str
    role_prompts: dict[str, str]
    """For `query` and `passage`, where the encoder was trained with a prompt for either."""

    _: KW_ONLY
    bert_lower_case: bool | None = None
    """Overrules what tokenizer.json says of its BERT normaliser, as in transformers."""


@dataclass(frozen=True)
class NetworkSpec(Vocabulary):
    """A network that gives each token of a window a state."""

    width: int
    first_position: int
    window: int
    pooling: tuple[str, ...]
    pool_prompt: bool
    after_pooling: tuple[Dense | None, ...]
    """Dense layers, with None where the vector is normalised."""

    truncated_width: int | None
    """How much of the pooled vector is kept, where the model was trained to put the most first."""


@dataclass(frozen=True)
class EncoderSpec(NetworkSpec):
    """A transformer of BERT's kind, whose graph we build."""

    layers: int
    heads: int
    activation: str
    epsilon: float


def read_spec(source: Source) -> EncoderSpec:
    with reading(source):
        folder = ModelFolder(source)
        config = folder.config
        _check_architecture(folder)
        layers, width, heads, positions = (
            field(config, name, int, 1)
            for name in ("num_hidden_layers", "hidden_size", "num_attention_heads", "max_position_embeddings")
        )
        require(width % heads == 0, f"{heads} attention heads cannot share a width of {width}")
        pipeline, weights = folder.pipeline(width, positions), _find_weights(folder)
        return EncoderSpec(
            **pipeline,
            **folder.origin(),
            weights=weights,
            vocabulary=_check_weights(Weights(weights), config),
            layers=layers,
            heads=heads,
            activation=config.get("hidden_act", "gelu"),
            epsilon=optional(config, "layer_norm_eps", float, 1e-12, 0, 1),
        )


def _check_architecture(folder: ModelFolder) -> None:
    def unbuildable(found: str, supported: str) -> UnbuildableError:
        return UnbuildableError(f"{folder.source} uses {found}. From safetensors, samesay runs {supported}.")

    if not (config := folder.config):
        raise UnbuildableError(folder.lacks(folder.root, "config.json"))
    if config.get("model_type") not in _ARCHITECTURES:
        raise unbuildable(f"the architecture '{config.get('model_type')}'", ", ".join(_ARCHITECTURES))
    if (positions := config.get("position_embedding_type") or "absolute") != "absolute":
        raise unbuildable(f"'{positions}' positions", "absolute positions")
    if (activation := config.get("hidden_act", "gelu")) not in ACTIVATIONS:
        raise unbuildable(f"the activation '{activation}'", ", ".join(ACTIVATIONS))
    if config.get("is_decoder") or "AutoModel" in config.get("auto_map", {}):
        raise unbuildable("a decoder or code of its own", "standard encoders")


def _find_weights(folder: ModelFolder) -> Path:
    """The one file of weights, or the index of their shards."""
    if whole := folder.find(folder.root, "model.safetensors"):
        return whole
    if not (index := folder.find(folder.root, SHARD_INDEX)):
        raise UnbuildableError(folder.lacks(folder.root, "model.safetensors"))
    for name in shard_names(index):
        folder.needed(folder.root, name)
    return index


def _check_weights(weights: Weights, config: dict[str, Any]) -> int:
    """The size of the vocabulary. The runtime would broadcast some wrong shapes, and fail late on others."""
    width = config["hidden_size"]
    vocabulary, _ = weights.check_shape(WORD_EMBEDDINGS, config.get("vocab_size"), width)
    weights.check_shape("embeddings.position_embeddings.weight", config["max_position_embeddings"], width)
    weights.check_shape("embeddings.token_type_embeddings.weight", config.get("type_vocab_size"), width)

    def check(name: str, *shape: int) -> None:
        weights.check_shape(f"{name}.weight", *shape)
        weights.check_shape(f"{name}.bias", shape[0])

    check("embeddings.LayerNorm", width)
    for layer in range(config["num_hidden_layers"]):
        block = f"encoder.layer.{layer}"
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            check(f"{block}.attention.{name}", width, width)
        inner, _ = weights.check_shape(f"{block}.intermediate.dense.weight", None, width)
        check(f"{block}.intermediate.dense", inner, width)
        check(f"{block}.output.dense", width, inner)
        check(f"{block}.attention.output.LayerNorm", width)
        check(f"{block}.output.LayerNorm", width)
    return vocabulary
