import gzip
import io

import openpyxl
import pytest

from samesay.files.table import Table
from samesay.files.writing import table_bytes
from samesay.server import limits

ROWS = "번호,문의\n1,환불 언제 되나요\n2,배송 조회\n3,환불 언제 되나요 정말\n4,=배송 조회 방법\n"
DEDUPE = {"task": "dedupe", "column": 1}


def upload(client, content=None, name="문의.csv", **options):
    return client.post(
        "/page/file", params={"name": name, **options}, content=content or ROWS.encode("cp949")
    )


def test_a_new_threshold_and_the_download_encode_nothing(start, toy):
    client = start()
    read = upload(client).json()
    assert (read["rows"], read["columns"], read["column"]) == (4, ["번호", "문의"], 1)
    asked = DEDUPE | {"file": read["file"]}
    assert client.post("/page/groups", json=asked | {"threshold": 0.99}).json()["repeats"] == []
    asked["threshold"] = 0.8
    (group,) = client.post("/page/groups", json=asked).json()["repeats"]
    assert (group["leader"], [member["at"] for member in group["members"]]) == (0, [2])

    sheet = openpyxl.load_workbook(
        io.BytesIO(client.post("/page/download", json=asked | {"suffix": ".xlsx"}).content)
    )
    assert [(row[1].value, row[1].data_type) for row in sheet.active] == [
        (text, "s") for text in ("문의", "환불 언제 되나요", "배송 조회", "=배송 조회 방법")
    ]
    report = client.post("/page/download", json=asked | {"suffix": ".csv", "report": True}).text
    assert (report.count(",kept,"), report.count(",removed,")) == (3, 1)
    overruled = asked | {"suffix": ".csv", "report": True, "keep": [2, 99]}
    report = client.post("/page/download", json=overruled).text
    assert (report.count(",kept,"), report.count("Kept by hand")) == (4, 1)
    assert len(toy.calls) == 1


def test_a_long_download_has_every_row_once(shared):
    lines = [f"{number},word{number} here" for number in range(1_201)]
    read = upload(shared, "\n".join(["id,text", *lines]).encode()).json()
    asked = DEDUPE | {"file": read["file"], "threshold": 1, "suffix": ".csv"}
    assert shared.post("/page/download", json=asked).content.decode("utf-8-sig").splitlines() == [
        "id,text",
        *lines,
    ]


@pytest.mark.parametrize(
    ("header", "columns"),
    [("질문,답변", [0, 1]), ("Answer,Question", [1, 0]), ("they ask,we say", [0, 1]), ("text,id", [0, None])],
)
def test_a_faqs_columns_are_found(shared, header, columns):
    rows = ["Where is it?,7", "How do I pay?,8"]
    if "id" not in header:
        rows = ["Where is my parcel?,It is on its way.", "How do I pay?,You can pay by card."]
    assert upload(shared, "\n".join([header, *rows]).encode(), header=True).json()["faq"] == columns


def test_the_name_of_an_upload_is_never_opened(shared, tmp_path):
    (tmp_path / "private.csv").write_text("text\nprivate words\n")
    answer = shared.post("/page/file", params={"name": str(tmp_path / "private.csv")})
    assert (answer.status_code, "is empty" in answer.json()["detail"]) == (422, True)
    answer = shared.post("/page/document", params={"name": str(tmp_path / "private.csv")})
    assert (answer.status_code, "is empty" in answer.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"not a workbook", "a.xlsx", "damaged"),
        (b"\x1f\x8b not packed", "a.csv.gz", "damaged"),
        (gzip.compress(b"\n" * 20_000), "a.csv.gz", "unpacks to over"),
        (b"a few words\n" * 20, "a.txt", "limit of 10 rows"),
    ],
    ids=range(4),
)
def test_a_bad_or_huge_file_is_refused(shared, monkeypatch, content, name, message):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_TEXTS", 10)
    answer = upload(shared, content, name)
    assert (answer.status_code, message in answer.json()["detail"]) == (422, True)


def test_files_are_forgotten_when_crowded_out_or_unused(start, monkeypatch, wait_until):
    client = start()

    def held(key):
        return client.post("/page/progress", json={"file": key}).status_code != 410

    keys = [upload(client).json()["file"] for _ in range(limits.KEPT_FILES + 1)]
    assert [held(key) for key in keys] == [False] + [True] * limits.KEPT_FILES
    monkeypatch.setattr(limits, "KEPT_FILE_SECONDS", 0)
    wait_until(lambda: not held(keys[1]))


def test_a_text_stored_once_counts_in_every_row(shared, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    content = table_bytes(Table.from_columns({"text": ["word " * 100] * 100}), ".parquet")
    answer = upload(shared, content, "a.parquet")
    assert len(content) < 10_000
    assert (answer.status_code, "unpacks to over" in answer.json()["detail"]) == (422, True)
