"""Users' jobs as tests, on fields and intents that no model trains on. Their dev parts steer training.

A system has `score(left, right)` for pairs, and `matrix(queries, texts)` and `relevance(queries, passages)`
for all against all.
"""

import random
from dataclasses import dataclass

import numpy as np
from corpora import chatbot, grouped, is_korean, klue, korsts, massive, read_table, squad, stsb
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from written import entries, rated_pairs

DRAWS = 30


@dataclass(frozen=True)
class Faq:
    """Texts with their intents. Each draw takes one to three of an intent's candidates as its entries."""

    candidates: list[tuple[str, str]]
    queries: list[tuple[str, str]]

    @classmethod
    def of(cls, intents, candidates, queries, others=None):
        """The first few texts of each intent may be entries, and a sample of the rest are queries."""
        chance = random.Random(0)
        every = (others or {}) | intents
        asked = [(text, name) for name, texts in intents.items() for text in texts[candidates:]]
        return cls(
            [(text, name) for name, texts in every.items() for text in texts[:candidates]],
            chance.sample(asked, min(queries, len(asked))),
        )

    def figures(self, system):
        """Top hit; the AUC with which the top score shows that an entry fits; the right entry's score."""
        (texts, labels), (queries, wanted) = (
            zip(*rows, strict=True) for rows in (self.candidates, self.queries)
        )
        scores, right = system.matrix(list(queries), list(texts)), np.equal.outer(wanted, labels)
        _, intents = np.unique(labels, return_inverse=True)
        chance, found = np.random.default_rng(0), []
        for _ in range(DRAWS):
            order = chance.permutation(len(labels))
            ranks = np.tril(np.equal.outer(intents[order], intents[order])).sum(1)[order.argsort()]
            entered = ranks <= chance.integers(1, 4, intents.max() + 1)[intents]
            shown = np.where(entered, scores, -1)
            kept = entered & (chance.random(intents.max() + 1) < 0.5)[intents]
            fits = (right & kept).any(1)
            told = roc_auc_score(fits, np.where(kept, scores, -1).max(1)) if 0 < fits.mean() < 1 else np.nan
            hits = right[np.arange(len(shown)), shown.argmax(1)]
            found.append((hits.mean(), told, np.median(np.where(right, shown, -1).max(1))))
        return 100 * np.nanmean(found, axis=0)


def _shuffled(intents):
    return {name: random.Random(0).sample(texts, len(texts)) for name, texts in intents.items()}


def written_intents(split, korean):
    """Held-out intents with their wordings in one language, the FAQ's own first."""
    found = {}
    for entry in entries("intents", split):
        if entry.others and is_korean(entry.wordings[0]) == korean:
            found[entry.others[0]] = [text for text in entry.wordings if is_korean(text) == korean]
    return found


def faqs(split, queries):
    banking = read_table(f"banking77/{'test' if split == 'test' else 'train'}.csv")
    sets = {
        "Korean, written": Faq.of(written_intents(split, True), 1, queries),
        "Korean, chatbot": Faq.of(chatbot(split), 1, queries),
        "English, written": Faq.of(written_intents(split, False), 1, queries),
        "English, banking77": Faq.of(_shuffled(grouped(banking, "category", "text")), 5, queries),
    }
    for name, language in (("Korean", "ko"), ("English", "en")):
        held_out, trained = (_shuffled(massive(language, part)) for part in (split, "train"))
        sets[f"{name}, MASSIVE"] = Faq.of(held_out, 8, queries, trained)
    if split == "test":
        texts, asked = (
            [(row["text"], row["intent"]) for row in read_table(f"hint3/{part}.tsv")]
            for part in ("entries", "queries")
        )
        sets["English, HINT3"] = Faq(texts, [row for row in asked if row[1] != "NO_NODES_DETECTED"])
    return dict(sorted(sets.items(), reverse=True))


def answer_hit(system, questions_by_answer, queries):
    asked = [(text, place) for place, texts in enumerate(questions_by_answer.values()) for text in texts]
    texts, places = zip(*random.Random(0).sample(asked, min(queries, len(asked))), strict=True)
    return 100 * np.mean(system.relevance(list(texts), list(questions_by_answer)).argmax(1) == places)


def scores_of(system, pairs):
    return system.score([pair.left for pair in pairs], [pair.right for pair in pairs])


def rank_correlation(system, pairs):
    return 100 * spearmanr(scores_of(system, pairs), [pair.rating for pair in pairs]).statistic


def closer_share(system, triplets):
    anchors, closer, farther = map(list, zip(*triplets, strict=True))
    near, far = np.split(np.asarray(system.score(anchors * 2, closer + farther)), 2)
    return 100 * np.mean(near > far)


def twins(split):
    """A statement, the same in other words, and its near-twin with one fact changed."""
    usable = (entry for entry in entries("statements", split) if entry.others and len(entry.wordings) > 1)
    return [(*entry.wordings[:2], entry.others[0]) for entry in usable]


def product_auc(system, split):
    rows = read_table(f"abt-buy/{'test' if split == 'test' else 'valid'}.tsv.gz")
    scores = system.score([row["title1"] for row in rows], [row["title2"] for row in rows])
    return 100 * roc_auc_score([row["label"] == "1" for row in rows], scores)


def figures(system, split, quick=False):
    """Every figure, from 0 to 100. `quick` takes fewer texts, for checks during training."""
    queries, step = (300, 2) if quick else (700, 1)
    found = {}
    by_set = {name: faq.figures(system) for name, faq in faqs(split, queries).items()}
    found |= {f"FAQ: {name}": values[0] for name, values in by_set.items()}
    _, found["No entry fits, AUC"], found["Right entry's median score"] = np.mean([*by_set.values()], axis=0)
    found["Answers: Korean, written"] = answer_hit(system, written_intents(split, True), queries)
    if not quick:
        found["Answers: English, written"] = answer_hit(system, written_intents(split, False), queries)
        found["Answers: English, SQuAD"] = answer_hit(system, squad(split), queries)
        found["Product titles, AUC"] = product_auc(system, split)
    if triplets := twins(split):
        found["Rewording over near-twin"] = closer_share(system, triplets)
    found["KorSTS"] = rank_correlation(system, korsts(split)[::step])
    found["STS-B"] = rank_correlation(system, stsb(split)[:: step * step])
    found["KLUE"] = rank_correlation(system, klue(split)[::step])
    if written := rated_pairs(split)[::step]:
        found["Written ratings"] = rank_correlation(system, [pair for pairs in written for pair in pairs])
    return found
