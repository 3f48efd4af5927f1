"""What each model is trained on, stage by stage."""

from dataclasses import dataclass

from samesay.training.loop import Schedule

# Shares of the steps, for each source of examples and for the teachers' texts, in the order of `STAGES`.
_MIXES = """
                       accurate                      fast                              instant
stage                  1   2   3   4   5   6   7     1   2   3   4   5   6   7   8     1   2   3
teacher                0   0   0  12  12   0  26    45  30  48  66  52  54  16  36    36  30  14
judged_translations    0   0   0   0   0  32   3     0   0   0   0   0   0  30   4     0   0  12
judged_english         0   0   0   0   0  10   2     0   0   0   0   0   0   9   2     0   0   3
rated                 15  19  24   8  11  10  10    10   8  10   3   3   5   8   8     9   6   9
written_ratings        0   0   0   6  28   3   3     0   0   0   2   7   9   3   3     0   7   3
korean_enquiries      32  30  22  44  22  22  21     9  18  12   8  19  15  15  15    11  22  12
english_enquiries     14  16  13  12  14  12  10     5  11   8   3   4   5   6   6     7   8   5
mixed_enquiries        0   3   2   2   2   1   1     0   4   2   1   3   2   1   1     5   6   2
statements             0  11  20   6   4   3   2     0   4   9   3   2   2   2   2     4   3   2
scenes                 0   0   3   0   0   0   0     0   0   3   0   0   0   0   0     2   1   0
wrapped                0   0   3   1   1   1   1     0   0   2   0   0   1   1   1     1   1   0
glossary              10   7   4   3   2   1   1     4   4   2   1   1   1   1   1     5   3   2
swaps                  2   2   1   0   0   0   0     1   2   1   0   0   0   0   0     0   0   0
paraphrases            7   2   1   1   0   1   0     4   2   1   1   1   1   2   1     2   2   1
remarks                4   2   2   2   1   1   1     1   1   1   1   1   1   1   1     1   1   1
requests               4   3   3   3   3   3   4     2   2   3   1   2   2   2   3     4   3   3
inferences             5   2   0   0   0   0   0     5   3   1   4   2   1   2   1     2   1   0
answers                2   2   1   0   0   0   0     2 1.5   1   1   1   1   1   1     2   2   1
synonyms               2   0   0   0   0   0   0     1   1   0   0   0   0   0   0     1   1   1
definitions            0   0   0   0   0   0   0     6   6   2   5   2   0   0   0     6   4   2
translations           0   0   0   0   0   0   0     4 1.5   1   0   0   0   0   0     1   1   0
slang                  3   1   1   0   0   0   0     1   1   1   0   0   0   0   0     1   1   0
judged_clusters        0   0   0   0   0   0  16     0   0   0   0   0   0   0  15     0   0  30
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
    "accurate-6": Stage("accurate-5", 1200, 96, Schedule(2.5e-4, decay=0.2, seed=6), 48),
    "accurate-7": Stage("accurate-6", 2000, 96, Schedule(2.2e-4, decay=0.9, seed=7), 48, _RATED),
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
    "fast-7": Stage(
        "fast-6", 3000, 128, Schedule(1.6e-4, embedding_rate=7e-4, decay=0.2, seed=7), None, _RETRAINED
    ),
    "fast-8": Stage(
        "fast-7", 7000, 128, Schedule(1.5e-4, embedding_rate=7e-4, decay=0.95, seed=8), None, _RETRAINED
    ),
    "instant-1": Stage(
        "instant-start", 3000, 256, Schedule(3e-3, embedding_rate=2.5e-3, decay=0.6), None, _ENSEMBLE
    ),
    "instant-2": Stage(
        "instant-1", 4000, 256, Schedule(3e-3, embedding_rate=8e-4, decay=0.9, seed=2), None, _RETRAINED
    ),
    "instant-3": Stage(
        "instant-2", 3000, 256, Schedule(3e-3, embedding_rate=8e-4, decay=0.9, seed=3), None, _RETRAINED
    ),
}
