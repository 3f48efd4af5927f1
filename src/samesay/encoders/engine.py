"""An encoder that runs the graph that we build from its weights."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from samesay.encoders.feeding import Feeder
from samesay.encoders.network import Network
from samesay.encoders.plan import GraphPlan
from samesay.encoders.protocol import Encoded
from samesay.encoders.session import open_sessions
from samesay.prepared import Ragged


class Engine(Network):
    def __init__(self, plan: GraphPlan, threads: int | None = None) -> None:
        spec, device, readout = plan.spec, plan.arithmetic.device, plan.adapter.readout
        super().__init__(spec, device, threads)
        self.plan, self._requested_threads = plan, threads
        self.identity, self.precision = plan.identity, plan.arithmetic.precision
        self._feeder = Feeder(spec)
        self._sessions = open_sessions(plan, self.splitter, 1 if device == "cuda" else self.threads)
        self._token_width = spec.width if readout is None else len(readout[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.plan, self._requested_threads)

    def encode(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> Encoded:
        encoded = super().encode(ids, opening, progress)
        if self.plan.adapter.readout is None:
            return encoded
        tokens = encoded.tokens
        return Encoded(encoded.sentences, tokens[:, :-1], np.logaddexp(0, tokens[:, -1]) + 1e-6)

    def _run(self, groups: Sequence[np.ndarray], opening: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        outputs, start = self._sessions.run(self._feeder(groups)), 0
        for ids in groups:
            last, vectors = (output[start : start + ids.size].reshape(*ids.shape, -1) for output in outputs)
            yield self._pooler(last, opening), vectors
            start += ids.size
