"""The probe that tells prose from everyday text, which a head scores in different ways."""

import corpora
from corpora import column, some
from sklearn.linear_model import LogisticRegression
from written import clusters, entries, rated_pairs

# Steep, so that few texts fall between the registers. It leans to prose, which a pair needs on both sides.
_SHARPNESS, _LEANING = 2.25, 1.3
_TITLES = ("product titles", "company names", "addresses", "subject lines")


def _prose():
    """Captions, news, encyclopedias, reviews, opinions and advice."""
    rated = corpora.korsts("train") + corpora.stsb("train")
    encyclopedic = corpora.paws("en", "train") + corpora.paws("ko", "train") * 4
    stated = (pair for pairs in rated_pairs("train") if pairs[1].left.endswith(".") for pair in pairs)
    return [
        *some([pair.left for pair in rated], 800, 140),
        *some([pair.left for pair in encyclopedic], 250, 140),
        *some([pair.left for pair in stated], 400, 90),
        *some(column("klue-nli/triplets.tsv.gz", "entailed"), 200),
        *some([text for cluster in clusters("train") for texts in cluster for text in texts], 2400, 90),
    ]


def _everyday():
    """Questions, requests, headings, titles, names and chat."""
    titles = (entry for entry in entries("statements", "train") if entry.field.startswith(_TITLES))
    requests = (corpora.massive(language, "train").values() for language in ("ko", "en"))
    return [
        *some([text for entry in entries("intents", "train") for text in entry.wordings], 2400),
        *some([text for entry in entries("glossary", "train") for text in entry.wordings], 300),
        # Few, and easily taken for captions.
        *[text for entry in titles for text in entry.wordings + entry.others] * 6,
        *some([text for groups in requests for texts in groups for text in texts], 300),
        *some([text for texts in corpora.chatbot("train").values() for text in texts], 300),
        *some(column("nlupp/train.tsv", "text"), 400),
        *some(column("stylekqc/ko.tsv.gz", "text"), 150),
    ]


def prose_probe(model):
    """For a model that has no companion yet."""
    prose, everyday = _prose(), _everyday()
    labels = [True] * len(prose) + [False] * len(everyday)
    fitted = LogisticRegression(C=20, max_iter=500).fit(model.encode(prose + everyday), labels)
    return tuple(
        round(_SHARPNESS * float(weight), 3) for weight in (*fitted.coef_[0], *fitted.intercept_ + _LEANING)
    )
