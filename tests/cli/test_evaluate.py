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


def test_unrated_rows_are_skipped_only_when_asked(samesay_command, toy):
    content = f"{RATED}a b;a d;\nc d;c e;N/A\n".encode()
    assert (
        "row 8, column 'rating': the rating is missing" in samesay_command("evaluate", "-", stdin=content).err
    )
    done = samesay_command("evaluate", "-", "--skip-unrated", "--json", stdin=content)
    assert json.loads(done.out)["pairs"] == 4
    assert "Skipping 2 of 6 rows" in done.err


@pytest.mark.parametrize("same", [0, 1])
def test_reversed_labels_are_pointed_out(samesay_command, toy, same):
    content = "text1,text2,label\n" + f"a b,a b c,{same}\na b,d e,{1 - same}\n" * 5
    assert ("look reversed" in samesay_command("evaluate", "-", stdin=content.encode()).out) == (same == 0)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize("name", ["human", "label", "score", "평가자 평균"])
def test_a_model_is_never_graded_against_its_own_scores(samesay_command, toy, name, suffix):
    rows = ["a b c,a b,1", "a b c,a d e,5", "a b,a c d,2", "a b c d e,a b,4.5"]
    Path("in.csv").write_text("\n".join([f"text1,text2,{name}", *rows]), encoding="utf-8")
    samesay_command("score", "--pairs", "in.csv", "--out", f"scored{suffix}")
    assert f"against '{name}'" in samesay_command("evaluate", f"scored{suffix}").err


def test_scores_that_may_be_ours_are_not_taken_on_their_name(samesay_command, toy):
    rounded = b"text1,text2,human,score\na b,a c,4,0.5\na b,d e,1,0.1\n"
    assert "Choose with --rating" in samesay_command("evaluate", "-", stdin=rounded).err
    alone = b"text1,text2,score\na b,a c,0.5123457\na b,d e,0.1098765\n"
    assert "cannot find the ratings" in samesay_command("evaluate", "-", stdin=alone).err
