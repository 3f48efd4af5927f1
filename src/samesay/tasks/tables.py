"""Results as tables that keep the user's columns and row order. Scores are rounded to four places."""

from collections.abc import Sequence
from typing import Any

from samesay.files.table import Table
from samesay.tabular import Tabular
from samesay.tasks.classifying import Prediction
from samesay.tasks.clustering import Clustering
from samesay.tasks.deduping import Deduplication, Removed, Spared
from samesay.tasks.searching import HitLists


def other_columns(table: Table, *texts: int) -> list[dict[str, Any]]:
    """Each row without these columns, as an index stores it."""
    keys = {table.keys[column] for column in texts}
    return [{name: cell for name, cell in record.items() if name not in keys} for record in table.records()]


def dedupe_report(table: Table, result: Deduplication, keepers: Table, text: int) -> Table:
    """Every row and what became of it. `keepers` is the table compared against, with its column of texts."""
    texts = keepers.texts(text)
    matches: list[Removed | Spared | None] = [None] * len(table)
    for removed in result.removed:
        matches[removed.position] = removed
    for spared in result.spared:
        matches[spared.position] = spared
    return table.with_columns(
        {
            "row": table.numbers,
            "status": ["removed" if isinstance(match, Removed) else "kept" for match in matches],
            "kept_row": [match and keepers.numbers[match.kept_position] for match in matches],
            "kept_text": [match and texts[match.kept_position] for match in matches],
            "score": [match and round(match.score, 4) for match in matches],
            "differs_in": [match.difference if isinstance(match, Spared) else None for match in matches],
            "reason": [match.reason if isinstance(match, Spared) else None for match in matches],
        }
    )


def cluster_table(table: Table, result: Clustering) -> Table:
    sizes = list(map(len, result.members))
    return table.with_columns(
        {
            "cluster": result.labels,
            "cluster_size": [sizes[label] for label in result.labels],
            "representative": [result.texts[result.representatives[label]] for label in result.labels],
            "score": [round(score, 4) for score in result.scores],
        }
    )


def classify_table(table: Table, predictions: Sequence[Prediction]) -> Table:
    """A text that is like none of the examples has an empty label and confidence."""
    nearest = [prediction.nearest[0] if prediction.nearest else None for prediction in predictions]
    return table.with_columns(
        {
            "label": [prediction.label for prediction in predictions],
            "confidence": [None if it.label is None else round(it.confidence, 4) for it in predictions],
            "nearest_text": [example and example.text for example in nearest],
            "nearest_label": [example and example.label for example in nearest],
            "score": [example and round(example.score, 4) for example in nearest],
        }
    )


def search_table(queries: Table, results: HitLists) -> Table:
    """Each query's row once for each of its hits, or once with empty cells if it has none."""
    columns = _rounded(results)
    return queries.take(columns.pop("query")).with_columns(columns)


def _rounded(result: Tabular) -> dict[str, list[Any]]:
    columns = result.to_columns()
    for name in columns.keys() & {"score", "confidence"}:
        columns[name] = [cell and round(cell, 4) for cell in columns[name]]
    return columns
