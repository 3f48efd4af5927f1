"""Finding a meaning model by name, and setting it running."""

from pathlib import Path

from samesay.encoders.adapter import Adapter
from samesay.encoders.arithmetic import Arithmetic
from samesay.encoders.engine import Engine
from samesay.encoders.plan import GraphPlan
from samesay.encoders.source import FolderSource, HubSource
from samesay.errors import InputError
from samesay.meaning.head import Head
from samesay.meaning.hybrid import Hybrid
from samesay.meaning.stored import MeaningModel
from samesay.storage.folders import saved_kind

SHIPPED = Path(__file__).with_name("shipped")


def find_model(name: str) -> MeaningModel:
    if name in ("fast", "accurate"):
        return MeaningModel.open(SHIPPED / name)
    folder = Path(name).expanduser()
    if saved_kind(folder):
        return MeaningModel.open(folder)
    return MeaningModel.unfitted(FolderSource(folder) if folder.is_dir() else HubSource.latest(name))


def start_model(
    name: str,
    model: MeaningModel,
    method: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Hybrid:
    if method not in (None, "fitted", "paper"):
        raise InputError(
            f"Unknown method {method!r} for a meaning model. Choose fitted (the default) or paper."
        )
    arithmetic = Arithmetic.choose(device, precision)
    if method == "paper":
        plan = GraphPlan(model.spec, Adapter({}), arithmetic, mean_of_layers=True)
        return Hybrid(name, Engine(plan, threads), Head.plain(model.paper_alpha))
    return Hybrid(name, Engine(GraphPlan(model.spec, model.adapter, arithmetic), threads), model.head)
