"""The four Siamese networks. Each turns a text's word vectors into a state, and compares states by L1."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

WINDOW = 64
"""The most morphemes that a network reads at once."""


class Siamese(nn.Module, ABC):
    shares: tuple[float, ...] = (1.0,)
    """What each of the `distances` counts for in the score."""

    def __init__(self, state_width: int) -> None:
        super().__init__()
        self.state_width = state_width
        # Unscaled, a distance over hundreds of units starts where exp(−L1) is flat, and little is learnt.
        self.log_scales = nn.Parameter(torch.zeros(len(self.shares)))

    @abstractmethod
    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        """A state for each text. `words` is (texts, places, width), with zeros past each text's length."""

    def distances(self, left: Tensor, right: Tensor) -> Tensor:
        return (left - right).abs().sum(1, keepdim=True)

    def similarity(self, left: Tensor, right: Tensor) -> Tensor:
        """The paper's equations 1 and 4."""
        scores = torch.exp(-self.distances(left, right) * self.log_scales.exp())
        return (scores * scores.new_tensor(self.shares)).sum(1)


class Lstm(Siamese):
    """Mueller and Thyagarajan: the last state of one LSTM."""

    def __init__(self, width: int) -> None:
        super().__init__(50)
        self.lstm = _recurrent(nn.LSTM, width, 50, memory=1.5)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return _last(self.lstm(words)[0], lengths)


class CnnLstm(Siamese):
    """Pontes et al.: the LSTM reads each word beside a summary of the five around it."""

    def __init__(self, width: int) -> None:
        super().__init__(50)
        self.context = _Convolution(width, 300, 5)
        self.lstm = _recurrent(nn.LSTM, width + 300, 50, memory=2.5)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        return _last(self.lstm(torch.cat([words, self.context(words).tanh()], 2))[0], lengths)


class GcnnGru(Siamese):
    """Li et al.: a Bi-GRU reads each word beside the strongest of three convolutions (equation 3)."""

    def __init__(self, width: int) -> None:
        super().__init__(2 * 128)
        self.group = nn.ModuleList(_Convolution(width, 64, size) for size in (1, 3, 5))
        self.gru = _BothWays(nn.GRU, width + 64, 128)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        local = torch.stack([convolution(words) for convolution in self.group]).amax(0).relu()
        return self.gru(torch.cat([words, local], 2), lengths)[1]


class Capsule(Siamese):
    """Heo et al.: a Bi-LSTM gives half of the score, and eight capsules over its states the rest."""

    shares = (1 / 2, *[1 / 16] * 8)

    def __init__(self, width: int) -> None:
        super().__init__(2 * 256)
        self.lstm = _BothWays(nn.LSTM, width, 128)
        self.query = nn.Linear(256, 256)
        self.filters = _Convolution(256, 256, 3)
        # The full-length kernel is a part that all places share plus a small one for each place,
        # so that the late places, which few texts reach, are not left as noise.
        self.kernel = nn.Linear(256, 256, bias=False)
        self.by_place = nn.Parameter(torch.zeros(WINDOW * 256, 256))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        # Loud input drives the gates from the start, which gains 0.06 of Spearman on KorSTS dev.
        states, last = self.lstm(20 * words, lengths)
        present = torch.arange(words.shape[1], device=words.device) < lengths[:, None]
        attention = (self.query(states) @ states.mT).masked_fill(~present[:, None], -torch.inf).softmax(2)
        features = self.filters(attention @ states * present[..., None]).relu() * present[..., None]
        flat = features.flatten(1)
        capsules = self.kernel(features.sum(1)) + 0.1 * flat @ self.by_place[: flat.shape[1]]
        capsules = capsules.float().unflatten(1, (8, 32))
        sizes = capsules.norm(dim=2, keepdim=True)
        return torch.cat([last, (capsules * sizes / (1 + sizes**2)).flatten(1)], 1)

    def distances(self, left: Tensor, right: Tensor) -> Tensor:
        overall, capsules = (left - right).abs().chunk(2, 1)
        return torch.cat([overall.sum(1, keepdim=True), capsules.unflatten(1, (8, 32)).sum(2)], 1)


NETWORKS = {"lstm": Lstm, "cnn-lstm": CnnLstm, "gcnn-gru": GcnnGru, "capsule": Capsule}


class _Convolution(nn.Conv1d):
    """Along the places of (texts, places, width), keeping their number."""

    def __init__(self, width: int, filters: int, size: int) -> None:
        super().__init__(width, filters, size, padding=size // 2)
        # A random bias would drown the words at the start.
        nn.init.zeros_(self.bias)

    def forward(self, words: Tensor) -> Tensor:
        return super().forward(words.mT).mT


class _BothWays(nn.Module):
    """Two one-way networks. Torch's own two-way one would read padding, or need slow packed input."""

    def __init__(self, kind: type[nn.RNNBase], width: int, units: int) -> None:
        super().__init__()
        self.onward, self.backward = (_recurrent(kind, width, units, memory=3.0) for _ in range(2))

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The states at each place, and the last state of each direction."""
        onward, backward = self.onward(words)[0], self.backward(_reversed(words, lengths))[0]
        last = _last(torch.cat([onward, backward], 2), lengths)
        return torch.cat([onward, _reversed(backward, lengths)], 2), last


def _recurrent(kind: type[nn.RNNBase], width: int, units: int, memory: float) -> nn.RNNBase:
    """`memory` is the bias of the second gate, which in both an LSTM and a GRU keeps the old state."""
    network = kind(width, units, batch_first=True)
    with torch.no_grad():
        network.bias_ih_l0.zero_()[units : 2 * units] = memory
        network.bias_hh_l0.zero_()
        # With so long a memory, feedback of the usual strength makes an LSTM's state grow by itself.
        network.weight_hh_l0 *= 0.1
    return network


def _last(states: Tensor, lengths: Tensor) -> Tensor:
    return states[torch.arange(len(states)), lengths - 1].float()


def _reversed(rows: Tensor, lengths: Tensor) -> Tensor:
    """Each text backwards, with its padding still at the end."""
    texts, places = (torch.arange(size, device=rows.device) for size in rows.shape[:2])
    order = texts[:, None] * len(places) + (lengths[:, None] - 1 - places) % len(places)
    return rows.flatten(0, 1).index_select(0, order.flatten()).view_as(rows)
