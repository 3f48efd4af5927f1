"""Opening a saved model of any of the five architectures."""

from pathlib import Path

from samesay.errors import require_extra
from samesay.files.folders import open_folder
from samesay.measure import Measure
from samesay.training.architectures import CROSS_ENCODER
from samesay.training.architectures.hybrid import FORMAT, KIND, NetworkHybrid


def load_architecture(folder: Path, *, threads: int | None) -> Measure:
    """Torch has one number of threads for the whole process, which this sets."""
    require_extra("train", "torch", "kiwipiepy")
    from samesay.training.architectures.cross_encoder import CrossHybrid
    from samesay.training.architectures.siamese import SiameseHybrid
    from samesay.training.loop import use_threads

    use_threads(threads)
    with open_folder(folder, KIND, FORMAT) as saved:
        architecture = saved.details["architecture"]
        model: NetworkHybrid
        if architecture == CROSS_ENCODER:
            model = CrossHybrid.read(saved.content, threads)
        else:
            model = SiameseHybrid.read(architecture, saved.content)
        model.name, model.alpha = str(folder), float(saved.details["alpha"])
        return model
