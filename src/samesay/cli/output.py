"""Where a command's result goes. Make the output first: it refuses at once what could not be written."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from samesay.cli.console import note
from samesay.drawing.printable import printable

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.files.writing import Tables


class FileOutput:
    """A file such as `--html` names. With no path, nothing is written.

    It may replace none of `inputs` (files, folders or globs), nor the command's other `outputs`.
    """

    def __init__(
        self, path: Path | None, inputs: Iterable[Path | None] = (), outputs: Iterable[Path | None] = ()
    ) -> None:
        from samesay.files.destinations import check_destination

        self.path = path and path.expanduser()
        if self.path is not None:
            check_destination(self.path, filter(None, inputs), filter(None, outputs))

    def write(self, text: str) -> None:
        from samesay.atomic import atomic_file

        if self.path is not None:
            with atomic_file(self.path) as draft:
                draft.write_text(text, encoding="utf-8")
            note(f"Wrote {self.path}.")


class TableOutput:
    """The table that `--out` names. With no path it is printed: tab-separated or, with `json`, as records.

    `inputs` and `outputs` are as for `FileOutput`. With `parts`, a name without an extension is a folder
    of shards in the format of the first input.
    """

    def __init__(
        self,
        path: Path | None,
        inputs: Iterable[Path | None] = (),
        outputs: Iterable[Path | None] = (),
        *,
        json: bool = False,
        parts: bool = False,
    ) -> None:
        from samesay.files.parts import check_folder, names_folder, part_suffix
        from samesay.files.writing import output_format

        self.path, self._json = path and path.expanduser(), json
        self._format = self._part_suffix = None
        if self.path is not None and parts and names_folder(self.path):
            check_folder(self.path)
            self._part_suffix = part_suffix(next(filter(None, inputs)))
        elif self.path is not None:
            FileOutput(self.path, inputs, outputs)
            self._format = output_format(self.path)

    def check_fits(self, table: "Table", rows_before: int = 0) -> None:
        """Refuse, before long work, input rows that a workbook could not hold."""
        if self._format == ".xlsx":
            from samesay.files.workbook import check_fits

            check_fits(table, rows_before)

    def write(self, tables: "Tables") -> None:
        """Write a table, or the chunks of one."""
        from samesay.files.parts import write_parts
        from samesay.files.writing import as_chunks, delimited_text, json_text, write_table

        if self.path is None:
            _print(json_text(tables) if self._json else delimited_text(tables, "\t"))
            return
        if self._part_suffix:
            write_parts(self.path, as_chunks(tables), self._part_suffix)
        else:
            write_table(self.path, tables)
        note(f"Wrote {self.path}.")


def _print(pieces: Iterable[str]) -> None:
    # A terminal gets its rows at the end, when no progress bar is in their way.
    for piece in [printable("".join(pieces), lines=True)] if sys.stdout.isatty() else pieces:
        sys.stdout.write(piece)
        sys.stdout.flush()


def beside(out: Path | None, what: str) -> Path | None:
    """The name of a second output: clean.xlsx has its `report` in clean.report.xlsx."""
    if out is None or (out.exists() and not out.is_file()):
        return None
    suffix = "".join(out.suffixes[-2 if out.suffix.lower() == ".gz" else -1 :])
    return out.with_name(f"{out.name.removesuffix(suffix)}.{what}{suffix}")
