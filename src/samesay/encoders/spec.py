"""Reading a sentence-transformers folder: its architecture, pooling, prompt and limits."""

import json
from dataclasses import dataclass
from math import inf
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from samesay.encoders.source import FolderSource, Source
from samesay.encoders.weights import WORD_EMBEDDINGS, Weights
from samesay.errors import ModelError
from samesay.storage.folders import reading
from samesay.storage.manifest import MANIFEST, field, require

Value = TypeVar("Value")

_POSITIONS_FOLLOW_PADDING = {"bert": False, "roberta": True, "xlm-roberta": True, "camembert": True}
ACTIVATIONS = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
}
# The start and end tokens, and one of the text's.
_LEAST_WINDOW = 3
# In the order in which sentence-transformers joins them.
_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}


@dataclass(frozen=True)
class Dense:
    weights: Path
    activation: str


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


@dataclass(frozen=True)
class EncoderSpec(Vocabulary):
    """A transformer."""

    layers: int
    width: int
    heads: int
    activation: str
    epsilon: float
    first_position: int
    window: int
    pooling: tuple[str, ...]
    pool_prompt: bool
    after_pooling: tuple[Dense | None, ...]
    """Dense layers, with None where the vector is normalised."""

    truncated_width: int | None
    """How much of the pooled vector is kept, where the model was trained to put the most first."""


def read_spec(source: Source) -> EncoderSpec:
    with reading(source):
        return _Reader(source).read()


def _optional(
    settings: dict[str, Any], name: str, kind: type[Value], default: Value, *bounds: float
) -> Value:
    return default if settings.get(name) is None else field(settings, name, kind, *bounds)


def _role_prompts(prompts: dict[str, Any]) -> dict[str, str]:
    """By the names, and in the order, that sentence-transformers looks for."""
    names = {"query": ("query",), "passage": ("document", "passage", "corpus")}
    found = {
        role: next((field(prompts, name, str) for name in candidates if prompts.get(name)), "")
        for role, candidates in names.items()
    }
    return found if any(found.values()) else {}


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.files: dict[str, Path] = {}

    def read(self) -> EncoderSpec:
        modules = [
            (field(module, "type", str).rpartition(".")[2], field(module, "path", str))
            for module in self._settings("", "modules.json", needed=False, kind=list)
        ]
        kinds = [kind for kind, _ in modules]
        if modules and (kinds[:2] != ["Transformer", "Pooling"] or set(kinds[2:]) - {"Dense", "Normalize"}):
            raise self._unsupported(
                f"the modules {', '.join(kinds)}", "Transformer, Pooling, Dense, Normalize"
            )
        root = modules[0][1] if modules else ""
        config = self._settings(root, "config.json")
        self._check_architecture(config)
        if not modules:
            self._check_plain()

        # A plain transformers folder has none of these, and asking would cost a request.
        limits = self._settings(root, "sentence_bert_config.json", needed=False) if modules else {}
        prompts = self._settings("", "config_sentence_transformers.json", needed=False) if modules else {}
        pooling = self._settings(modules[1][1], "config.json") if modules else {"pooling_mode": "mean"}

        follows_padding = _POSITIONS_FOLLOW_PADDING[config["model_type"]]
        first_position = _optional(config, "pad_token_id", int, 1) + 1 if follows_padding else 0
        positions = field(config, "max_position_embeddings", int, first_position + _LEAST_WINDOW)
        window = _optional(limits, "max_seq_length", float, 0, _LEAST_WINDOW, inf) or _optional(
            self._settings(root, "tokenizer_config.json", needed=False),
            "model_max_length",
            float,
            positions,
            _LEAST_WINDOW,
            inf,
        )
        layers, width, heads = (
            field(config, name, int, 1)
            for name in ("num_hidden_layers", "hidden_size", "num_attention_heads")
        )
        require(width % heads == 0, f"{heads} attention heads cannot share a width of {width}")
        prompt_name = _optional(prompts, "default_prompt_name", str, "")
        after_pooling = tuple(self._dense(path) if kind == "Dense" else None for kind, path in modules[2:])
        tokenizer, weights = self._file(root, "tokenizer.json"), self._file(root, "model.safetensors")
        modes = self._pooling_modes(pooling)
        _check_dense(after_pooling, len(modes) * width)
        return EncoderSpec(
            source=self.source,
            identity=self.source.identify(list(self.files.values())),
            files=self.files,
            weights=weights,
            tokenizer=tokenizer,
            vocabulary=_check_weights(Weights(weights), config),
            layers=layers,
            width=width,
            heads=heads,
            activation=config.get("hidden_act", "gelu"),
            epsilon=_optional(config, "layer_norm_eps", float, 1e-12, 0, 1),
            first_position=first_position,
            window=int(min(window, positions - first_position)),
            lower_case=_optional(limits, "do_lower_case", bool, False),
            prompt=field(field(prompts, "prompts", dict), prompt_name, str) if prompt_name else "",
            role_prompts=_role_prompts(_optional(prompts, "prompts", dict, {})),
            pooling=modes,
            pool_prompt=_optional(pooling, "include_prompt", bool, True),
            after_pooling=after_pooling,
            truncated_width=_optional(prompts, "truncate_dim", int, 0, 1) or None,
        )

    def _check_plain(self) -> None:
        """Without its list of modules, a folder would silently pool in another way than it was trained to."""
        if not isinstance(self.source, FolderSource):
            return
        mean = self._pooling_modes(_Reader(self.source)._settings("1_Pooling", "config.json", False)) == (
            "mean",
        )
        require(mean and not self.source.find("2_Dense/config.json"), "modules.json is missing or empty")

    def _check_architecture(self, config: dict[str, Any]) -> None:
        if config.get("model_type") not in _POSITIONS_FOLLOW_PADDING:
            raise self._unsupported(
                f"the architecture '{config.get('model_type')}'", ", ".join(_POSITIONS_FOLLOW_PADDING)
            )
        if (positions := config.get("position_embedding_type") or "absolute") != "absolute":
            raise self._unsupported(f"'{positions}' positions", "absolute positions")
        if (activation := config.get("hidden_act", "gelu")) not in ACTIVATIONS:
            raise self._unsupported(f"the activation '{activation}'", ", ".join(ACTIVATIONS))
        if config.get("is_decoder") or "AutoModel" in config.get("auto_map", {}):
            raise self._unsupported("a decoder or code of its own", "standard encoders")
        if any(name.endswith("ForSequenceClassification") for name in config.get("architectures") or ()):
            raise self._unsupported("a classifier or cross-encoder head", "sentence encoders")

    def _pooling_modes(self, pooling: dict[str, Any]) -> tuple[str, ...]:
        modes = pooling.get("pooling_mode") or [
            mode for mode, flag in _POOLING_FLAGS.items() if _optional(pooling, flag, bool, False)
        ]
        modes = [modes] if isinstance(modes, str) else modes or ["mean"]
        if unknown := set(modes) - set(_POOLING_FLAGS):
            raise self._unsupported(f"the pooling '{unknown.pop()}'", ", ".join(_POOLING_FLAGS))
        return tuple(modes)

    def _dense(self, folder: str) -> Dense:
        config = self._settings(folder, "config.json")
        activation = _optional(config, "activation_function", str, "Tanh").rpartition(".")[2]
        if activation not in ("Tanh", "Identity") or config.get("use_residual"):
            raise self._unsupported(f"a Dense layer with {activation} or a residual", "Tanh, Identity")
        return Dense(self._file(folder, "model.safetensors"), activation)

    def _find(self, folder: str, name: str) -> Path | None:
        relative = PurePosixPath(folder, name)
        if relative.is_absolute() or ".." in relative.parts:
            raise ModelError(f"{self.source}: modules.json points outside the model, to {folder}.")
        if path := self.source.find(str(relative)):
            self.files[str(relative)] = path
        return path

    def _file(self, folder: str, name: str) -> Path:
        if path := self._find(folder, name):
            return path
        if name == "config.json":
            wanted = f"{folder}/{name}" if folder else f"{MANIFEST} or {name}"
            raise ModelError(f"{self.source} is not a model: it has no {wanted}.")
        raise ModelError(
            f"{self.source} has no {PurePosixPath(folder, name)}. If it is an older model, load it with "
            "sentence-transformers and call `save` to write the files of today's format."
        )

    def _settings(self, folder: str, name: str, needed: bool = True, kind: type = dict) -> Any:
        path = self._file(folder, name) if needed else self._find(folder, name)
        with reading(path):
            settings = json.loads(path.read_bytes()) if path else kind()
            require(isinstance(settings, kind), f"it holds {settings!r:.40}")
        return settings

    def _unsupported(self, found: str, supported: str) -> ModelError:
        return ModelError(f"{self.source} uses {found}, which samesay cannot run. It runs: {supported}.")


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


def _check_dense(layers: tuple[Dense | None, ...], width: int) -> None:
    for weights in (Weights(layer.weights) for layer in layers if layer):
        width, _ = weights.check_shape("linear.weight", None, width)
        if "linear.bias" in weights:
            weights.check_shape("linear.bias", width)
