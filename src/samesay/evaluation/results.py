"""An evaluation's result, which prints as its report."""

from dataclasses import dataclass
from typing import Any

from samesay.evaluation.agreement import Findings
from samesay.evaluation.report import report


@dataclass(frozen=True)
class Evaluation(Findings):
    """How a model's score, and each simpler score that it combines, agree with people's ratings."""

    def __rich__(self) -> Any:
        return report(self)

    def __str__(self) -> str:
        return report(self).plain
