"""From the sources and their shares to batches, each of one source."""

import random
from itertools import cycle

import numpy as np

from samesay.encoders.pooling import unit
from samesay.meaning.folding import fold
from samesay.meaning.lexical import lexical_vectors
from samesay.text import normalise
from samesay.training.examples import Batch, texts_of

_NEIGHBOURS = 8


def mixed_batches(shares, sources, steps, size, taught, seed):
    """`shares` names `sources`, or `teacher` for the texts of `taught` with their vectors."""
    chance = random.Random(seed)
    streams = {
        name: _taught_batches(taught, size, seed)
        if name == "teacher"
        else _batches(sources[name], size, chance)
        for name in shares
    }
    # Evenly spread, so that no stretch of training lacks a source.
    total = sum(shares.values())
    turns = sorted(
        ((turn + 0.5) / share, name)
        for name, share in shares.items()
        for turn in range(round(steps * share / total))
    )
    return [next(streams[name]) for _, name in turns]


def _batches(source, size, chance):
    while True:
        examples, texts = [], 0
        for group in source(chance):
            examples += group
            texts += len(texts_of(group))
            if texts >= size or len(Batch(group).intents) > 12:
                yield Batch(examples)
                examples, texts = [], 0


def _taught_batches(taught, size, seed):
    """Small groups of near texts, which teach the most: near to the teacher, and by turns in their words."""
    texts, chance = list(taught), np.random.default_rng(seed)
    sample = np.array([taught[text] for text in texts[:: len(texts) // 5000 + 1]], np.float32)
    directions = np.linalg.eigh(np.cov(sample.T))[1][:, -96:].astype(np.float32)
    meanings = np.array([taught[text] for text in texts]).astype(np.float32) @ directions
    for places in cycle([meanings, unit(lexical_vectors(fold(list(map(normalise, texts)))))]):
        groups = list(_neighbourhoods(places, np.arange(len(texts)), chance))
        rows = np.concatenate([groups[place] for place in chance.permutation(len(groups))])
        for start in range(0, len(rows) - size, size):
            yield Batch(taught={texts[row]: taught[texts[row]] for row in rows[start : start + size]})


def _neighbourhoods(places, rows, chance):
    """Halve the rows along their main direction, again and again."""
    if len(rows) <= _NEIGHBOURS:
        yield rows
        return
    centred = places[rows] - places[rows].mean(0)
    along = centred @ centred[chance.integers(len(rows))]
    along = centred @ (np.sign(along) @ centred)
    for half in np.array_split(rows[along.argsort()], 2):
        yield from _neighbourhoods(places, half, chance)
