"""Splitting normalised text into morphemes, with Kiwi."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from kiwipiepy import Kiwi, Token

from samesay.atomic import atomic_file
from samesay.measure import Progress, ignore_progress
from samesay.parallel import thread_count
from samesay.text import normalise

# Splitting takes longer than the networks do, and training meets each text in every epoch.
_TEXTS_KEPT, _LONGEST_KEPT = 20_000, 400


class Morphemes(NamedTuple):
    forms: list[str]
    spans: list[tuple[int, int]]
    """Spans may overlap, as 하 and 었 do in 했."""


def split_morphemes(text: str) -> Morphemes:
    return _split(text) if len(text) <= _LONGEST_KEPT else _split.__wrapped__(text)


def write_morphemes(
    texts: Iterable[str], path: Path, threads: int | None = None, progress: Progress = ignore_progress
) -> None:
    """A line for each text, with spaces between its morphemes, as Word2Vec reads them."""
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8") as file:
        for tokens in _kiwi(thread_count(threads)).tokenize(map(normalise, texts)):
            file.write(" ".join(map(_form, tokens)) + "\n")
            progress(1)


@lru_cache(_TEXTS_KEPT)
def _split(text: str) -> Morphemes:
    tokens = _kiwi(thread_count()).tokenize(text)
    return Morphemes(list(map(_form, tokens)), [token.span for token in tokens])


def _form(token: Token) -> str:
    return token.form.lower().replace(" ", "")


@cache
def _kiwi(threads: int) -> Kiwi:
    # The dictionaries of typos and of many-word names would double the time to load.
    return Kiwi(num_workers=threads, load_multi_dict=False, load_typo_dict=False)
