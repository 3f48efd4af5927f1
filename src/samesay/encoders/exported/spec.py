"""Reading a folder with an ONNX export: its files, and what its graph takes and gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from samesay.encoders.folder import ModelFolder, optional
from samesay.encoders.source import Source
from samesay.encoders.spec import EncoderSpec, NetworkSpec, UnbuildableError, read_spec
from samesay.errors import ModelError
from samesay.storage.folders import reading

if TYPE_CHECKING:
    from onnx import GraphProto, ValueInfoProto

# An export's attention takes memory with the square of the window, and we cannot reach inside it.
LONGEST_WINDOW = 2048

_PLACES = ("model.onnx", "onnx/model.onnx")
_TOKEN_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
_PAST, _CACHE_SWITCH = "past_key_values", "use_cache_branch"
_STATES, _POOLED = ("last_hidden_state", "token_embeddings"), "sentence_embedding"


@dataclass(frozen=True)
class Input:
    dtype: np.dtype
    shape: tuple[int, ...]
    """With 0 for a size that the graph leaves open."""


@dataclass(frozen=True)
class ExportSpec(NetworkSpec):
    """Its `weights` are the graph's file."""

    inputs: dict[str, Input]
    states: str
    """The output with each token's state."""

    pooled: str | None
    """The output with each window's vector, where the graph pools and the folder does not say how to."""


def read_spec_or_export(source: Source) -> EncoderSpec | ExportSpec:
    """Our own graph comes first: it is quicker, and can be trained."""
    try:
        return read_spec(source)
    except UnbuildableError as error:
        reason = str(error)
    with reading(source):
        folder = ModelFolder(source)
        for place in _PLACES:
            if path := folder.find(folder.root, place):
                return _read_export(folder, path, PurePosixPath(folder.root, place).parent)
    raise ModelError(
        f"{reason} An ONNX export would run, but there is no {' or '.join(_PLACES)} (docs/encoders.md)."
    )


def _read_export(folder: ModelFolder, path: Path, beside: PurePosixPath) -> ExportSpec:
    import onnx  # Models that are not exports start sooner without it.

    with reading(path):
        model = onnx.load(path, load_external_data=False)
    for name in sorted(set(_external_files(model))):
        folder.needed(str(beside), name)

    config, inputs, states = folder.config, _inputs(path, model.graph), _states(path, model.graph)
    width = _shape(states)[-1] if _shape(states) else 0
    width = width or _setting(config, "hidden_size", "d_model", "dim", "n_embd")
    if not width:
        raise ModelError(f"Neither {path} nor config.json (hidden_size) says how wide its vectors are.")
    longest = folder.first_position + LONGEST_WINDOW
    positions = min(_setting(config, "max_position_embeddings", "n_positions") or longest, longest)
    # Only a decoder's last token has seen the whole text.
    decodes = folder.has_head("ForCausalLM") or any(name.startswith(_PAST) for name in inputs)
    default_pooling = "lasttoken" if decodes and config.get("is_causal", True) else "mean"
    pipeline = folder.pipeline(width, positions, default_pooling)
    pools = not folder.modules and any(output.name == _POOLED for output in model.graph.output)
    return ExportSpec(
        **pipeline,
        **folder.origin(),
        weights=path,
        vocabulary=_setting(config, "vocab_size") or _count_tokens(pipeline["tokenizer"]),
        inputs=inputs,
        states=states.name,
        pooled=_POOLED if pools else None,
    )


def _setting(config: dict[str, Any], *names: str) -> int:
    """Each family has its own name for a size. This gives 0 for none, and for the -1 of no limit."""
    return next(filter(None, (max(optional(config, name, int, 0, -1), 0) for name in names)), 0)


def _count_tokens(tokenizer: Path) -> int:
    with reading(tokenizer):
        return int(Tokenizer.from_file(str(tokenizer)).get_vocab_size())


def _external_files(message: Any) -> Iterator[str]:
    """A tensor may lie in a node's attribute, or in a graph within one, so every part is searched."""
    if message.DESCRIPTOR.name == "TensorProto":
        yield from (entry.value for entry in message.external_data if entry.key == "location")
        return
    for description, value in message.ListFields():
        if description.message_type and description.message_type.name != "ValueInfoProto":
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _external_files(part)


def _shape(value: "ValueInfoProto") -> tuple[int, ...]:
    return tuple(max(size.dim_value, 0) for size in value.type.tensor_type.shape.dim)


def _inputs(path: Path, graph: "GraphProto") -> dict[str, Input]:
    from onnx.helper import tensor_dtype_to_np_dtype

    defaults = {tensor.name for tensor in graph.initializer}
    values = {value.name: value for value in graph.input if value.name not in defaults}
    known = [name for name in values if name in (*_TOKEN_INPUTS, _CACHE_SWITCH) or name.startswith(_PAST)]
    if "input_ids" not in values or len(known) < len(values):
        raise ModelError(
            f"{path} takes {', '.join(values) or 'nothing':.300}. samesay can give it input_ids, and any of "
            f"{', '.join(_TOKEN_INPUTS[1:])} and {_PAST}."
        )
    if any(lengths := _shape(values["input_ids"])[1:]):
        raise ModelError(f"{path} reads exactly {lengths[0]} tokens. Export it with a dynamic length.")
    return {
        name: Input(tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type), _shape(value))
        for name, value in values.items()
    }


def _states(path: Path, graph: "GraphProto") -> "ValueInfoProto":
    named = [value for value in graph.output if value.name in _STATES]
    shaped = [value for value in graph.output if len(_shape(value)) == 3 and "logits" not in value.name]
    if not named and not shaped:
        raise ModelError(
            f"{path} gives {', '.join(value.name for value in graph.output):.200}, but aligning words needs "
            f"each token's state, as {_STATES[0]}. Export it for the task feature-extraction."
        )
    return (named or shaped)[0]
