"""Retake the README's picture of the page. Needs Chromium on PATH.

python benchmarks/server/screenshot.py
"""

import io
import shutil
from pathlib import Path

from harness import HOST, samesay_server
from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "page.png"
EXAMPLE = "Built alike"

with samesay_server() as (port, _), sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
    page = browser.new_page(viewport={"width": 1240, "height": 600}, device_scale_factor=1.5)
    page.goto(f"http://{HOST}:{port}/")
    page.get_by_role("button", name=EXAMPLE).click()
    page.wait_for_selector("#verdicts[aria-busy=false] .curve[d]", state="attached")
    page.mouse.move(0, 0)
    shot = Image.open(io.BytesIO(page.screenshot(full_page=True)))
shot.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
    PICTURE, optimize=True
)
print(f"Wrote {PICTURE}: {PICTURE.stat().st_size // 1000} KB")
