"""What every meaning model is trained to do, whatever its network: the hybrid score, and its losses."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import embedding, normalize, relu, softplus

from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.table import TableSpec
from samesay.meaning.folding import fold
from samesay.meaning.lexical import lexical_vectors
from samesay.text import normalise
from samesay.training.examples import Batch, Intent, Pair, texts_of
from samesay.training.loop import Learner, best_device, ratings_and_weights

LEXICAL_SHARE = 0.1
_TEMPERATURE = 0.05
# Aligning every text with every other would cost more than reading them, so each meets its nearest few.
_NEAREST = 6
# On the scale of ratings: texts that say the same score above the first, and others below the second.
_SAME, _DIFFERENT = 0.85, 0.5
_RATING_WEIGHT, _CALIBRATION_WEIGHT, _DISTILLING_WEIGHT = 4.0, 4.0, 4.0
_PAIRS_AT_ONCE = 384


class Read(NamedTuple):
    """What a network makes of some texts."""

    sentences: torch.Tensor
    tokens: torch.Tensor
    """A row for each piece, text after text: its vector, then its log weight."""

    lengths: torch.Tensor


class Terms(NamedTuple):
    """Of some pairs."""

    sentence: torch.Tensor
    recall: torch.Tensor
    """How much of the left text is found in the right."""

    precision: torch.Tensor
    lexical: torch.Tensor

    @property
    def alignment(self) -> torch.Tensor:
        return (self.recall + self.precision) / 2

    def blend(self, directed: bool = False) -> torch.Tensor:
        neural = (self.sentence + (self.recall if directed else self.alignment)) / 2
        return (1 - LEXICAL_SHARE) * neural + LEXICAL_SHARE * self.lexical


class Texts:
    """A batch's texts, read once and compared in any pairs."""

    def __init__(self, read: Read, lexical: torch.Tensor) -> None:
        self.sentences, self._lengths = normalize(read.sentences, dim=1), read.lengths
        self.cosines, self.lexical = self.sentences @ self.sentences.T, lexical @ lexical.T
        self._starts = read.lengths.cumsum(0) - read.lengths
        self._vectors, self._weights = normalize(read.tokens[:, :-1], dim=1), softplus(read.tokens[:, -1])

    def terms(self, rows: torch.Tensor, columns: torch.Tensor) -> Terms:
        # Pairs of like length are padded together.
        order = torch.maximum(self._lengths[rows], self._lengths[columns]).argsort()
        parts = [self._align(rows[part], columns[part]) for part in order.split(_PAIRS_AT_ONCE)]
        recall, precision = torch.cat(parts, 1)[:, order.argsort()]
        return Terms(self.cosines[rows, columns], recall, precision, self.lexical[rows, columns])

    def nearest(self, allowed: torch.Tensor) -> torch.Tensor:
        """For each text, a mask of its nearest few among those `allowed`."""
        nearness = (self.cosines.detach() + 0.3 * self.lexical).masked_fill(~allowed, -9)
        chosen = nearness.topk(min(_NEAREST, len(nearness))).indices
        return torch.zeros_like(allowed).scatter_(1, chosen, True) & allowed

    def _align(self, rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
        (ours, our_weights), (theirs, their_weights) = self._padded(rows), self._padded(columns)
        cosines = ours @ theirs.mT
        sides = (cosines.max(2).values, our_weights), (cosines.max(1).values, their_weights)
        return torch.stack([(best * weights).sum(1) for best, weights in sides])

    def _padded(self, texts: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Padded with copies of the last piece, which weigh nothing and change no best match."""
        lengths = self._lengths[texts, None]
        steps = torch.arange(max(int(lengths.max()), 1), device=lengths.device)
        places = (self._starts[texts, None] + torch.minimum(steps, lengths - 1)).clamp(min=0)
        weights = normalize(self._weights[places] * (steps < lengths), p=1, dim=1)
        return embedding(places, self._vectors), weights


class HybridLearner(Learner):
    """Scores a pair by its sentence cosine, its weighted alignment and its lexical term."""

    def __init__(self, folds: bool) -> None:
        super().__init__()
        self.folds = folds
        # From a blend to a rating, shared by every kind of example so that all end on one scale.
        self.calibration = torch.nn.Parameter(torch.tensor([1.3, -0.3]))
        self.to_teacher: torch.nn.Module | None = None
        """From a sentence vector to the teacher's, where there is one."""

    @abstractmethod
    def read(self, texts: Sequence[str]) -> Read:
        """The texts are normalised, and folded if the model folds."""

    @abstractmethod
    def export(self, scratch: Path) -> tuple[EncoderSpec | TableSpec, Adapter]:
        """What was learnt, for a `MeaningModel`. Any new weights are written to the folder `scratch`."""

    def as_read(self, texts: Sequence[str]) -> list[str]:
        normalised = list(map(normalise, texts))
        return fold(normalised) if self.folds else normalised

    def compare(self, texts: Sequence[str]) -> Texts:
        plain = self.as_read(texts)
        lexical = torch.from_numpy(lexical_vectors(plain)).to(best_device())
        return Texts(self.read(plain), normalize(lexical, dim=1))

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        texts = texts_of(pairs)
        return self.compare(texts).terms(*_positions(pairs, texts)).blend()

    def loss(self, batch: Batch) -> torch.Tensor:
        names = batch.texts
        texts, losses = self.compare(names), []
        if pairs := batch.pairs:
            losses.append(self._rating_loss(texts.terms(*_positions(pairs, names)), pairs))
        if intents := batch.intents:
            losses += self._contrastive_losses(texts, intents, names)
        if batch.taught:
            losses.append(self._distilling_loss(texts, np.array(list(batch.taught.values()))))
        return torch.stack(losses).sum()

    def _rating(self, blend: torch.Tensor) -> torch.Tensor:
        return self.calibration[0] * blend + self.calibration[1]

    def _rating_loss(self, terms: Terms, pairs: Sequence[Pair]) -> torch.Tensor:
        ratings, weights = ratings_and_weights(pairs)
        error = (weights * (self._rating(terms.blend()) - ratings) ** 2).sum()
        return _RATING_WEIGHT * (_discord(terms, ratings, weights) + error)

    def _contrastive_losses(
        self, texts: Texts, intents: Sequence[Intent], names: list[str]
    ) -> list[torch.Tensor]:
        """Each wording must find its fellows, and its answer, before all else in the batch."""
        same, exact, answers = torch.zeros(3, len(names), len(names), dtype=torch.bool, device=best_device())
        row_of = {text: row for row, text in enumerate(names)}
        for intent in intents:
            rows = torch.tensor([row_of[text] for text in intent.wordings])
            same[rows[:, None], rows], exact[rows[:, None], rows] = True, intent.exact
            if intent.answer:
                answers[rows, row_of[intent.answer]] = True
        passages, others = answers.any(0), ~torch.eye(len(names), dtype=torch.bool, device=same.device)

        losses = [texts.cosines.sum() * 0]
        if (fellows := same & others).any():
            loss, blends, met = _rank(texts, fellows, ~same & ~passages, directed=False)
            ratings = self._rating(blends)
            low = relu(_SAME - ratings)[exact & others].square()
            high = relu(ratings - _DIFFERENT)[met & ~same & exact.any(1, keepdim=True)].square()
            losses.append(loss + _CALIBRATION_WEIGHT * (low.sum() + high.sum()) / max(len(low), 1))
        if answers.any():
            share = 0.5 if fellows.any() else 1
            losses.append(share * _rank(texts, answers, ~answers & passages & others, directed=True)[0])
        return losses

    def _distilling_loss(self, texts: Texts, vectors: np.ndarray) -> torch.Tensor:
        """The taught texts come first. Their nearest pairs must rank as the teacher's cosines do."""
        assert self.to_teacher is not None
        teacher = torch.from_numpy(vectors).float().to(best_device())
        guesses = normalize(self.to_teacher(texts.sentences[: len(teacher)]), dim=1)
        cosines = teacher @ teacher.T
        nearest = (cosines + texts.cosines[: len(teacher), : len(teacher)].detach()).fill_diagonal_(-9)
        columns = nearest.topk(_NEAREST).indices
        columns[:, -1] = torch.randperm(len(teacher))
        rows, columns = torch.arange(len(teacher)).repeat_interleave(_NEAREST), columns.flatten()
        rows, columns = rows[rows != columns], columns[rows != columns]
        even = torch.full((len(rows),), 1 / len(rows), device=teacher.device)
        discord = _discord(texts.terms(rows, columns), cosines[rows, columns], even)
        return _DISTILLING_WEIGHT * (discord + 1 - (guesses * teacher).sum(1).mean())


def _positions(pairs: Sequence[Pair], texts: list[str]) -> torch.Tensor:
    row_of = {text: row for row, text in enumerate(texts)}
    return torch.tensor([[row_of[text] for text in pair.texts] for pair in pairs], device=best_device()).T


def _discord(terms: Terms, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """1 − Pearson, for the two neural terms and for the blend."""
    series = torch.stack([terms.sentence, terms.alignment, terms.blend(), targets])
    centred = normalize((series - (series * weights).sum(1, keepdim=True)) * weights.sqrt(), dim=1, eps=1e-4)
    return 1 - (centred[:-1] @ centred[-1]).mean()


def _rank(
    texts: Texts, right: torch.Tensor, wrong: torch.Tensor, directed: bool
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """InfoNCE by the cosine and by the blend. Also the blends, and a mask of the pairs that have one."""
    met = right | texts.nearest(wrong & right.any(1, keepdim=True))
    rows, columns = (met if directed else (met | met.T).triu()).nonzero(as_tuple=True)
    blends = torch.zeros_like(texts.cosines).index_put(
        (rows, columns), texts.terms(rows, columns).blend(directed)
    )
    blends = blends if directed else blends + blends.T

    def info_nce(scores: torch.Tensor, rivals: torch.Tensor) -> torch.Tensor:
        logits = scores / _TEMPERATURE
        best_rival = logits.masked_fill(~rivals, -1e4).logsumexp(1, keepdim=True)
        return softplus(best_rival - logits)[right].mean()

    return (info_nce(texts.cosines, wrong) + info_nce(blends, met & wrong)) / 2, blends, met
