"""ONNX Runtime sessions, on the CPU or on a CUDA GPU."""

import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from ctypes import CDLL, byref, c_int
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions
from onnxruntime.capi.onnxruntime_pybind11_state import EPFail, Fail, RuntimeException

from samesay.encoders.feeding import Feed
from samesay.errors import ModelError

_CUDA = "CUDAExecutionProvider"
_FAILURES = (EPFail, Fail, RuntimeError, RuntimeException)
# Each session holds a copy of the weights, so one is opened only for work that goes on.
_MOST_SESSIONS, _SHARED_RUNS_BEFORE_ANOTHER = 8, 4


def start_session(graph: Path | bytes, device: str = "cpu", optimise: bool = False) -> InferenceSession:
    options = SessionOptions()
    # Each thread runs batches of its own, which is quicker than sharing out every operation.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Our own graph is written as it should run; the runtime's fusions would slow it on a CPU.
    if not optimise:
        options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    if device == "cuda":
        return _start_on_gpu(graph, options)
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"], enable_fallback=False)


def require_gpu() -> None:
    """Name what is missing, before a graph is built for nothing."""
    try:
        driver, found = CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"), c_int()
    except OSError:
        raise ModelError("The device 'cuda' needs an NVIDIA GPU and its driver. Found no driver.") from None
    if (status := driver.cuInit(0) or driver.cuDeviceGetCount(byref(found))) or not found.value:
        raise ModelError(
            f"The device 'cuda' needs an NVIDIA GPU, and the driver offers none (CUDA status {status}). "
            "Check `nvidia-smi` and CUDA_VISIBLE_DEVICES."
        )
    if _CUDA not in onnxruntime.get_available_providers():
        raise ModelError(
            "The device 'cuda' needs ONNX Runtime's GPU build, from the 'gpu' extra. In a checkout, "
            'run: pip install ".[gpu]" && pip install --force-reinstall --no-deps onnxruntime-gpu'
        )


def _start_on_gpu(graph: Path | bytes, options: SessionOptions) -> InferenceSession:
    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()
    try:
        # With TF32, which is on by default, fp32 would be no more exact than fp16.
        session = InferenceSession(graph, options, [(_CUDA, {"use_tf32": 0})], enable_fallback=False)
    except _FAILURES as error:
        raise ModelError(f"ONNX Runtime could not start on the GPU: {error}") from error
    # Even with its fallback off, the runtime moves to the CPU when a CUDA library does not load.
    if _CUDA not in session.get_providers():
        raise ModelError("ONNX Runtime could not load its CUDA libraries. See docs/gpu.md.")
    return session


class Sessions:
    """Sessions of one graph, up to one for each busy thread.

    Threads that share a session share its scratch memory, and lose up to a fifth of their time in passing it
    between their cores' caches.
    """

    def __init__(self, start: Callable[[], InferenceSession], most: int) -> None:
        self._start, self._lock = start, threading.Lock()
        self._runs_in = {start(): 0}
        self._spare, self._shared_runs = min(most, _MOST_SESSIONS) - 1, 0

    def run(self, feed: Feed) -> list[np.ndarray]:
        if self._needs_another():
            another = self._start()
            with self._lock:
                self._runs_in[another] = 0
        with self._lock:
            session = min(self._runs_in, key=self._runs_in.__getitem__)
            self._runs_in[session] += 1
        try:
            return list(session.run(None, feed))
        except _FAILURES as error:
            raise ModelError(f"The encoder failed, perhaps for lack of memory: {error}") from error
        finally:
            with self._lock:
                self._runs_in[session] -= 1

    def _needs_another(self) -> bool:
        with self._lock:
            self._shared_runs += all(self._runs_in.values())
            if not self._spare or self._shared_runs < _SHARED_RUNS_BEFORE_ANOTHER:
                return False
            self._spare, self._shared_runs = self._spare - 1, 0
            return True
