"""recipes/fetch_data.py, on small stand-ins for what each source publishes. Nothing is downloaded."""

import gzip
import importlib.util
import io
import json
import re
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pytest

spec = importlib.util.spec_from_file_location(
    "fetch_data", Path(__file__).parents[1] / "recipes/fetch_data.py"
)
fetch_data = importlib.util.module_from_spec(spec)
spec.loader.exec_module(fetch_data)


def tar(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


NLI = "sentence1\tsentence2\tgold_label\nA b\tC d\tentailment\nA b\tE f\tcontradiction\n"
REQUEST = json.dumps({"id": "1", "scenario": "qa", "intent": "qa_maths", "utt": "a b", "partition": "train"})
REQUESTS = f"{REQUEST}\n{REQUEST.replace('1', '2').replace('train', 'dev')}"
SOURCES = {
    "KorSTS": "genre\tfilename\tyear\tid\tscore\tsentence1\tsentence2\ng\tf\ty\t1\t5\t가 나\t다 라\n",
    "stsb-en": "A plane takes off.,A jet leaves.,5.0\n",
    "banking_data": "text,category\nWhere is my card?,card_arrival\n",
    r"\.label": "LOC:city Where is Oslo ?\n",
    "HINT3": "sentence,label\nDo you ship?,SHIPPING\n",
    "Chatbot": "Q,A,label\n가,나,0\n",
    "conllu": "# text = a\n1\ta\n",
    "trainingandtest": zipped(
        {
            "testdata.manual.2009.06.14.csv": '"2","","","","","so so"\n',
            "training.1600000.processed.noemoticon.csv": "4,,,,,@bob hi\n0,,,,,so so\n",
        }
    ),
    "nsmc": "id\tdocument\tlabel\n1\t좋다 &amp; 최고\t1\n2\t음\t0\n3\t음\t1\n",
    "paraKQC": "0\t1\t메일 왔니\n",
    "klue-sts": '[{"sentence1": "가", "sentence2": "나", "labels": {"label": 3.7}}]',
    "klue-nli": json.dumps(
        [
            {"premise": "가", "hypothesis": label, "gold_label": label}
            for label in ("entailment", "contradiction")
        ]
    ),
    "KorNLI|all_combined": NLI,
    "snli_1.0": zipped({f"snli_1.0/snli_1.0_{split}.txt": NLI for split in ("dev", "test")}),
    "paws": "id\tsentence1\tsentence2\tlabel\n1\ta b\tb a\t0\n",
    "question-pair": "question1\tquestion2\tis_duplicate\n가\t나\t0\n",
    "massive": tar({"1.1/data/ko-KR.jsonl": REQUESTS, "1.1/data/en-US.jsonl": REQUESTS}),
    "stylekqc/.*tsv": "act\ttopic\tsentence\n0\t1\t가 다\n",
    "kosp2e": workbook(["", "file", "english"], [0, "a", "Which one?"]),
    "bitext": tar(
        {"x/a.csv": "utterance,intent,category\ncancel it,cancel,ORDER\nwhere is my card,track,ORDER\n"}
    ),
    "nlupp": '[{"text": "new pin", "intents": ["pin", "new"]}, {"text": "hello"}]',
    "naver_shopping": "4\t좋아요\n1\t별로\n",
    "kor-eng": "Go.\t가.\tCC-BY 2.0 (France) Attribution: tatoeba.org #1\n",
    "jhe-koen": "a line\n",
    "park": tar({"park.dev.en": "News.\n", "park.dev.ko": "뉴스.\n", "._park.dev.ko": "\0"}),
    "nqg": "who -lrb- or what -rrb- is it ?\n",
    "Abt-Buy": "COL name VAL tv 4 COL price VAL  \tCOL name VAL tv COL price VAL 9 \t1\n",
    "wiki_": "<doc id=1>\n이것은 충분히 길게 쓴 한국어 문장이다. 짧다.\n",
    "english-wordnet": tar(
        {
            "x/src/yaml/entries-u.yaml": "up: {a: {sense: [{id: u, antonym: [d]}]}}\n"
            "down: {a: {sense: [{id: d}]}}",
            "x/src/yaml/adj.all.yaml": "1-s: {members: [up, U], partOfSpeech: s, definition: [hi]}",
        }
    ),
    "hunspell": tar(
        {
            "x/data/entries/가/a.yaml": "imported: {한국어기초사전: {항목ID: 7, 표제어: 가끔, "
            "품사: 부사, 의미: [{의미ID: 1, "
            "뜻풀이: 때로, 용례.문장: [가끔 온다.], '관련어:유의어': [{표제어: 종종}]}]}}"
        }
    ),
}


def download(url):
    (content,) = (content for pattern, content in SOURCES.items() if re.search(pattern, url))
    return content if isinstance(content, bytes) else content.encode()


def lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line, _ in zip(file, range(5), strict=False)]


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fetch_data, "download", download)
        assert fetch_data.main(["--into", str(folder)]) == 0
    return folder


def test_the_files_and_their_columns_are_those_that_the_recipes_read(fetched, data):
    expected = {path.relative_to(data) for path in data.glob("*/*") if path.parent.name != "enquiries"}
    assert {path.relative_to(fetched) for path in fetched.glob("*/*")} == expected
    for name in expected:
        if ".tsv" in name.suffixes:
            header, *rows = lines(fetched / name)
            assert header == lines(data / name)[0]
            assert rows and all(row.count("\t") == header.count("\t") for row in rows)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("bitext/train.tsv", ["ORDER\tcancel\tcancel it"]),
        ("sentiment140/train.tsv.gz", ["positive\t@user hi"]),
        ("nsmc/reviews.tsv.gz", ["positive\t좋다 & 최고"]),
        ("question-pair/train.tsv", ["가\t나\t1"]),
        ("abt-buy/test.tsv.gz", ["tv 4\ttv\tname: tv 4\tname: tv ; price: 9\t1"]),
        ("wordnet-en/antonyms.tsv", ["down\tup\ta"]),
    ],
)
def test_rows_are_converted_and_kept_apart_from_the_test_sets(fetched, name, rows):
    assert lines(fetched / name)[1:] == rows


def test_a_source_that_fails_leaves_no_folder_and_costs_no_other_set(tmp_path, monkeypatch):
    monkeypatch.setattr(fetch_data, "download", lambda url: download("" if "sts-dev" in url else url))
    assert fetch_data.main(["korsts", "trec", "--into", str(tmp_path)]) == "Could not fetch korsts."
    assert [path.name for path in tmp_path.iterdir()] == ["trec"]
