"""Opening a plan's graph, building it only if the cache lacks it."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from zlib import crc32

import numpy as np
from onnxruntime import InferenceSession
from onnxruntime.capi.onnxruntime_pybind11_state import NoSuchFile
from platformdirs import user_cache_path

from samesay.atomic import atomic_file
from samesay.encoders.plan import GraphPlan
from samesay.encoders.runtime import Sessions, start_session
from samesay.encoders.tokens import Splitter
from samesay.errors import InputError
from samesay.storage.manifest import file_checksum

_MOST_CACHED_GRAPHS = 16


def open_sessions(plan: GraphPlan, splitter: Splitter, most: int) -> Sessions:
    precision = plan.arithmetic.precision
    # A model that ships in the package comes with its graph, named for its plan.
    if precision == "int8" and (built := plan.spec.weights.with_name(f"{plan.identity}.onnx")).is_file():
        return Sessions(partial(start_session, built), most)
    seven_bits = precision == "int8" and byte_products_saturate()
    graph = _Graph(
        f"{plan.identity} {precision} {seven_bits}",
        lambda builder: builder.build_graph(plan, splitter, seven_bits),
    )
    return Sessions(partial(graph.start, plan.arithmetic.device), most)


@cache
def byte_products_saturate() -> bool:
    """Whether this CPU clips sums of unsigned-by-signed byte products, as x86 does without VNNI.

    Weights that keep to 7 bits cannot reach the limit, and cost a little precision.
    """
    probe = _Graph("probe", lambda builder: builder.build_probe()).start("cpu")
    (sums,) = probe.run(None, {"levels": np.full((8, 64), 255, np.uint8)})
    return bool((sums != 64 * 255 * 127).any())


class _Graph:
    """A file in the cache. Its name ends in its checksum, as a damaged graph may load and score wrongly."""

    def __init__(self, identity: str, build: Callable[[ModuleType], bytes]) -> None:
        # The name covers the builder's source, so that no release runs a graph built by another.
        source = b"".join(map(Path.read_bytes, sorted(Path(__file__).with_name("graph").glob("*.py"))))
        self._name = sha256(identity.encode() + source).hexdigest()[:32]
        self._folder = Path(os.environ.get("SAMESAY_CACHE") or user_cache_path("samesay"), "graphs")
        self._build = build
        self._unkept: bytes | None = None

    def start(self, device: str) -> InferenceSession:
        with suppress(OSError, NoSuchFile):  # Another process may be clearing the cache.
            for path in sorted(self._folder.glob(f"{self._name}-*.onnx")):
                if path == self._path(file_checksum(path)):
                    return start_session(path, device)
        graph = self._unkept or self._build(import_module("samesay.encoders.graph"))
        self._unkept = None if _keep(graph, self._path(crc32(graph))) else graph
        return start_session(graph, device)

    def _path(self, checksum: int) -> Path:
        return self._folder / f"{self._name}-{checksum:08x}.onnx"


def _keep(graph: bytes, path: Path) -> bool:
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
        return False  # With a read-only or full disk, each process builds the graph.
    return True
