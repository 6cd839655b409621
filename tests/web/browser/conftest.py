"""The page in real Chromium. One browser serves all of these tests."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def device():
    """Options of the browser's context."""
    return {}


@pytest.fixture
def page(browser, device, morning, address):
    """Today. A test fails if a script throws, or the page breaks its policy or asks elsewhere."""
    base, faults = address.partition("?")[0], []
    with browser.new_context(base_url=base, **device) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda asked: asked.url.startswith(base) or faults.append(asked.url))
        page.goto(address)
        yield page
    assert faults == []


@pytest.fixture
def go(page):
    """Open a path under the browser's own root."""
    root = page.url.rstrip("/")
    return lambda path: page.goto(root + path)
