"""What it gains to link one word with another."""

from typing import NamedTuple, Self

import numpy as np

from samesay.prepared import Prepared
from samesay.structure.settings import Settings
from samesay.structure.tables import UNIT

SLOT_WEIGHT, HEAVIEST = 24, 255


class Words(NamedTuple):
    """Arrays of one shape, with a value for each word. A word of no weight is padding, and gains nothing."""

    senses: np.ndarray
    forms: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        return cls(*(prepared.ragged[name].values for name in cls._fields))

    def take(self, places: np.ndarray | slice) -> Self:
        return type(self)(*(values[places] for values in self))

    def padded(self, starts: np.ndarray, sizes: np.ndarray) -> Self:
        """A row for each run of words, all as long as the longest."""
        steps = np.arange(sizes.max())
        present = steps < sizes[:, None]
        places = (starts[:, None] + steps) * present
        return type(self)(*(values[places] * present for values in self))


def products(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Of every vector with every other. They are whole numbers, so float32 sums them exactly in any order."""
    return ours.astype(np.float32) @ theirs.astype(np.float32).swapaxes(-1, -2)


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """0 up to `low`, and 1 from `high`."""
    found = values - low
    found *= 1 / (high - low)
    return np.clip(found, 0, 1, out=found)


def gains(ours: Words, theirs: Words, senses: np.ndarray, settings: Settings) -> np.ndarray:
    """For each of our words and each of theirs, a whole number up to the weight of the lighter.

    Any word in a like slot gains the slot's part of it, and only the same form or a near word the rest.
    """
    cosines = products(senses.take(ours.senses, axis=0), senses.take(theirs.senses, axis=0))
    cosines *= 1 / (2 * UNIT**2)
    likeness = _ramp(cosines, settings.other_slot, settings.same_slot)
    nearness = _ramp(cosines, settings.near_word, 1)
    nearness *= settings.other_word
    same = np.flatnonzero(ours.forms[..., :, None] == theirs.forms[..., None, :])
    nearness.put(same, 1)
    likeness.put(same, 1)

    weights = np.minimum(ours.weights[..., :, None], theirs.weights[..., None, :])
    of_slots = np.minimum(weights, SLOT_WEIGHT)
    return (likeness * (of_slots + nearness * (weights - of_slots))).astype(np.uint8)
