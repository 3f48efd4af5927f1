"""A FAQ with answers, `match` and `compare`, from files to results."""

import csv
import json
from pathlib import Path

import pytest


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def run(toy, samesay_command):
    files = {
        "faq.csv": "id,질문,답변,매장\nA,결제 수단 안내,카드 와 카카오페이 됩니다,서울\n"
        "B,배송 기간 안내,이틀 걸립니다,부산\n",
        "asked.csv": "no,문의,정답\n1,카카오페이 됩니다,A\n2,배송 기간,B\n3,오늘 날씨,\n",
        "ours.csv": "name,size\nacme big black phone,128GB\nacme big red phone case,5 inch\ngarden hose,9m\n",
        "theirs.csv": "sku,name,size\nx,acme big red phone case,6 inch\ny,acme big black phone,128 GB\n",
        "old.txt": "We open at nine. Refunds take 3 days in all.",
        "new.md": "We open at **nine**. Refunds take 5 days in all.\n\nDogs welcome.",
    }
    for name, content in files.items():
        Path(name).write_text(content, encoding="utf-8")
    assert (
        samesay_command("index", "faq.csv", "--text", "질문", "--answer", "답변", "--out", "faq").status == 0
    )
    return lambda *arguments: samesay_command(*arguments, "--model", "toy")


def test_an_answer_is_found_and_filtered(run):
    assert (
        "결제 수단 안내  [0]\n        → 카드 와 카카오페이 됩니다"
        in run("search", "faq", "카카오페이", "-k", 1).out
    )
    hits = json.loads(run("search", "faq", "카카오페이", "--where", "매장=부산", "--json").out)
    assert [hit["record"]["id"] for hit in hits] == ["B"]


def test_an_index_is_graded(run):
    assert (
        "Recommended threshold" in run("evaluate", "asked.csv", "--index", "faq", "--out", "graded.csv").out
    )
    assert [row["result"] for row in rows_of("graded.csv")] == ["right", "right", "refused"]
    found = json.loads(run("evaluate", "asked.csv", "--index", "faq", "--json").out)
    assert (found["by"], found["top_hit"], found["auc"]) == ("id", 1, 1)


def test_two_tables_are_joined_and_the_rest_listed_apart(run):
    assert (
        run("match", "ours.csv", "theirs.csv", "--on", "name", "--on", "size", "--out", "both.csv").status
        == 0
    )
    assert [(row["status"], row["match_sku"]) for row in rows_of("both.csv")] == [
        ("matched", "y"),
        ("doubtful", ""),
        ("unmatched", ""),
    ]
    assert [(row["doubt"], row["match_sku"]) for row in rows_of("both.doubtful.csv")] == [
        ("numbers differ", "x")
    ]
    assert [(row["table"], row["row"]) for row in rows_of("both.unmatched.csv")] == [
        ("left", "4"),
        ("right", "2"),
    ]


def test_two_documents_are_compared(run):
    out = run("compare", "old.txt", "new.md").out
    assert "  - Refunds take 3 days in all.\n  + Refunds take 5 days in all.\nadded\n  + Dogs welcome." in out
    result = run("compare", "old.txt", "new.md", "--html", "page.html", "--out", "changes.csv", "--json")
    assert json.loads(result.out)["counts"]["changed"] == 1 and Path("page.html").exists()
    assert [row["kind"] for row in rows_of("changes.csv")] == ["same", "changed", "added"]
    assert "samesay compare" in run("score", "old.txt", "new.md").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["index", "faq.csv", "--text", "질문", "--text", "답변", "--out", "new"], "use --answer"),
        (["index", "faq.csv", "--answer", "답", "--out", "new"], "답"),
        (["search", "faq", "x", "--where", "지점=서울"], "no column '지점'"),
        (["search", "faq", "x", "--where", "서울"], "COLUMN=VALUE"),
        (["evaluate", "ours.csv", "--index", "faq"], "--label"),
        (["evaluate", "asked.csv", "--label", "정답"], "go with --index"),
        (["match", "ours.csv", "theirs.csv", "--on", "sku"], "ours.csv"),
        (["compare", "old.txt", "typo.txt"], "typo.txt"),
        (["compare", "old.txt", "new.md", "--html", "old.txt"], "it is the input"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    result = run(*arguments)
    assert result.status and message in result.err
