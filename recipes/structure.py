"""Rebuild the English and Korean vectors inside the package, from ../shared/data. No label is read.

python recipes/structure.py

Feeling is learnt with the table of moods, so if that is to be rebuilt too, run recipes/moods.py first.
"""

import sys
from pathlib import Path

from samesay.cli.console import progress_bar
from samesay.structure import SHIPPED
from samesay.training.senses import train_vectors

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "benchmarks" / "structure"))
from corpora import training_text

train_vectors(training_text(), stage=progress_bar).save(SHIPPED)
(SHIPPED / ".lock").unlink(missing_ok=True)
