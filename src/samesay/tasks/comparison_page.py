"""Two documents side by side, as a page that loads nothing and runs nothing."""

from difflib import SequenceMatcher
from itertools import pairwise

from samesay.drawing.diagram import safe
from samesay.drawing.page import base_style, whole_page
from samesay.tasks.documents import Change, Comparison
from samesay.text import word_spans

_MOST_WORDS_MARKED = 500

_STYLE = """
.samesay { max-width: 1280px; }
.samesay h1 { margin: 0; font-size: 22px; }
.samesay .about { margin: 8px 0 20px; color: var(--soft); }
.samesay table { table-layout: fixed; }
.samesay th, .samesay td { padding: 7px 10px; border-top: 1px solid var(--rule); text-align: left;
  vertical-align: top; }
.samesay th:first-child { width: 104px; }
.samesay .tag { margin: 0 4px 2px 0; padding: 0 9px; }
.samesay .same { --hue: #6b7a99; color: var(--soft); } .samesay .reworded { --hue: #2f6fde; }
.samesay .changed { --hue: #c27a00; } .samesay .moved { --hue: #8d5be0; }
.samesay .added { --hue: #0e9273; } .samesay .dropped { --hue: #c2362b; }
.samesay mark { border-radius: 3px; background: color-mix(in srgb, var(--hue) 20%, transparent);
  color: inherit; }
.samesay td small { display: block; color: var(--hue); font-weight: 600; }
"""


def comparison_page(comparison: Comparison, left_name: str = "Left", right_name: str = "Right") -> str:
    """The page of a comparison. The names head the two columns."""
    title = f"{left_name} and {right_name}"
    counts = " ".join(_tag(kind, f"{count:,} {kind}") for kind, count in comparison.counts.items() if count)
    body = (
        f'<div class="samesay"><h1>{safe(title)}</h1><p class="about">{counts} Precision '
        f"{comparison.precision:.2f}, recall {comparison.recall:.2f}.</p><table>\n"
        f"<tr><th></th><th>{safe(left_name)}</th><th>{safe(right_name)}</th></tr>\n"
        f"{''.join(map(_row, comparison.changes))}</table></div>"
    )
    return whole_page(title, body, base_style() + _STYLE)


def _tag(kind: str, text: str) -> str:
    return f'<span class="{kind}"><span class="tag">{text}</span></span>'


def _row(change: Change) -> str:
    link, kind = change.link, change.kind
    left, right = map(_marked, changed_words(change))
    tags = _tag(kind, kind) * (kind != "same") + _tag("moved", "moved") * bool(link and link.moved)
    notes = "".join(f"<small>{safe(str(found))}</small>" for found in link.differences) if link else ""
    cells = f'<td>{tags}</td><td dir="auto">{left}</td><td dir="auto">{right}{notes}</td>'
    return f'<tr class="{kind}">{cells}</tr>\n'


def _marked(pieces: list[str]) -> str:
    return "".join(
        f"<mark>{safe(piece)}</mark>" if at % 2 else safe(piece) for at, piece in enumerate(pieces)
    )


def changed_words(change: Change) -> tuple[list[str], list[str]]:
    """Each side's text in pieces. Every second piece holds words that the other side lacks."""
    left, right = (span.text if span else "" for span in (change.left, change.right))
    spans = word_spans(left), word_spans(right)
    ours, theirs = (
        [text[start:end] for start, end in own] for text, own in zip((left, right), spans, strict=True)
    )
    if ours == theirs or min(len(ours), len(theirs)) > _MOST_WORDS_MARKED:
        return [left], [right]
    edits = [
        edit
        for edit in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        if edit[0] != "equal"
    ]

    def cut(text: str, words: list[tuple[int, int]], runs: list[tuple[int, int]]) -> list[str]:
        edges = [
            edge for first, stop in runs if first < stop for edge in (words[first][0], words[stop - 1][1])
        ]
        return [text[start:end] for start, end in pairwise([0, *edges, len(text)])]

    return cut(left, spans[0], [edit[1:3] for edit in edits]), cut(
        right, spans[1], [edit[3:] for edit in edits]
    )
