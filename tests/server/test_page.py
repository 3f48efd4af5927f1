"""The page, in real Chromium and Firefox."""

import csv
import io
import os
import shutil

import docx
import pytest
from playwright.sync_api import Error, expect, sync_playwright

import samesay
from samesay.server import Access, limits

PATIENCE = 60_000
MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b>'
BROWSERS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, downloads):
    program = next(filter(None, map(shutil.which, BROWSERS[request.param])), None)
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    if program is None:
        give_up(f"needs {request.param} on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        if request.param == "firefox":
            # This channel drives an ordinary Firefox, over WebDriver BiDi.
            firefox = playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, downloads_path=downloads
            )
            try:
                firefox.new_context().close()
            except Error as error:
                give_up(f"needs a Playwright that is no newer than this Firefox: {error.message}")
            yield firefox
        else:
            flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
            yield playwright.chromium.launch(executable_path=program, args=flags)


only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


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


def settled(page, part):
    expect(page.locator(part)).to_have_attribute("aria-busy", "false")


def compare(page, left, right):
    expect(page.locator("body.ready")).to_be_attached()
    page.get_by_label("Sentence A").fill(left)
    page.get_by_label("Sentence B").fill(right)
    settled(page, "#verdicts")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_sentences_get_a_verdict_a_scale_and_their_differences(visit, real):
    page, pair = visit(real), ("🍕 It costs 30 dollars today", "It costs 80 dollars")
    compare(page, *pair)
    for title, model in (("Meaning", "fast"), ("Structure", "structure")):
        card, explanation = page.get_by_role("region", name=title), samesay.explain(*pair, model)
        assert float(card.locator(".score").inner_text()) == pytest.approx(explanation.score, abs=0.0101)
        expect(card.locator(".scale .here")).to_have_count(1)
        expect(card.locator(".curve[d*=C]")).to_have_count(len(explanation.links))
        assert card.locator(".word.unmatched").all_inner_texts() == [
            span.text for span in explanation.unmatched
        ]
        expect(card.locator(".parts")).to_have_count(0)
        for fold in card.locator("summary").all():
            fold.click()
        expect(card.locator(".heat tbody td")).to_have_count(6 * 4)
        # A pair of words has one number, that of its link.
        assert set(card.locator(".heat tbody td").all_inner_texts()) == {""}
        assert all(lines := card.locator(".parts td:last-child").all_inner_texts()) and lines
    expect(page.locator(".structure .summary .text")).to_contain_text(explanation.frame[0])
    expect(page.locator(".differences li").first).to_have_text("The amounts differ: 30 dollars, 80 dollars")
    # What has no match is told by its outline, not only by its colour.
    expect(page.locator(".meaning .word.unmatched", has_text="80")).to_have_css("border-top-style", "dashed")


def test_an_old_score_fades_while_a_new_one_is_worked_out_and_outdated_work_stops(visit, start, toy):
    page = visit(start())
    compare(page, "red car", "red car")
    page.get_by_label("Sentence B").fill("hold")
    expect(page.locator(".verdict")).to_have_css("opacity", "0.2")
    assert "Scoring" in page.evaluate(
        "getComputedStyle(verdicts, '::after').content.replace('attr(data-work)', verdicts.dataset.work)"
    )
    assert toy.holding.wait(PATIENCE / 1000)
    page.get_by_label("Sentence B").fill("blue sky")
    expect(page.locator(".headline strong")).to_have_text("They say different things")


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
    assert curve["x"] == pytest.approx(left["x"] + left["width"], abs=16)
    assert curve["x"] + curve["width"] == pytest.approx(right["x"], abs=16)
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
    expect(page.locator("#file [type=file]")).to_be_focused()


@only_chromium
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
    settled(page, "#verdicts")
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
    expect(page.locator("#sentences-problem")).to_contain_text("Sentence A has 50,001 characters")
    expect(page.locator(".verdict")).to_have_count(0)


def drop(page, **files):
    expect(page.locator("body.ready")).to_be_attached()
    page.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, hex] of files) {
                const bytes = Uint8Array.from(hex.match(/../g), (digits) => parseInt(digits, 16));
                dataTransfer.items.add(new File([bytes], name));
            }
            const event = Object.assign(new Event("drop", { bubbles: true }), { dataTransfer });
            document.querySelector("main").dispatchEvent(event);
        }""",
        [[name, content.hex()] for name, content in files.items()],
    )


def drop_lines(page, name, lines, encoding="utf-8"):
    drop(page, **{name: "\n".join(lines).encode(encoding)})


@pytest.fixture
def download(browser, downloads, wait_until):
    def download(page, button, name):
        click, path = page.get_by_role("button", name=button).click, downloads / name
        if browser.browser_type.name == "firefox":
            # Playwright is not told when Firefox saves a file that a script has made.
            click()
            wait_until(lambda: path.exists() and path.stat().st_size)
        else:
            with page.expect_download() as started:
                click()
            assert started.value.suggested_filename == name
            path = started.value.path()
        return path.read_text(encoding="utf-8-sig")

    return download


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def count(page, name):
    return page.get_by_role("button", name=name).locator("b")


def test_a_dropped_file_is_deduped_overruled_clustered_and_downloaded(visit, shared, download):
    page = visit(shared)
    rows = ["환불 언제 되나요", "<img src=x> 조회", "환불 언제 되나요 정말", "<img src=x> 조회"]
    lines = ["번호,문의", *(f"{number},{text}" for number, text in enumerate(rows, 1))]
    drop_lines(page, "문의.csv", lines, "cp949")
    threshold, removed = page.get_by_role("slider", name="Threshold"), count(page, "removed")
    expect(removed).to_have_text("2")
    expect(page.locator(".group .text").last).to_have_text("<img src=x> 조회")
    page.get_by_role("button", name="Keep", exact=True).last.click()
    expect(removed).to_have_text("1")
    kept = download(page, "Download kept rows", "문의-deduped.csv")
    assert [row["번호"] for row in rows_of(kept)] == ["1", "2", "4"]

    # Other people's files crowd this one out of the server, and the page sends it again unasked.
    for _ in range(limits.KEPT_FILES):
        shared.post("/page/file?name=a.txt", content=b"some words")
    usual = threshold.input_value()
    threshold.press("End")
    expect(removed).to_have_text("0")
    drop_lines(page, "next.csv", lines)
    expect(removed).to_have_text("2")
    expect(threshold).to_have_value(usual)

    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("radio", name="Dedupe").press("ArrowRight")
    expect(page.locator(".group h2")).to_have_text(["Cluster 0", "Cluster 1"])
    expect(page.locator(".keywords").first).to_contain_text("환불")
    assert fits(page)
    labels = [
        row["cluster"] for row in rows_of(download(page, "Download with clusters", "next-clustered.csv"))
    ]
    assert labels == ["0", "1", "0", "1"]


def test_every_row_can_be_reached_and_why_keeps_the_place(visit, shared):
    page, long = visit(shared), "word " * 200 + "the end"
    topics = [f"topic{n}a topic{n}b topic{n}c" for n in range(70)]
    drop_lines(page, "many.csv", ["text", *[long] * 30, *topics, *topics])
    expect(count(page, "removed")).to_have_text("99")
    first = page.locator(".group").first
    first.get_by_role("button", name="Show 25 more rows").click()
    expect(first.locator(".member")).to_have_count(29)
    first.get_by_role("button", name="Show all").first.click()
    expect(first.locator(".leader .text")).to_have_text(long)
    page.wait_for_function(
        "() => { scrollTo(0, 1e6); return document.querySelectorAll('.group').length === 71 }", polling=50
    )

    last = page.get_by_role("button", name="why?").last
    last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    for leave in (lambda: page.evaluate("history.back()"), page.get_by_text("Back to the list").click):
        last.click()
        expect(page.locator("#why .headline strong")).to_have_text("The same text")
        leave()
        expect(page.locator("#why")).to_be_hidden()
        page.wait_for_function("() => !history.state")
        assert page.evaluate("scrollY") == place > 1000
    page.get_by_role("tab", name="Two sentences").dispatch_event("click")
    page.evaluate("history.back()")
    expect(last).to_be_visible()
    assert page.evaluate("scrollY") == place

    page.get_by_role("searchbox").fill("TOPIC69B")
    expect(page.locator(".group mark")).to_have_text(["topic69b"] * 2)
    page.get_by_role("button", name="rows kept").click()
    page.get_by_role("searchbox").fill("row 101")
    expect(page.locator(".group .text")).to_have_text([topics[69]])


def test_a_wrong_or_unclear_file_is_told_what_it_is(visit, shared):
    page = visit(shared)
    problem = page.locator("#file .problem")
    drop(page, **{"photo.PNG": b"\x89PNG"})
    expect(problem).to_contain_text("photo.PNG is an image. This tab takes a table: Excel")
    expect(page.locator("#file .reading")).to_be_hidden()
    drop(page, **{"broken.xlsx": b"not a workbook"})
    expect(problem).to_contain_text("broken.xlsx is damaged")
    lines = ["text1,text2", "red apple pie now,the sky is very blue", "an old green car,the sky is very blue"]
    drop_lines(page, "two.csv", lines)
    expect(problem).to_contain_text("Choose the column")
    page.get_by_label("Column of texts").select_option(index=1)
    expect(count(page, "removed")).to_have_text("1")


@only_chromium
def test_a_dropped_folder_is_called_a_folder(visit, shared, tmp_path):
    page = visit(shared)
    expect(page.locator("body.ready")).to_be_attached()
    mouse, data = page.context.new_cdp_session(page), {"items": [], "files": [str(tmp_path)]}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": 600, "y": 30, "data": data | {"dragOperationsMask": 1}}
        mouse.send("Input.dispatchDragEvent", event)
    expect(page.locator("#file .problem")).to_contain_text(f"{tmp_path.name} is a folder, not a file")


def test_a_faq_is_dropped_and_asked(visit, shared):
    page = visit(shared, "/#faq")
    drop_lines(
        page, "faq.csv", ["answer,question", "by card or kakaopay,how to pay", "two days,when it comes"]
    )
    best = page.locator(".entry").first
    for query, question, why in (
        ("when it comes", "when it comes", "its question"),
        ("card kakaopay", "how to pay", "its answer"),
    ):
        page.get_by_label("Your question").fill(query)
        expect(best.locator("h3").first).to_have_text(question)
        expect(best.locator("summary")).to_contain_text(why)
        expect(best.locator(".words.left .word")).to_have_text(query.split())
    page.get_by_label("Your question").fill("nothing alike")
    expect(page.locator("#entries h2").first).to_contain_text("No entry fits")


def test_two_documents_are_compared(visit, shared, download):
    page, word, content = visit(shared, "/#documents"), docx.Document(), io.BytesIO()
    word.add_paragraph("We ship by air. Returns take 30 days. <b>Gone</b> now.")
    word.save(content)
    drop(page, **{"old.docx": content.getvalue(), "new.md": b"We ship by air. Returns take **14** days."})
    expect(page.locator(".changes .tag")).to_have_text(["same", "changed", "dropped"])
    expect(page.locator(".changes li.changed mark")).to_have_text(["30", "14"])
    expect(page.locator(".changes small")).to_have_text("The amounts differ: 30 days, 14 days")
    page.get_by_role("button", name="dropped").click()
    expect(page.locator(".changes li")).to_have_text(["dropped<b>Gone</b> now."])
    assert "old.docx and new.md" in download(page, "Download as a page", "comparison.html")
    page.set_viewport_size({"width": 320, "height": 640})
    assert fits(page)
    drop(page, **{"scan.pdf": b"%PDF-"})
    expect(page.locator("#documents-problem")).to_contain_text("scan.pdf is a PDF document. This tab takes")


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
