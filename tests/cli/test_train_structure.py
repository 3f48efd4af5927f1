import json
from pathlib import Path

import pytest

LINES = [
    f"{who} {does}, {how}"
    for who in ("the cat", "a dog", "고양이가")
    for does in ("sleeps", "eats")
    for how in ("I think", "요즘 자주")
] * 40


def test_a_text_file_and_a_table_train_the_same_model(samesay_command):
    Path("lines.txt").write_text("\n".join(LINES), encoding="utf-8")
    Path("table.tsv").write_text(
        "id\tbody\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(LINES)), encoding="cp949"
    )
    digests = []
    for file in ("lines.txt", "table.tsv"):
        result = samesay_command("train", "structure", file, "--out", "model", "--threads", 1, "--json")
        assert (result.status, json.loads(result.out)["texts"]) == (0, len(LINES))
        digests.append(json.loads(Path("model/samesay.json").read_text())["details"]["digest"])
    assert digests[0] == digests[1]
    explained = samesay_command("explain", "the cat sleeps", "the cat eats", "--model", "model", "--json")
    assert json.loads(explained.out)["links"][0]["left"]["text"].startswith("the cat")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lines.txt", "typo.txt", "--out", "model"], "typo.txt"),
        (["lines.txt", "--out", "lines.txt"], "it is a file"),
        (["lines.txt", "--out", "model", "--window", 0], "`window` must be from 1 to 50"),
        (["lines.txt", "--out", "model", "--least-count", 9999], "too small"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(samesay_command, arguments, message):
    Path("lines.txt").write_text("\n".join(LINES), encoding="utf-8")
    result = samesay_command("train", "structure", *arguments)
    assert result.status != 0 and message in result.err
    assert not Path("model").exists()
