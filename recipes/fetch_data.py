"""Fetch the public data sets that the recipes, benchmarks and tests read, in the layout that they expect.

python recipes/fetch_data.py [SET ...] [--into ../shared/data]

docs/data.md gives each set's authors and licence. A set that is already there is left alone.
"""

import argparse
import csv
import gzip
import html
import io
import json
import random
import re
import sys
import tarfile
import tempfile
import zipfile
from collections import defaultdict
from itertools import product
from pathlib import Path
from urllib.request import urlopen

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
KOR_NLU = "kakaobrain/kor-nlu-datasets/0df0fe7d496e"
POLYAI = "PolyAI-LDN/task-specific-datasets/57ec275d8078"
KOELECTRA = "monologg/KoELECTRA/024fbdd600e6"
KLUE = "KLUE-benchmark/KLUE/main/klue_benchmark"
SPLITS = ("train", "dev", "test")
PAIRS, NLI = ("sentence1", "sentence2", "label"), ("premise", "hypothesis", "label")

# No row of the second group may share a text with a file of the first.
TESTS = "korsts/sts-test.tsv stsb-en/stsb-en-test.csv banking77/test.csv trec/test.tsv hint3/queries.tsv"
KEPT_APART = "klue-nli snli massive question-pair bitext nlupp tatoeba ko-en-park krdict/examples.tsv.gz"


def download(url):
    with urlopen(url, timeout=60) as response:
        return response.read()


def github(path):
    """The file at owner/repository/commit/path."""
    return download(f"https://raw.githubusercontent.com/{path}")


def members(archive, pattern):
    """The contents of the files in a tar archive whose paths match, by path."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        found = (entry for entry in tar if entry.isfile() and re.search(pattern, entry.name))
        return {entry.name: tar.extractfile(entry).read() for entry in found}


def checkout(repository, commit, pattern):
    return members(download(f"https://codeload.github.com/{repository}/tar.gz/{commit}"), pattern).values()


def lines(content, encoding="utf-8-sig"):
    return content.decode(encoding).rstrip("\r\n").replace("\r\n", "\n").split("\n")


def fields(content):
    return [line.split("\t") for line in lines(content)]


def records(content, *columns):
    """These columns of a tab-separated file without quoting."""
    header, *rows = fields(content)
    return [[row[header.index(name)] for name in columns] for row in rows if len(row) == len(header)]


def csv_records(content, *columns):
    return [
        [row[name] for name in columns] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    ]


def distinct(rows):
    return list(dict.fromkeys(map(tuple, rows)))


def triplets(pairs):
    said = defaultdict(lambda: defaultdict(list))
    for premise, hypothesis, label in pairs:
        said[premise][label].append(hypothesis)
    rows = (
        (premise, *both)
        for premise, found in said.items()
        for both in zip(found["entailment"], found["contradiction"], strict=False)
    )
    return [("anchor", "entailed", "contradicted"), *rows]


def sample_of_two_classes(rows, each):
    """Distinct texts that have one label only."""
    labels = defaultdict(set)
    for label, text in rows:
        labels[text].add(label)
    chance, chosen = random.Random(0), []
    for label in ("negative", "positive"):
        texts = [text for text, found in labels.items() if found == {label} and text.strip()]
        chosen += [(label, text) for text in chance.sample(texts, min(each, len(texts)))]
    chance.shuffle(chosen)
    return [("label", "text"), *chosen]


def load_yaml(content):
    import yaml  # huggingface_hub brings it.

    return yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


# Each function gives the files of one set, by name: bytes as published, or rows for a tab-separated file.


def korsts():
    return {f"sts-{split}.tsv": github(f"{KOR_NLU}/KorSTS/sts-{split}.tsv") for split in SPLITS}


def stsb_en():
    place = "PhilipMay/stsb-multi-mt/30de0dec4ee1/data"
    return {f"stsb-en-{split}.csv": github(f"{place}/stsb-en-{split}.csv") for split in SPLITS}


def banking77():
    return {f"{split}.csv": github(f"{POLYAI}/banking_data/{split}.csv") for split in ("train", "test")}


def trec():
    def questions(name):
        content = download(f"https://cogcomp.seas.upenn.edu/Data/QA/QC/{name}.label")
        found = (line.split(" ", 1) for line in lines(content, "latin-1"))
        return [("label", "fine_label", "text"), *((fine.split(":")[0], fine, text) for fine, text in found)]

    return {"train.tsv": questions("train_5500"), "test.tsv": questions("TREC_10")}


def hint3():
    def part(split):
        content = github(f"hellohaptik/HINT3/99965c892ea9/dataset/v2/{split}/sofmattress_{split}.csv")
        return [("intent", "text"), *csv_records(content, "label", "sentence")]

    return {"entries.tsv": part("train"), "queries.tsv": part("test")}


def chatbot_ko():
    return {"ChatbotData.csv": github("songys/Chatbot_data/4cf20d13fc46/ChatbotData.csv")}


def treebanks():
    places = {"en_ewt": "UD_English-EWT/15d613d8447b", "ko_gsd": "UD_Korean-GSD/925eec22693d"}
    return {
        f"{name}-ud-dev.conllu.gz": github(f"UniversalDependencies/{place}/{name}-ud-dev.conllu")
        for name, place in places.items()
    }


def sentiment140():
    archive = zipfile.ZipFile(
        io.BytesIO(download("https://cs.stanford.edu/people/alecmgo/trainingandtestdata.zip"))
    )
    names = {"0": "negative", "2": "neutral", "4": "positive"}

    def tweets(name):
        rows = csv.reader(io.StringIO(archive.read(name).decode("latin-1"), newline=""))
        return [(names[row[0]], re.sub(r"@\w+", "@user", row[5])) for row in rows]

    test = tweets("testdata.manual.2009.06.14.csv")
    held_out = {text for _, text in test}
    train = (row for row in tweets("training.1600000.processed.noemoticon.csv") if row[1] not in held_out)
    return {"train.tsv.gz": sample_of_two_classes(train, 80_000), "test.tsv": [("label", "text"), *test]}


def nsmc():
    rows = records(github("e9t/nsmc/cc0670e872d4/ratings.txt"), "label", "document")
    reviews = ((("negative", "positive")[int(label)], html.unescape(text)) for label, text in rows)
    return {"reviews.tsv.gz": sample_of_two_classes(reviews, 100_000)}


def parakqc():
    topics = ("email", "schedule", "smart_home", "weather")
    intentions = ("alternative_question", "wh_question", "prohibition", "requirement")
    found = enumerate(fields(github("warnikchow/paraKQC/c16270fe6c2e/data/paraKQC_v1.txt")))
    rows = ((at // 10, topics[int(topic)], intentions[int(act)], text) for at, (topic, act, text) in found)
    return {"parakqc.tsv": [("set", "topic", "intention", "text"), *rows]}


def klue_sts():
    pairs = json.loads(github(f"{KLUE}/klue-sts-v1.1/klue-sts-v1.1_train.json"))
    rows = ((pair["sentence1"], pair["sentence2"], pair["labels"]["label"]) for pair in pairs)
    return {"train.tsv": [("sentence1", "sentence2", "score"), *rows]}


def klue_nli():
    found = json.loads(github(f"{KLUE}/klue-nli-v1.1/klue-nli-v1.1_train.json"))
    pairs = [(pair["premise"], pair["hypothesis"], pair["gold_label"]) for pair in found]
    return {"pairs.tsv.gz": [NLI, *pairs], "triplets.tsv.gz": triplets(pairs)}


def nli():
    content = github(f"{KOR_NLU}/KorNLI/xnli.dev.ko.tsv")
    return {"ko-xnli-dev.tsv": [NLI, *records(content, "sentence1", "sentence2", "gold_label")]}


def snli():
    archive = zipfile.ZipFile(io.BytesIO(download("https://nlp.stanford.edu/projects/snli/snli_1.0.zip")))
    columns, edits = ("sentence1", "sentence2", "gold_label"), "acmi-lab/counterfactually-augmented-data"
    pairs = [
        row
        for split in SPLITS[1:]
        for row in records(archive.read(f"snli_1.0/snli_1.0_{split}.txt"), *columns)
    ]
    edited = distinct(
        row
        for split in SPLITS
        for row in records(github(f"{edits}/6f232a1d2a11/NLI/all_combined/{split}.tsv"), *columns)
    )
    return {
        "triplets.tsv.gz": triplets(pairs),
        "counterfactual-pairs.tsv.gz": [NLI, *edited],
        "counterfactual-triplets.tsv": triplets(edited),
    }


def paws():
    english = records(github("mizt07/paraphrase-generation/cafd8a31128a/data/paws/dev.tsv"), *PAIRS)
    korean = records(github(f"{KOELECTRA}/finetune/data/paws/dev_2k.tsv"), *PAIRS)
    whole = (row for row in korean if not {"", "NS"} & set(row))
    return {"en-dev.tsv": [PAIRS, *english], "ko-dev.tsv": [PAIRS, *whole]}


def question_pair():
    def part(split):  # The source has 0 for the same meaning.
        rows = fields(github(f"{KOELECTRA}/finetune/data/question-pair/{split}.tsv"))[1:]
        return [PAIRS, *distinct((first, second, 1 - int(label)) for *_, first, second, label in rows)]

    return {"train.tsv": part("train"), "dev.tsv": part("dev")}


def massive():
    archive = download(
        "https://amazon-massive-nlu-dataset.s3.amazonaws.com/amazon-massive-dataset-1.1.tar.gz"
    )
    found = sorted(members(archive, r"/(en-US|ko-KR)\.jsonl$").items())
    english, korean = ({row["id"]: row for row in map(json.loads, lines(content))} for _, content in found)
    scenarios = "audio calendar datetime general lists news play qa social".split()

    def part(split):
        rows = (row for row in korean.values() if row["partition"] == split and row["scenario"] in scenarios)
        return [
            ("id", "scenario", "intent", "ko", "en"),
            *(
                (row["id"], row["scenario"], row["intent"], row["utt"], english[row["id"]]["utt"])
                for row in rows
            ),
        ]

    return {"train.tsv.gz": part("train"), "dev.tsv": part("dev")}


def stylekqc():
    from python_calamine import CalamineWorkbook

    # A set is ten rows in a row: five formal, then five informal.
    place, korean = "cynthia/stylekqc/f12bff2c2677", []
    topics = dict(
        row for split in SPLITS for row in records(github(f"{place}/topic/{split}.tsv"), "sentence", "topic")
    )
    for split in SPLITS:
        for act, text in records(github(f"{place}/act/{split}.tsv"), "act", "sentence"):
            number, member = divmod(len(korean), 10)
            korean.append(
                (number, split, topics.get(text, ""), act, ("formal", "informal")[member // 5], text)
            )
    book = io.BytesIO(github("warnikchow/kosp2e/34e8b0254266/split/stylekqc_train.xlsx"))
    translated = (
        CalamineWorkbook.from_filelike(book).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    return {
        "ko.tsv.gz": [("set", "split", "topic", "act", "style", "text"), *distinct(korean)],
        "en.tsv.gz": [
            ("set", "text"),
            *distinct((at // 10, row[2]) for at, row in enumerate(translated[1:])),
        ],
    }


def bitext():
    tables = checkout("bitext/customer-support-intent-detection-training-dataset", "e970229e6473", r"\.csv$")
    rows = (row for table in tables for row in csv_records(table, "category", "intent", "utterance"))
    return {"train.tsv": [("category", "intent", "text"), *distinct(rows)]}


def nlupp():
    rows = (
        (domain, ",".join(sorted(query["intents"])), query["text"])
        for domain, fold in product(("banking", "hotels"), range(20))
        for query in json.loads(github(f"{POLYAI}/nlupp/data/{domain}/fold{fold}.json"))
        if query.get("intents")
    )
    return {"train.tsv": [("domain", "intents", "text"), *rows]}


def naver_shopping():
    reviews = fields(github("bab2min/corpus/master/sentiment/naver_shopping.txt"))
    return {"text.tsv.gz": [("text",), *distinct([text] for stars, text in reviews if stars == "4")]}


def tatoeba():
    found = fields(github("r0cd7b/nlp_with_rnns_and_attention/875d03899a2c/kor-eng/kor.txt"))
    rows = ((korean, english, credit.rpartition("Attribution: ")[2]) for english, korean, credit in found)
    return {"train.tsv.gz": [("ko", "en", "attribution"), *rows]}


def ko_en_park():
    place, rows = "jungyeul/korean-parallel-corpora/a1fb53dc5216", [("source", "ko", "en")]
    for split in ("dev", "eval"):
        sides = (
            lines(github(f"{place}/korean-english-jhe/jhe-koen-{split}.{side}")) for side in ("ko", "en")
        )
        rows += [("jhe", *pair) for pair in zip(*sides, strict=True)]
    for split in ("dev", "test"):
        archive = github(f"{place}/korean-english-news-v1/korean-english-park.{split}.tar.gz")
        english, korean = (
            lines(part) for _, part in sorted(members(archive, r"(^|/)\w[^/]*\.(en|ko)$").items())
        )
        rows += [("news", *pair) for pair in zip(korean, english, strict=True)]
    return {"train.tsv.gz": rows}


def squad():
    def side(name):
        for line in lines(github(f"xinyadu/nqg/8211129a3e97/data/processed/{name}-test.txt")):
            line = re.sub(r" ?-r[rsc]b-", ")", re.sub(r"-l[rsc]b- ?", "(", line))
            yield re.sub(r" (?=[,.?!;:%]|'s\b|n't\b)", "", line)

    return {"train.tsv.gz": [("question", "sentence"), *distinct(zip(side("tgt"), side("src"), strict=True))]}


def abt_buy():
    def parsed(record):
        found = {name: value.strip() for name, value in re.findall(r"COL (\w+) VAL(.*?)(?=COL |$)", record)}
        return found["name"], " ; ".join(f"{name}: {value}" for name, value in found.items() if value)

    def part(split):
        content = github(f"megagonlabs/ditto/52985564a93f/data/er_magellan/Textual/Abt-Buy/{split}.txt")
        pairs = ((parsed(left), parsed(right), label) for left, right, label in fields(content))
        rows = distinct((left[0], right[0], left[1], right[1], label) for left, right, label in pairs)
        return [("title1", "title2", "record1", "record2", "label"), *rows]

    return {f"{split}.tsv.gz": part(split) for split in ("train", "valid", "test")}


def korean_text():
    folders = product("ABCDEFGHI", range(100))
    names = random.Random(0).sample([f"A{letter}/wiki_{number:02}" for letter, number in folders], 81)
    pages = (github(f"97danielj/WordEmbedding/2e427337521c/text/{name}") for name in names)
    sentences = (
        re.sub(r" ?\([\W_]*\)", "", sentence)
        for page in pages
        for line in lines(page)
        for sentence in re.split(r"(?<=다\.)\s+", line)
        if 15 <= len(sentence) <= 400 and not re.search(r"[<>{}|=\[\]]", sentence)
        if 2 * len(re.findall("[가-힣]", sentence)) > len(sentence)
    )
    return {"kowiki.txt.gz": distinct([sentence] for sentence in sentences)}


def wordnet_en():
    synsets, senses = [], {}
    for content in checkout(
        "globalwordnet/english-wordnet", "d94538ad0df3", r"/src/yaml/(entries-|noun\.|verb\.|adj\.|adv\.)"
    ):
        for name, entry in load_yaml(content).items():
            if "members" not in entry or "definition" not in entry:
                senses |= {
                    sense["id"]: (str(name), pos[0].replace("s", "a"), sense.get("antonym", ()))
                    for pos, found in entry.items()
                    for sense in found["sense"]
                }
            elif "instance_hypernym" not in entry and (
                words := [w for w in map(str, entry["members"]) if w == w.lower()]
            ):
                synsets.append(
                    (name, entry["partOfSpeech"].replace("s", "a"), "; ".join(words), entry["definition"][0])
                )
    antonyms = {
        (*sorted([word, senses[other][0]]), pos) for word, pos, others in senses.values() for other in others
    }
    return {
        "antonyms.tsv": [("word1", "word2", "pos"), *sorted(antonyms)],
        "synsets.tsv.gz": [("synset", "pos", "words", "definition"), *sorted(synsets)],
    }


def krdict():
    kinds = {"유의어": "synonym", "반대말": "antonym", "준말": "short_form", "높임말": "honorific"}
    definitions, examples, relations = [], [], set()
    for content in checkout("spellcheck-ko/hunspell-dict-ko", "606164264399", r"/data/entries/.*\.yaml$"):
        entry = load_yaml(content).get("imported", {}).get("한국어기초사전", {})
        for sense in entry.get("의미", ()):
            name, word, pos = f"{entry['항목ID']}-{sense['의미ID']}", entry["표제어"], entry.get("품사", "")
            definitions.append((name, word, pos, entry.get("어휘 등급", "없음"), sense["뜻풀이"]))
            examples += [(name, word, text) for text in sense.get("용례.문장", ())]
            for korean, kind in kinds.items():
                others = sense.get(f"관련어:{korean}", ())
                relations |= {(*sorted([word, other["표제어"]]), kind, pos) for other in others}
    return {
        "relations.tsv": [("word1", "word2", "relation", "pos"), *sorted(relations)],
        "definitions.tsv.gz": [("sense", "word", "pos", "level", "definition"), *definitions],
        "examples.tsv.gz": [("sense", "word", "text"), *examples],
    }


SETS = {
    fetch.__name__.replace("_", "-"): fetch
    for fetch in (
        *(korsts, stsb_en, banking77, trec, hint3, chatbot_ko, treebanks, sentiment140, nsmc, parakqc),
        *(klue_sts, klue_nli, nli, snli, paws, question_pair, massive, stylekqc, bitext, nlupp),
        *(naver_shopping, tatoeba, ko_en_park, squad, abt_buy, korean_text, wordnet_en, krdict),
    )
}


def letters(text):
    return re.sub(r"[\W_]+", "", str(text).casefold())


def held_out_texts(folder):
    """The sentences of the test sets, which are fetched first if need be."""
    texts = set()
    for name in TESTS.split():
        fetch_set(name.partition("/")[0], folder)
        content = (folder / name).read_bytes()
        rows = (
            csv.reader(io.StringIO(content.decode("utf-8-sig"))) if name.endswith(".csv") else fields(content)
        )
        texts |= {letters(cell) for row in rows for cell in row if " " in cell.strip()}
    return texts - {""}


def fetch_set(name, folder):
    """The set's folder appears whole or not at all."""
    if (folder / name).exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        (draft := Path(scratch) / name).mkdir()
        for file, content in SETS[name]().items():
            if {name, f"{name}/{file}"} & set(KEPT_APART.split()):
                held_out = held_out_texts(folder)
                content = [
                    content[0],
                    *(row for row in content[1:] if held_out.isdisjoint(map(letters, row))),
                ]
            if not isinstance(content, bytes):
                content = "".join(
                    "\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in content
                ).encode()
            (draft / file).write_bytes(gzip.compress(content, mtime=0) if file.endswith(".gz") else content)
        draft.rename(folder / name)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"all, or some of: {', '.join(SETS)}")
    parser.add_argument("--into", type=Path, default=DATA, metavar="FOLDER")
    options, failed = parser.parse_args(arguments), []
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"there is no set {unknown.pop()}")
    for name in options.sets or SETS:
        print(name, flush=True)
        try:
            fetch_set(name, options.into)
        except Exception as error:  # One source that has moved should not cost the others.
            print(f"  failed: {type(error).__name__}: {error} {getattr(error, 'url', '')}", file=sys.stderr)
            failed.append(name)
    return f"Could not fetch {', '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main())
