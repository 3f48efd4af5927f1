"""Reading a sentence-transformers folder: its architecture, pooling, prompt and limits."""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from samesay.encoders.source import Source
from samesay.errors import ModelError

_POSITIONS_FOLLOW_PADDING = {"bert": False, "roberta": True, "xlm-roberta": True, "camembert": True}
ACTIVATIONS = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
}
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
class EncoderSpec:
    """All that is needed to run an encoder, with every file already on disk."""

    source: Source
    identity: str
    files: dict[str, Path]
    """Each file that was read, by its name in the folder."""

    weights: Path
    tokenizer: Path
    layers: int
    width: int
    heads: int
    activation: str
    epsilon: float
    first_position: int
    window: int
    lower_case: bool
    prompt: str
    pooling: tuple[str, ...]
    pool_prompt: bool
    after_pooling: tuple[Dense | None, ...]
    """Dense layers, with None where the vector is normalised."""


def read_spec(source: Source) -> EncoderSpec:
    try:
        return _Reader(source).read()
    except (KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{source} has a missing or malformed setting: {error}") from error


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.files: dict[str, Path] = {}

    def read(self) -> EncoderSpec:
        modules = [
            (module["type"].rpartition(".")[2], module["path"])
            for module in self._settings("", "modules.json", needed=False)
        ]
        kinds = [kind for kind, _ in modules]
        if modules and (kinds[:2] != ["Transformer", "Pooling"] or set(kinds[2:]) - {"Dense", "Normalize"}):
            raise self._unsupported(
                f"the modules {', '.join(kinds)}", "Transformer, Pooling, Dense, Normalize"
            )
        root = modules[0][1] if modules else ""
        config = self._settings(root, "config.json")
        self._check_architecture(config)

        # A plain transformers folder has none of these, and asking would cost a request.
        limits = self._settings(root, "sentence_bert_config.json", needed=False) if modules else {}
        prompts = self._settings("", "config_sentence_transformers.json", needed=False) if modules else {}
        pooling = self._settings(modules[1][1], "config.json") if modules else {"pooling_mode": "mean"}

        first_position = (
            config.get("pad_token_id", 1) + 1 if _POSITIONS_FOLLOW_PADDING[config["model_type"]] else 0
        )
        positions = config["max_position_embeddings"] - first_position
        window = limits.get("max_seq_length") or self._settings(
            root, "tokenizer_config.json", needed=False
        ).get("model_max_length", positions)
        prompt_name = prompts.get("default_prompt_name")
        after_pooling = tuple(self._dense(path) if kind == "Dense" else None for kind, path in modules[2:])
        tokenizer, weights = self._file(root, "tokenizer.json"), self._file(root, "model.safetensors")
        return EncoderSpec(
            source=self.source,
            identity=self.source.identify(list(self.files.values())),
            files=self.files,
            weights=weights,
            tokenizer=tokenizer,
            layers=config["num_hidden_layers"],
            width=config["hidden_size"],
            heads=config["num_attention_heads"],
            activation=config.get("hidden_act", "gelu"),
            epsilon=config.get("layer_norm_eps", 1e-12),
            first_position=first_position,
            window=int(min(window, positions)),
            lower_case=bool(limits.get("do_lower_case")),
            prompt=prompts["prompts"][prompt_name] if prompt_name else "",
            pooling=self._pooling_modes(pooling),
            pool_prompt=bool(pooling.get("include_prompt", True)),
            after_pooling=after_pooling,
        )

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
            mode for mode, flag in _POOLING_FLAGS.items() if pooling.get(flag)
        ]
        modes = [modes] if isinstance(modes, str) else modes or ["mean"]
        if unknown := set(modes) - set(_POOLING_FLAGS):
            raise self._unsupported(f"the pooling '{unknown.pop()}'", ", ".join(_POOLING_FLAGS))
        return tuple(modes)

    def _dense(self, folder: str) -> Dense:
        config = self._settings(folder, "config.json")
        activation = config.get("activation_function", "Tanh").rpartition(".")[2]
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
            raise ModelError(f"{self.source} is not a model: it has no {PurePosixPath(folder, name)}.")
        raise ModelError(
            f"{self.source} has no {PurePosixPath(folder, name)}. If it is an older model, load it with "
            "sentence-transformers and call `save` to write the files of today's format."
        )

    def _settings(self, folder: str, name: str, needed: bool = True) -> Any:
        path = self._file(folder, name) if needed else self._find(folder, name)
        try:
            return json.loads(path.read_bytes()) if path else {}
        except ValueError as error:
            raise ModelError(f"{path} is damaged: {error}") from error

    def _unsupported(self, found: str, supported: str) -> ModelError:
        return ModelError(f"{self.source} uses {found}, which samesay cannot run. It runs: {supported}.")
