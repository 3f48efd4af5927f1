"""How well a model's scores agree with people's."""

from samesay.evaluation.agreement import Agreement, Miss
from samesay.evaluation.evaluating import evaluate, read_rated_pairs
from samesay.evaluation.plot import save_plot
from samesay.evaluation.results import Evaluation

__all__ = ["Agreement", "Evaluation", "Miss", "evaluate", "read_rated_pairs", "save_plot"]
