"""An explanation as HTML that loads nothing and runs nothing."""

from importlib.resources import files

from samesay.drawing.diagram import colour_class, link_diagram, safe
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
from samesay.spans import Side


def explanation_page(explanation: Explained) -> str:
    """A whole page."""
    title = f"{explanation.score:.2f}: {explanation.left[:60]} | {explanation.right[:60]}"
    return whole_page(title, explanation_fragment(explanation))


def base_style() -> str:
    """The CSS of a `.samesay` element and of what is inside it."""
    return files(__package__).joinpath("explanation.css").read_text(encoding="utf-8")


def whole_page(title: str, body: str, style: str = "") -> str:
    """A page that may load and run nothing. `title` is plain text, `body` is HTML and `style` is CSS."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{safe(title)}</title>
<style>body {{ margin: 0; padding: clamp(8px, 4vw, 40px); background: #8881; }}
body > .samesay {{ margin: auto; }}
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""


def explanation_fragment(explanation: Explained) -> str:
    """One element, with styles that reach nothing outside it, for a notebook or another page."""
    diagram = link_diagram(explanation)
    # Notebooks would typeset what lies between dollar signs, but for the two `ignore` classes.
    return f"""<div class="samesay tex2jax_ignore mathjax_ignore">
<style>{base_style()}</style>
<div class="top">
<div class="score"><b>{explanation.score:.4f}</b>{_bar(explanation.score)}
<small>similarity, 0 to 1</small></div>
<div class="texts">{"".join(_marked(explanation, side) for side in SIDES)}</div>
</div>
{_frame(explanation)}{_differences(explanation)}
{f'<div class="diagram" tabindex="0">{diagram}</div>' if diagram else ""}
<p class="key">Words that share a number are linked{", and thicker curves are closer" if diagram else ""}.
<span class="unmatched">Dashed</span> words have no match.</p>
<div class="tables">{_links(explanation)}{_parts(explanation)}</div>
</div>"""


def _marked(explanation: Explained, side: Side) -> str:
    marks = []
    for piece in cut(explanation, side):
        text = safe(piece.text)
        if piece.unmatched:
            text = f'<span class="unmatched" title="No match">{text}</span>'
        elif piece.strongest:
            text = f'<span class="linked {colour_class(piece.strongest)}">{text}</span>'
        marks.append(f"{text}<sup>{','.join(map(str, piece.ending))}</sup>" if piece.ending else text)
    return f'<p><b>{SIDES[side]}</b><span dir="auto">{"".join(marks)}</span></p>'


def _frame(explanation: Explained) -> str:
    line = safe(frame_line(explanation))
    return f'<p class="key">Shared frame: <b dir="auto">{line}</b></p>' if line else ""


def _differences(explanation: Explained) -> str:
    items = "".join(f"<li>{safe(line)}</li>" for line in difference_lines(explanation))
    return f'<ul class="differences" aria-label="What differs">{items}</ul>' if items else ""


def _bar(value: float) -> str:
    sign = " penalty" if value < 0 else ""
    return f'<span class="bar{sign}"><span style="width:{min(abs(value), 1):.1%}"></span></span>'


def _parts(explanation: Explained) -> str:
    rows = "".join(
        f'<tr><td>{safe(name)}</td><td>{_bar(share)}</td><td class="number">{signed(share)}</td></tr>'
        for name, share in explanation.parts.items()
    )
    return (
        '<div class="parts"><table><thead><tr><th colspan="3">What makes the score</th></tr></thead>'
        f'<tbody>{rows}</tbody><tfoot><tr><td colspan="2">Score</td>'
        f'<td class="number">{explanation.score:.4f}</td></tr></tfoot></table></div>'
    )


def _links(explanation: Explained) -> str:
    if not explanation.links:
        return ""
    rows = []
    for number, link in numbered_links(explanation):
        rows.append(
            f'<tr class="{colour_class(number)}"><td><span class="tag">{number}</span></td>'
            f"<td>{safe(link.left.text)}</td><td>{safe(link.right.text)}</td>"
            f'<td class="number">{_bar(link.score)} {link.score:.2f}</td></tr>'
        )
        if shares := ", ".join(f"<span>{safe(share)}</span>" for share in link_shares(link)):
            rows.append(f'<tr class="shares"><td></td><td colspan="3">{shares}</td></tr>')
    return (
        '<div class="links"><table><thead><tr><th>Link</th><th>A</th><th>B</th><th class="number">Match</th>'
        f"</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )
