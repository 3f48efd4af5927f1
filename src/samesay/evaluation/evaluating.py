"""Scoring rated pairs and comparing the scores with the ratings."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from samesay.errors import InputError
from samesay.evaluation import metrics
from samesay.evaluation.agreement import Agreement, Miss
from samesay.evaluation.bootstrap import intervals
from samesay.evaluation.results import Evaluation
from samesay.files.columns import find_rated_pair
from samesay.files.ratings import Ratings, as_ratings, is_unrated, read_ratings
from samesay.files.reading import read_table
from samesay.files.sources import Source
from samesay.files.table import Table
from samesay.measure import Measure, Progress
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.text import check_texts

_WHOLE = ""  # The model's own score, among its named components.


def read_rated_pairs(
    source: Source,
    left: str | None = None,
    right: str | None = None,
    rating: str | None = None,
    *,
    skip_unrated: bool = False,
    **options: Any,
) -> tuple[list[str], list[str], Ratings]:
    """The arguments of `evaluate`, from a file.

    `left`, `right` and `rating` are columns, by name or number; those not given are found. A row without
    a rating is an error, unless `skip_unrated`. Other options are those of `read_table`.
    """
    table = read_table(source, names=(left, right, rating), **options)
    columns = find_rated_pair(table, left, right, rating)
    return rated_pairs(rated_rows(table, columns[2]) if skip_unrated else table, columns)


def rated_rows(table: Table, ratings: int) -> Table:
    """The rows whose cell in the column `ratings` is neither empty nor a mark such as N/A."""
    return table.take(at for at, cell in enumerate(table.cells(ratings)) if not is_unrated(cell))


def rated_pairs(
    table: Table, columns: tuple[int, int, int], top: float | None = None
) -> tuple[list[str], list[str], Ratings]:
    """A rated row without two texts, such as a row of totals, is refused: it would distort every figure."""
    for column in columns[:2]:
        table.require(column, "text")
    return table.texts(columns[0]), table.texts(columns[1]), read_ratings(table, columns[2], top)


def evaluate(
    left: Iterable[str],
    right: Iterable[str],
    ratings: Iterable[float] | Ratings,
    model: ModelLike = DEFAULT_MODEL,
    *,
    worst: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """How well a model's scores agree with people's ratings or yes/no labels of the same pairs.

    `left` and `right` are the two texts of each pair, and `ratings` one number or yes/no for each, on any
    scale. `model` is a name, a folder or a loaded model. `worst` is how many of the largest misses to keep,
    `seed` fixes the bootstrap, and `progress` counts texts, two to a pair.
    """
    lefts, rights = check_texts(left, "left"), check_texts(right, "right")
    rated = ratings if isinstance(ratings, Ratings) else as_ratings(ratings)
    if not len(lefts) == len(rights) == len(rated.given):
        raise InputError(
            f"Each pair needs two texts and a rating, but there are {len(lefts):,} left texts, "
            f"{len(rights):,} right texts and {len(rated.given):,} ratings."
        )
    if not np.ptp(rated.given):
        raise InputError(f"Every pair is rated {rated.given[0]:g}; a correlation needs ratings that differ.")
    if worst < 0 or seed < 0:
        raise InputError("`worst` and `seed` cannot be negative.")
    measure = resolve(model)
    scores, wanted = _score(measure, lefts, rights, progress), rated.values

    bounds = intervals(scores, wanted, ["pearson", "spearman", *["auc"] * rated.binary], seed)
    found = {
        name: Agreement(
            pearson=metrics.pearson(values, wanted),
            spearman=metrics.spearman(values, wanted),
            mae=float(np.abs(values - wanted).mean()),
            auc=metrics.auc(values, wanted) if rated.binary else None,
            intervals=bounds[name],
            scores=values,
        )
        for name, values in scores.items()
    }
    whole = found.pop(_WHOLE)
    furthest = np.argsort(-np.abs(whole.scores - wanted), kind="stable")[:worst].tolist()
    return Evaluation(
        **vars(whole),
        model=measure.name,
        identity=measure.identity,
        pairs=len(lefts),
        components=found,
        worst=[
            Miss(at, lefts[at], rights[at], float(rated.given[at]), float(whole.scores[at]))
            for at in furthest
        ],
        ratings=rated,
    )


def _score(
    measure: Measure, lefts: list[str], rights: list[str], progress: Progress | None
) -> dict[str, np.ndarray]:
    chunks = defaultdict(list)
    for pairs in measure.prepare_pairs(lefts, rights, progress):
        scores, components = measure.breakdown(*pairs)
        for name, values in {_WHOLE: scores, **components}.items():
            chunks[name].append(values)
    return {name: np.concatenate(values) for name, values in chunks.items()}
