"""The two texts as rows of boxes, with a curve for each link: an SVG that needs no script or font."""

from bisect import bisect_left
from dataclasses import dataclass
from html import escape

from rich.cells import cell_len

from samesay.drawing.pieces import SIDES, Explained, Piece, cut, numbered_links
from samesay.drawing.printable import printable
from samesay.spans import Span

COLOURS = 8
MAX_WIDTH = 6_000
"""Wider than this, in pixels, curves are too flat to follow and the diagram is left out."""

_CELL = 8.6  # Half the width of a Hangul syllable, and a little over that of an average letter.
_PADDING, _GAP, _MARGIN = 9, 7, 4
_BOX_HEIGHT, _SPAN = 36, 132
_TOP, _BOTTOM = _MARGIN, _MARGIN + _BOX_HEIGHT + _SPAN


@dataclass
class _Box:
    piece: Piece
    text: str
    x: float
    width: float


def colour_class(number: int) -> str:
    return f"c{(number - 1) % COLOURS}"


def safe(text: str) -> str:
    """Users' text as HTML."""
    return escape(printable(text))


def link_diagram(explanation: Explained) -> str:
    rows = [_lay_out(cut(explanation, side)) for side in SIDES]
    widths = [row[-1].x + row[-1].width if row else 0 for row in rows]
    width = max(widths) + 2 * _MARGIN
    if not all(rows) or width > MAX_WIDTH:
        return ""
    for row, own in zip(rows, widths, strict=True):
        for box in row:
            box.x += (width - own) / 2

    shapes = []
    for number, link in sorted(numbered_links(explanation), key=lambda entry: entry[1].score):
        (a, a_end), (b, b_end) = _extent(rows[0], link.left), _extent(rows[1], link.right)
        x1, y1, x2, y2 = (a + a_end) / 2, _TOP + _BOX_HEIGHT + 5, (b + b_end) / 2, _BOTTOM - 5
        middle, strength = (y1 + y2) / 2, min(max(link.score, 0), 1)
        shapes.append(
            f'<g class="link {colour_class(number)}" opacity="{0.35 + 0.6 * strength:.2f}">'
            f"<title>{number}. {safe(link.left.text)} – {safe(link.right.text)}: {link.score:.2f}</title>"
            f'<path d="M{a:.0f} {y1}H{a_end:.0f}M{b:.0f} {y2}H{b_end:.0f}" stroke-width="2"/>'
            f'<path d="M{x1:.0f} {y1}C{x1:.0f} {middle} {x2:.0f} {middle} {x2:.0f} {y2}" '
            f'stroke-width="{1 + 4.5 * strength**2:.1f}"/></g>'
        )
    shapes += [_draw(box, y) for row, y in zip(rows, (_TOP, _BOTTOM), strict=True) for box in row]
    return (
        f'<svg role="img" aria-label="Links between the two texts, as listed in the table" '
        f'viewBox="0 0 {width:.0f} {_BOTTOM + _BOX_HEIGHT + _MARGIN}" '
        f'style="max-width:{width * 1.15:.0f}px;min-width:{width * 0.7:.0f}px">{"".join(shapes)}</svg>'
    )


def _lay_out(pieces: list[Piece]) -> list[_Box]:
    boxes, x = [], 0.0
    for piece in pieces:
        if text := " ".join(piece.text.split()):
            broad = sum(letter in "mw@%" or letter.isupper() for letter in text)
            boxes.append(_Box(piece, text, x, (cell_len(text) + 0.45 * broad) * _CELL + 2 * _PADDING))
            x += boxes[-1].width + _GAP
    return boxes


def _extent(row: list[_Box], span: Span) -> tuple[float, float]:
    """From where to where a span's boxes reach, less their rounded corners."""
    first, stop = (bisect_left(row, edge, key=lambda box: box.piece.start) for edge in (span.start, span.end))
    last = row[stop - 1]
    return row[min(first, stop - 1)].x + 6, last.x + last.width - 6


def _draw(box: _Box, y: int) -> str:
    piece = box.piece
    kind = "unmatched" if piece.unmatched else colour_class(piece.strongest) if piece.strongest else "plain"
    return (
        f'<g class="box {kind}"><rect x="{box.x:.0f}" y="{y}" width="{box.width:.0f}" height="{_BOX_HEIGHT}" '
        f'rx="8"/><text x="{box.x + box.width / 2:.0f}" y="{y + 24}">{safe(box.text)}</text></g>'
    )
