"""A workbook's cells come out as Excel showed them."""

import datetime
import io

import openpyxl
import pytest
import xlsxwriter
import xlwt

from samesay.errors import InputError
from samesay.files.writing import table_bytes


def workbook(fill):
    """A header at B2, and what `fill` writes to the row below it."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["text", "carried"])
        sheet.write_column("B3", ["Where is my parcel?", "I want a refund"])
        fill(sheet, lambda code: book.add_format({"num_format": code}))
    return content.getvalue()


def written(table):
    """The carried cell of the first row, after the rows have changed places."""
    content = table_bytes(table.take([1, 0]).with_columns({"score": [0, 1]}), ".xlsx")
    return openpyxl.load_workbook(io.BytesIO(content)).active["B3"]


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (1234, "00000", "01234"),
        (1234567, "00000", "1234567"),
        (1012345678, "000-0000-0000", "010-1234-5678"),
        (1012345678, r"0##\-####\-####", "010-1234-5678"),
        (42, '"INV-"0000', "INV-0042"),
        (5551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-1234"),
        (2125551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-1234"),
        (2024030112345680, "0", "2024030112345680"),
    ],
)
def test_a_code_keeps_its_zeros_in_every_format(read, number, code, shown):
    table = read(workbook(lambda sheet, style: sheet.write("C3", number, style(code))), "a.xlsx")
    assert written(table).value == shown
    assert f",{shown}\r\n" in table_bytes(table, ".csv").decode()


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (1234567, "#,##0"),
        (0.125, "0.0%"),
        (5, "0.00"),
        (-3, '#,##0"원";[Red]-#,##0"원"'),
        (datetime.datetime(2024, 3, 1), 'yyyy"년" m"월" d"일"'),
    ],
)
def test_an_amount_keeps_its_value_and_its_format(read, value, code):
    cell = written(read(workbook(lambda sheet, style: sheet.write("C3", value, style(code))), "a.xlsx"))
    assert (cell.value, cell.number_format) == (value, code)


@pytest.mark.parametrize("target", ["https://example.com/t/1?a=b%20c", "mailto:help@example.com"])
def test_a_link_stays_with_its_cell(read, target):
    for fill in (
        lambda sheet, _: sheet.write_url("C3", target, string="open"),
        lambda sheet, _: sheet.write_formula("C3", f'=HYPERLINK("{target}","open")', None, "open"),
    ):
        cell = written(read(workbook(fill), "a.xlsx"))
        assert (cell.value, cell.hyperlink.target) == ("open", target)


@pytest.mark.parametrize("step", [7, 1 << 20])
def test_merges_and_formats_are_found_wherever_a_block_ends(read, monkeypatch, step):
    monkeypatch.setattr("samesay.files.sheets._BYTES_AT_ONCE", step)

    def fill(sheet, style):
        sheet.merge_range("C3:C4", 1234, style("00000"))

    assert read(workbook(fill), "a.xlsx").cells(1) == ["01234", "01234"]


def test_older_formats_keep_their_codes_too(read, ods):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for column, (name, number, code) in enumerate([("id", 1234, "00000"), ("price", 1234, "#,##0")], 1):
        sheet.write(1, column, name)
        sheet.write(2, column, number, xlwt.easyxf(num_format_str=code))
    book.save(content := io.BytesIO())
    opendocument = ods([2, [1, "id", "price"], [1, (1234, "01234"), (1234, "1,234")]])
    assert read(content.getvalue(), "a.xls").rows == read(opendocument, "a.ods").rows == [["01234", 1234]]


def test_a_formula_gives_its_saved_value_or_else_its_text(read, xlsx):
    assert read(workbook(lambda sheet, _: sheet.write("C3", "=2*3", None, 6)), "a.xlsx").rows[0][1] == 6
    with_placeholder = workbook(lambda sheet, _: sheet.write("C3", "=2*3"))
    for content in (with_placeholder, xlsx(a=[["text", "carried"], ["a b", "=2*3"], ["c d"]])):
        table = read(content, "a.xlsx")
        assert (written(table).value, written(table).data_type) == ("=2*3", "s")
        with pytest.raises(InputError, match="'carried': its formula has no saved value"):
            table.texts(1)
