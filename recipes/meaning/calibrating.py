"""Fitting a trained encoder's head.

The encoder has seen its training pairs several times, and scores them better than it will any others. So the
head's few hundred numbers are fitted on dev, and almost wholly on sets that the encoder never trained on.
"""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, compress, groupby, islice, product

import corpora
import jobs
import numpy as np
import silver
from contrasts import contrasts
from corpora import is_korean
from mistyping import with_typo
from written import entries, rated_pairs

from samesay.meaning.features import COLUMN, directed_features
from samesay.meaning.head import REGISTERS, Head
from samesay.training.examples import Pair
from samesay.training.heads import Examples, improve_head, recalibrate

L2, STEPS, CEILING = 0.03, 22, 0.79
# Many written rewordings only imply their need, so they rate under a true paraphrase.
SAME, SIBLING, TWIN, UNRELATED = 0.75, 0.35, 0.45, 0.02
# PAWS has yes/no labels. Its non-paraphrases still share nearly all their content, so they rate well above 0.
PAWS_YES, PAWS_NO, PAWS_PAIRS, PAWS_DRAWS = 0.95, 0.5, 1000, 4000
RATINGS = {"written": 0.05, "PAWS": 0.05, "twin": 0.15, "contrast": 0.5, "rewording": 1.2, "sibling": 0.3}
RATINGS |= {"judged": 0.2, "paraphrase": 1.2}
"""The weight of each kind of pair, where one that people rated has 1."""

_CONFLICTS = [COLUMN["numbers"], COLUMN["contradiction"]]
RIGHT_ANSWER, ANY_PASSAGE = 0.7, 0.1


def reworded_pairs():
    chance, pairs = random.Random(0), []
    for _, members in groupby(entries("intents", "dev"), lambda entry: entry.family):
        family = [
            [text for text in entry.wordings if is_korean(text) == is_korean(entry.wordings[0])]
            for entry in members
        ]
        for first, *others in family:
            pairs += [Pair(first, other, SAME, RATINGS["rewording"]) for other in others]
            pairs.append(Pair(first, with_typo(first, chance), 0.97, RATINGS["rewording"] / 2))
        for ours, theirs in combinations(family, 2):
            others = theirs[0], chance.choice(theirs)
            pairs += [Pair(ours[0], other, SIBLING, RATINGS["sibling"]) for other in others]
    every = entries("intents", "dev")
    for ours, theirs in (chance.sample(every, 2) for _ in range(600)):
        if ours.field != theirs.field:
            pairs.append(Pair(chance.choice(ours.wordings), chance.choice(theirs.wordings), UNRELATED))
    return pairs


def _judged_pairs(model, work):
    """Without those that only move their words, or whose facts conflict: the judge plays both down."""
    english = [pair for group in silver.judged(work, "clusters-dev") for pair in group][::2]
    both = [english, silver.in_korean(english)]
    features = np.array([Examples.of(model, pairs).features for pairs in both])
    moved = (features[..., COLUMN["reordered"]] > 0) & (features[..., COLUMN["lexical"]] > 0.7)
    kept = ~(moved | features[..., _CONFLICTS].any(-1)).any(0)
    return [replace(pair, weight=RATINGS["judged"]) for pairs in both for pair in compress(pairs, kept)]


def _reordered_paraphrases(model):
    """Korean may say the same in many orders, of which dev has too few to hold the penalty back."""
    pairs = [
        pair for pair in corpora.klue("train")[::3] + corpora.korsts("train")[::2] if pair.rating >= SAME
    ]
    features = Examples.of(model, pairs).features
    kept = (features[:, COLUMN["reordered"]] > 0) & ~features[:, _CONFLICTS].any(1)
    return [replace(pair, weight=RATINGS["paraphrase"]) for pair in compress(pairs, kept)]


def _rated_pairs():
    pairs = corpora.korsts("dev") + corpora.stsb("dev") + corpora.across("dev")[::5] + corpora.klue("dev")
    for kind, groups in ("written", rated_pairs("dev")), ("contrast", contrasts("dev", 400, 99, fresh=True)):
        pairs += [replace(pair, weight=RATINGS[kind]) for group in groups for pair in group]
    return pairs + [Pair(text, twin, TWIN, RATINGS["twin"]) for text, _, twin in jobs.twins("dev")]


def _preferences(weights):
    """A pair, one that should score lower, and how much that matters."""
    chance = random.Random(0)
    for language, weight in weights.items():
        pairs = corpora.paws(language, "train")[:PAWS_PAIRS]
        yes, no = (
            [Pair(*pair.texts, rating, RATINGS["PAWS"]) for pair in pairs if pair.rating == label]
            for label, rating in ((1, PAWS_YES), (0, PAWS_NO))
        )
        yield from ((chance.choice(yes), chance.choice(no), weight) for _ in range(PAWS_DRAWS))


def head_examples(model, preferences, work):
    better, worse, weights = zip(*_preferences(preferences), strict=True)
    rated = _rated_pairs() + _judged_pairs(model, work) + _reordered_paraphrases(model)
    pairs = list(dict.fromkeys([*rated, *better, *worse]))
    places = {pair: place for place, pair in enumerate(pairs)}
    preferred = np.array([[places[pair] for pair in side] for side in (better, worse)]).T
    examples = Examples.of(model, pairs)
    # PAWS is there for word order. Its few conflicts are mostly misread, and would teach that none matters.
    kept = ~examples.features[:, _CONFLICTS].any(1)[preferred].any(1)
    return replace(examples, preferred=preferred[kept], preference_weights=np.array(weights)[kept])


def _keywords(passages):
    """For each passage, the longest word that no other has: people also search by one word."""
    counts = Counter(word for text in passages for word in text.split())
    own = ([word for word in text.split() if counts[word] == 1] for text in passages)
    return {text: sorted(words, key=len)[-1:] for text, words in zip(passages, own, strict=True)}


def directed_weights(model):
    """The mix that best finds answers, scaled so that they and other passages land on the score's scale."""
    sets = []
    written = [jobs.written_intents("dev", korean) for korean in (True, False)]
    for answers in (*written, corpora.squad("dev"), _keywords([*written[0], *written[1]])):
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
        return np.average([np.mean(1 / rank) for rank in ranks], weights=[1, 1, 2, 0.5])

    mixes = (np.array([a, b, 10 - a - b]) / 10 for a, b in product(range(11), repeat=2) if a + b <= 10)
    mix = max(mixes, key=reciprocal_rank)
    del sets[-1]  # Questions alone set the scale.
    right = np.mean([np.median(features[np.arange(len(places)), places] @ mix) for features, places in sets])
    other = np.mean([np.median(features @ mix) for features, _ in sets])
    high, low = (np.log(chance / (1 - chance)) for chance in (RIGHT_ANSWER, ANY_PASSAGE))
    slope = (high - low) / (right - other)
    return np.append(slope * mix, low - slope * other)


def fitted_head(examples, blends):
    """The given blends are chosen on all the jobs: fitted to ratings alone, they drop the lexical term."""
    blend = np.array([blends.get(register, blends["everyday"]) for register in REGISTERS])
    start = replace(Head.plain(0.5), blend=blend, ceiling=np.array(CEILING))
    *_, head = islice(improve_head(start, examples, L2, kept_blends=list(blends)), STEPS)
    return head


def finished_head(model, blends, calibration_l2, preferences, work):
    """Written rewordings join only for the calibration, which keeps the order of pairs.

    They share fewer words than real ones do, and the penalties would learn to punish shared words.
    """
    rated, reworded = head_examples(model, preferences, work), Examples.of(model, reworded_pairs())
    both = (
        np.concatenate([vars(rated)[name], vars(reworded)[name]])
        for name in ("features", "ratings", "weights")
    )
    *_, head = islice(recalibrate(fitted_head(rated, blends), Examples(*both), calibration_l2), STEPS)
    return replace(head, directed=directed_weights(model))
