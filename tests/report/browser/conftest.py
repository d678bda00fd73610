import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSER_PATH = shutil.which("chromium") or shutil.which("google-chrome")
OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    if not BROWSER_PATH:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER_PATH, args=OFFLINE_FLAGS)


@pytest.fixture
def page(browser, report):
    """Open `report`, and fail the test on any other request or any console message."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    events = set()
    page.on("request", lambda request: events.add(request.url))
    page.on("console", lambda message: events.add(message.text))
    page.on("pageerror", lambda error: events.add(str(error)))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert events == {report.as_uri()}


@pytest.fixture
def is_in_viewport(page):
    def is_fully_visible(selector):
        box = page.locator(selector).bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]

    return is_fully_visible
