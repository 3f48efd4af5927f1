"""Scores and their terms in a visitor's words."""

from typing import Literal, NamedTuple

from samesay.explanation import Explanation
from samesay.measure import Measure

Kind = Literal["meaning", "structure", "blend"]

TERMS = {
    "sentence": "How alike the two are when each is read as a whole.",
    "alignment": "How well each word finds a match in the other text.",
    "spelling": "How much of their spelling they share.",
    "word order": "The same words come in another order.",
    "negation": "One has a “not” that the other lacks.",
    "numbers": "An amount, a date or a time was changed.",
    "contradiction": "One says the opposite, or has another tense or mood.",
    "unmatched word": "A word that matters has no match.",
    "phrases": "How alike their phrases are built.",
    "phrases in order": "Words that fill like slots, in the same order.",
    "moved phrases": "Words that fill like slots, in another order.",
    "feeling": "One sounds gladder than the other.",
    "question": "Only one asks a question.",
    "request": "Only one asks for something to be done.",
    "choice": "Only one offers a choice, as with “or”.",
    "question_word": "Only one asks who, what, where, when, why or how.",
    "contrast": "Only one sets a thing against another, as with “instead”.",
    "advice": "Only one gives advice, as with “should”.",
    "prohibition": "Only one asks for something not to be done.",
    "meaning": "The share that comes from what they say.",
    "structure": "The share that comes from how they are built.",
    "same text": "They are the same text, which always scores 1.",
    "limit": "Different texts always score from 0 to just under 1.",
}

_VERDICTS = {
    "meaning": (
        "They say different things",
        "Related, but not the same",
        "Close in meaning",
        "They say much the same",
    ),
    "structure": ("Built differently", "Built partly alike", "Built alike"),
    "blend": ("Not alike", "Partly alike", "Alike"),
}
_FACTS = {"negation", "number", "date", "name", "opposite", "roles"}
# As in "can't remember" and "forgot".
_CANCELLING = {"negation", "opposite"}
_RELATED, _CLOSE, _BUILT_ALIKE = 0.3, 0.6, 0.55


class Band(NamedTuple):
    """A stretch of the scale, up to the start of the next."""

    start: float
    label: str
    verdict: str


def kind_of(measure: Measure) -> Kind:
    """The question that a model answers, for the heading above its score."""
    if measure.members:
        return "blend"
    return "structure" if measure.identity.startswith("structure/") else "meaning"


def scale_of(measure: Measure) -> list[Band]:
    if (kind := kind_of(measure)) != "meaning":
        return list(map(Band, (0, _RELATED, _BUILT_ALIKE), ("Different", "Partly", "Alike"), _VERDICTS[kind]))
    if (same := measure.thresholds.dedupe) is None:
        return [Band(0, "Higher is more alike", "This model's scores are not calibrated")]
    starts = (0, min(_RELATED, same / 2), min(_CLOSE, same * 0.75), same)
    return list(map(Band, starts, ("Different", "Related", "Close", "Same"), _VERDICTS[kind]))


def verdict_of(explanation: Explanation, measure: Measure) -> str:
    if explanation.score == 1:
        return "The same text"
    if measure.thresholds.dedupe is not None and _differs_in_a_fact_alone(explanation):
        return "Alike, but a fact differs"
    return [band.verdict for band in scale_of(measure) if explanation.score >= band.start][-1]


def _differs_in_a_fact_alone(explanation: Explanation) -> bool:
    """One changed fact can sink a score, and "different things" would hide how near the texts are."""
    kinds = {difference.kind for difference in explanation.differences}
    if kinds >= _CANCELLING:
        kinds -= _CANCELLING
    before_penalties = sum(share for share in explanation.parts.values() if share > 0)
    nearly_all_linked = len(explanation.differences) == 1 and 2 * len(explanation.links) > len(
        explanation.unmatched
    )
    return bool(kinds & _FACTS) and (before_penalties >= _CLOSE or nearly_all_linked)
