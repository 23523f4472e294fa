import os

import pytest
from jupyter_lab import QUIET_BROWSER, Notebook, find_chromium, serve
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """For a module at a time, because Playwright's event loop gets in the way of running notebooks in this process."""
    chromium = find_chromium()
    if not chromium:
        reason = "Browser tests need Chromium on the PATH, or its path in CHROMIUM."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    yield context.new_page()
    context.close()


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """JupyterLab on an empty folder, `server.folder`, with autosave on."""
    with serve(tmp_path_factory.mktemp("notebooks"), tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture
def notebook(page, server):
    """Call with the sources of some cells to get a Notebook that has run them."""
    yield lambda *sources: Notebook.of_cells(page, server, *sources).run_all()
    server.stop_kernels()
