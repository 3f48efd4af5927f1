"""The hybrid measure: a sentence score blended with word-to-word alignment."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import islice

import numpy as np

from samesay.encoders.engine import Engine
from samesay.encoders.pooling import unit
from samesay.meaning.features import VERSION, Cues, describe, pair_features, read_cues
from samesay.meaning.head import Head
from samesay.meaning.links import link_words
from samesay.measure import Evidence, Measure, Progress, Role, Thresholds, check_aligned, ignore_progress
from samesay.parallel import runs_within
from samesay.prepared import Prepared
from samesay.text import check_text, check_texts, distinct_texts, normalise

# Enough texts of each length to fill the batches, and few enough that their token vectors stay small.
_CHARACTERS_AT_ONCE = 250_000


class Hybrid(Measure):
    def __init__(self, name: str, engine: Engine, head: Head) -> None:
        plan = engine.plan
        self.name, self.engine, self.head, self.threads = name, engine, head, engine.threads
        self.pooling, self.precision = plan.spec.pooling[0], plan.arithmetic.precision
        options = {"method": "paper"} if plan.mean_of_layers else {}
        self.options = options | ({"precision": "fp32"} if self.precision == "fp32" else {})
        # A plain head maps 0 to 0 and 1 to 1, and nothing between was fitted to ratings.
        self.thresholds = Thresholds(dedupe=0.81 if len(head.calibration) > 2 else None)
        self.identity = sha256(
            f"{VERSION} {plan.identity} {json.dumps(head.to_json())}".encode()
        ).hexdigest()[:16]

    def encode(
        self, texts: str | Iterable[str], progress: Progress | None = None, *, role: Role | None = None
    ) -> np.ndarray:
        """A float32 unit vector for each text, or one vector for one string."""
        if isinstance(texts, str):
            return self.encode([check_text(texts)], progress)[0]
        distinct, positions = distinct_texts(texts)
        report = progress or ignore_progress
        vectors = np.concatenate([self.engine.encode(chunk, report).sentences for chunk in _chunks(distinct)])
        report(len(positions) - len(distinct))
        return vectors if len(distinct) == len(positions) else vectors[positions]

    def count_tokens(self, texts: Iterable[str], progress: Progress | None = None) -> list[int]:
        """How many sub-word pieces the encoder reads in each text."""
        counts: list[int] = []
        for chunk in _chunks(check_texts(texts)):
            counts += (len(pieces.ids) for pieces in self.engine.splitter.split(list(map(normalise, chunk))))
            (progress or ignore_progress)(len(chunk))
        return counts

    def keys(self, prepared: Prepared) -> np.ndarray:
        return unit(prepared.fixed["sentence"].astype(np.float32))

    def check_prepared(self, prepared: Prepared) -> None:
        check_aligned(prepared, "pieces", "weights", "tags")

    def features(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What the head sees of each pair."""
        return pair_features(left, right, rows, columns, self.engine.threads)

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        return Prepared.concatenate([self._prepare_chunk(chunk, progress) for chunk in _chunks(texts)])

    def _prepare_chunk(self, texts: Sequence[str], progress: Progress) -> Prepared:
        plan, splitter = self.engine.plan, self.engine.splitter
        split = splitter.split(texts)
        unread = map(read_cues, texts, split)
        cues: list[Cues] = []

        def keep_pace(finished: int) -> None:
            # This thread would only wait for those that encode. Short turns leave them the interpreter.
            cues.extend(islice(unread, finished))
            progress(finished)

        encoded = self.engine.encode_pieces(split, keep_pace)
        weighted, compact = plan.adapter.readout is not None, not plan.mean_of_layers
        return describe(texts, cues, encoded, weighted, compact, splitter.unknown)

    def _compare(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.head.score(self.features(left, right, rows, columns))

    def _breakdown(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        features = self.features(left, right, rows, columns)
        return self.head.score(features), {"sentence": features[:, 0], "alignment": features[:, 1]}

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        parts = self.head.parts(self.features(prepared, prepared, np.array([0]), np.array([1])))
        return Evidence(
            parts, *link_words([left, right], self.engine.splitter.split([left, right]), prepared)
        )


def _chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    """At least one chunk, so that no texts still give arrays of the right width."""
    return [texts[run] for run in runs_within(map(len, texts), _CHARACTERS_AT_ONCE)] or [texts]
