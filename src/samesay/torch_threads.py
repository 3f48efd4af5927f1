"""Torch's number of threads, which belongs to the program that calls us."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samesay.parallel import thread_count


@contextmanager
def torch_threads(threads: int | None) -> Iterator[None]:
    """Let torch use `threads` inside the block, and as many as before after it."""
    before = torch.get_num_threads()
    torch.set_num_threads(thread_count(threads))
    try:
        yield
    finally:
        torch.set_num_threads(before)
