"""Saved folders: models and indexes, written atomically and checked when opened."""
