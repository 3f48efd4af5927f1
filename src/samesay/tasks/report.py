"""Clusters as a page to browse, which loads nothing and runs nothing."""

from collections.abc import Sequence

from samesay.drawing.diagram import safe
from samesay.drawing.page import base_style, whole_page
from samesay.files.cells import as_text
from samesay.files.table import Table
from samesay.tasks.clustering import Clustering

MOST_ROWS, MOST_CLUSTERS = 20_000, 2_000
_OTHER_COLUMNS, _TEXT_LENGTH, _CELL_LENGTH = 5, 600, 80

_STYLE = """
.samesay h1 { margin: 0; font-size: 24px; }
.samesay .about { margin: 4px 0 20px; color: var(--soft); }
.samesay details { border-top: 1px solid var(--rule); }
.samesay summary { display: grid; grid-template-columns: 44px minmax(0, 1fr) auto; gap: 12px;
  align-items: center; padding: 10px 0; font-size: 16px; cursor: pointer; }
.samesay summary:hover, .samesay details[open] summary { color: var(--hue); }
.samesay summary .size { color: var(--soft); font-size: 14px; white-space: nowrap; }
.samesay summary .size::after { content: " ▸"; }
.samesay details[open] summary .size::after { content: " ▾"; }
.samesay .tables { display: block; margin: 0 0 18px; overflow-x: auto; font-size: 14px; }
.samesay .tables td:nth-child(2) { width: 55%; min-width: 220px; }
"""


def cluster_page(result: Clustering, table: Table | None = None, text: int = 0) -> str:
    """`table` is where the texts came from, in column `text`. Its first other columns are shown too."""
    title = "Clusters" if table is None else f"Clusters of {table.name}"
    if table is None:
        table = Table.from_columns({"text": result.texts})
    members = result.members
    groups = [group for group in members[: -1 if result.outliers else None] if len(group) > 1]
    alone = [position for group in members[len(groups) :] for position in group]
    shown = groups[:MOST_CLUSTERS]
    room = _rows_for_each([*map(len, shown), len(alone)])
    largest = max(map(len, members), default=1)

    def section(mark: str, heading: str, positions: list[int]) -> str:
        bar = f'<span class="bar"><span style="width:{min(len(positions) / largest, 1):.1%}"></span></span>'
        more = f'<p class="about">And {len(positions) - room:,} more.</p>' if len(positions) > room else ""
        return (
            f'<details><summary><span>{mark}</span><span dir="auto">{heading}</span>'
            f'<span class="size">{len(positions):,} {bar}</span></summary>'
            f'<div class="tables">{_rows(result, table, text, positions[:room])}{more}</div></details>\n'
        )

    sections = [
        section(
            f'<span class="tag">{label}</span>',
            f"<strong>{_cut(', '.join(result.keywords[label]), 200)}</strong><br>"
            + (_cut(result.texts[group[0]], 200).strip() or "(empty)"),
            group,
        )
        for label, group in enumerate(shown)
    ]
    if len(groups) > len(shown):
        sections.append(f'<p class="about">And {len(groups) - len(shown):,} smaller clusters.</p>')
    if alone:
        sections.append(section("", "<i>Texts that fit nowhere</i>", alone))
    body = (
        f'<div class="samesay"><h1>{safe(title)}</h1><p class="about">{len(result.labels):,} texts in '
        f"{len(members) - bool(result.outliers):,} clusters, the largest first. Each is headed by its "
        "keywords and its most typical text: open it "
        f"to see the others, with their scores against that one.</p>\n{''.join(sections)}</div>"
    )
    return whole_page(title, body, base_style() + _STYLE)


def _rows_for_each(sizes: Sequence[int]) -> int:
    """The most rows that any one section may show, so that small ones are whole."""
    left = MOST_ROWS
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > left:
            return left // (len(sizes) - done)
        left -= size
    return MOST_ROWS


def _rows(result: Clustering, table: Table, text: int, positions: list[int]) -> str:
    others = [column for column in range(len(table.columns)) if column != text][:_OTHER_COLUMNS]
    keys = table.keys
    head = "".join(f"<th>{_cut(keys[column], _CELL_LENGTH)}</th>" for column in [text, *others])
    rows = "".join(
        f'<tr><td class="number">{table.numbers[at]}</td>'
        f'<td dir="auto">{_cut(result.texts[at], _TEXT_LENGTH)}</td>'
        + "".join(f"<td>{_cut(as_text(table.rows[at][column]), _CELL_LENGTH)}</td>" for column in others)
        + f'<td class="number">{result.scores[at]:.2f}</td></tr>'
        for at in positions
    )
    return f'<table><tr><th class="number">Row</th>{head}<th class="number">Score</th></tr>{rows}</table>'


def _cut(text: str, length: int) -> str:
    return safe(text if len(text) <= length else text[:length] + "…")
