"""An explanation in a terminal. Numbers and brackets say all that the colours say."""

from rich.cells import cell_len
from rich.text import Text

from samesay.drawing.pieces import (
    SIDES,
    Explained,
    cut,
    difference_lines,
    frame_line,
    link_shares,
    numbered_links,
    signed,
)
from samesay.drawing.printable import printable
from samesay.spans import Side

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "bright_cyan", "bright_green", "bright_magenta")
_UNMATCHED = "bold red"
_RAISED = str.maketrans("0123456789,", "⁰¹²³⁴⁵⁶⁷⁸⁹˒")
_BAR_CELLS = 10
_WIDEST_PADDING = 36


def explanation_renderable(explanation: Explained) -> Text:
    """Styled text for rich. Nothing in the two texts is read as markup or as an escape code."""
    blocks = [
        [_marked(explanation, side) for side in SIDES],
        [Text.assemble(("Frame  ", "bold"), printable(frame_line(explanation)))] if explanation.frame else [],
        _score(explanation),
        [Text.assemble(("≠ ", _UNMATCHED), printable(line)) for line in difference_lines(explanation)],
        _links(explanation),
        _unmatched(explanation),
    ]
    return Text("\n\n").join(Text("\n").join(lines) for lines in blocks if lines)


def explanation_text(explanation: Explained) -> str:
    """The same without colour."""
    return explanation_renderable(explanation).plain


def _colour(number: int) -> str:
    return _COLOURS[(number - 1) % len(_COLOURS)]


def _marked(explanation: Explained, side: Side) -> Text:
    line = Text.assemble((SIDES[side], "bold"), "  ")
    for piece in cut(explanation, side):
        text = printable(piece.text)
        if piece.unmatched:
            line.append(f"[{text}]", _UNMATCHED)
        else:
            line.append(text, _colour(piece.strongest) if piece.strongest else None)
        line.append(",".join(map(str, piece.ending)).translate(_RAISED), "dim")
    return line


def _score(explanation: Explained) -> list[Text]:
    parts = explanation.parts.items()
    return [
        Text(f"Score  {explanation.score:.4f}", "bold"),
        *(Text(f"      {signed(share)}  {printable(name)}") for name, share in parts),
    ]


def _links(explanation: Explained) -> list[Text]:
    links = numbered_links(explanation)
    lefts = [printable(link.left.text) for _, link in links]
    rights = [printable(link.right.text) for _, link in links]
    left_width, right_width = (
        min(max(map(cell_len, side), default=0), _WIDEST_PADDING) for side in (lefts, rights)
    )
    lines = []
    for (number, link), left, right in zip(links, lefts, rights, strict=True):
        filled = round(min(max(link.score, 0), 1) * _BAR_CELLS)
        line = Text.assemble(
            (f"{number:>{len(str(len(links)))}}  ", "dim"),
            " " * (left_width - cell_len(left)),
            (f"{left} {'━' * filled}", _colour(number)),
            ("·" * (_BAR_CELLS - filled), "dim"),
            (f" {right}", _colour(number)),
            " " * (right_width - cell_len(right)),
            f"  {link.score:.2f}",
        )
        if shares := link_shares(link):
            line.append(f"  {', '.join(map(printable, shares))}", "dim")
        lines.append(line)
    return lines


def _unmatched(explanation: Explained) -> list[Text]:
    lines = []
    for side, letter in SIDES.items():
        if words := [f"[{printable(span.text)}]" for span in explanation.unmatched if span.side == side]:
            lines.append(Text.assemble(f"Unmatched in {letter}: ", (" ".join(words), _UNMATCHED)))
    return lines
