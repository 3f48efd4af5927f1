import json
from pathlib import Path

import pytest
from scipy import stats

RATED = "Rated pairs\n\ntext1;text2;rating\na b;a b;5\na b;a c;2,5\na b;c d;4,5\na b c;a b d;3\n"


def test_korsts_gives_the_correlations_that_scipy_does(samesay_command, toy, data):
    path = data / "korsts" / "sts-test.tsv"
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    scores, ratings = (
        toy.score([row[5] for row in rows], [row[6] for row in rows]),
        [float(row[4]) for row in rows],
    )
    found = json.loads(samesay_command("evaluate", path, "--json").out)
    assert found["pairs"] == 1_379
    assert found["pearson"] == pytest.approx(stats.pearsonr(scores, ratings)[0], abs=1e-6)
    assert found["spearman"] == pytest.approx(stats.spearmanr(scores, ratings)[0])


def test_the_report_sets_scores_side_by_side_and_names_the_worst_row(samesay_command, toy):
    lines = samesay_command("evaluate", "-", "--worst", 1, stdin=RATED.encode()).out.splitlines()
    assert [line.split()[0] for line in lines[3:6]] == ["sentence", "alignment", "hybrid"]
    assert lines[-3:] == ["Row 6: rated 4.5 (0.90), scored 0.00", "  a b", "  c d"]


def test_a_row_of_totals_is_refused(samesay_command, toy):
    done = samesay_command("evaluate", "-", stdin=f"{RATED}Total;;15\n".encode())
    assert "standard input, row 8, column 'text2': the text is missing" in done.err


@pytest.mark.parametrize(
    ("content", "name", "start"),
    [(RATED, "a.png", b"\x89PNG"), ("a b,a b,yes\na b,c d,no", "a.svg", b"<?xml")],
)
def test_plot(samesay_command, toy, content, name, start):
    assert samesay_command("evaluate", "-", "--plot", name, stdin=content.encode()).status == 0
    assert Path(name).read_bytes().startswith(start)


def test_a_plot_that_cannot_be_drawn_is_refused_before_the_work(samesay_command, toy, monkeypatch):
    assert "what format" in samesay_command("evaluate", "-", "--plot", "a.doc", stdin=RATED.encode()).err
    monkeypatch.setattr("samesay.errors.find_spec", lambda module: None)
    assert '".[plot]"' in samesay_command("evaluate", "-", "--plot", "a.png", stdin=RATED.encode()).err
    assert toy.loads == []
