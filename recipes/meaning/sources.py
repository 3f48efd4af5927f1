"""Each source of examples, as a function from a random generator to one pass over it.

A pass is a list of groups in the order in which they fill batches, so that neighbours are hard negatives.
"""

import re
from functools import cache
from itertools import groupby

import corpora
from contrasts import contrasts
from corpora import column, grouped, is_korean, read_table
from mistyping import as_typed, with_typo, wrapper
from written import entries, rated_pairs, training_texts

from samesay.training.examples import Intent, Pair

_PARTICLE = "(?:은|는|이|가|을|를|도|만|에|에서|의|로|으로|과|와|하.*|해.*|했.*|할.*|[.,?!]*)"


def shuffled(items, chance):
    items = list(items)
    chance.shuffle(items)
    return items


def _few(texts, count, chance):
    return tuple(as_typed(text, chance) for text in chance.sample(texts, min(count, len(texts))))


def _apart(examples, chance):
    return [(example,) for example in shuffled(examples, chance)]


def across(translated):
    """The same pair in Korean and in English gives four rated pairs."""
    return [
        (
            ko,
            en,
            Pair(ko.left, en.right, ko.rating, 0.3),
            Pair(en.left, ko.right, ko.rating, 0.3),
            Pair(ko.left, en.left, 1, 0.1),
        )
        for ko, en in translated
    ]


def written_ratings(chance):
    return shuffled(across(rated_pairs("train")), chance)


def rated(chance):
    groups = across(zip(corpora.korsts("train"), corpora.stsb("train"), strict=True))
    groups += [(pair,) for pair in chance.sample(corpora.klue("train"), 4500)]
    return shuffled(groups + contrasts("train", 500, seed=chance.random()), chance)


@cache
def _fields():
    """Families of (wordings, answer), by field. In the seed, neighbouring families share a field."""
    fields = {}
    for entry in entries("intents", "train"):
        answer = next(iter(entry.others), None)
        fields.setdefault(entry.field, {}).setdefault(entry.family, []).append((entry.wordings, answer))
    for _, rows in groupby(read_table("enquiries/train.tsv"), lambda row: row["intent"]):
        *queries, answer = rows
        family = fields.setdefault(int(answer["family"]) // 5, {}).setdefault(answer["family"], [])
        family.append((tuple(row["text"] for row in queries), answer["text"]))
    return [list(families.values()) for families in fields.values()]


def _enquiries(chance, wanted, answered):
    def intent(wordings, answer):
        own = [text for text in wordings if wanted(text)]
        answered_now = answer and wanted(answer) and chance.random() < answered
        return Intent(_few(own, 3, chance), answer if answered_now else None)

    families = (family for field in shuffled(_fields(), chance) for family in shuffled(field, chance))
    groups = (tuple(intent(*member) for member in family) for family in families)
    return [tuple(member for member in group if len(member.wordings) > 1) for group in groups]


def korean_enquiries(chance):
    return _enquiries(chance, is_korean, 0.3)


def english_enquiries(chance):
    return _enquiries(chance, lambda text: not is_korean(text), 0.5)


def mixed_enquiries(chance):
    return _enquiries(chance, bool, 0)


def wrapped(chance):
    """Messages that share their greeting and signature, and differ in all that matters."""
    groups = []
    for korean in (True, False):
        members = [
            intent
            for family in _enquiries(chance, lambda text, wanted=korean: is_korean(text) == wanted, 0)
            for intent in family
        ]
        members = [intent.wordings for intent in chance.sample(members, 1500)]
        for start in range(0, len(members), 3):
            around = wrapper(korean, chance)
            groups.append(
                tuple(
                    Intent((around.format(first), second)) for first, second, *_ in members[start : start + 3]
                )
            )
    return shuffled(groups, chance)


def _in_both_languages(entry):
    """Whether its near-twins are one sentence and its translation."""
    return entry.field.startswith("s-") and len(entry.others) == 2


def statements(chance):
    every = (entry for entry in entries("statements", "train") if not _in_both_languages(entry))
    return _apart((Intent(entry.wordings, None, entry.others) for entry in every), chance)


def scenes(chance):
    every = filter(_in_both_languages, entries("statements", "train"))
    return shuffled(((Intent(entry.wordings), Intent(entry.others)) for entry in every), chance)


def glossary(chance):
    every = entries("glossary", "train")
    runs = [every[start : start + 4] for start in range(0, len(every), 4)]
    return [
        tuple(Intent(tuple(shuffled(entry.wordings, chance)[:3]), None, entry.others[:1]) for entry in run)
        for run in shuffled(runs, chance)
    ]


@cache
def _equivalents():
    """For a word, others of its language that mean the same, and some that do not."""
    found = {}
    for entry in entries("glossary", "train"):
        for word in entry.wordings:
            same, unlike = (
                [other for other in words if other != word and is_korean(other) == is_korean(word)]
                for words in (entry.wordings, entry.others)
            )
            if same and len(word) >= (2 if is_korean(word) else 4):
                found.setdefault(word.lower(), (same, unlike))
    return found


@cache
def _swappable():
    """For each word of the glossary, the sentences that have it, cut around it."""
    places, marked = {}, re.compile(_PARTICLE)
    texts = column("enquiries/train.tsv", "text") + training_texts() + corpora.general_texts()
    for text in (text.lower() for text in texts if 8 < len(text) < 50):
        for word in re.finditer(r"\S+", text):
            for size in range(len(word[0]), 1, -1):
                if word[0][:size] in _equivalents() and marked.fullmatch(word[0][size:]):
                    places.setdefault(word[0][:size], []).append(
                        (text[: word.start()], text[word.start() + size :])
                    )
                    break
    return places


def swaps(chance):
    """The glossary's words in sentences, beside the same sentence with a word that means something else."""
    words = {korean: [word for word in _swappable() if is_korean(word) == korean] for korean in (True, False)}
    examples = []
    for word, places in _swappable().items():
        (same, unlike), (before, after) = _equivalents()[word], chance.choice(places)
        wrong = chance.choice(unlike or words[is_korean(word)])
        own, other, twin = (before + filler + after for filler in (word, chance.choice(same), wrong))
        examples.append(Intent((own, other), None, (twin,)))
    return _apart(examples, chance)


def _paraphrase_sets(sets, chance, exact=True):
    """Neighbouring sets are on one topic."""
    sets = list(sets)
    runs = [sets[start : start + 20] for start in range(0, len(sets), 20)]
    return [(Intent(_few(texts, 2, chance), exact=exact),) for run in shuffled(runs, chance) for texts in run]


def paraphrases(chance):
    korean = [row for row in read_table("stylekqc/ko.tsv.gz") if row["split"] == "train"]
    english = list(grouped(read_table("stylekqc/en.tsv.gz"), "set", "text").values())
    sets = [*grouped(korean, "set", "text").values(), *chance.sample(english, 1500)]
    return _paraphrase_sets(sets, chance)


def remarks(chance):
    return _paraphrase_sets(corpora.chatbot("train").values(), chance, exact=False)


def requests(chance):
    """Public intents are broad: their texts want the same kind of thing, and need not say the same."""
    by_intents = grouped((row for row in read_table("nlupp/train.tsv")), "intents", "text").values()
    sets = [
        *[corpora.massive("ko", "train").values()] * 5,
        *[corpora.massive("en", "train").values()] * 3,
        *[grouped(read_table("bitext/train.tsv"), "intent", "text").values()] * 2,
        chance.sample([texts for texts in by_intents if len(texts) > 1], 150),
    ]
    # A set for each batch, since two draws of one intent must not meet as rivals.
    runs = [list(texts)[start : start + 50] for texts in sets for start in range(0, len(texts), 50)]
    return [
        tuple(Intent(_few(texts, max(2, 100 // len(run)), chance), exact=False) for texts in run)
        for run in shuffled(runs, chance)
    ]


def inferences(chance):
    def triplets(name, longest):
        rows = [[row[part] for part in corpora.TRIPLET] for row in read_table(name)]
        return [
            (Intent((a, b), None, (c,), False),) for a, b, c in shuffled(rows, chance) if len(a) < longest
        ]

    english = (
        triplets("snli/triplets.tsv.gz", 90)[:1500] + triplets("snli/counterfactual-triplets.tsv", 90)[:1000]
    )
    groups = triplets("klue-nli/triplets.tsv.gz", 55) + english
    return [group for run in shuffled(range(0, len(groups), 40), chance) for group in groups[run : run + 40]]


def translations(chance):
    rows = read_table("tatoeba/train.tsv.gz") + read_table("ko-en-park/train.tsv.gz")
    return _apart((Intent((row["ko"], row["en"])) for row in rows if row.get("source") != "news"), chance)


def answers(chance):
    short = [(sentence, asked) for sentence, asked in corpora.squad("train").items() if len(sentence) < 170]
    groups = [(Intent(_few(asked, 1, chance), sentence),) for sentence, asked in short]
    return [group for run in shuffled(range(0, len(groups), 20), chance) for group in groups[run : run + 20]]


def synonyms(chance):
    relations = read_table("krdict/relations.tsv")
    opposites = grouped((row for row in relations if row["relation"] == "antonym"), "word1", "word2")
    examples = [
        Intent((row["word1"], row["word2"]), None, opposites.get(row["word1"], ())[:1])
        for row in relations
        if row["relation"] != "antonym"
    ]
    return _apart(examples, chance)


def definitions(chance):
    """Words that learners meet, in Korean, and words that the English corpora use."""
    korean = [row for row in read_table("krdict/definitions.tsv.gz") if row["sense"].endswith("-1")]
    korean = [
        row for row in korean if row["pos"] in ("명사", "동사", "형용사", "부사") and len(row["word"]) > 1
    ]
    korean = [row for row in korean if row["level"] != "없음" or chance.random() < 0.3]
    examples = [Intent((row["word"], row["definition"]), exact=False) for row in korean]
    english = []
    for row in read_table("wordnet-en/synsets.tsv.gz"):
        words = [word for word in row["words"].split("; ") if word in _english_words()]
        if words and len(row["definition"]) < 70 and chance.random() < 0.4:
            english.append(Intent((*shuffled(words, chance)[:2], row["definition"]), exact=False))
    groups = _apart(examples, chance) + _apart(english, chance)
    return [
        group for run in shuffled(range(0, len(groups), 128), chance) for group in groups[run : run + 128]
    ]


@cache
def _english_words():
    texts = training_texts() + column("snli/triplets.tsv.gz", "anchor") + column("tatoeba/train.tsv.gz", "en")
    return set(re.findall("[a-z]+", " ".join(texts).lower()))


def slang(chance):
    """Short posts against their own misspellings, so that words which no one taught do not all look alike."""
    posts = [text for text in column("nsmc/reviews.tsv.gz", "text") if len(text) < 12]
    posts += [text for text in column("sentiment140/train.tsv.gz", "text") if len(text) < 22]
    pairs = ((text, with_typo(text, chance)) for text in chance.sample(posts, 6000))
    return [(Intent(pair, exact=False),) for pair in pairs if pair[0] != pair[1]]
