"""Rebuild the table from which `structure` reads a text's moods, such as asking, requesting and negating.

    python recipes/moods.py

`samesay.language` reads everyday texts by its rules, and a linear model over their cues learns to agree with
it. The model is quicker, needs no question mark, and says how much each word adds. No label is read.
"""

import random
import re
import sys
from itertools import islice
from pathlib import Path

import numpy as np

from samesay.language.reading import read
from samesay.language.words import MOOD, NEGATION, NOT, QUESTION, QUESTION_WORDS, REQUEST
from samesay.structure.cues import Cues, quantise_odds
from samesay.structure.tokens import new_numbering, number_tokens, number_words, spelling
from samesay.structure.tone import MOOD_BUCKETS, MOOD_PRIOR, MOODS_FILE, SIGNS
from samesay.text import normalise
from samesay.training.senses.odds import fit_odds

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "benchmarks" / "structure"))
from corpora import everyday_text, training_text

TEXTS_IN_A_BATCH, EPOCHS = 250, 3
# Negative odds cost the more, so that a text's other words cannot drown a cue.
PENALTIES = (12, 6)
# The share of texts that are retyped casually, and of their short words that then lose their space.
CASUAL, RUN_ON = 0.5, 0.4
SHORT_WORD = re.compile(r"(?<=[가-힣]) [가-힣]{1,3}\b")
MOST_SOUGHT, LONGEST_SOUGHT = 2_000, 80

# What `samesay.language` does not tell apart, or reads only from a question mark.
FOR_INFORMATION = re.compile(
    r"""(?:알려|알아봐|찾아봐?|검색해|설명해|말해|말씀해|가르쳐|골라)[ ]?(?:[줘줄봐]|주(?![신셔는]))
    | 알고[ ]?싶 | 궁금
    | [는은인한된건운른일할될올을]지[를,]?[ ].*(?:[주줘줄봐]|부탁)\S*$
    | \b(?:tell[ ]me|let[ ]me[ ]know|wonder|to[ ]know|any(?:one|body)[ ]know) | 아시는[ ]?분""",
    re.VERBOSE,
)
OPENS_QUESTION = re.compile(
    r"(?:wh(?:at|o|ere|en|y|ich)|how(?: \w+)?)(?:'?s| (?:is|are|was|were|do|does|did|can|will|should))\b"
)
PLEADS = re.compile(r"\b(?:please|pls|plz)\b")
ADVISES = re.compile(
    r"""\b(?:(?:you|u)(?:[ ](?:should|ought|(?:might|may)[ ]want)|(?:'d|[ ]had)[ ]better)
        | (?:i|we)(?:'d|[ ]would)?[ ](?:\w+ly[ ])?(?:recommend|suggest|advise) | if[ ]i[ ]were[ ]you
        | (?:better|best|wise|good[ ]idea)[ ](?:not[ ])?to | worth[ ]\w+ing | (?:make|be)[ ]sure)\b
    | ^(?:try|consider|avoid)\b
    | [는은](?:[ ]?게|[ ]?것[이도]|[ ]편이)[ ](?:\S+[ ])?(?:좋|낫|나[아을])
    | [걸을길를][ ](?:추천|권[해합장하])
    | [어아해가여려워와꿔써셔][ ]?보(?:세요|십시오|시길)""",
    re.VERBOSE,
)
FORBIDS = re.compile(
    r"지[는도]? ?(?:좀 )?(?:마(?:[라요세십셔]|시[기길오]|\b)|말(?:[아자라도것게기렴]|\b))|자제|삼가|금물"
)
CONTRAST = re.compile(
    r"말고|지 ?마시고|[가이] (?:아니[라고]|아닌)|대신|보다는|보단|\b(?:instead|rather than)\b"
)
AMONG = re.compile(r"\S(?:랑|[와과]|하고) (?:\S+ ){0,2}\S* ?중(?:에서?|에는|엔)?\b|둘 중")
CHOICE = re.compile(
    r"\bor\b|아니면|아님 |또는|혹은|(?:랑|[와과]) .*(?:어느|어떤 ?[게거걸것]|[뭐누]가 더)"
    r"|[^까]지,? .+[^까]지[를,]? "
)
# Requests that look like questions, and texts that only look like requests or contrasts.
ASKED_REQUESTS = re.compile(r"(?:줄|주실) 수 있|주시겠|주실래|\b(?:could|would) you\b")
LOOK_ALIKES = re.compile(r"세요\?|안녕하세요|[^지] 마시고")
FINAL_SYLLABLES = set("까니냐래야요어아해워와돼나")


def repeats_ending(text):
    """Korean offers a choice by ending twice alike in one question: 갈까 말까?"""
    *earlier, last = ["", *re.findall("[가-힣]+", text)]
    alike = any(word[-2:] == last[-2:] or word[-1:] == last[-1:] in FINAL_SYLLABLES for word in earlier[1:])
    return alike and not re.search("[.!]", text.rstrip(".!"))


def signs(text):
    """Whether the text shows each of `SIGNS`. Which of them overrules which is for `tone.tones` to settle."""
    words, text = read(text).words, text.lower()
    marks = [word.key for word in words if word.kind in (MOOD, NEGATION) and not word.optional]
    informs, forbids = bool(FOR_INFORMATION.search(text)), bool(FORBIDS.search(text))
    asks = QUESTION in marks
    question = asks or informs or bool(OPENS_QUESTION.match(text))
    open_question = question and any(word.key in QUESTION_WORDS for word in words)
    offers = CHOICE.search(text) or (asks and not open_question and repeats_ending(text))
    requests = REQUEST in marks or forbids or (PLEADS.search(text) and not question)
    found = {
        "question": asks or (question and not requests),
        "request": requests,
        "negation": NOT in marks or forbids,
        "choice": AMONG.search(text) or (question and offers),
        "question_word": open_question,
        "contrast": CONTRAST.search(text),
        "advice": ADVISES.search(text),
        "information": informs,
    }
    return [bool(found[name]) for name in SIGNS]


def casual(text, chance):
    """The text without its last mark and its apostrophes, and with some short Korean words run on."""
    text = SHORT_WORD.sub(lambda word: word[0].lstrip() if chance.random() < RUN_ON else word[0], text)
    return text.rstrip(".?!").replace("'", "") or text


def learn(texts, labels):
    chance = random.Random(0)
    texts = [casual(text, chance) if chance.random() < CASUAL else text for text in texts]
    tokens, starts = new_numbering(), range(0, len(texts), TEXTS_IN_A_BATCH)
    streams = [number_tokens(texts[start : start + TEXTS_IN_A_BATCH], tokens) for start in starts]
    words, of_tokens = number_words(tokens)
    cues, batches = Cues.of(list(map(spelling, words))), []
    for start, tokenised in zip(starts, streams, strict=True):
        stream = of_tokens.take(tokenised).values
        buckets = cues.buckets(stream, MOOD_BUCKETS, distant=True)
        batches.append((stream, buckets, labels[start : start + TEXTS_IN_A_BATCH]))
    odds = np.zeros((MOOD_BUCKETS, len(SIGNS)), np.float32)
    fit_odds(odds, batches * EPOCHS, prior=MOOD_PRIOR, rate=2.0, damping=10.0, penalties=PENALTIES)
    return quantise_odds(odds)


def rare_examples(texts):
    """Everyday text has too few of these, so more are sought in all that the vectors learn from."""
    short = [text for text in texts if len(text) <= LONGEST_SOUGHT]
    for pattern in (CONTRAST, ADVISES, FORBIDS, PLEADS, ASKED_REQUESTS, LOOK_ALIKES):
        yield from islice((text for text in short if pattern.search(text.lower())), MOST_SOUGHT)


def teaching_text():
    texts = list(dict.fromkeys(map(normalise, [*everyday_text(), *rare_examples(training_text())])))
    random.Random(0).shuffle(texts)
    return texts


if __name__ == "__main__":
    taught = teaching_text()
    np.save(MOODS_FILE, learn(taught, np.array(list(map(signs, taught)))))
