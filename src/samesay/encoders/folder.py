"""Reading what a sentence-transformers folder says of its encoder, whatever the architecture."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from samesay.encoders.source import FolderSource, Source
from samesay.encoders.weights import Weights
from samesay.errors import ModelError
from samesay.storage.folders import reading
from samesay.storage.manifest import MANIFEST, field, require

Value = TypeVar("Value")

# The start and end tokens, and one of the text's.
_LEAST_WINDOW = 3
_POSITIONS_FOLLOW_PADDING = ("roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer")
# In the order in which sentence-transformers joins them.
_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}
# The classes with which transformers takes tokenizer.json as it is.
_PLAIN_TOKENIZERS = ("PreTrainedTokenizerFast", "TokenizersBackend")


@dataclass(frozen=True)
class Dense:
    weights: Path
    activation: str


def optional(settings: dict[str, Any], name: str, kind: type[Value], default: Value, *bounds: float) -> Value:
    return default if settings.get(name) is None else field(settings, name, kind, *bounds)


class ModelFolder:
    """A model's files. Those that were asked for make its identity, and are copied when it is saved."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.files: dict[str, Path] = {}
        self.modules = [
            (field(module, "type", str).rpartition(".")[2], field(module, "path", str))
            for module in self._settings("", "modules.json", kind=list)
        ]
        kinds = [kind for kind, _ in self.modules]
        if kinds and (kinds[:2] != ["Transformer", "Pooling"] or set(kinds[2:]) - {"Dense", "Normalize"}):
            raise self._unsupported(
                f"the modules {', '.join(kinds)}", "Transformer, Pooling, Dense, Normalize"
            )
        self.root = self.modules[0][1] if kinds else ""
        self.config = self._settings(self.root, "config.json")
        if self.has_head("ForSequenceClassification"):
            raise self._unsupported("a classifier or cross-encoder head", "sentence encoders")

    def has_head(self, kind: str) -> bool:
        return any(name.endswith(kind) for name in self.config.get("architectures") or ())

    @cached_property
    def first_position(self) -> int:
        follows_padding = self.config.get("model_type") in _POSITIONS_FOLLOW_PADDING
        return optional(self.config, "pad_token_id", int, 1) + 1 if follows_padding else 0

    def pipeline(self, width: int, positions: int, default_pooling: str = "mean") -> dict[str, Any]:
        """The fields of a `NetworkSpec` that are alike for all networks: what comes before and after one."""
        if not self.modules:
            self._check_plain()
        # A plain transformers model has none of these, and asking the hub would cost a request.
        asks = bool(self.modules) or isinstance(self.source, FolderSource)
        limits = self._settings(self.root, "sentence_bert_config.json") if asks else {}
        prompts = self._settings("", "config_sentence_transformers.json") if asks else {}
        pooling = self._needed_config(self.modules[1][1]) if self.modules else {}
        modes = self._pooling_modes(pooling) or ("mean" if self.modules else default_pooling,)

        require(positions >= self.first_position + _LEAST_WINDOW, f"it has only {positions} positions")
        window = optional(limits, "max_seq_length", float, 0, _LEAST_WINDOW, inf) or optional(
            self._settings(self.root, "tokenizer_config.json"),
            "model_max_length",
            float,
            positions,
            _LEAST_WINDOW,
            inf,
        )
        after_pooling = tuple(
            self._dense(path) if kind == "Dense" else None for kind, path in self.modules[2:]
        )
        _check_dense(after_pooling, len(modes) * width)
        tokenizer = self.needed(self.root, "tokenizer.json")
        prompt_name = optional(prompts, "default_prompt_name", str, "")
        return {
            "tokenizer": tokenizer,
            "lower_case": optional(limits, "do_lower_case", bool, False),
            "bert_lower_case": self._bert_lower_case(tokenizer),
            "prompt": field(field(prompts, "prompts", dict), prompt_name, str) if prompt_name else "",
            "role_prompts": _role_prompts(optional(prompts, "prompts", dict, {})),
            "width": width,
            "first_position": self.first_position,
            "window": int(min(window, positions - self.first_position)),
            "pooling": modes,
            "pool_prompt": optional(pooling, "include_prompt", bool, True),
            "after_pooling": after_pooling,
            "truncated_width": optional(prompts, "truncate_dim", int, 0, 1) or None,
        }

    def origin(self) -> dict[str, Any]:
        """The fields of a spec that name its files, once all have been asked for."""
        identity = self.source.identify(list(self.files.values()))
        return {"source": self.source, "identity": identity, "files": self.files}

    def find(self, folder: str, name: str) -> Path | None:
        relative = PurePosixPath(folder, name)
        if relative.is_absolute() or ".." in relative.parts or "\\" in str(relative):
            raise ModelError(f"{self.source} points outside the model, to {relative}.")
        if path := self.source.find(str(relative)):
            self.files[str(relative)] = path
        return path

    def needed(self, folder: str, name: str) -> Path:
        if path := self.find(folder, name):
            return path
        raise ModelError(self.lacks(folder, name))

    def lacks(self, folder: str, name: str) -> str:
        if name == "config.json":
            wanted = f"{folder}/{name}" if folder else f"{MANIFEST} or {name}"
            return f"{self.source} is not a model: it has no {wanted}."
        missing = f"{self.source} has no {PurePosixPath(folder, name)}."
        if name not in ("model.safetensors", "tokenizer.json"):
            return missing
        return (
            f"{missing} If it is an older model, load it with sentence-transformers and call `save` "
            "to write the files of today's format."
        )

    def _check_plain(self) -> None:
        """Without its list of modules, a folder would silently pool in another way than it was trained to."""
        if isinstance(self.source, FolderSource):
            modes = self._pooling_modes(_parsed(self.source.find("1_Pooling/config.json"), dict))
            plain = modes in ((), ("mean",)) and not self.source.find("2_Dense/config.json")
            require(plain, "modules.json is missing or empty")

    def _bert_lower_case(self, tokenizer: Path) -> bool | None:
        if b'"BertNormalizer"' not in tokenizer.read_bytes():
            return None
        # A cache that samesay 0.1 filled may lack the file, and must still open with no network.
        with suppress(ModelError):
            self.find(self.root, "tokenizer_config.json")
        settings = _parsed(self.files.get(str(PurePosixPath(self.root, "tokenizer_config.json"))), dict)
        if settings.get("tokenizer_class") in _PLAIN_TOKENIZERS or settings.get("do_lower_case") is None:
            return None
        return field(settings, "do_lower_case", bool)

    def _pooling_modes(self, pooling: dict[str, Any]) -> tuple[str, ...]:
        modes = pooling.get("pooling_mode") or [
            mode for mode, flag in _POOLING_FLAGS.items() if optional(pooling, flag, bool, False)
        ]
        modes = [modes] if isinstance(modes, str) else modes
        if unknown := set(modes) - set(_POOLING_FLAGS):
            raise self._unsupported(f"the pooling '{unknown.pop()}'", ", ".join(_POOLING_FLAGS))
        return tuple(modes)

    def _dense(self, folder: str) -> Dense:
        config = self._needed_config(folder)
        activation = optional(config, "activation_function", str, "Tanh").rpartition(".")[2]
        if activation not in ("Tanh", "Identity") or config.get("use_residual"):
            raise self._unsupported(f"a Dense layer with {activation} or a residual", "Tanh, Identity")
        return Dense(self.needed(folder, "model.safetensors"), activation)

    def _needed_config(self, folder: str) -> Any:
        return _parsed(self.needed(folder, "config.json"), dict)

    def _settings(self, folder: str, name: str, kind: type = dict) -> Any:
        return _parsed(self.find(folder, name), kind)

    def _unsupported(self, found: str, supported: str) -> ModelError:
        return ModelError(f"{self.source} uses {found}, which samesay cannot run. It runs: {supported}.")


def _parsed(path: Path | None, kind: type) -> Any:
    with reading(path):
        settings = json.loads(path.read_bytes()) if path else kind()
        require(isinstance(settings, kind), f"it holds {settings!r:.40}")
    return settings


def _role_prompts(prompts: dict[str, Any]) -> dict[str, str]:
    """By the names, and in the order, that sentence-transformers looks for."""
    names = {"query": ("query",), "passage": ("document", "passage", "corpus")}
    found = {
        role: next((field(prompts, name, str) for name in candidates if prompts.get(name)), "")
        for role, candidates in names.items()
    }
    return found if any(found.values()) else {}


def _check_dense(layers: tuple[Dense | None, ...], width: int) -> None:
    for weights in (Weights(layer.weights) for layer in layers if layer):
        width, _ = weights.check_shape("linear.weight", None, width)
        if "linear.bias" in weights:
            weights.check_shape("linear.bias", width)
