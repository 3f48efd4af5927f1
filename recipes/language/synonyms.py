"""Rebuild the table of synonyms and antonyms.

    python recipes/language/synonyms.py

A synonym makes `dedupe` remove a row, so a dictionary's pair is taken only if the two words have half of
their senses in common. `synonyms.txt` adds everyday words, which have too many senses for that. A derived
word stands for its base if the dictionary explains it by that, as it does "payment" but not "department".
Antonyms only name a difference that was already found.
"""

import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from sources import read_rows, write

from samesay.language.english.vocabulary import forms
from samesay.language.tables import read_table

LEAST_SHARED_SENSES = 0.5
MOST_KOREAN_SENSES = 2
LEAST_EXPLAINED = 0.3
OTHER_MEANING = frozenset(
    """hardly lately nearly shortly highly barely fairly mostly commandment
    personal digital formal practical optional plantation presentation
    contraction procession closely monthly weekly""".split()
)
SUFFIXES = "ation lation ion ment al ing ly ance ence ness".split()


def written_pairs():
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    groups = [group.split() for line in lines if not line.startswith("#") for group in line.split("/")]
    return {pair for group in groups for pair in combinations(group, 2)}


def wordnet_pairs():
    senses, common = defaultdict(set), set(read_table("english-words")["common"])
    synsets = [row["words"].split("; ") for row in read_rows("wordnet-en/synsets.tsv.gz")]
    for number, words in enumerate(synsets):
        for word in words:
            senses[word].add(number)
    for words in synsets:
        for a, b in combinations(
            [word for word in words if word.isalpha() and len(word) > 2 and word not in forms().lemmas], 2
        ):
            shared = len(senses[a] & senses[b]) / max(len(senses[a]), len(senses[b]))
            if shared >= LEAST_SHARED_SENSES and common & {a, b}:
                yield a, b


def derived_pairs():
    common, lemmas = set(read_table("english-words")["common"]), forms().lemmas
    senses, mates = defaultdict(list), defaultdict(set)
    for row in read_rows("wordnet-en/synsets.tsv.gz"):
        words = row["words"].split("; ")
        told = {lemmas.get(word, word) for word in re.findall("[a-z]+", row["definition"])}
        for word in words:
            senses[word].append(told)
            mates[word].update(words)
    for base in (word for word in list(senses) if word.isalpha() and len(word) > 3):
        for suffix in SUFFIXES:
            derived = base.removesuffix("e" * (suffix[0] in "aeiuy")) + suffix
            if derived in senses and common & {base, derived} and derived not in OTHER_MEANING:
                explained = [
                    base in told or (len(base) > 4 and told & mates[base]) for told in senses[derived]
                ]
                if sum(map(bool, explained)) >= LEAST_EXPLAINED * len(explained):
                    yield base, derived


def korean_stem(word, part):
    if part not in ("동사", "형용사"):
        return word
    return re.sub("[하되]?다$" if len(word) > 3 else "다$", "", word)


def dictionary_pairs(*relations, most_senses=99):
    senses = Counter(row["word"] for row in read_rows("krdict/definitions.tsv.gz"))
    for row in read_rows("krdict/relations.tsv"):
        words = row["word1"], row["word2"]
        if row["relation"] in relations and max(senses[word] for word in words) <= most_senses:
            yield tuple(korean_stem(word, row["pos"]) for word in words)


def both_ways(pairs):
    found, lemmas = defaultdict(set), forms().lemmas
    for pair in pairs:
        a, b = (lemmas.get(word, word) for word in pair)
        if a != b:
            found[a].add(b)
            found[b].add(a)
    return {word: " ".join(sorted(others)) for word, others in found.items()}


def families(synonyms):
    """For each word, the longest that a chain of synonyms joins to it, since that is often a compound."""
    heads = {}
    for head in sorted(synonyms, key=lambda word: (-len(word), word)):
        waiting = [head]
        while waiting:
            if (word := waiting.pop()) not in heads:
                heads[word] = head
                waiting += synonyms[word].split()
    return {word: head for word, head in heads.items() if word != head}


if __name__ == "__main__":
    korean = dictionary_pairs("synonym", "short_form", "honorific", most_senses=MOST_KOREAN_SENSES)
    synonyms = {*written_pairs(), *wordnet_pairs(), *derived_pairs()}
    synonyms |= {pair for pair in korean if min(map(len, pair)) > 1}
    antonyms = {(row["word1"], row["word2"]) for row in read_rows("wordnet-en/antonyms.tsv")}
    antonyms |= set(dictionary_pairs("antonym"))
    synonyms = both_ways(pair for pair in synonyms - antonyms if " " not in "".join(pair))
    write("synonyms", {"synonyms": synonyms, "families": families(synonyms), "antonyms": both_ways(antonyms)})
