"""What each model is trained on, stage by stage."""

from dataclasses import dataclass

from samesay.training.loop import Schedule

# Shares of the steps, for each function of `sources` and for the teachers' texts, in the order of `STAGES`.
_MIXES = """
                      accurate                       fast                                instant
stage                 1    2    3    4    5          1    2    3    4    5    6          1    2
teacher               0    0    0   12   12         45   30   48   66   52   54         36   30
rated                15   19   24    8   11         10    8   10    3    3    5          9    6
written_ratings       0    0    0    6   28          0    0    0    2    7    9          0    7
korean_enquiries     32   30   22   44   22          9   18   12    8   19   15         11   22
english_enquiries    14   16   13   12   14          5   11    8    3    4    5          7    8
mixed_enquiries       0    3    2    2    2          0    4    2    1    3    2          5    6
statements            0   11   20    6    4          0    4    9    3    2    2          4    3
scenes                0    0    3    0    0          0    0    3    0    0    0          2    1
wrapped               0    0    3    1    1          0    0    2    0    0    1          1    1
glossary             10    7    4    3    2          4    4    2    1    1    1          5    3
swaps                 2    2    1    0    0          1    2    1    0    0    0          0    0
paraphrases           7    2    1    1    0          4    2    1    1    1    1          2    2
remarks               4    2    2    2    1          1    1    1    1    1    1          1    1
requests              4    3    3    3    3          2    2    3    1    2    2          4    3
inferences            5    2    0    0    0          5    3    1    4    2    1          2    1
answers               2    2    1    0    0          2  1.5    1    1    1    1          2    2
synonyms              2    0    0    0    0          1    1    0    0    0    0          1    1
definitions           0    0    0    0    0          6    6    2    5    2    0          6    4
translations          0    0    0    0    0          4  1.5    1    0    0    0          1    1
slang                 3    1    1    0    0          1    1    1    0    0    0          1    1
"""


@dataclass(frozen=True)
class Stage:
    start: str
    steps: int
    batch: int
    schedule: Schedule
    rank: int | None = None
    """Of the low-rank updates. None trains all weights."""

    teachers: dict[str, float] | None = None
    """Each teacher's share of their joint vector."""


def shares(stage):
    _, _, *rows = (line.split() for line in _MIXES.strip().splitlines())
    column = list(STAGES).index(stage) + 1
    return {row[0]: float(row[column]) for row in rows if float(row[column])}


_RATED, _ENSEMBLE = {"rated": 1.0}, {"accurate-2": 0.7, "granite": 0.3}
_RETRAINED = {"accurate-3-averaged": 0.8, "granite": 0.2}
STAGES = {
    "accurate-1": Stage("rated", 700, 96, Schedule(4e-4, decay=0.1), rank=32),
    "accurate-2": Stage("accurate-1", 1100, 96, Schedule(4e-4, decay=0.2, seed=2), rank=32),
    "accurate-3": Stage("accurate-2", 750, 96, Schedule(3e-4, decay=0.9, seed=3), rank=32),
    "accurate-4": Stage(
        "accurate-3-averaged", 1000, 96, Schedule(3e-4, decay=0.2, seed=4), 48, {"accurate-3-averaged": 1.0}
    ),
    "accurate-5": Stage("accurate-4", 1000, 96, Schedule(2e-4, decay=0.95, seed=5), 48, _RETRAINED),
    "fast-1": Stage(
        "fast-start", 2400, 128, Schedule(2.5e-4, embedding_rate=1.5e-3, decay=0.1), None, _RATED
    ),
    "fast-2": Stage(
        "fast-1", 2900, 128, Schedule(2.5e-4, embedding_rate=1.5e-3, decay=0.15, seed=2), None, _RATED
    ),
    "fast-3": Stage(
        "fast-2-averaged",
        3600,
        128,
        Schedule(1.3e-4, embedding_rate=1e-3, decay=0.85, seed=3),
        None,
        _ENSEMBLE,
    ),
    "fast-4": Stage(
        "fast-3", 5000, 128, Schedule(2e-4, embedding_rate=1.5e-3, decay=0.15, seed=4), None, _RETRAINED
    ),
    "fast-5": Stage(
        "fast-4", 3000, 128, Schedule(2e-4, embedding_rate=1.5e-3, decay=0.1, seed=5), None, _RETRAINED
    ),
    "fast-6": Stage(
        "fast-5", 4800, 128, Schedule(1.7e-4, embedding_rate=7e-4, decay=0.95, seed=6), None, _RETRAINED
    ),
    "instant-1": Stage(
        "instant-start", 3000, 256, Schedule(3e-3, embedding_rate=2.5e-3, decay=0.6), None, _ENSEMBLE
    ),
    "instant-2": Stage(
        "instant-1", 4000, 256, Schedule(3e-3, embedding_rate=8e-4, decay=0.9, seed=2), None, _RETRAINED
    ),
}
