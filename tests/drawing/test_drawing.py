import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from samesay.cli.console import say_json
from samesay.drawing.pieces import cut
from samesay.explanation import Explanation
from samesay.spans import Difference, Link, Span

HOSTILE = (
    '<script>alert(1)</script> "><img/src=x> [bold]:smile:[/] \x1b]0;x\x07 \x9b2J \u202eabc </title>&amp;'
)


def explained(left, right, links):
    """`links` pairs ranges of words, as (first, last) on each side."""
    texts = {"left": left, "right": right}
    words = {side: [word.span() for word in re.finditer(r"\S+", text)] for side, text in texts.items()}

    def span(side, first, last):
        start, end = words[side][first][0], words[side][last][1]
        return Span(start, end, texts[side][start:end], side)

    found = [
        Link(span("left", *ours), span("right", *theirs), 0.9 - at / 10, {"order": -0.1})
        for at, (ours, theirs) in enumerate(links)
    ]
    unmatched = [
        span(side, at, at)
        for index, side in enumerate(texts)
        for at in range(len(words[side]))
        if not any(link[index][0] <= at <= link[index][1] for link in links)
    ]
    return Explanation(left, right, 0.7, {"words": 0.8, "negation": -0.1}, found, unmatched)


def parsed(html):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(html)
    return tags, "".join(texts)


def test_differences_are_shown_as_text_and_a_long_list_is_cut():
    found = [Difference("word", None, None, f"{HOSTILE} {at}") for at in range(12)]
    explanation = replace(explained("a", "b", []), differences=found)
    tags, text = parsed(explanation.to_html())
    assert [tag for tag, _ in tags].count("li") == 9 and "<script>alert(1)" in text and "And 4 more" in text
    assert str(explanation).count("≠ ") == 9 and "\x1b" not in str(explanation)
    assert explanation.to_dict()["differences"][0]["kind"] == "word"
    assert explanation.to_columns() == {"left": ["a", None], "right": [None, "b"], "score": [None, None]}


def test_plain_text_shows_all_that_colour_would():
    text = str(
        explained(
            "주차가 안 됩니다", "You can park here", [((0, 0), (2, 3)), ((2, 2), (1, 1)), ((0, 0), (1, 1))]
        )
    )
    assert text.splitlines() == [
        "A  주차가¹˒² [안] 됩니다³",
        "B  [You] can¹˒³ park here²",
        "",
        "Score  0.7000",
        "      +0.8000  words",
        "      −0.1000  negation",
        "",
        "1  주차가 ━━━━━━━··· can        0.70  order −0.10",
        "2  주차가 ━━━━━━━━━· park here  0.90  order −0.10",
        "3  됩니다 ━━━━━━━━·· can        0.80  order −0.10",
        "",
        "Unmatched in A: [안]",
        "Unmatched in B: [You]",
    ]


def test_users_text_cannot_act_on_a_terminal():
    console = Console(
        file=io.StringIO(), force_terminal=True, color_system="standard", no_color=False, width=300
    )
    console.print(explained(HOSTILE, HOSTILE, [((0, 3), (2, 5))]))
    plain, colours = re.subn(r"\x1b\[[\d;]+m", "", console.file.getvalue())
    assert colours
    assert "[bold]:smile:[/]" in plain
    assert not re.search("[\x1b\x07\x9b\u202e]", plain)


def test_users_text_stays_text_in_a_page_that_loads_nothing():
    explanation = explained(HOSTILE, HOSTILE, [((0, 1), (6, 6))])
    for html in (explanation.to_html(), explanation._repr_html_()):
        tags, text = parsed(html)
        assert not {"script", "img", "link"} & {tag for tag, _ in tags}
        assert not any({"src", "href"} & set(attributes) for _, attributes in tags)
        assert "<script>alert(1)</script>" in text
        assert "</title>&amp;" in text


def test_the_page_draws_each_link_and_marks_unmatched_words():
    tags, _ = parsed(explained("a b c", "d e", [((0, 1), (0, 0)), ((0, 0), (1, 1))]).to_html())
    kinds = [attributes["class"].split() for tag, attributes in tags if tag == "g"]
    assert sum("link" in kind for kind in kinds) == 2
    assert kinds.count(["box", "unmatched"]) == 1


def test_a_long_text_is_shown_whole_without_the_diagram():
    tags, text = parsed(explained("word " * 3_000 + "승인", "b", [((0, 0), (0, 0))]).to_html())
    assert "승인" in text
    assert "svg" not in dict(tags)


RANGES = st.tuples(st.integers(0, 4), st.integers(0, 4)).map(sorted)


@given(st.lists(st.tuples(RANGES, RANGES), max_size=6))
def test_overlapping_links_lose_no_text(links):
    explanation = explained(" 가 나\n다  라 마", "a b c d e ", links)
    for side in ("left", "right"):
        pieces = cut(explanation, side)
        assert "".join(piece.text for piece in pieces) == getattr(explanation, side)
        assert sorted(number for piece in pieces for number in piece.ending) == list(range(1, len(links) + 1))
    assert explanation.to_html().count('<g class="link') == len(links)


def test_printed_json_keeps_its_value_and_cannot_act_on_a_terminal(capsys):
    say_json(value := {"text": "가\x9b2J\u202e\x1b"})
    printed = capsys.readouterr().out
    assert json.loads(printed) == value and printed.strip().isprintable() and "가" in printed
