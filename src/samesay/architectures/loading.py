"""Opening a saved model of any of the five architectures."""

from pathlib import Path

from samesay.architectures import ARCHITECTURES, CROSS_ENCODER
from samesay.architectures.hybrid import FORMAT, KIND, NetworkHybrid
from samesay.errors import require_extra
from samesay.measure import Measure
from samesay.parallel import thread_count
from samesay.storage.folders import read_folder
from samesay.storage.manifest import Saved, field, require


def load_architecture(folder: Path, *, threads: int | None) -> Measure:
    require_extra("train", "torch", "kiwipiepy")
    from samesay.architectures.cross_encoder import CrossHybrid
    from samesay.architectures.siamese import SiameseHybrid

    threads = thread_count(threads)

    def read(saved: Saved) -> Measure:
        saved.verify()
        architecture = field(saved.details, "architecture", str)
        require(architecture in ARCHITECTURES, f"`architecture` is {architecture!r:.40}")
        model: NetworkHybrid
        if architecture == CROSS_ENCODER:
            model = CrossHybrid.read(saved.content, threads)
        else:
            model = SiameseHybrid.read(architecture, saved.content)
        model.name, model.threads = str(folder), threads
        model.alpha = float(field(saved.details, "alpha", float, 0, 1))
        return model

    return read_folder(folder, KIND, FORMAT, read)
