"""Fixtures for tests in a real browser."""

import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.services import program

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = program(os.environ.get("SITUATE_BROWSER", "chromium"))
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page_of(browser):
    """Opens a page with a Visitor's sign-in. Script errors, blocked content and other hosts fail the test."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"A request left the machine: {route.request.url}")
        route.abort()

    def open_page(visitor, **options):
        context = browser.new_context(base_url=visitor.url, **{"viewport": {"width": 1280, "height": 800}} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_cookies([{"name": c.name, "value": c.value, "url": visitor.url} for c in visitor.cookies])
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
