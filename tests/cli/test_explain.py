import json
from pathlib import Path


def test_explain_prints_links_and_writes_a_page(samesay_command, toy):
    done = samesay_command("explain", "주차가 됩니다", "주차가 안 됩니다", "--html", "why.html")
    assert "B  주차가¹ [안] 됩니다²" in done.out
    assert (
        Path("why.html").read_text(encoding="utf-8")
        == toy.explain("주차가 됩니다", "주차가 안 됩니다").to_html()
    )


def test_json_spans_point_into_the_texts_as_given(samesay_command, toy):
    found = json.loads(samesay_command("explain", "  reset my pin", "my pin", "--json").out)
    spans = [link["left"] for link in found["links"]]
    assert [found["left"][span["start"] : span["end"]] for span in spans] == ["my", "pin"]


def test_an_empty_text_is_explained(samesay_command, toy):
    done = samesay_command("explain", "", "창문을 닫아 주세요", "--html", "why.html")
    assert (done.status, "Score  0.0000" in done.out) == (0, True)
