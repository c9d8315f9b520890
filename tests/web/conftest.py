import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from served import Served
from support import EXAMPLES, need

PATIENCE = 90_000  # milliseconds, on a busy machine
_REFUSED = re.compile(r"Failed to load resource: (net::ERR_FAILED|.* status of 40[049])")


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server, for the tests that do not mind what else it has stored."""
    with Served(tmp_path_factory.mktemp("served"), "--db", "test.db") as server:
        yield server


@pytest.fixture(scope="module")
def server(served):
    """The one that `page` opens."""
    return served


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    need(program, "no Chromium is installed")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--disable-gpu"])


@pytest.fixture
def page(browser, server):
    """No page may break its policy, fail, open a dialog, or ask another host for anything."""
    shutil.copytree(EXAMPLES / "case", ".", dirs_exist_ok=True)
    page, trouble = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.set_default_timeout(PATIENCE)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda r: r.url.startswith(server.origin) or trouble.append(r.url))
    page.goto(server.address)
    yield page
    page.close()
    assert not [each for each in trouble if not _REFUSED.match(str(each))]
