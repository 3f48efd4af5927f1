import csv
import json
from pathlib import Path

import pytest

FAQ = "번호,질문,답변\r\n1,환불 어떻게 받나요,고객센터로 연락\r\n2,똠양꿍 배송 며칠 걸리나요,\x1b[31m이틀\r\n"


@pytest.fixture
def run(toy, samesay_command):
    Path("faq.csv").write_bytes(FAQ.encode())
    assert samesay_command("index", "faq.csv", "--text", "질문", "--out", "faq").status == 0
    return lambda *arguments: samesay_command(*arguments, "--model", "toy")


def test_a_hit_is_printed_with_its_other_columns(run):
    out = run("search", "faq", "똠양꿍 배송 며칠 걸리나요", "-k", 1).out
    assert out == "1.0000  똠양꿍 배송 며칠 걸리나요  [1]\n        번호: 2\n        답변: \ufffd[31m이틀\n"


def test_hits_as_json_with_explanations(run):
    (hit,) = json.loads(run("search", "faq", "환불 받나요", "--threshold", 0.5, "--explain", "--json").out)
    assert (hit["position"], hit["record"]) == (0, {"번호": "1", "답변": "고객센터로 연락"})
    assert hit["explanation"]["score"] == pytest.approx(hit["score"])


def test_a_file_of_queries_keeps_every_row(run):
    Path("asked.csv").write_text("id,text\n7,환불 받나요\n8,전혀 다른 말\n9,\n", encoding="utf-8")
    assert run("search", "faq", "--queries", "asked.csv", "--threshold", 0.5, "--out", "hits.csv").status == 0
    rows = list(csv.DictReader(Path("hits.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["id"], row["hit_답변"]) for row in rows] == [("7", "고객센터로 연락"), ("8", ""), ("9", "")]


def test_adding_and_removing(run):
    Path("more.csv").write_text("text\n영수증 재발급 방법\n", encoding="utf-8")
    assert json.loads(run("index", "more.csv", "--out", "faq", "--add", "--json").out)["texts"] == 3
    assert run("index", "faq", "--out", "faq", "--remove", 0).status == 0
    assert [hit["position"] for hit in json.loads(run("search", "faq", "영수증", "--json").out)] == [2, 1]


def test_an_index_of_a_named_model_needs_no_option(samesay_command):
    Path("faq.csv").write_bytes(FAQ.encode("utf-16"))
    samesay_command("index", "faq.csv", "--text", "질문", "--out", "faq", "--model", "structure")
    assert samesay_command("search", "faq", "환불 어떻게 받나요").out.startswith("1.0000  환불")
    assert (
        "was built with the model 'structure'"
        in samesay_command("search", "faq", "환불", "--method", "greedy").err
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "typo", "환불"], "typo is not a saved 'index': no such folder"),
        (["search", "faq"], "either one query"),
        (["search", "faq", "환불", "--threshold", "80"], "from 0 to 1"),
        (["index", "typo.csv", "--out", "new"], "typo.csv"),
        (["index", "faq.csv", "--out", "faq.csv"], "it is a file"),
        (["index", "faq", "--out", "faq", "--remove", "9"], "position 9"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    result = run(*arguments)
    assert result.status and message in result.err
