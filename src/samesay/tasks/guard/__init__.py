"""Differences that a score may miss, and that make two texts say different things."""

from samesay.tasks.guard.differences import find_difference

__all__ = ["find_difference"]
