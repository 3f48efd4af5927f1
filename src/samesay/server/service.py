"""All that the server has to offer. It is fixed at start-up: a request can only pick from it by name."""

from collections.abc import Mapping, Sequence

from samesay.blend import Blend
from samesay.errors import InputError
from samesay.measure import Measure
from samesay.models import NAMES, load
from samesay.server.indexes import ServedIndex
from samesay.server.jobs import Jobs
from samesay.server.metrics import Metrics
from samesay.server.page.uploads import Uploads
from samesay.server.refusals import Refusal
from samesay.server.served import ServedModel, public_name
from samesay.tasks.index import Index


class Service:
    def __init__(self, measures: Sequence[Measure], indexes: Mapping[str, Index] | None = None) -> None:
        """The first of `measures` answers the requests that name none."""
        self.metrics, self.jobs, self.uploads = Metrics(), Jobs(), Uploads()
        self.models: dict[str, ServedModel] = {}
        for measure in measures:
            served = ServedModel(measure, self.jobs, self.metrics.batches.observe)
            if self.models.setdefault(served.name, served).measure.identity != measure.identity:
                raise InputError(f"Two different models are called '{served.name}'. Rename a folder.")
        self.default = self.models[public_name(measures[0])]
        self.indexes = {
            name: ServedIndex(name, index, self.jobs, self.metrics.batches.observe)
            for name, index in (indexes or {}).items()
        }

    def warm_up(self) -> None:
        """Load tables and any compiled kernels now, rather than during someone's request."""
        for model in self.models.values():
            # Long enough that no measure does without its kernels, as one may for a small job.
            model.measure.explain("Is it warm yet? " * 30, "이제 준비됐나요? " * 30)
        for served in self.indexes.values():
            served.index.search("Is it warm yet?")

    def index(self, name: str | None) -> ServedIndex:
        if not self.indexes:
            raise Refusal(404, "The server has no index. Start it with --index FOLDER.")
        if name is None and len(self.indexes) == 1:
            (name,) = self.indexes
        if name not in self.indexes:
            raise Refusal(422 if name is None else 404, f"`index` must be one of: {', '.join(self.indexes)}.")
        return self.indexes[name]

    def model(self, name: str | None) -> ServedModel:
        if name is None:
            return self.default
        if name not in self.models:
            served = ", ".join(self.models)
            raise Refusal(404, f"The server was not started with {name!r:.80}. It has: {served}.", "model")
        return self.models[name]

    def model_or_default(self, name: str | None) -> ServedModel:
        """Other services' clients send those services' model names. One of our own names must be honoured."""
        return self.model(name if name in self.models or name in NAMES else None)


def with_companions(measures: Sequence[Measure], threads: int | None = None) -> list[Measure]:
    """`measures`, then those that cost little to add: `instant`, `structure` and, with `fast`, `blend`."""
    found = [*measures, *(member for measure in measures for member in measure.members)]
    named = {measure.name: measure for measure in found}
    for name in ("instant", "structure"):
        if name not in named:
            named[name] = load(name, threads=threads)
            found.append(named[name])
    if "blend" not in named and "fast" in named:
        found.append(Blend(named["fast"], named["structure"]))
    return found
