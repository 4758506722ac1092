import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def new_page():
    """Opens a page in a browser profile of its own. Any script error or server error fails the test."""
    faults = []
    with sync_playwright() as playwright:
        on_path = shutil.which("chromium") or shutil.which("chromium-browser")
        try:
            browser = playwright.chromium.launch(executable_path=on_path, args=QUIET)
        except Error as error:
            pytest.skip(f"No Chromium on PATH, and Playwright has none: {error.message.splitlines()[0]}")

        def open_page(**options):
            page = browser.new_context(**{"viewport": {"width": 1280, "height": 860}} | options).new_page()
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("response", lambda reply: reply.status >= 500 and faults.append(reply.url))
            return page

        yield open_page
        browser.close()
    assert faults == []


@pytest.fixture
def look():
    """With KRXREVIEW_SCREENSHOTS naming a folder, saves each page there: light, dark, and on a phone."""
    folder = os.environ.get("KRXREVIEW_SCREENSHOTS")

    def save(page, name):
        size = page.viewport_size
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, f"{name} is too wide for a phone"
        if folder:
            page.screenshot(path=Path(folder) / f"{name}-phone.png")
        page.set_viewport_size(size)
        for scheme in ("dark", "light") if folder else ():
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=name == "report")

    return save
