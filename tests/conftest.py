import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright  # The main job is also run without it.

    expect.set_options(timeout=20_000)
    program = shutil.which("chromium")
    if not program and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert program, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A phone's. Any script error, or anything that a content security policy blocks, fails the test."""
    context = browser.new_context(viewport={"width": 360, "height": 700})
    context.set_default_timeout(20_000)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.errors = errors
    yield page
    context.close()
    assert not errors
