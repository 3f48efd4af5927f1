"""Opening a graph in ONNX Runtime, building it only if the cache lacks it."""

import os
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf
from platformdirs import user_cache_path

from samesay.encoders.plan import GraphPlan
from samesay.errors import InputError
from samesay.files.atomic import atomic_file

_MOST_CACHED_GRAPHS = 16


def open_session(plan: GraphPlan) -> InferenceSession:
    unsigned = plan.precision == "int8" and signed_weights_saturate()
    return _open(f"{plan.identity} {unsigned}", lambda builder: builder.build_graph(plan, unsigned))


@cache
def signed_weights_saturate() -> bool:
    """Whether this CPU clips sums of unsigned-by-signed byte products, as x86 does without VNNI.

    Unsigned weights give the right sums everywhere, but take twice as long where signed ones are safe.
    """
    probe = _open("probe", lambda builder: builder.build_probe())
    (sums,) = probe.run(None, {"levels": np.full((8, 64), 255, np.uint8)})
    return bool((sums != 64 * 255 * 127).any())


def _open(identity: str, build: Callable[[ModuleType], bytes]) -> InferenceSession:
    # The name covers the builder's source, so that no release runs a graph built by another.
    name = sha256(identity.encode() + Path(__file__).with_name("graph.py").read_bytes()).hexdigest()[:32]
    path = Path(os.environ.get("SAMESAY_CACHE") or user_cache_path("samesay")) / "graphs" / f"{name}.onnx"
    if path.is_file():
        try:
            return _session(path)
        except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf):
            pass  # Damaged, so built again.
    graph = build(import_module("samesay.encoders.graph"))
    _keep(graph, path)
    return _session(graph)


def _keep(graph: bytes, path: Path) -> None:
    """Two processes that build at once write the same bytes, so either may win and no lock is needed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as draft:
            draft.write_bytes(graph)
        # This also clears away, in time, what killed builds left.
        by_last_use = sorted(path.parent.glob("*.onnx"), key=lambda other: -other.stat().st_atime)
        for stale in by_last_use[_MOST_CACHED_GRAPHS:]:
            stale.unlink()
    except (OSError, InputError):
        pass  # With a read-only or full disk, each start builds the graph.


def _session(graph: Path | bytes) -> InferenceSession:
    options = SessionOptions()
    # Each thread runs batches of its own, which is quicker than sharing out every operation.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # The graph is written as it should run; the runtime's fusions are slower on a CPU.
    options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"])
