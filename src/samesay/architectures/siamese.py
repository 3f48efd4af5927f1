"""Scoring with a Siamese network and the word vectors that it reads."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save, save_file

from samesay.architectures.hybrid import NetworkHybrid
from samesay.architectures.morphemes import split_morphemes
from samesay.architectures.networks import NETWORKS, WINDOW, Siamese
from samesay.architectures.word_vectors import PADDING, WordVectors
from samesay.encoders.pooling import unit
from samesay.meaning.alignment import align as align_pieces
from samesay.meaning.links import link_words
from samesay.measure import Evidence, Progress
from samesay.prepared import Prepared, Ragged
from samesay.storage.arrays import map_arrays, require_finite
from samesay.torch_threads import torch_threads

_WORDS, _NETWORK = "words.safetensors", "network.safetensors"
_WINDOWS_AT_ONCE, _PAIRS_AT_ONCE = 64, 4096


def read_states(network: Siamese, vectors: WordVectors, texts: Sequence[np.ndarray]) -> torch.Tensor:
    """The state of each text, given as word codes. A long text gets the mean over even windows."""
    device = network.log_scales.device
    counts = [max(-(-len(codes) // WINDOW), 1) for codes in texts]
    windows = [
        window for codes, count in zip(texts, counts, strict=True) for window in np.array_split(codes, count)
    ]
    lengths = np.array([max(len(window), 1) for window in windows])
    owners = np.repeat(np.arange(len(texts)), counts)

    totals = torch.zeros(len(texts), network.state_width, device=device)
    for batch in np.array_split(np.argsort(lengths, kind="stable"), max(len(windows) // _WINDOWS_AT_ONCE, 1)):
        padded = np.full((len(batch), lengths[batch].max()), PADDING)
        for row, index in zip(padded, batch, strict=True):
            row[: len(windows[index])] = windows[index]
        states = network(vectors.look_up(padded).to(device), torch.tensor(lengths[batch], device=device))
        totals = totals.index_add(0, torch.tensor(owners[batch], device=device), states)
    return totals / torch.tensor(counts, device=device)[:, None]


class SiameseHybrid(NetworkHybrid):
    def __init__(self, architecture: str, network: Siamese, vectors: WordVectors) -> None:
        self.network, self.vectors = network.cpu().eval().requires_grad_(False), vectors
        super().__init__(architecture, sha256(save(network.state_dict())).hexdigest() + vectors.digest)

    @classmethod
    def read(cls, architecture: str, content: Path) -> Self:
        vectors = WordVectors.open(content / _WORDS)
        network = NETWORKS[architecture](vectors.width)
        require_finite(map_arrays(content / _NETWORK))
        network.load_state_dict(load_file(content / _NETWORK))
        return cls(architecture, network, vectors)

    def _write(self, content: Path) -> None:
        self.vectors.save(content / _WORDS)
        save_file(self.network.state_dict(), content / _NETWORK)

    def keys(self, prepared: Prepared) -> np.ndarray:
        """The sum of a text's word vectors, in which rare words weigh most."""
        sums = np.zeros((len(prepared), self.vectors.width), np.float32)
        for position in range(len(prepared)):
            sums[position] = self._vectors_of(prepared, position).sum(0)
        return unit(sums)

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        codes: list[np.ndarray] = []
        states = np.empty((len(texts), self.network.state_width), np.float32)
        # In order of length, so that little time goes on padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        for start in range(0, len(texts), _WINDOWS_AT_ONCE):
            batch = order[start : start + _WINDOWS_AT_ONCE]
            codes += [self.vectors.codes(split_morphemes(texts[position]).forms) for position in batch]
            with torch_threads(self.threads):
                states[batch] = read_states(self.network, self.vectors, codes[start:]).numpy()
            progress(len(batch))
        words = Ragged.from_lengths(np.concatenate([np.empty(0, np.int64), *codes]), list(map(len, codes)))
        return Prepared({"state": states}, {"words": words.take(np.argsort(order))})

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        sentence, alignment = np.zeros((2, len(rows)), np.float32)
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            states = left.fixed["state"][rows[part]], right.fixed["state"][columns[part]]
            with torch_threads(self.threads):
                sentence[part] = self.network.similarity(*map(torch.from_numpy, states)).numpy()
        for pair, (row, column) in enumerate(zip(rows, columns, strict=True)):
            alignment[pair] = align(
                self.vectors, left.ragged["words"].run(row), right.ragged["words"].run(column)
            )
        return {"sentence": sentence, "alignment": alignment}

    def _link(self, left: str, right: str, prepared: Prepared) -> Evidence:
        words = prepared.ragged["words"]
        vectors = self.vectors.look_up(words.values).numpy()
        weights = 255 * _weights(vectors)
        runs = {"pieces": Ragged(vectors, words.offsets), "weights": Ragged(weights, words.offsets)}
        spans = [split_morphemes(text).spans for text in (left, right)]
        return Evidence({}, *link_words([left, right], spans, Prepared({}, runs)))

    def _vectors_of(self, prepared: Prepared, position: int) -> np.ndarray:
        return self.vectors.look_up(prepared.ragged["words"].run(position)).numpy()


def align(vectors: WordVectors, left: np.ndarray, right: np.ndarray) -> float:
    """The paper's equations 7 to 9, for two texts given as word codes.

    The paper's means are plain. Here a word counts by its vector's squared length: rare ones most.
    """
    if not len(left) or not len(right):
        return 0.0
    # Each different word is matched once, which spares long texts most of the work.
    (ours, our_counts), (theirs, their_counts) = (
        np.unique(codes, return_counts=True) for codes in (left, right)
    )
    found, cut = vectors.look_up(np.concatenate([ours, theirs])).numpy(), len(ours)
    both = Ragged.from_lengths(found, [cut, len(theirs)])
    best = np.concatenate([side.best for side in align_pieces(both, both, np.array([0]), np.array([1]))])
    weights = np.concatenate([our_counts, their_counts]) * _weights(found)
    matched = weights * best
    return float(matched[:cut].sum() / weights[:cut].sum() + matched[cut:].sum() / weights[cut:].sum()) / 2


def _weights(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors) + 1e-9
