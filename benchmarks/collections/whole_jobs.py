"""Whole jobs through the public calls, beside what people use today.

python benchmarks/collections/whole_jobs.py [answers faq no_entry products documents labels] [--split dev]
"""

import argparse
import random
from bisect import bisect
from collections import Counter
from itertools import accumulate

import numpy as np
from common import banking, collection, corpora, peer_vectors, print_row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import samesay
from samesay.tasks import matching

QUERIES = 500


def character_tfidf(left, right):
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True).fit_transform(
        left + right
    )
    return (vectors[: len(left)] @ vectors[len(left) :].T).toarray()


def bm25(queries, passages):
    import bm25s

    index = bm25s.BM25()
    index.index(bm25s.tokenize(passages, show_progress=False), show_progress=False)
    asked = bm25s.tokenize(queries, return_ids=False, show_progress=False)
    return np.array([index.get_scores(words or ["none"]) for words in asked])


def peer_cosines(left, right):
    return peer_vectors(left) @ peer_vectors(right).T


def answers(model, split, peers):
    from jobs import written_intents

    print_row("Question to answer, top hit", "samesay", "BM25", "Character TF-IDF", "Peer")
    sets = {"Korean, written": written_intents(split, True), "English, SQuAD": corpora.squad(split)}
    for name, by_answer in sets.items():
        passages = list(by_answer)
        asked = [(text, place) for place, texts in enumerate(by_answer.values()) for text in texts]
        queries, places = map(
            list, zip(*random.Random(0).sample(asked, min(QUERIES, len(asked))), strict=True)
        )
        index = samesay.Index.build(answers=collection(passages, model))
        found = [samesay.evaluate_index(index, queries, places, by="position").top_hit]
        rivals = [bm25, character_tfidf, *[peer_cosines] * peers]
        found += [(rival(queries, passages).argmax(1) == places).mean() for rival in rivals]
        print_row(f"{name}, {len(passages):,} answers", *found)


def faq(model, split, peers):
    """Customers' wordings, and then words that only the answer has."""
    from jobs import written_intents

    print_row(
        "Top hit", "Questions and answers", "Questions alone", "Answers alone", "The higher of those two"
    )
    for language, korean in (("Korean", True), ("English", False)):
        by_answer = written_intents(split, korean)
        passages, questions = list(by_answer), [texts[0] for texts in by_answer.values()]
        counts = Counter(word for text in passages + questions for word in text.split())
        own = [[word for word in text.split()[:-1] if counts[word] == 1] for text in passages]
        sets = {
            "customers' wordings": [
                (text, at) for at, texts in enumerate(by_answer.values()) for text in texts[1:3]
            ],
            "a word of the answer": [(max(words, key=len), at) for at, words in enumerate(own) if words],
        }
        ours, theirs = collection(questions, model), collection(passages, model)
        indexes = [
            samesay.Index.build(left, answers=right)
            for left, right in ((ours, theirs), (ours, None), (None, theirs))
        ]
        for name, asked in sets.items():
            queries = collection([text for text, _ in asked], model)
            tops = [[hits[0] for hits in index.search(queries, 1)] for index in indexes]
            tops.append([max(both, key=lambda hit: hit.score) for both in zip(*tops[1:], strict=True)])
            right = ([hit.position == at for hit, (_, at) in zip(hits, asked, strict=True)] for hits in tops)
            print_row(f"{language}, {name}", *map(np.mean, right))


def no_entry(model, split, peers):
    """HINT3 has no development part."""
    entries, asked = (corpora.read_table(f"hint3/{part}.tsv") for part in ("entries", "queries"))
    texts, queries = ([row["text"] for row in rows] for rows in (entries, asked))
    wanted = [None if row["intent"] == "NO_NODES_DETECTED" else row["intent"] for row in asked]
    result = samesay.evaluate_index(samesay.Index.build(texts, model, records=entries), queries, wanted)
    rivals = [rival(queries, texts).max(1) for rival in [character_tfidf, *[peer_cosines] * peers]]
    print_row("", "samesay", "Character TF-IDF", "Peer")
    print_row(
        "No entry fits, HINT3, AUC",
        result.auc,
        *(roc_auc_score(list(map(bool, wanted)), it) for it in rivals),
    )


def products(model, split, peers):
    from rapidfuzz import fuzz

    table = corpora.read_table(f"abt-buy/{'test' if split == 'test' else 'valid'}.tsv.gz")
    titles = [sorted({row[name] for row in table}) for name in ("title1", "title2")]
    rated = sorted(
        (titles[0].index(row["title1"]), titles[1].index(row["title2"]), row["label"] == "1") for row in table
    )
    rows, columns, same = map(np.array, zip(*rated, strict=True))
    left, right = (collection(side, model) for side in titles)
    scores = model.compare(left.prepared, right.prepared, rows, columns)
    pairs, as_records, _ = matching.score_records(
        left, right, lambda done: None, [pair[:2] for pair in rated]
    )
    by_pair = dict(zip(zip(pairs.rows, pairs.columns, strict=True), as_records, strict=True))
    found = [
        [by_pair[pair[:2]] for pair in rated],
        scores,
        character_tfidf(*titles)[rows, columns],
        [fuzz.token_set_ratio(titles[0][row], titles[1][column]) for row, column, _ in rated],
        *(peer_cosines(*titles)[rows, columns] for _ in range(peers)),
    ]
    print_row("", "`match`", "`score`", "Character TF-IDF", "rapidfuzz", "Peer")
    print_row("Abt-Buy titles, AUC", *(roc_auc_score(same, it) for it in found))

    # The splits share records, so only all of them together say whether a match is right.
    everything = (
        row for part in ("train", "valid", "test") for row in corpora.read_table(f"abt-buy/{part}.tsv.gz")
    )
    true = {(row["title1"], row["title2"]) for row in everything if row["label"] == "1"}
    present = {pair for pair in true if pair[0] in titles[0] and pair[1] in titles[1]}
    result = samesay.match(left, right)
    made = {(title, hit.text) for title, hit in zip(titles[0], result, strict=True) if hit}
    doubted = {(titles[0][doubt.position], doubt.hit.text) for doubt in result.doubtful}
    print(
        f"{len(left)} titles against {len(right)}, with {len(present)} true pairs: {len(made)} matched, "
        f"{len(made & true)} rightly; {len(doubted)} doubtful, {len(doubted & true)} of them true pairs"
    )


def revisions(pairs, shuffled):
    """Documents of 30 reworded sentences, with 5 others dropped and 5 added. Three move, or all do."""
    chance, seen, usable = random.Random(0), set(), []
    for pair in chance.sample(pairs, len(pairs)):
        if pair.rating >= 0.8 and seen.isdisjoint((pair.left, pair.right)):
            usable.append((pair.left, pair.right))
            seen.update(usable[-1])
    for start in range(0, min(len(usable), 320) - 39, 40):
        own = usable[start : start + 40]
        order = chance.sample(range(40), 40)
        before, after = [at for at in order if at < 35], [at for at in order if not 30 <= at < 35]
        for _ in range(100 if shuffled else 3):
            after.insert(chance.randrange(35), after.pop(chance.randrange(35)))
        yield [(at, own[at][0]) for at in before], [(at, own[at][1]) for at in after]


def linked_paragraphs(sides, model, **options):
    """Each link as the numbers of its two paragraphs, with its kind."""
    ends = [list(accumulate(len(text) + 2 for _, text in side)) for side in sides]
    result = samesay.compare_documents(
        *("\n\n".join(text for _, text in side) for side in sides), model, **options
    )
    return {
        (
            sides[0][bisect(ends[0], link.left.start)][0],
            sides[1][bisect(ends[1], link.right.start)][0],
        ): link.kind
        for link in result.links
    }


def documents(model, split, peers, **options):
    print_row("Reworded sentences", "F, three moved", "F, all shuffled", "Taken for a changed fact")
    for name, pairs in {"KorSTS": corpora.korsts, "STS-B": corpora.stsb, "KLUE": corpora.klue}.items():
        figures = []
        for shuffled in (False, True):
            found = [
                linked_paragraphs(sides, model, **options) for sides in revisions(pairs(split), shuffled)
            ]
            right = [kind for links in found for (ours, theirs), kind in links.items() if ours == theirs]
            figures.append(2 * len(right) / (30 * len(found) + sum(map(len, found))))
        print_row(f"{name}, {len(found)} documents", *figures, right.count("changed") / len(right))


def labels(model, split, peers):
    print_row("Five examples a class", "`classify`", "Regression, C=1", "C=100")
    part = "test" if split == "test" else "train"
    massive, trec = corpora.read_table("massive/dev.tsv"), corpora.read_table(f"trec/{part}.tsv")[:500]
    sets = {
        "banking77": [column[:: 2 if split == "test" else 6] for column in banking(part)],
        "MASSIVE, Korean": ([row["ko"] for row in massive], np.array([row["intent"] for row in massive])),
        "TREC": ([row["text"] for row in trec], np.array([row["label"] for row in trec])),
    }
    for name, (texts, classes) in sets.items():
        everything, found = collection(texts, model), []
        vectors = model.encode(texts)
        for chance in map(np.random.default_rng, range(3)):
            known = np.concatenate(
                [chance.permutation(np.flatnonzero(classes == it))[:5] for it in np.unique(classes)]
            )
            asked = chance.permutation(np.setdiff1d(np.arange(len(texts)), known))[:QUERIES]
            predictions = samesay.classify(everything.take(asked), everything.take(known), classes[known])
            found.append([np.mean([it.label for it in predictions] == classes[asked])])
            for strength in (1, 100):
                regression = LogisticRegression(C=strength, max_iter=500).fit(vectors[known], classes[known])
                found[-1].append(regression.score(vectors[asked], classes[asked]))
        print_row(name, *np.mean(found, axis=0))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (answers, faq, no_entry, products, documents, labels)}
    parser = argparse.ArgumentParser()
    parser.add_argument("jobs", nargs="*", default=list(jobs))
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--no-peer", action="store_true", help="leave sentence-transformers out")
    options = parser.parse_args()
    for name in options.jobs:
        jobs[name](samesay.load(options.model), options.split, not options.no_peer)
        print()
