import shutil
from importlib.util import find_spec

import pytest
from visuals.helpers import PATIENCE, PLYGROUND, running, unavailable, url_printed_by


@pytest.fixture(scope="package")
def server():
    with running([*PLYGROUND, "serve", "--port", "0"]) as process:
        yield url_printed_by(process)


# Playwright keeps an event loop running, which other tests must not find in their way.
@pytest.fixture(scope="module")
def browser():
    if not (find_spec("playwright") and find_spec("jupyterlab")):
        unavailable("browser tests need Playwright and JupyterLab: pip install --group browser")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        unavailable("browser tests need chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@pytest.fixture
def page(tab):
    """A tab in which a script error, an alert or a request to another host fails the test."""
    faults = []
    local = ("http://127.0.0.1:", "file:", "data:")
    tab.on("pageerror", faults.append)
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield tab
    assert faults == []
