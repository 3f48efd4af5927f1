"""Spreading work over a connected Ray, as Ray Data pipelines whose results come back in order."""

import logging
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any

import ray
import ray.data
from ray.exceptions import RayError

from samesay.distributed.connection import gist
from samesay.distributed.worker import ModelLoader, ModelWorker, apply, pack, produce, unpack
from samesay.errors import SamesayError


def from_pieces(pieces: Iterable[Any]) -> ray.data.Dataset:
    """Pieces that the driver holds."""
    _configure()
    return ray.data.from_blocks([pack([piece]) for piece in pieces])


def from_source(source: Callable[[], Iterable[Any]]) -> ray.data.Dataset:
    """The pieces that `source` yields, no sooner than the workers can take them.

    It runs on the driver's node, so no other needs the files. It reserves no CPU, as the models may hold
    them all. If it is killed, Ray runs it again and drops what it had yielded, so it must repeat itself.
    """
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    return from_pieces([source]).map_batches(produce, batch_format="pyarrow", num_cpus=0, label_selector=here)


def with_function(pieces: ray.data.Dataset, work: Callable[[Any], Any]) -> ray.data.Dataset:
    return pieces.map_batches(
        lambda block: apply(block, work), batch_size=1, batch_format="pyarrow", num_cpus=1
    )


def with_model(
    pieces: ray.data.Dataset,
    work: Callable[..., Any],
    loader: ModelLoader,
    workers: int,
    cpus: int,
    gpus: int,
) -> ray.data.Dataset:
    """The pool grows if nodes join. Ray restarts a worker that dies, and gives its pieces out again."""
    return pieces.map_batches(
        ModelWorker,
        fn_constructor_args=[loader, work],
        batch_size=1,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(min_size=workers),
        num_cpus=cpus,
        num_gpus=gpus,
    )


def results(pieces: ray.data.Dataset) -> Generator[Any, None, None]:
    try:
        for block in pieces.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from unpack(block)
    except RayError as error:
        raise SamesayError(f"The Ray job failed: {gist(error)}") from error


def node_sizes() -> Sequence[tuple[int, int]]:
    """The CPUs and GPUs of each living node."""
    resources = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    return [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in resources]


def _configure() -> None:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    # Each piece is a block. By default, Ray would gather 128 MB of them for one worker.
    context.target_max_block_size = context.target_min_block_size = 1
    # By default, the job fails if a worker is killed while it starts.
    context.max_consecutive_actor_init_deaths = 3
