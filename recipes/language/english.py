"""Rebuild the tables of English inflections and of known words.

    pip install lemminflect
    python recipes/language/english.py

Inflections are LemmInflect's, for the words that occur in the training parts of ../shared/data.
"""

import re
from collections import Counter

from lemminflect import getAllInflections, getAllLemmas
from sources import column, paws, read_rows, stsb, write

CORPORA = "banking77/train.csv trec/train.tsv sentiment140/train.tsv.gz nlupp/train.tsv stylekqc/en.tsv.gz"
# Forms that are as often a word of their own.
OWN_WORDS = """left ground wound bit rose lay bore dove news means glasses goods savings arms customs
data media evening morning building ceiling clothing wedding housing saving sales
series species physics shorts""".split()


def count_words():
    """How often each word is written in lower case inside a sentence, and how often with a capital."""
    texts = {text for pair in stsb("train") + paws("en", "train") for text in (pair.left, pair.right)}
    texts |= {text for name in CORPORA.split() for text in column(name)}
    texts |= set(column("enquiries/train.tsv"))
    lower, capital = Counter(), Counter()
    for text in texts:
        words = re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", text)
        # Those who never capitalise, or always do, tell nothing about names.
        if text[:1].isupper() and sum(word.islower() for word in words) > 0.6 * len(words):
            lower.update(word for word in words if word.islower())
            capital.update(word.lower() for word in words if word.istitle())
    return lower, capital


def inflections(words):
    """Each inflected form's lemma, and the forms that can be a past tense or only a participle."""
    lemmas, past, participles = {}, set(), set()
    for part in ("NOUN", "VERB"):
        for lemma in sorted(
            {lemma for word in words for lemma in getAllLemmas(word, part).get(part, ())[:1]}
        ):
            for tag, forms in getAllInflections(lemma, part).items():
                for form in set(forms) - set(OWN_WORDS):
                    if form != lemma and lemma == getAllLemmas(form, part).get(part, [lemma])[0]:
                        lemmas[form] = lemma
                    if tag in ("VBD", "VBN") and lemmas.get(form, form) == lemma:
                        (past if tag == "VBD" else participles).add(form)
    return {"lemmas": lemmas, "past": sorted(past), "participles": sorted(participles - past)}


if __name__ == "__main__":
    lower, capital = count_words()
    names = {word for word, n in capital.items() if n >= 2 and n > 0.7 * (n + lower[word])}
    write("english", inflections(lower) | {"names": sorted(names)})
    listed = {word for row in read_rows("wordnet-en/synsets.tsv.gz") for word in row["words"].split("; ")}
    known = {word for word in listed if word.isalpha()} | {word for word in lower if getAllLemmas(word)}
    write("english-words", {"known": sorted(known), "common": sorted(w for w in known if lower[w] >= 2)})
