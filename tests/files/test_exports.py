"""Files as offices, help desks and pandas really save them."""

import io
import json
import random

import pandas as pd
import pytest

from samesay.errors import InputError
from samesay.files.columns import find_rated_pair, find_text
from samesay.files.reading import open_table, read_table
from samesay.files.tablefile import NoRows

FRAME = pd.DataFrame({"text": ["환불 되나요?", 'a, "b"\nc', "배송 조회"], "label": ["환불", "기타", "배송"]})
ENGLISH = "How do I find my card?\nIt is still not here.\n" * 10


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("返金はできますか\nパスワードを忘れました", "cp932"),
        ("返金はできますか\nパスワードを忘れました", "euc_jp"),
        ("住所変更", "cp932"),
        ("我想取消订单\n快递什么时候到", "gbk"),
        ("Где мой заказ\nЯ хочу вернуть деньги", "cp1251"),
    ],
)
def test_other_languages_never_pass_for_korean(read, text, encoding):
    assert read(text.encode(encoding), "a.txt").texts(0) == text.split("\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((f"{ENGLISH}Please call {word} today", "cp949") for word in ("환불", "민수", "서울", "잘", "좀")),
        (f"{ENGLISH}I don’t know", "cp949"),
        (f"{ENGLISH}The app says that it can’t find the account that I opened", "cp949"),
        (f"{ENGLISH}“I don’t know…” – for €5", "cp1252"),
        ("Où est ma commande ?\nGröße ändern, não é", "cp1252"),
        (f"번호 질문\n{ENGLISH * 50}Bye", "cp949"),
        ("北 미사일 발사에 정부가 대응한다", "cp949"),
    ],
)
def test_what_excel_saves_in_korea_and_the_west_is_never_garbled(read, text, encoding):
    assert read(text.encode(encoding), "a.txt", separator="none").texts(0) == text.split("\n")


def test_one_korean_word_in_an_english_file_is_almost_always_read(data, read):
    with open_table(data / "massive" / "dev.tsv") as file:
        korean, english = file.head.texts(3)[:200], file.head.texts(4)
    misread = 0
    for at, sentence in enumerate(korean):
        lines = [*english[at : at + 5], f"{english[at]} {sentence.split()[0]} {english[at + 1]}"]
        content = "\n".join(lines).encode("cp949")
        misread += read(content, "a.txt", separator="none", header=False).texts(0) != lines
    assert misread <= 6


def test_noisy_reviews_in_cp949_are_read(data, read):
    with open_table(next(data.glob("nsmc/*"))) as file:
        reviews = [text.encode("cp949", "ignore") for text in file.head.texts(1)]
    chance = random.Random(0)
    for count in [2, 3, 20] * 100:
        content = b"\n".join(chance.sample(reviews, count))
        options = {"separator": "none", "header": False}
        assert (
            read(content, "a.txt", **options).rows == read(content.decode("cp949"), "a.txt", **options).rows
        )


def test_one_cut_character_does_not_garble_korean(read):
    with pytest.raises(InputError, match="row 4: not valid utf-8"):
        read("text\n환불 되나요\n환불 되나요\n".encode() + b"cut \xe2\nmore\n")


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "csv.bz2", "csv.xz", "csv.zip", "zip"])
def test_pandas_csv(tmp_path, suffix):
    FRAME.to_csv(tmp_path / f"a.{suffix}", index=False)
    assert read_table(tmp_path / f"a.{suffix}").records() == FRAME.to_dict("records")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "list"])
def test_pandas_json(read, orient, indent):
    if orient == "list":
        content = json.dumps(FRAME.to_dict("list"), indent=indent)
    else:
        content = FRAME.to_json(orient=orient, indent=indent)
    table = read(content, "a.json")
    assert table.texts(find_text(table)) == list(FRAME.text)
    assert table.columns[-2:] == ["text", "label"]


def test_pandas_index_of_several_levels(read):
    table = read(FRAME.set_index([["a", "a", "b"], [1, 2, 1]]).to_csv())
    assert (table.columns, table.texts(2)) == (["", "", "text", "label"], list(FRAME.text))


def test_pandas_formats_that_are_not_read_are_named(tmp_path):
    FRAME.to_feather(tmp_path / "a.feather")
    FRAME.to_pickle(tmp_path / "a.pkl")
    for name, kind in (("a.feather", "arrow"), ("a.pkl", "pickle")):
        with pytest.raises(InputError, match=f"{kind}.*Save it as CSV"):
            read_table(tmp_path / name)


def test_pictures_and_documents_are_named(read, zipped):
    png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(0).randbytes(5_000)
    for content, kind in ((png, "image/png"), (zipped({"word/document.xml": "<a/>"}), "a Word document")):
        with pytest.raises(InputError, match=kind):
            read(content)


def test_an_archive_must_hold_one_file(read, zipped):
    assert read(zipped({"x/": "", "x/a.csv": "text\nhi", "__MACOSX/x/._a.csv": "\0"}), "a.zip").rows == [
        ["hi"]
    ]
    with pytest.raises(InputError, match="holds 2 files"):
        read(zipped({"a.csv": "text\nhi", "b.csv": "text\nho"}), "a.zip")


def test_lists_inside_a_services_answer(read):
    tickets = [{"id": 1, "fields": {"body": "환불 되나요"}}, {"id": 2, "fields": {"body": "배송 조회"}}]
    table = read(json.dumps({"response": {"body": {"items": tickets}}}), "a.json", names=["fields.body"])
    assert table.texts(find_text(table, "fields.body")) == ["환불 되나요", "배송 조회"]
    both = json.dumps({"users": [{"id": 7}], "tickets": tickets})
    with pytest.raises(InputError, match=r"'users', 'tickets'. Choose one with --sheet"):
        read(both, "a.json")
    assert read(both, "a.json", sheet="tickets").records() == tickets


def test_a_lone_json_line_is_a_row_even_with_a_list_in_it(read):
    ticket = {"text": "환불 되나요", "comments": [{"text": "네"}]}
    assert read(json.dumps(ticket), "a.jsonl").records() == [ticket]


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_an_excel_download_that_is_html(read, encoding):
    page = """

    <html><head><style>td { color: red }</style></head><body><h1>민원</h1>
    <table><tr><td colspan=3>민원 목록</td></tr>
    <tr><th>번호<th>분류<th>내용
    <tr><td>1</td><td rowspan="2">환불</td><td>돈을
        <b>돌려</b>&nbsp;주세요<br>빨리요</td></tr>
    <tr><td>2</td><td>a &lt; b &amp; c</td></tr>
    </table></body></html>"""
    table = read(page.encode(encoding), "민원.xls")
    assert table.columns == ["번호", "분류", "내용"]
    assert table.rows == [["1", "환불", "돈을 돌려 주세요\n빨리요"], ["2", "환불", "a < b & c"]]
    with pytest.raises(InputError, match="cut short"):
        read(page[:-40].encode(encoding), "민원.xls")


def test_pandas_html(read):
    frame = FRAME.drop(1)
    assert read(frame.to_html(index=False), "a.html").records() == frame.to_dict("records")


def test_a_merged_category_is_in_each_of_its_rows(read, xlsx, xls):
    rows = [["번호", "질문", "분류"], [1, "환불 되나요", "환불"], [2, "똠양꿍 주문"]]
    expected = [[1, "환불 되나요", "환불"], [2, "똠양꿍 주문", "환불"]]
    assert read(xlsx(a=[*rows, "C2:C3"]), "a.xlsx").rows == expected
    assert read(xlsx(a=[[], *([None, *row] for row in rows), "D3:D4"]), "a.xlsx").rows == expected
    assert read(xls, "a.xls").rows == expected


def test_a_header_of_two_merged_rows(read, xlsx):
    rows = [
        ["번호", "문장", None, "점수"],
        [None, "원문", "비교문", None],
        [1, "환불 되나요", "환불 해 주세요", 4],
        [2, "배송이 늦어요", "날씨가 좋다", 0],
    ]
    saved_as_csv = "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    for table in (read(xlsx(a=[*rows, "A1:A2", "B1:C1", "D1:D2"]), "a.xlsx"), read(saved_as_csv)):
        assert (table.columns, table.numbers) == (["번호", "원문", "비교문", "점수"], [3, 4])
        assert find_rated_pair(table) == (1, 2, 3)


def test_a_memo_far_down_beside_the_table_is_kept(read, xlsx):
    rows = [["text", "label", ""], *[[f"row {n}", "a", ""] for n in range(600)], ["last", "b", "memo"]]
    for table in (read(xlsx(a=rows), "a.xlsx"), read("\n".join(map(",".join, rows)))):
        assert table.rows == rows[1:]


def test_opendocument(read, ods):
    table = read(ods([2, [1, "질문", "분류"], [1, "환불 되나요", "환불", 16_000], 1_000_000]), "a.ods")
    assert (table.records(), table.numbers) == ([{"질문": "환불 되나요", "분류": "환불"}], [4])


def test_files_joined_on_windows(read):
    table = read("\ufefftext,label\r\na b,x\r\n\ufefftext,label\r\nc d,y\r\n\x1a")
    assert table.rows == [["a b", "x"], ["c d", "y"]]


@pytest.mark.parametrize("around", ["{}", "```\n{}```\n", "# Questions\n\n{}"])
def test_a_markdown_table(read, around):
    table = read(around.format("| text | label |\n|:--|---|\n| a b | x |\n| c d | y |\n"), "a.md")
    assert [text.strip() for text in table.texts(find_text(table))] == ["a b", "c d"]


@pytest.mark.parametrize("first", ["타임스탬프", "Submitted at"])
def test_a_survey_whose_header_is_questions(read, first):
    table = read(
        f"{first},서비스에 대한 의견을 자유롭게 적어 주세요.,다시 이용하시겠습니까?\n"
        "2024. 3. 1 오후 3:00:12,배송이 너무 늦어요,아니요\n2024. 3. 2 오전 9:10:00,아주 마음에 들어요,예\n"
    )
    assert (table.numbers, find_text(table)) == ([2, 3], 1)


@pytest.mark.parametrize("name", ["Customer message", "문의사항", "질문 (필수)", "Feedback"])
def test_the_header_of_a_lone_column(read, name):
    assert read(f"{name}\n배송이 너무 늦어요\n").rows == [["배송이 너무 늦어요"]]


def test_a_first_row_that_may_be_a_header_is_remarked_on():
    with open_table(io.BytesIO("제보\n배송이 너무 늦어요\n".encode())) as file:
        assert "give --header" in file.remarks[0]


def test_comments_above_a_table_without_a_header(read):
    table = read("# Exported: 2024-03-01\n" + "a cat sits\ta cat is sitting\t4.5\n" * 3, "a.txt")
    assert table.numbers == [2, 3, 4]


def test_a_long_preamble(read):
    preamble = "".join(f"조건 {n},전체\n" for n in range(20))
    table = read(f"{preamble}\n번호,내용,분류\n1,환불 되나요,환불\n2,배송이 늦어요,배송\n")
    assert (table.columns, len(table)) == (["번호", "내용", "분류"], 2)


@pytest.mark.parametrize("content", ["", "\n", "text,label\n"])
def test_no_rows_is_an_error_of_its_own(read, content):
    with pytest.raises(NoRows):
        read(content)
