"""Comparing two documents, sentence by sentence."""

import os
from bisect import bisect_left
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from samesay.errors import InputError
from samesay.files.documents import MAX_DOCUMENT_CHARACTERS, read_document
from samesay.language.differing import describe
from samesay.language.sentences import sentence_spans
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.spans import Difference, Side, Span
from samesay.tabular import Tabular
from samesay.tasks.collection import check_threshold
from samesay.tasks.sentence_alignment import align_sentences
from samesay.text import check_text, normalise

DEFAULT_THRESHOLD = 0.55
MAX_SENTENCES = 100_000

_FACTS = ("negation", "number", "date", "name", "opposite", "roles", "mood")
# Where one word alone was replaced, the two must score this much to be a rewording.
_SYNONYMS = 0.6

Document = str | os.PathLike[str]


@dataclass(frozen=True)
class SentenceLink:
    """A sentence of each document that say the same, or would but for their `differences`.

    A sentence that was split in two is in two links, which share its score and differences.
    """

    left: Span
    right: Span
    score: float
    kind: Literal["same", "reworded", "changed"]
    moved: bool
    differences: list[Difference] = field(default_factory=list)


class Change(NamedTuple):
    """One line of a comparison. A dropped sentence has no right side, and an added one no left.

    The two links of a split sentence are one line.
    """

    left: Span | None
    right: Span | None
    link: SentenceLink | None

    @property
    def kind(self) -> str:
        return self.link.kind if self.link else "dropped" if self.left else "added"


@dataclass(frozen=True)
class Comparison(Tabular):
    """What became of each sentence. Spans point into `left` and `right`, the texts of the two documents."""

    left: str = field(repr=False)
    right: str = field(repr=False)
    links: list[SentenceLink]
    unmatched: list[Span]
    """The sentences in no link: dropped from the left, then added on the right."""

    precision: float
    """How much of the left document is in the right one: its sentences' best scores, weighted by length."""

    recall: float
    """How much of the right document is in the left one."""

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    @property
    def changes(self) -> list[Change]:
        """Every link and unmatched sentence in the right document's order, with dropped ones in place."""
        lines: list[Change] = []
        for before, link in pairwise([None, *self.links]):
            if before and link and (before.left == link.left or before.right == link.right):
                both = (
                    _through(self.left, before.left, link.left),
                    _through(self.right, before.right, link.right),
                )
                lines[-1] = Change(*both, link)
            elif link:
                lines.append(Change(link.left, link.right, link))
        places = [(right.start, left.start) for left, right, _ in lines if left and right]
        steady = [link for link in self.links if not link.moved]
        starts = [link.left.start for link in steady]
        for span in self.unmatched:
            if span.side == "left":
                earlier = bisect_left(starts, span.start)
                places.append((steady[earlier - 1].right.start if earlier else -1, span.start))
                lines.append(Change(span, None, None))
            else:
                places.append((span.start, 0))
                lines.append(Change(None, span, None))
        return [lines[at] for at in sorted(range(len(lines)), key=places.__getitem__)]

    @property
    def counts(self) -> dict[str, int]:
        """How many changes are of each kind. A moved sentence also counts under its own kind."""
        changes = self.changes
        kinds = [change.kind for change in changes] + ["moved" for *_, link in changes if link and link.moved]
        return {
            kind: kinds.count(kind) for kind in ("same", "reworded", "changed", "moved", "added", "dropped")
        }

    def to_columns(self) -> dict[str, list[Any]]:
        changes = self.changes
        links = [change.link for change in changes]
        return {
            "kind": [change.kind for change in changes],
            "moved": [bool(link and link.moved) for link in links],
            "left": [change.left and change.left.text for change in changes],
            "right": [change.right and change.right.text for change in changes],
            "score": [link and link.score for link in links],
            "differences": ["; ".join(map(str, link.differences)) if link else "" for link in links],
        }

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON, without the two whole texts."""
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "counts": self.counts,
            "links": list(map(asdict, self.links)),
            "unmatched": list(map(asdict, self.unmatched)),
        }


def compare_documents(
    left: Document,
    right: Document,
    model: ModelLike = DEFAULT_MODEL,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    progress: Progress | None = None,
) -> Comparison:
    """Which sentences of `left` are the same in `right`, reworded, changed in a fact, moved or dropped.

    Each is a string that holds the document, or the `Path` of a text, Markdown or Word file. To grade an
    answer, give it first and its reference second, as for BERTScore. Sentences are linked from `threshold`,
    or a little under it between other links. `progress` is called with counts of prepared sentences.
    """
    threshold = check_threshold(threshold)
    (left, ours), (right, theirs) = _sentences(left, "left"), _sentences(right, "right")
    measure = resolve(model)
    texts = [[normalise(span.text) for span in side] for side in (ours, theirs)]
    pairings, precision, recall = align_sentences(
        texts[0], texts[1], measure, threshold, progress or ignore_progress
    )
    steady = _longest_rising([pairing.right[0] for pairing in pairings])

    links = []
    for at, pairing in enumerate(pairings):
        wholes = (
            _through(left, ours[pairing.left[0]], ours[pairing.left[-1]]),
            _through(right, theirs[pairing.right[0]], theirs[pairing.right[-1]]),
        )
        found = [] if pairing.score == 1 else _changed_facts(*wholes, measure)
        kind: Any = "same" if pairing.score == 1 else "changed" if found else "reworded"
        links += [
            SentenceLink(ours[row], theirs[column], pairing.score, kind, at not in steady, found)
            for row, column in product(pairing.left, pairing.right)
        ]
    linked = {span for link in links for span in (link.left, link.right)}
    return Comparison(
        left, right, links, [span for span in ours + theirs if span not in linked], precision, recall
    )


def _through(document: str, first: Span, last: Span) -> Span:
    return replace(first, end=last.end, text=document[first.start : last.end])


def _changed_facts(left: Span, right: Span, model: Measure) -> list[Difference]:
    """The differences that are more than wording, with spans that point into the documents."""

    def placed(span: Span | None, sentence: Span) -> Span | None:
        return span and replace(span, start=sentence.start + span.start, end=sentence.start + span.end)

    found = describe(left.text, right.text, ("the first document", "the second document"))
    facts = [difference for difference in found if difference.kind in _FACTS]
    if len(found) == 1 and not facts and _is_one_small_edit(left.text.split(), right.text.split()):
        # Any rewording changes some words and tenses, but an edit that changes nothing else was meant.
        kind, ours, theirs = found[0].kind, found[0].left, found[0].right
        replaced = kind == "word" and ours and theirs and model.score(ours.text, theirs.text) < _SYNONYMS
        facts = found if replaced or kind == "tense" else []
    return [replace(fact, left=placed(fact.left, left), right=placed(fact.right, right)) for fact in facts]


def _is_one_small_edit(left: list[str], right: list[str]) -> bool:
    """Whether all is the same but for two words or fewer, in one place."""
    start, end = Prefix.similarity(left, right), Postfix.similarity(left, right)
    return max(len(left), len(right)) - start - end <= 2


def _sentences(document: Document, side: Side) -> tuple[str, list[Span]]:
    name = f"The {side} document"
    if isinstance(document, os.PathLike):
        name, document = os.fspath(document), read_document(Path(document))
    if not isinstance(document, str):
        raise InputError(f"{name} must be a string or a path, not a {type(document).__name__}.")
    if len(document) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} has {len(document):,} characters; the limit is {MAX_DOCUMENT_CHARACTERS:,}."
        )
    spans = sentence_spans(document)
    if not spans:
        raise InputError(f"{name} is empty: it has no sentence to compare.")
    if len(spans) > MAX_SENTENCES:
        raise InputError(f"{name} has {len(spans):,} sentences; the limit is {MAX_SENTENCES:,}.")
    return document, [
        Span(start, end, check_text(document[start:end], f"{name}: sentence {number}"), side)
        for number, (start, end) in enumerate(spans, 1)
    ]


def _longest_rising(values: list[int]) -> set[int]:
    """The positions of a longest rising subsequence: the most links that can have stayed in place."""
    ends: list[int] = []
    before = []
    for at, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [at]
    found, at = set(), ends[-1] if ends else -1
    while at >= 0:
        found.add(at)
        at = before[at]
    return found
