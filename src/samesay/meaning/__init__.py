"""Meaning: alignment, the hybrid score and its head."""
