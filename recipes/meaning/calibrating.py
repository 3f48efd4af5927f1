"""Fitting a trained encoder's head.

The encoder has seen its training pairs several times, and scores them better than it will any others. So the
head's few hundred numbers are fitted on dev, and on sets that the encoder never trained on.
"""

import random
from dataclasses import replace
from itertools import combinations, groupby, islice, product

import corpora
import jobs
import numpy as np
from contrasts import contrasts
from corpora import is_korean
from mistyping import with_typo
from written import entries

from samesay.meaning.features import directed_features
from samesay.meaning.head import Head
from samesay.training.examples import Pair
from samesay.training.heads import Examples, improve_head, recalibrate

L2, STEPS, CEILING = 0.05, 12, 0.79
SAME, SIBLING, TWIN, UNRELATED = 0.88, 0.35, 0.45, 0.02
# PAWS has yes/no labels. Its non-paraphrases still share nearly all their content, so they rate well above 0.
PAWS = {"en": {"no": 0.5, "weight": 0.08}, "ko": {"no": 0.45, "weight": 0.3}}
RIGHT_ANSWER, ANY_PASSAGE = 0.7, 0.1


def reworded_pairs():
    chance, pairs = random.Random(0), [Pair(text, same, SAME, 0.6) for text, same, _ in jobs.twins("dev")]
    for _, members in groupby(entries("intents", "dev"), lambda entry: entry.family):
        family = [
            [text for text in entry.wordings if is_korean(text) == is_korean(entry.wordings[0])]
            for entry in members
        ]
        for first, *others in family:
            pairs += [Pair(first, other, SAME, 0.6) for other in others]
            pairs.append(Pair(first, with_typo(first, chance), 0.97, 0.3))
        for ours, theirs in combinations(family, 2):
            pairs += [
                Pair(ours[0], theirs[0], SIBLING, 0.3),
                Pair(ours[0], chance.choice(theirs), SIBLING, 0.3),
            ]
    every = entries("intents", "dev")
    for ours, theirs in (chance.sample(every, 2) for _ in range(600)):
        if ours.field != theirs.field:
            pairs.append(Pair(chance.choice(ours.wordings), chance.choice(theirs.wordings), UNRELATED))
    return pairs


def head_pairs():
    pairs = corpora.korsts("dev") + corpora.stsb("dev") + corpora.across("dev")[::5] + corpora.klue("dev")
    for language, setting in PAWS.items():
        pairs += [
            Pair(pair.left, pair.right, 0.95 if pair.rating else setting["no"], setting["weight"])
            for pair in corpora.paws(language, "train")[:1000]
        ]
    pairs += [Pair(text, twin, TWIN, 0.2) for text, _, twin in jobs.twins("dev")]
    made = [
        replace(pair, weight=0.2) for group in contrasts("dev", 400, seed=99, fresh=True) for pair in group
    ]
    return pairs + made


def directed_weights(model):
    """The mix that best finds answers, scaled so that they and other passages land on the score's scale."""
    sets = []
    for answers in (
        jobs.written_intents("dev", True),
        jobs.written_intents("dev", False),
        corpora.squad("dev"),
    ):
        asked = [(text, place) for place, texts in enumerate(answers.values()) for text in texts][::2]
        queries, passages = model.prepare([text for text, _ in asked]), model.prepare(list(answers))
        rows, columns = np.indices((len(queries), len(passages))).reshape(2, -1)
        features = directed_features(queries, passages, rows, columns, model.threads)
        sets.append(
            (features.reshape(len(queries), len(passages), -1), np.array([place for _, place in asked]))
        )

    def reciprocal_rank(mix):
        """Of the right answer. The one set of public questions counts as much as the two written ones."""
        scored = [(features @ mix, right) for features, right in sets]
        ranks = ((scores >= scores[np.arange(len(right)), right, None]).sum(1) for scores, right in scored)
        return np.average([np.mean(1 / rank) for rank in ranks], weights=[1, 1, 2])

    mixes = (np.array([a, b, 10 - a - b]) / 10 for a, b in product(range(11), repeat=2) if a + b <= 10)
    mix = max(mixes, key=reciprocal_rank)
    right = np.mean([np.median(features[np.arange(len(places)), places] @ mix) for features, places in sets])
    other = np.mean([np.median(features @ mix) for features, _ in sets])
    high, low = (np.log(chance / (1 - chance)) for chance in (RIGHT_ANSWER, ANY_PASSAGE))
    slope = (high - low) / (right - other)
    return np.append(slope * mix, low - slope * other)


def fitted_head(examples, blend):
    """The blend is chosen on all the jobs: fitted to ratings alone, it would drop the lexical term."""
    start = replace(Head.plain(0.5), blend=np.array(blend), ceiling=np.array(CEILING))
    *_, head = islice(improve_head(start, examples, L2, keep_blend=True), STEPS)
    return head


def finished_head(model, blend):
    """Rewordings that share no word join only for the calibration, which keeps the order of all pairs.

    Their blend is lower than that of rated pairs as alike, and the penalties would learn to make up for it.
    """
    rated = head_pairs()
    examples = Examples.of(model, rated + reworded_pairs())
    head = fitted_head(Examples(*(values[: len(rated)] for values in vars(examples).values())), blend)
    *_, head = islice(recalibrate(head, examples, 0.3), STEPS)
    return replace(head, directed=directed_weights(model))
