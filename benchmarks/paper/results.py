"""From each run's scores to the table and the plot."""

from functools import cache

import numpy as np
from korean import korsts

from samesay.architectures.hybrid import mix
from samesay.evaluation.metrics import pearson, spearman
from samesay.training.alpha import ALPHAS, best_alpha

# Pearson and Spearman alone, then as a hybrid.
PAPER = {
    "lstm": (0.363, 0.345, 0.557, 0.551),
    "cnn-lstm": (0.355, 0.334, 0.556, 0.551),
    "gcnn-gru": (0.604, 0.577, 0.652, 0.640),
    "capsule": (0.621, 0.600, 0.662, 0.653),
    "cross-encoder": (0.839, 0.830, 0.843, 0.834),
}


@cache
def ratings(split):
    return [pair.rating for pair in korsts(split)]


class Run:
    def __init__(self, scores):
        self.scores = scores
        dev, self.test = (
            {name: scores[f"{split} {name}"] for name in ("sentence", "alignment")}
            for split in ("dev", "test")
        )
        self.alpha = best_alpha(dev, ratings("dev"))

    def figures(self, alpha):
        """Pearson and Spearman on the test split."""
        return [metric(mix(self.test, alpha), ratings("test")) for metric in (pearson, spearman)]


def table(runs):
    """Each cell has the paper's value in brackets."""
    lines = [
        "|Model|Runs|Alone, Pearson|Alone, Spearman|Hybrid, Pearson|Hybrid, Spearman|α|Alignment, Spearman|",
        "|---" * 8 + "|",
    ]
    for name, seeds in runs.items():
        alone = _cells([run.figures(1) for run in seeds], PAPER[name][:2])
        lines.append(f"|`{name}`|{len(seeds)}|{alone}|{_hybrid(name, seeds)}|")
    return "\n".join(lines)


def hybrids(runs, alignments):
    """The same networks with another alignment, and α chosen again."""
    lines = ["|Model|Hybrid, Pearson|Hybrid, Spearman|α|Alignment, Spearman|", "|---" * 5 + "|"]
    for name, seeds in runs.items():
        lines.append(f"|`{name}`|{_hybrid(name, [Run(run.scores | alignments) for run in seeds])}|")
    return "\n".join(lines)


def _hybrid(name, seeds):
    alpha, alignment = np.mean([(run.alpha, run.figures(0)[1]) for run in seeds], axis=0)
    cells = _cells([run.figures(run.alpha) for run in seeds], PAPER[name][2:])
    return f"{cells}|{alpha:.2f}|{_figure(alignment)}"


def _cells(figures, published):
    columns = zip(np.transpose(figures), published, strict=True)
    return "|".join(f"{_spread(ours)} ({_figure(theirs)})" for ours, theirs in columns)


def _spread(values):
    return _figure(values.mean()) + (f" ± {_figure(values.std(ddof=1))}" if len(values) > 1 else "")


def _figure(value):
    return f"{value:.3f}".replace("0.", ".")


def draw(runs, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    panel = figure.subplots()
    for name, seeds in runs.items():
        curves = np.array([[run.figures(alpha)[1] for alpha in ALPHAS] for run in seeds])
        (line,) = panel.plot(ALPHAS, curves.mean(0), label=name)
        panel.fill_between(
            ALPHAS, curves.min(0), curves.max(0), color=line.get_color(), alpha=0.15, linewidth=0
        )
        chosen = np.mean([run.alpha for run in seeds])
        panel.plot(chosen, np.interp(chosen, ALPHAS, curves.mean(0)), "o", color=line.get_color())
    panel.set(
        xlim=(0, 1), xlabel="α: 0 is the alignment alone, 1 the network alone", ylabel="Spearman, KorSTS test"
    )
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(axis="y", alpha=0.3)
    figure.legend(frameon=False, loc="outside upper center", ncols=len(runs))
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
