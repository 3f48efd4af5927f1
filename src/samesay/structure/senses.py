"""Choosing each word's sense from its two neighbours."""

import numpy as np

from samesay.structure.tables import MOST_SENSES, Tables


def surroundings(entries: np.ndarray, places: np.ndarray, tables: Tables) -> np.ndarray:
    """What the neighbours of the words at `places` expect of them. `entries` has an edge around each text."""
    half = tables.contexts.shape[1] // 2
    before, after = tables.context_rows[entries[places - 1]], tables.context_rows[entries[places + 1]]
    return np.hstack([tables.contexts[before, :half], tables.contexts[after, half:]])


def choose_senses(entries: np.ndarray, tables: Tables) -> np.ndarray:
    """For each place, the likeliest sense of its word, given how common each is and the neighbours."""
    chosen = tables.first_sense[entries]
    places = np.flatnonzero((tables.first_sense[entries + 1] - chosen > 1) & (entries > 0))
    counts = tables.first_sense[entries[places] + 1] - chosen[places]
    starts = np.cumsum(counts) - counts
    rank = np.arange(counts.sum()) - starts.repeat(counts)
    options = chosen[places].repeat(counts) + rank
    expected = surroundings(entries, places, tables).repeat(counts, axis=0)
    fits = np.einsum("ij,ij->i", tables.senses[options], expected, dtype=np.int32)
    # The rank rides in the lowest bits, so that one maximum finds it, and the earlier sense wins a tie.
    keys = (fits.astype(np.int64) + tables.sense_priors[options]) * MOST_SENSES - rank
    chosen[places] += -np.maximum.reduceat(keys, starts) % MOST_SENSES
    return chosen
