"""What each model is trained on, stage by stage."""

from dataclasses import dataclass

from samesay.training.loop import Schedule

# Shares of the steps, for each function of `sources` and for the teachers' texts.
_MIXES = """
                    accurate-1 accurate-2 accurate-3  fast-1 fast-2 fast-3  instant-1
teacher                  0          0          0        45     30     48       36
rated                   15         19         24        10      8     10        9
korean_enquiries        32         30         22         9     18     12       11
english_enquiries       14         16         13         5     11      8        7
mixed_enquiries          0          3          2         0      4      2        5
statements               0         11         20         0      4      9        4
scenes                   0          0          3         0      0      3        2
wrapped                  0          0          3         0      0      2        1
glossary                10          7          4         4      4      2        5
swaps                    2          2          1         1      2      1        0
paraphrases              7          2          1         4      2      1        2
remarks                  4          2          2         1      1      1        1
requests                 4          3          3         2      2      3        4
inferences               5          2          0         5      3      1        2
answers                  2          2          1         2    1.5      1        2
synonyms                 2          0          0         1      1      0        1
definitions              0          0          0         6      6      2        6
translations             0          0          0         4    1.5      1        1
slang                    3          1          1         1      1      1        1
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
    names, *rows = (line.split() for line in _MIXES.strip().splitlines())
    column = names.index(stage) + 1
    return {row[0]: float(row[column]) for row in rows if float(row[column])}


_RATED, _ENSEMBLE = {"rated": 1.0}, {"accurate-2": 0.7, "granite": 0.3}
STAGES = {
    "accurate-1": Stage("rated", 700, 96, Schedule(4e-4, decay=0.1), rank=32),
    "accurate-2": Stage("accurate-1", 1100, 96, Schedule(4e-4, decay=0.2, seed=2), rank=32),
    "accurate-3": Stage("accurate-2", 750, 96, Schedule(3e-4, decay=0.9, seed=3), rank=32),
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
    "instant-1": Stage(
        "instant-start", 3000, 256, Schedule(3e-3, embedding_rate=2.5e-3, decay=0.6), None, _ENSEMBLE
    ),
}
