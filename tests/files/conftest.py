import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from samesay.files.reading import read_table

ODS = (
    '<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" '
    'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>'
    '<table:table table:name="Sheet1">{}</table:table></office:spreadsheet></office:body>'
    "</office:document-content>"
)


@pytest.fixture(scope="session")
def read():
    """Read text or bytes as a file of the given name."""

    def read(content, name="table.csv", **options):
        content = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(content), name=name, **options)

    return read


@pytest.fixture(scope="session")
def zipped():
    def zipped(members):
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in members.items():
                archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
        return content.getvalue()

    return zipped


@pytest.fixture(scope="session")
def xlsx():
    """A workbook of the given sheets. Each is a list of rows; a string among them is a range to merge."""

    def xlsx(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.merge_cells(row) if isinstance(row, str) else sheet.append(row)
        book.save(content := io.BytesIO())
        return content.getvalue()

    return xlsx


@pytest.fixture(scope="session")
def ods(zipped):
    """An OpenDocument sheet. A number stands for that many empty rows or cells, and a pair for a
    number with what it shows."""

    def cell(text):
        if isinstance(text, tuple):
            value = f'office:value-type="float" office:value="{text[0]}"'
            return f"<table:table-cell {value}><text:p>{text[1]}</text:p></table:table-cell>"
        if isinstance(text, int):
            return f'<table:table-cell table:number-columns-repeated="{text}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    def row(cells):
        if isinstance(cells, int):
            return f'<table:table-row table:number-rows-repeated="{cells}">{cell(1)}</table:table-row>'
        return f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"

    return lambda rows: zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": ODS.format("".join(map(row, rows))),
        }
    )


@pytest.fixture(scope="session")
def xls():
    """An Excel 97 workbook: a header and two questions, whose category is one merged cell."""
    return (Path(__file__).parent / "samples" / "questions.xls").read_bytes()
