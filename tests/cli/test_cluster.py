import json
from pathlib import Path

import pytest

POSTS = "id;글;cluster\n1;배송 언제 와요;x\n2;=환불 해 주세요;y\n3;배송 언제 오나요;z\n4;배송 언제;w\n"


@pytest.fixture
def run(toy, samesay_command):
    Path("posts.csv").write_text(POSTS, encoding="utf-8")
    return lambda *arguments: samesay_command("cluster", "posts.csv", *arguments)


def test_rows_keep_their_order_and_columns_and_get_a_page(run):
    assert run("--clusters", 2, "--out", "out.csv", "--html", "out.html").status == 0
    lines = Path("out.csv").read_text(encoding="utf-8").splitlines()
    assert lines[0] == "\ufeffid,글,cluster,samesay_cluster,cluster_size,representative,score,keywords"
    assert lines[1].replace('"', "").startswith("1,배송 언제 와요,x,0,3,배송 언제,0.8165,배송")
    assert not any(cell.startswith("=") for cell in lines[2].split(","))
    assert "4 texts in 2 clusters" in Path("out.html").read_text(encoding="utf-8")


def test_a_threshold_and_json(run):
    assert [row["samesay_cluster"] for row in json.loads(run("--threshold", 0.7, "--json").out)] == [
        0,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--clusters", 9], "4 different texts"), (["--html", "posts.csv"], "it is the input")],
)
def test_mistakes_are_named_before_any_work(run, toy, arguments, message):
    assert message in run(*arguments).err and not toy.loads
