"""An index's evaluation, as text for a terminal."""

from samesay.drawing.printable import printable
from samesay.tasks.index_evaluation import IndexEvaluation

_SHOWN = range(30, 91, 10)
_CONFUSIONS_SHOWN = 5


def index_report(result: IndexEvaluation) -> str:
    total, without, best = len(result.ranks), result.ranks.count(None), result.recommended
    lines = [f"{total:,} queries: {total - without:,} have a right entry, and {without:,} have none.", ""]
    if result.top_hit is not None:
        lines += [f"Top hit         {result.top_hit:.1%}", f"{f'Recall at {result.k}':16}{result.recall:.1%}"]
    if result.auc is not None:
        lines.append(f'"No entry" AUC  {result.auc:.3f}')
    lines += [
        "",
        f"Recommended threshold: {best.threshold:.2f}",
        f"It costs {best.lost:,} of {best.right + best.lost:,} right answers, "
        f"and spares {best.refused:,} of {best.wrong + best.refused:,} wrong ones.",
    ]
    if not without:
        lines.append("Add queries that no entry fits: without them, this threshold is likely too low.")
    lines += ["", "Threshold  Right answers  Wrong answers  No answer"]
    for outcome in sorted({best, *(result.outcomes[at] for at in _SHOWN)}, key=lambda it: it.threshold):
        counts = f"{outcome.right:15,}{outcome.wrong:15,}{outcome.lost + outcome.refused:11,}"
        lines.append(f"{outcome.threshold:9.2f}{counts}{'  ←' * (outcome == best)}")
    if result.confusions:
        lines += ["", "Most confused (the right entry → the top hit)"]
    for found in result.confusions[:_CONFUSIONS_SHOWN]:
        lines.append(printable(f"{found.count:4,}×  {found.expected:.80} → {found.found:.80}"))
        lines.append(printable(f"       as for: {found.query:.160}"))
    return "\n".join(lines)
