"""The page, in real Chromium."""

import csv
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import samesay
from samesay.server import Access, limits

PATIENCE = 300_000
MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a server's page. No test may end with a script error, or with a request to anywhere else."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(PATIENCE)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))

    def visit(server, path="/"):
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(server.url + path)
        return page

    yield visit
    page.close()
    assert faults == []


def compare(page, left, right):
    expect(page.locator(".verdict").first).to_be_visible()
    page.get_by_label("Sentence A").fill(left)
    page.get_by_label("Sentence B").fill(right)
    expect(page.locator("#verdicts")).to_have_attribute("aria-busy", "false")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_sentences_show_meaning_and_structure_with_the_reasons(visit, real):
    page, pair = visit(real), ("🍕 Pets are allowed here", "Pets are not allowed")
    compare(page, *pair)
    for title, model in (("Meaning", "fast"), ("Structure", "structure")):
        card, explanation = page.get_by_role("region", name=title), samesay.explain(*pair, model)
        assert float(card.locator(".score").inner_text()) == pytest.approx(explanation.score, abs=0.0101)
        expect(card.locator(".curve[d*=C]")).to_have_count(len(explanation.links))
        assert card.locator(".word.unmatched").all_inner_texts() == [
            span.text for span in explanation.unmatched
        ]
        cells = card.locator(".heat tbody td").all_inner_texts()
        expected = samesay.models.resolve(model).matrix(pair[0].split(), pair[1].split())
        assert list(map(float, cells)) == pytest.approx(expected.ravel().tolist(), abs=0.0101)
    # What has no match is told by its outline, not only by its colour.
    expect(page.locator(".meaning .word.unmatched", has_text="not")).to_have_css("border-top-style", "dashed")


def test_on_a_narrow_screen_each_curve_still_joins_its_words(visit, real):
    page = visit(real)
    compare(
        page, "어제 주문한 파란 신발이 아직 안 왔어요", "어제 주문한 파란 신발이 아직 도착하지 않았습니다"
    )
    page.set_viewport_size({"width": 320, "height": 640})
    canvas = page.locator(".meaning .canvas.upright")
    expect(canvas).to_be_visible()
    assert fits(page)
    curve = canvas.locator(".curve").first.bounding_box()
    left, right = (canvas.locator(f".{side} .word.linked").first.bounding_box() for side in ("left", "right"))
    assert curve["x"] == pytest.approx(left["x"] + left["width"], abs=12)
    assert curve["x"] + curve["width"] == pytest.approx(right["x"], abs=12)
    compare(page, "w" * 200, "word " * 60)
    assert fits(page)


def test_the_keyboard_reaches_the_links_and_the_file_chooser(visit, real):
    page = visit(real)
    compare(page, "red apple", "red apple")
    page.locator("#examples button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".meaning .diagram .key")).to_contain_text("“red” and “red” match")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".meaning .word.lit")).to_have_text(["apple", "apple"])
    page.get_by_role("tab", name="Two sentences").press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#chooser")).to_be_focused()


def test_korean_is_scored_in_mid_composition_without_breaking_it(visit, shared):
    page = visit(shared)
    compare(page, "환불 요청", "")
    keyboard, field = page.context.new_cdp_session(page), page.get_by_label("Sentence B")
    words = page.locator(".words.right .word")

    def compose(text):
        keyboard.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})

    keyboard.send("Input.insertText", {"text": "환불 요"})
    expect(words).to_have_text(["환불", "요"])
    compose("ㅊ")
    expect(field).to_have_value("환불 요ㅊ")
    expect(page.locator("#verdicts")).to_have_attribute("aria-busy", "false")
    assert words.all_inner_texts() == ["환불", "요"]
    compose("처")
    expect(words).to_have_text(["환불", "요처"])
    # The last syllable stays in composition until the next key, and must count all the same.
    compose("청")
    expect(page.locator(".score")).to_have_text("1.00")
    expect(field).to_have_value("환불 요청")


def test_markup_stays_text_and_errors_are_shown(visit, shared):
    page = visit(shared)
    compare(page, MARKUP, "bold")
    assert "".join(page.locator(".words.left .word").all_inner_texts()) == MARKUP.replace(" ", "")
    assert page.locator("main img").count() == 0
    compare(page, "a" * 50_001, "b")
    expect(page.locator("#compare-problem")).to_contain_text("Sentence A has 50,001 characters")
    expect(page.locator(".verdict")).to_have_count(0)


def drop(page, name, content):
    make = "([name, bytes]) => { const data = new DataTransfer(); "
    make += "data.items.add(new File([new Uint8Array(bytes)], name)); return data }"
    expect(page.locator("#model option").first).to_be_attached()
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(make, [name, list(content)])})


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    lines = started.value.path().read_text(encoding="utf-8-sig").splitlines()
    return started.value.suggested_filename, list(csv.DictReader(lines))


def test_a_dropped_file_is_deduped_clustered_and_downloaded(visit, shared):
    page = visit(shared)
    rows = [
        "번호,문의",
        "1,환불 언제 되나요",
        "2,<img src=x> 조회",
        "3,환불 언제 되나요 정말",
        "4,<img src=x> 조회",
    ]
    drop(page, "문의.csv", "\n".join(rows).encode("cp949"))
    threshold, removed = page.get_by_role("slider", name="Threshold"), page.locator(".counts .removed b")
    threshold.fill("0.8")
    expect(removed).to_have_text("2")
    expect(page.locator(".group .text").last).to_have_text("<img src=x> 조회")
    # Other people's files crowd this one out of the server, and the page sends it again unasked.
    for _ in range(limits.KEPT_FILES):
        shared.post("/page/file?name=a.txt", content=b"some words")
    threshold.press("End")
    expect(removed).to_have_text("1")
    name, kept = download(page, "Download kept rows")
    assert (name, [row["번호"] for row in kept]) == ("문의-deduped.csv", ["1", "2", "3"])

    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("radio", name="Dedupe").press("ArrowRight")
    expect(page.locator(".counts .clusters b")).to_have_text("2")
    assert fits(page)
    labels = [row["cluster"] for row in download(page, "Download with clusters")[1]]
    assert labels[0] == labels[2] != labels[1] == labels[3]
    page.get_by_role("button", name="why?").first.click()
    expect(page.get_by_label("Sentence B")).to_be_visible()
    assert "환불" in page.get_by_label("Sentence B").input_value()


def test_a_file_that_is_unclear_or_damaged_says_what_to_do(visit, shared):
    page = visit(shared)
    drop(page, "broken.xlsx", b"not a workbook")
    expect(page.locator("#file-problem")).to_contain_text("broken.xlsx is damaged")
    drop(
        page,
        "two.csv",
        b"text1,text2\nred apple pie now,the sky is very blue\nan old green car,the sky is very blue\n",
    )
    expect(page.locator("#file-problem")).to_contain_text("Choose the column")
    page.get_by_label("Column of texts").select_option(index=1)
    expect(page.locator(".counts .removed b")).to_have_text("1")


def test_the_page_asks_for_the_key(visit, start):
    page = visit(start(access=Access("right")))
    for key in ("wrong", "right"):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.locator("#key-problem")).to_have_text("That key was refused.")
    expect(page.locator(".score")).to_be_visible()


def test_the_api_reference_lists_every_route_offline(visit, shared):
    page = visit(shared, "/docs")
    expect(page.locator("details")).to_have_count(len(shared.get("/openapi.json").json()["paths"]))
    expect(page.locator("details", has_text="POST /v1/dedupe")).to_contain_text("kept_position: integer")
