"""What a negation denies."""

from samesay.language.words import ADVERB, CAN, CONTENT, FILLER, MOOD, MUST, QUESTION_WORDS, VERB, Reading

LIGHT_VERBS = ("하", "되", "있")
"""Verbs that say little without the noun before them."""


def negation_heads(reading: Reading, at: int) -> list[int]:
    """The place of the word that a negation denies, after that of any light verb between them."""
    words = reading.words
    start, _ = reading.span(at)
    english = reading.text[start].isascii()
    forward = english or (reading.text[start] in "안못" and words[at].role == "")
    heads: list[int] = []
    for places in (
        range(at + 1, min(at + 8, len(words))) if forward else (),
        range(at - 1, max(at - 8, -1), -1),
    ):
        for place in places:
            word = words[place]
            if word.key in LIGHT_VERBS and word.kind in (FILLER, VERB):
                heads = heads or [place]
                if place > at:
                    break
            elif (word.kind in CONTENT and word.kind != ADVERB) or (english and word.key in QUESTION_WORDS):
                return [*heads, place]
    return heads


def is_inside_modal(reading: Reading, at: int) -> bool | None:
    """True for "must not" and 안 가도 된다, False for "need not" and 갈 수 없다, and None with no modal."""
    for place, word in enumerate(reading.words):
        if word.kind == MOOD and word.key in (CAN, MUST) and not word.optional:
            if reading.is_korean:
                return reading.span(at)[1] <= reading.span(place)[0]
            return word.role == "must" and at > place
    return None
