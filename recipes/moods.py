"""Rebuild the table from which `structure` reads a text's moods, such as asking, requesting and negating.

    python recipes/moods.py

`samesay.language` reads everyday texts by its rules, and a linear model over their cues learns to agree with
it. The model is quicker, needs no question mark, and says how much each word adds. No label is read.
"""

import random
import re
import sys
from pathlib import Path

import numpy as np

from samesay.language.reading import read
from samesay.language.words import MOOD, NEGATION, NOT, QUESTION, QUESTION_WORDS, REQUEST
from samesay.structure.cues import Cues, quantise_odds
from samesay.structure.tokens import new_numbering, number_tokens, number_words, spelling
from samesay.structure.tone import MOOD_BUCKETS, MOOD_PRIOR, MOODS, MOODS_FILE
from samesay.text import normalise
from samesay.training.senses.odds import fit_odds

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "benchmarks" / "structure"))
from corpora import everyday_text

TEXTS_IN_A_BATCH, EPOCHS = 250, 3
UNPUNCTUATED = 0.4

# What `samesay.language` does not tell apart, or reads only from a question mark.
FOR_INFORMATION = re.compile(
    r"알려 ?[주줘줄]|알고 ?싶|궁금|말(?:해|씀해) ?[주줘줄]|\b(?:tell me|let me know|wonder|to know)"
)
CONTRAST = re.compile(r"말고|[가이] 아니라|대신|보다는|보단|\b(?:instead|rather than)\b")
CHOICE = re.compile(
    r"\bor\b|아니면|또는|혹은|(?:랑|[와과]|하고) .*중(?:에서?|엔)?\b"
    r"|중(?:에서?)? .*(?:더|어느)|지,? .+지[를,]? "
)


def repeats_ending(text):
    """Korean offers a choice by ending twice alike in one question: 갈까 말까?"""
    *earlier, last = ["", *re.findall("[가-힣]+", text)]
    alike = any(word[-2:] == last[-2:] or word[-1:] == last[-1:] != "가" for word in earlier[1:])
    return alike and not re.search("[.!]", text.rstrip(".!"))


def moods(text):
    """Whether the text has each of `MOODS`."""
    words, text = read(text).words, text.lower()
    marks = [word.key for word in words if word.kind in (MOOD, NEGATION) and not word.optional]
    asks, contrast = QUESTION in marks, bool(CONTRAST.search(text))
    question = asks or bool(FOR_INFORMATION.search(text))
    found = {
        "question": question,
        "request": REQUEST in marks and not FOR_INFORMATION.search(text),
        "negation": NOT in marks and not contrast,
        "choice": (question and bool(CHOICE.search(text))) or (asks and repeats_ending(text)),
        "question_word": question and any(word.key in QUESTION_WORDS for word in words),
        "contrast": contrast,
    }
    return [found[name] for name in MOODS]


def learn(texts, labels):
    chance = random.Random(0)
    texts = [text.rstrip(".?!") or text if chance.random() < UNPUNCTUATED else text for text in texts]
    tokens, starts = new_numbering(), range(0, len(texts), TEXTS_IN_A_BATCH)
    streams = [number_tokens(texts[start : start + TEXTS_IN_A_BATCH], tokens) for start in starts]
    words, of_tokens = number_words(tokens)
    cues, batches = Cues.of(list(map(spelling, words))), []
    for start, tokenised in zip(starts, streams, strict=True):
        stream = of_tokens.take(tokenised).values
        batches.append((stream, cues.buckets(stream, MOOD_BUCKETS), labels[start : start + TEXTS_IN_A_BATCH]))
    odds = np.zeros((MOOD_BUCKETS, len(MOODS)), np.float32)
    fit_odds(odds, batches * EPOCHS, prior=MOOD_PRIOR, rate=0.5, damping=1.0, decay=0.02)
    return quantise_odds(odds)


if __name__ == "__main__":
    everyday = list(map(normalise, everyday_text()))
    np.save(MOODS_FILE, learn(everyday, np.array(list(map(moods, everyday)))))
