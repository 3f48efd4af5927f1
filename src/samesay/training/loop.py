"""The one training loop: batches, a schedule, early stopping and checkpoints, for any network."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import TypeVar

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from samesay.atomic import atomic_file, clear_drafts
from samesay.errors import InputError
from samesay.evaluation.metrics import spearman
from samesay.storage.folders import reading
from samesay.training.examples import Batch, Example, Group, Pair, texts_of

Kind = TypeVar("Kind", bound=Example)

LONGEST_TEXT = 2_000
"""In characters. The backward pass keeps every token's states, and a loss needs several pairs at once."""

_SECONDS_BETWEEN_CHECKPOINTS = 30
_DEV_BATCH = 32
# A text counts once more for each run of this many characters, so that long ones make smaller batches.
_CHARACTERS_OF_A_TEXT = 250


class Learner(torch.nn.Module, ABC):
    """A network that scores pairs."""

    identity: str
    """Names the weights that it starts from, so that a checkpoint of another run is not resumed."""

    @abstractmethod
    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """One score for each pair."""

    def loss(self, batch: Batch) -> torch.Tensor:
        ratings, weights = ratings_and_weights(batch.pairs)
        return (weights * (self(batch.pairs) - ratings) ** 2).sum()

    @torch.no_grad()
    def predict(self, pairs: Sequence[Pair]) -> np.ndarray:
        self.eval()
        batches = (pairs[start : start + _DEV_BATCH] for start in range(0, len(pairs), _DEV_BATCH))
        return torch.cat([self(batch) for batch in batches]).float().cpu().numpy()

    def trained(self) -> dict[str, torch.Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    texts_per_batch: int = 64
    checks_per_epoch: int = 1
    patience: int = 3
    """Stop after this many checks on dev with no gain."""

    seed: int = 0
    embedding_rate: float = 0.0
    """The learning rate of token embeddings, of which a step moves only the rows that it used."""

    decay: float = 0.95
    """The last share of the steps, over which the rates fall to 0."""


@dataclass
class Status:
    step: int
    steps: int
    dev: list[float] = field(default_factory=list)
    """The figure on dev at each check, starting with the untrained network."""

    @property
    def checks_since_best(self) -> int:
        return len(self.dev) - 1 - int(np.argmax(self.dev)) if self.dev else 0


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def ratings_and_weights(pairs: Sequence[Pair]) -> tuple[torch.Tensor, torch.Tensor]:
    """The weights add up to 1."""
    ratings, weights = torch.tensor([(pair.rating, pair.weight) for pair in pairs], device=best_device()).T
    return ratings, weights / weights.sum()


def reporting(progress: Callable[[int], None]) -> Callable[[Status], None]:
    """A `report` for `fit` that counts off per cent."""
    shown = 0

    def report(status: Status) -> None:
        nonlocal shown
        done = 100 * status.step // status.steps
        progress(done - shown)
        shown = done

    return report


def fit(
    learner: Learner,
    epochs: Sequence[Sequence[Group]],
    dev: Sequence[Pair],
    schedule: Schedule,
    checkpoint: Path | None = None,
    report: Callable[[Status], None] = lambda status: None,
) -> Status:
    """Train on each epoch's groups, and leave `learner` with the weights that did best on `dev`."""
    if not epochs:
        raise InputError("Training needs at least one epoch.")
    plan = _digest(learner.identity, schedule, epochs, dev)
    batches, dev = _batches(epochs, schedule), _learnable(dev)
    if not batches[0] or len(dev) < 2:
        raise InputError(
            f"A network learns from texts of up to {LONGEST_TEXT:,} characters, and too few pairs "
            "are that short. Cut them up, or fit the head alone, with --head-only."
        )
    ratings = np.array([pair.rating for pair in dev])

    def check() -> float:
        return float(np.nan_to_num(spearman(learner.predict(dev), ratings), nan=-1))

    lessons = [Batch(examples) for examples in batches]
    checks = len(epochs) * schedule.checks_per_epoch
    return fit_batches(learner, lessons, schedule, checkpoint, plan, report, check, checks)


def fit_batches(
    learner: Learner,
    batches: Sequence[Batch],
    schedule: Schedule,
    checkpoint: Path | None,
    plan: str,
    report: Callable[[Status], None],
    check: Callable[[], float] | None = None,
    checks: int = 1,
) -> Status:
    """Take a step on each batch. Keep the last weights, or those with the best of `checks` calls of `check`.

    A checkpoint is resumed only if it was written under the same `plan`.
    """
    between_checks = max(1, len(batches) // checks)
    run = _Run(learner, schedule, len(batches), checkpoint, plan)
    status = run.status
    if not run.resume() and check:
        run.record(check())
    report(status)

    next_save = monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
    while status.step < status.steps and status.checks_since_best < schedule.patience:
        run.step(batches[status.step])
        if check and (status.steps - status.step) % between_checks == 0 and 2 * status.step > between_checks:
            run.record(check())
        if (began := monotonic()) > next_save:
            run.save()
            # Large checkpoints come more seldom, so that they take at most a hundredth of the time.
            next_save = monotonic() + _SECONDS_BETWEEN_CHECKPOINTS * max(1, 3 * (monotonic() - began))
        report(status)
    run.save()
    learner.load_state_dict(run.best, strict=False)
    return status


def _digest(identity: str, schedule: Schedule, epochs: Sequence[Sequence[Group]], dev: Sequence[Pair]) -> str:
    digest = sha256(repr((identity, schedule, len(epochs), dev)).encode())
    # Epochs are often one list many times over.
    for groups in {id(groups): groups for groups in epochs}.values():
        for group in groups:
            digest.update(repr(group).encode())
    return digest.hexdigest()


def _learnable(examples: Sequence[Kind]) -> list[Kind]:
    return [example for example in examples if max(map(len, example.texts)) <= LONGEST_TEXT]


def _batches(epochs: Sequence[Sequence[Group]], schedule: Schedule) -> list[list[Example]]:
    shuffler = random.Random(schedule.seed)
    batches: list[list[Example]] = [[]]
    texts = 0
    for groups in epochs:
        for group in shuffler.sample(list(groups), len(groups)):
            if not (pairs := _learnable(group)):
                continue
            if texts >= schedule.texts_per_batch:
                batches.append([])
                texts = 0
            batches[-1] += pairs
            texts += sum(1 + len(text) // _CHARACTERS_OF_A_TEXT for text in texts_of(pairs))
    return batches


class _Run:
    """All that changes during training, and so all that a checkpoint holds."""

    def __init__(
        self, learner: Learner, schedule: Schedule, steps: int, path: Path | None, plan: str
    ) -> None:
        self.learner, self.schedule, self.path, self.plan = learner, schedule, path, plan
        tables = {module.weight for module in learner.modules() if getattr(module, "sparse", False)}
        self.dense = [value for value in learner.trained().values() if value not in tables]
        self.optimisers = {torch.optim.AdamW(self.dense, fused=True): schedule.learning_rate}
        if sparse := [value for value in learner.trained().values() if value in tables]:
            self.optimisers[torch.optim.SparseAdam(sparse)] = schedule.embedding_rate
        self.status = Status(0, steps)
        self.best: dict[str, torch.Tensor] = {}

    def step(self, batch: Batch) -> None:
        step, steps = self.status.step, self.status.steps
        # Seeded by the step, so that a resumed run repeats the one that was not interrupted.
        torch.manual_seed(self.schedule.seed * steps + step)
        warm_up, decay = (step + 1) / (0.05 * steps), (steps - step) / (self.schedule.decay * steps)
        self.learner.train()
        self.learner.loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(self.dense, 1.0)
        for optimiser, rate in self.optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min(warm_up, decay, 1)
            optimiser.step()
            optimiser.zero_grad()
        self.status.step += 1

    def record(self, figure: float) -> None:
        if figure > max(self.status.dev, default=-np.inf):
            self.best = {name: value.detach().clone() for name, value in self.learner.trained().items()}
        self.status.dev.append(figure)

    def save(self) -> None:
        if self.path is None:
            return
        tensors = {f"now/{name}": value.detach() for name, value in self.learner.trained().items()}
        tensors |= {f"best/{name}": value for name, value in self.best.items()}
        for number, optimiser in enumerate(self.optimisers):
            for position, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}.{position}/{name}": torch.as_tensor(state[name]) for name in state}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        clear_drafts(self.path)
        with atomic_file(self.path) as draft:
            metadata = {"plan": self.plan, "status": json.dumps(asdict(self.status))}
            save_file({name: value.contiguous() for name, value in tensors.items()}, draft, metadata)

    def resume(self) -> bool:
        if self.path is None or not self.path.exists():
            return False
        with reading(self.path):
            return self._restore(self.path)

    def _restore(self, path: Path) -> bool:
        parts: dict[str, dict[str, torch.Tensor]] = {}
        with safe_open(path, "pt") as file:
            if file.metadata()["plan"] != self.plan:
                return False
            vars(self.status).update(json.loads(file.metadata()["status"]))
            for key in file.keys():  # noqa: SIM118 (not a dict)
                part, _, name = key.partition("/")
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        self.learner.load_state_dict(parts.pop("now"), strict=False)
        self.best = parts.pop("best", {})
        for number, optimiser in enumerate(self.optimisers):
            moments = {int(part[2:]): state for part, state in parts.items() if part[0] == str(number)}
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        return True
