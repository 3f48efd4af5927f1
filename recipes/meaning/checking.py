"""The dev jobs, on a network that is still in training."""

import jobs
import torch
from torch.nn.functional import normalize

from samesay.meaning.lexical import lexical_vectors
from samesay.training.objective import Read, Texts

_AT_ONCE = 128


class InTraining:
    """A learner as a system for `jobs`."""

    def __init__(self, learner):
        self.learner = learner

    def score(self, left, right):
        rows = torch.arange(len(left))
        return self._texts(left + right).terms(rows, rows + len(left)).blend().numpy()

    def matrix(self, queries, texts, directed=False):
        """Only the nearest by sentence vector are aligned."""
        read = self._texts(queries + texts)
        cosines = read.cosines[: len(queries), len(queries) :]
        columns = cosines.topk(min(40, len(texts))).indices
        rows = torch.arange(len(queries))[:, None].expand_as(columns)
        blends = read.terms(rows.flatten(), columns.flatten() + len(queries)).blend(directed)
        return ((cosines - 1) / 4).scatter(1, columns, blends.view_as(columns)).numpy()

    def relevance(self, queries, passages):
        return self.matrix(queries, passages, directed=True)

    def _texts(self, texts):
        plain = self.learner.as_read(texts)
        parts = [
            self.learner.read(plain[start : start + _AT_ONCE]) for start in range(0, len(plain), _AT_ONCE)
        ]
        read = Read(*map(torch.cat, zip(*parts, strict=True)))
        return Texts(read, normalize(torch.from_numpy(lexical_vectors(plain)), dim=1))


@torch.no_grad()
def print_figures(learner):
    found = jobs.figures(InTraining(learner), "dev", quick=True)
    print("; ".join(f"{name} {value:.1f}" for name, value in found.items()), flush=True)
