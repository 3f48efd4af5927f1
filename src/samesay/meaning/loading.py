"""Finding a meaning model by name, and setting it running."""

from pathlib import Path

from samesay.encoders.adapter import Adapter
from samesay.encoders.arithmetic import Arithmetic
from samesay.encoders.exported.spec import ExportSpec
from samesay.encoders.plan import GraphPlan
from samesay.encoders.source import FolderSource, HubSource
from samesay.encoders.table import Table, TableSpec
from samesay.errors import InputError
from samesay.meaning.head import Head
from samesay.meaning.hybrid import Hybrid
from samesay.meaning.reading import Reader
from samesay.meaning.stored import SHIPPED, SHIPPED_NAMES, MeaningModel
from samesay.measure import Thresholds
from samesay.storage.folders import saved_kind


def find_model(name: str) -> MeaningModel:
    if name in SHIPPED_NAMES:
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
    arithmetic, paper = Arithmetic.choose(device, precision), method == "paper"
    reader = _reader(model, arithmetic, threads, paper)
    options = {"method": "paper"} if paper else {}
    options |= {"precision": "fp32"} if arithmetic.precision == "fp32" else {}
    head, thresholds = (
        (Head.plain(model.paper_alpha), Thresholds()) if paper else (model.head, model.thresholds)
    )
    return Hybrid(name, reader, head, options, thresholds, model.spec.role_prompts)


def _reader(model: MeaningModel, arithmetic: Arithmetic, threads: int | None, paper: bool) -> Reader:
    if isinstance(model.spec, TableSpec):
        if paper:
            raise InputError("The method 'paper' needs a transformer's layers, and this model is a table.")
        return Reader(Table(model.spec, threads), model.folds, prose_probe=model.prose_probe)

    # A table starts sooner without the runtime.
    from samesay.encoders.engine import Engine
    from samesay.encoders.exported.running import Export

    if isinstance(model.spec, ExportSpec):
        if paper:
            raise InputError("The method 'paper' needs every layer's states, and an export gives the last.")
        return Reader(Export(model.spec, arithmetic.device, threads), model.folds)
    if paper:
        plan = GraphPlan(model.spec, Adapter({}), arithmetic, mean_of_layers=True)
        # An encoder from the hub is untouched without its adapter. Our own has only ever read folded text.
        folds = model.folds and isinstance(model.spec.source, FolderSource)
        return Reader(Engine(plan, threads), folds, compact=False)
    companion = _reader(model.companion, arithmetic, threads, paper) if model.companion else None
    engine = Engine(GraphPlan(model.spec, model.adapter, arithmetic), threads)
    return Reader(engine, model.folds, True, companion, model.companion_share, model.prose_probe)
