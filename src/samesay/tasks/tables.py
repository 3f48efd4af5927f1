"""Results as tables that keep the user's columns and row order. Scores are rounded to four places."""

from collections.abc import Sequence
from typing import Any

from samesay.files.table import Table
from samesay.tabular import Tabular
from samesay.tasks.classifying import Predictions
from samesay.tasks.clustering import Clustering
from samesay.tasks.deduping import Deduplication, Removed, Spared
from samesay.tasks.matching import Matching
from samesay.tasks.searching import Hit, HitLists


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
    return table.with_columns({name: cells for name, cells in rounded(result).items() if name != "text"})


def classify_table(table: Table, predictions: Predictions) -> Table:
    return table.with_columns(rounded(predictions))


def match_tables(left: Table, right: Table, result: Matching, texts: Sequence[Sequence[str]]) -> list[Table]:
    """Every left row with its match; the doubtful rows with their candidates; and the unmatched of both.

    `texts` are what was matched on each side.
    """

    def beside(rows: Table, first: dict[str, list[Any]], hits: Sequence[Hit | None]) -> Table:
        scores = [hit and round(hit.score, 4) for hit in hits]
        numbers = [hit and right.numbers[hit.position] for hit in hits]
        return rows.with_columns({**first, "score": scores, "match_row": numbers}).with_columns(
            {
                f"match_{name}": [hit and right.rows[hit.position][at] for hit in hits]
                for at, name in enumerate(right.keys)
            }
        )

    doubts = result.doubtful
    why: dict[str, list[Any]] = {
        "row": [left.numbers[doubt.position] for doubt in doubts],
        "doubt": [doubt.reason for doubt in doubts],
    }
    sides = [
        ("left", left, texts[0], result.unmatched_left),
        ("right", right, texts[1], result.unmatched_right),
    ]
    alone = [(side, table.numbers[at], own[at]) for side, table, own, positions in sides for at in positions]
    return [
        beside(left, {"status": result.statuses}, result),
        beside(left.take(doubt.position for doubt in doubts), why, [doubt.hit for doubt in doubts]),
        Table.from_columns(
            {name: [row[at] for row in alone] for at, name in enumerate(("table", "row", "text"))}
        ),
    ]


def search_table(queries: Table, results: HitLists) -> Table:
    """Each query's row once for each of its hits, or once with empty cells if it has none."""
    columns = rounded(results)
    return queries.take(columns.pop("query")).with_columns(columns)


def rounded(result: Tabular) -> dict[str, list[Any]]:
    """The columns of a result, as a file shows them."""
    columns = result.to_columns()
    for name in columns.keys() & {"score", "confidence"}:
        columns[name] = [cell and round(cell, 4) for cell in columns[name]]
    return columns
