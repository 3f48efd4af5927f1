"""The paper's equation 10, which all five models share."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np

from samesay.meaning.stored import EVEN_ALPHA
from samesay.measure import Composite, Evidence
from samesay.prepared import Prepared
from samesay.storage.folders import save_folder

KIND, FORMAT = "architecture", 1


class NetworkHybrid(Composite):
    """α times a network's score, plus the rest times the word alignment."""

    def __init__(self, architecture: str, weights_digest: str) -> None:
        self.name = self.architecture = architecture
        self.alpha, self.options = EVEN_ALPHA, {}
        self._weights_digest = weights_digest

    @property
    def identity(self) -> str:  # type: ignore[override]
        return sha256(f"{self.architecture} {self._weights_digest} {self.alpha}".encode()).hexdigest()[:16]

    @abstractmethod
    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The network's score as `sentence`, and `alignment`."""

    @abstractmethod
    def _link(self, left: str, right: str, prepared: Prepared) -> Evidence:
        """The links behind the alignment. The parts are ignored."""

    @abstractmethod
    def _write(self, content: Path) -> None: ...

    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray:
        return mix(found, self.alpha)

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        found = self._components(prepared, prepared, np.array([0]), np.array([1]))
        shares = {"sentence": self.alpha, "alignment": 1 - self.alpha}
        parts = {name: share * float(found[name][0]) for name, share in shares.items()}
        return replace(self._link(left, right, prepared), parts=parts, score=self._combine(found)[0])

    def save(self, folder: Path) -> None:
        with save_folder(
            folder, KIND, FORMAT, {"architecture": self.architecture, "alpha": self.alpha}
        ) as content:
            self._write(content)


def mix(components: Mapping[str, np.ndarray], alpha: float) -> np.ndarray:
    return alpha * components["sentence"] + (1 - alpha) * components["alignment"]
