"""Differences that a score may miss, and that make two texts say different things."""

from samesay.tasks.guard.differences import find_difference
from samesay.tasks.guard.loners import find_loners

__all__ = ["find_difference", "find_loners"]
