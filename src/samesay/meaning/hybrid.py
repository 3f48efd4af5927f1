"""The hybrid measure: a sentence score blended with word-to-word alignment."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256

import numpy as np

from samesay.encoders.pooling import unit
from samesay.encoders.protocol import CHARACTERS_AT_ONCE
from samesay.meaning.features import directed_features, pair_features
from samesay.meaning.folding import traced
from samesay.meaning.head import Head
from samesay.meaning.links import link_words
from samesay.meaning.reading import Reader, joined
from samesay.measure import Evidence, Measure, Progress, Role, Thresholds, check_aligned, ignore_progress
from samesay.parallel import Result, map_threads, runs_within
from samesay.prepared import Prepared
from samesay.text import check_text, check_texts, distinct_texts, normalise, source_spans


class Hybrid(Measure):
    def __init__(
        self,
        name: str,
        reader: Reader,
        head: Head,
        options: Mapping[str, str],
        thresholds: Thresholds,
        prompts: Mapping[str, str],
    ) -> None:
        self.name, self.reader, self.head = name, reader, head
        self.options, self.thresholds = options, thresholds
        self._prompts, self.asymmetric, encoder = prompts, bool(prompts), reader.encoder
        self.threads, self.pooling, self.precision = encoder.threads, encoder.pooling, encoder.precision
        self.identity = sha256(f"{reader.identity} {json.dumps(head.to_json())}".encode()).hexdigest()[:16]

    def encode(
        self, texts: str | Iterable[str], progress: Progress | None = None, *, role: Role | None = None
    ) -> np.ndarray:
        """A float32 unit vector for each text, or one vector for one string."""
        if isinstance(texts, str):
            return self.encode([check_text(texts)], progress, role=role)[0]
        distinct, places = distinct_texts(texts)
        positions, report = np.array(places, np.int64), progress or ignore_progress
        # Each vector goes straight to its row, since fresh memory costs more than reading a table.
        _, firsts = np.unique(positions, return_index=True)
        vectors, done = np.empty((len(positions), self.reader.width), np.float32), 0
        chunks = _chunks(distinct, self.reader.encoder.characters_at_once)
        for part in self._read(self.reader.sentences, chunks, role, report):
            vectors[firsts[done : done + len(part)]] = part
            done += len(part)
        repeats = np.delete(np.arange(len(positions)), firsts)
        vectors[repeats] = vectors[firsts[positions[repeats]]]
        report(len(repeats))
        return vectors

    def count_tokens(self, texts: Iterable[str], progress: Progress | None = None) -> list[int]:
        """How many sub-word pieces the encoder reads in each text."""
        counts: list[int] = []
        for chunk in _chunks(check_texts(texts)):
            read = self.reader.as_read(list(map(normalise, chunk)))
            counts += self.reader.encoder.splitter.split(read).ids.lengths.tolist()
            (progress or ignore_progress)(len(chunk))
        return counts

    def tokenize(self, text: str) -> list[tuple[int, int, int]]:
        normal, sources = normalise(check_text(text)), source_spans(text)
        spans = zip(*self._pieces([normal])[0], strict=True)
        return [(number, sources[start][0], sources[end - 1][1]) for number, (start, end) in spans]

    def keys(self, prepared: Prepared) -> np.ndarray:
        own, companion = (unit(prepared.fixed[name].astype(np.float32)) for name in ("sentence", "companion"))
        return joined(own, companion, prepared.fixed["companion_share"])

    def check_prepared(self, prepared: Prepared) -> None:
        check_aligned(prepared, "pieces", "weights", "tags")

    def features(
        self,
        left: Prepared,
        right: Prepared,
        rows: np.ndarray,
        columns: np.ndarray,
        floor: float | None = None,
    ) -> np.ndarray:
        """What the head sees of each pair, or what a head with another `floor` would."""
        floor = float(self.head.floor) if floor is None else floor
        return pair_features(left, right, rows, columns, floor, self.reader.encoder.threads)

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        return self._prepare_as(texts, None, progress)

    def _prepare_as(self, texts: Sequence[str], role: Role | None, progress: Progress) -> Prepared:
        return Prepared.concatenate(list(self._read(self.reader.prepare, _chunks(texts), role, progress)))

    def _read(
        self,
        read: Callable[[Sequence[str], str | None, Progress], Result],
        chunks: Sequence[Sequence[str]],
        role: Role | None,
        progress: Progress,
    ) -> Iterator[Result]:
        """`progress` is only ever called from the caller's thread."""
        prompt = self._prompts.get(role) if role else None
        streams = self.reader.encoder.calls_at_once
        within, after = (progress, ignore_progress) if streams == 1 else (ignore_progress, progress)
        results = map_threads(lambda chunk: read(chunk, prompt, within), chunks, streams)
        for chunk, result in zip(chunks, results, strict=True):
            after(len(chunk))
            yield result

    def _relevance(
        self, queries: Prepared, passages: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        threads = self.reader.encoder.threads
        return self.head.relevance(directed_features(queries, passages, rows, columns, threads))

    def _compare(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.head.score(self.features(left, right, rows, columns))

    def _breakdown(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        features = self.features(left, right, rows, columns)
        return self.head.score(features), {"sentence": features[:, 0], "alignment": features[:, 1]}

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        features = self.features(prepared, prepared, np.array([0]), np.array([1]))
        links = link_words([left, right], [spans for _, spans in self._pieces([left, right])], prepared)
        return Evidence(self.head.parts(features), *links, score=self.head.score(features)[0])

    def _pieces(self, texts: Sequence[str]) -> list[tuple[list[int], list[tuple[int, int]]]]:
        """For each normalised text: the id of each piece, and where in the text the piece comes from."""
        readings = [
            traced(text) if self.reader.folds else (text, [(at, at + 1) for at in range(len(text))])
            for text in texts
        ]
        split, found = self.reader.encoder.splitter.split([read for read, _ in readings]), []
        for position, (read, origins) in enumerate(readings):
            spans = []
            for start, end in split.spans(position):
                # A piece may begin with the space before its word, or be nothing else.
                start = min(start + read.startswith(" ", start), len(read) - 1)
                spans.append((origins[start][0], origins[max(end - 1, start)][1]))
            found.append((split.ids.run(position).tolist(), spans))
        return found


def _chunks(texts: Sequence[str], characters: int = CHARACTERS_AT_ONCE) -> list[Sequence[str]]:
    """At least one chunk, so that no texts still give arrays of the right width."""
    return [texts[run] for run in runs_within(map(len, texts), characters)] or [texts]
