"""How many workers a cluster has room for."""

from collections.abc import Sequence

from samesay.errors import SamesayError


def plan_workers(nodes: Sequence[tuple[int, int]], threads: int | None, gpu: bool) -> tuple[int, int]:
    """How many workers fit on nodes with these CPUs and GPUs, and the threads of each."""
    if threads is None:
        # Tokenising and scoring must keep up with a GPU, so its worker gets a full share of the CPUs.
        threads = max(min((cpus // gpus for cpus, gpus in nodes if gpu and gpus), default=1), 1)
    count = sum(min(cpus // threads, gpus) if gpu else cpus // threads for cpus, gpus in nodes)
    if not count:
        needs = f"{threads} CPU{'s' * (threads > 1)}{' and a GPU' * gpu}"
        raise SamesayError(f"Each worker needs {needs}, and no node of this Ray has that.")
    return count, threads
