"""Patterns built from lists of words."""

import re
from collections.abc import Iterable
from itertools import groupby


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some words. It is a trie, since `re` would try a list one by one."""
    ordered = sorted(set(words))
    branches = [
        re.escape(first) + any_of(word[1:] for word in alike)
        for first, alike in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    if not branches:
        return ""
    optional = not ordered[0]
    return branches[0] if len(ordered) == 1 else f"(?:{'|'.join(branches + [''] * optional)})"
