"""Rebuild the table of Korean stems and endings.

    python recipes/language/korean.py

Kiwi analyses the training parts of ../shared/data, and its results are counted. samesay then splits a word
by these counts alone, so that it needs no analyser. The Basic Korean Dictionary adds rarer words.
"""

import math
import random
import re
from collections import Counter, defaultdict
from functools import cache

from kiwipiepy import Kiwi
from sources import column, klue, korsts, read_rows, write

from samesay.language.korean.stems import SURNAMES, noun_class

NOUNS, BOUND, NAMES = {"NNG", "XR", "NP", "NR", "XPN", "XSN"}, {"NNB"}, {"NNP"}
ADVERBS, VERBS = {"MAG", "MAJ", "MM", "IC", "XSM"}, {"VV", "VA", "VX", "VCN", "XSV", "XSA"}
KINDS = {"noun": NOUNS, "bound": BOUND, "name": NAMES, "adverb": ADVERBS, "verb": VERBS}
KIND_OF = {tag: kind for kind, tags in KINDS.items() for tag in tags}
SUFFIXES = {"들", "님", "씩", "쯤"}
"""These count as endings. Other suffixes, such as 용 and 별, are words with a meaning."""

# Endings that can melt into a stem's last syllable, each with an example and what is left of it then.
FUSING = {"어": ("어", "EC", ""), "었": ("었", "EP", ""), "ᆫ": ("은", "ETM", ""), "ᆯ": ("을", "ETM", "")}
FUSING |= {"ᆷ": ("음", "ETN", ""), "ᆸ": ("습니다", "EF", "니다")}
SEEN = 3
SAMPLES = {
    "korean-text/kowiki.txt.gz": 15_000,
    "nsmc/reviews.tsv.gz": 20_000,
    "krdict/examples.tsv.gz": 30_000,
}
SAMPLES |= {"stylekqc/ko.tsv.gz": 8000, "naver-shopping/text.tsv.gz": 8000}

kiwi = Kiwi(num_workers=1)


def texts():
    chance = random.Random(0)
    found = {text for pair in korsts("train") + klue("train") for text in (pair.left, pair.right)}
    found |= set(column("chatbot-ko/ChatbotData.csv", "Q"))
    found |= {row["text"] for row in read_rows("enquiries/train.tsv") if row["language"] == "ko"}
    for name, count in SAMPLES.items():
        found |= set(chance.sample(column(name), count))
    return sorted(found)


def analyse(texts):
    for text in texts:
        yield text, [(t.form, t.tag.partition("-")[0], t.start, t.end) for t in kiwi.tokenize(text)]


def plain_class(surface):
    return "closed" if (ord(surface[-1]) - ord("가")) % 28 else "open"


@cache
def conjugate(lemma, tag):
    """How a verb's stem is written, by the class of endings that follow it."""
    stem = (lemma, "VA" if tag in ("VA", "XSA") else "VV")
    forms = {(plain_class(lemma), lemma)}
    for name, (ending, ending_tag, rest) in FUSING.items():
        written = kiwi.join([stem, (ending, ending_tag)]).removesuffix(rest)
        if len(written) == len(lemma) or written[-1] not in "어아었았은을음습":
            forms.add((name, written))
        elif written[-1] != "습":
            forms.add(("closed", written[:-1]))
    for ending, tag in (("으면", "EC"), ("나요", "EF")):
        written = (
            kiwi.join([stem, (ending, tag)]).removesuffix(ending).removesuffix(ending[-1] * (tag == "EC"))
        )
        forms.add((plain_class(written), written))
    return sorted(forms)


def written_stem(text, token, after):
    """A stem's class, and its spelling in the text."""
    form, tag, start, end = token
    kind = KIND_OF[tag]
    if kind != "verb":
        return kind if kind == "adverb" else noun_class(text[start:end]), text[start:end]
    initial = after[0][:1] if after else ""
    fused = {"은": "ᆫ", "을": "ᆯ", "음": "ᆷ"}.get(initial, initial)
    for name, written in conjugate(form, tag):
        if name == fused and text.startswith(written, start):
            return name, written
    overlaps = after and after[2] < end and fused in FUSING
    return fused if overlaps else plain_class(text[start:end]), text[start:end]


def count(analysed):
    stems, endings = Counter(), defaultdict(lambda: defaultdict(Counter))
    for text, tokens in analysed:
        for run in re.finditer("[가-힣]+", text):
            units, reach = [], run.start()
            for token in tokens:
                form, tag, start, end = token
                if not run.start() <= start <= end <= run.end() or (start == end and not units):
                    continue
                if tag in KIND_OF and reach <= start < end and not (tag == "XSN" and form in SUFFIXES):
                    units.append([token])
                elif units:
                    units[-1].append(token)
                reach = max(reach, end)
            stops = [unit[0][2] for unit in units[1:]] + [run.end()]
            for (stem, *rest), stop in zip(units, stops, strict=False):
                name, written = written_stem(text, stem, rest[0] if rest else None)
                stems[written, stem[0], stem[1], name] += 1
                morphemes = " ".join(f"{form}/{tag}" for form, tag, _, _ in rest)
                if rest or KIND_OF[stem[1]] != "verb":
                    endings[name][text[stem[2] + len(written) : stop]][morphemes] += 1
    return stems, endings


def stem_table(stems):
    counts, verbs = Counter(), Counter()
    for (written, lemma, tag, name), seen in stems.items():
        counts[written, lemma, KIND_OF[tag], name] += seen
        if tag in VERBS:
            verbs[lemma, tag] += seen
    total = counts.total()
    counts = Counter({stem: n for stem, n in counts.items() if n >= (SEEN if stem[2] != "noun" else 2)})
    # A misspelling of 거, which would hide the far more telling 꺼 of 끄다.
    counts = Counter({stem: n for stem, n in counts.items() if stem[0] != "꺼" or stem[2] == "verb"})
    for row in read_rows("krdict/definitions.tsv.gz"):
        word = row["word"]
        if not re.fullmatch("[가-힣]{2,6}", word):
            continue
        if row["pos"] in ("동사", "형용사") and not word.endswith(("하다", "되다")):
            verbs[word[:-1], "VV" if row["pos"] == "동사" else "VA"] += SEEN * (row["level"] != "없음")
        elif row["pos"] in ("명사", "부사") and len(word) <= 4:
            kind = "noun" if row["pos"] == "명사" else "adverb"
            stem = word, word, kind, noun_class(word) if kind == "noun" else kind
            counts[stem] = max(counts[stem], 0.5)
    for (lemma, tag), seen in verbs.items():
        if seen >= SEEN and re.fullmatch("[가-힣]+", lemma):
            for name, written in conjugate(lemma, tag):
                counts[written, lemma, "verb", name] += min(0.02 * seen, 5)
    table = defaultdict(list)
    for (written, lemma, kind, name), seen in counts.most_common():
        # 도와주다 is left to be read as 도와 주다, which is how it is often typed.
        joined = kind == "verb" and re.search(".[아어여와려러워해](?:주|드리)$", lemma)
        if " " not in lemma and not joined and all(entry[3] != name for entry in table[written]):
            table[written].append(
                ("" if lemma == written else lemma, kind, round(math.log(total / seen)), name)
            )
    return {
        written: " ".join(",".join(map(str, e)) for e in found) for written, found in table.items() if found
    }


def ending_table(endings):
    table = {}
    for name, found in endings.items():
        total = sum(analyses.total() for analyses in found.values())
        table[name] = {
            ending: (round(math.log(total / analyses.total()), 1), analyses.most_common(1)[0][0])
            for ending, analyses in found.items()
            if analyses.total() >= 2
        }
    return table


def build(analysed):
    stems, endings = count(analysed)
    names = {written for written, _, tag, _ in stems if tag == "NNP" and len(written) == 3}
    given = sorted({name[1:] for name in names if name[0] in SURNAMES})
    write("korean", {"stems": stem_table(stems), "endings": ending_table(endings), "given_names": given})


if __name__ == "__main__":
    build(analyse(texts()))
