"""Real pages in headless Chromium, served by the real program."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import Server, missing
from tests.web.browser import chromium
from tests.web.browser.finger import CLOCK
from tests.web.browser.rig import Rig

expect.set_options(timeout=20_000)

# Takes the place of the voice, and notes what it is asked to say.
LISTEN = "window.spoken = []; speechSynthesis.speak = (line) => spoken.push(line.text);"
# Takes the place of the video that keeps the screen on, which costs more than most tests do.
WAKE_LOCK = """window.held = 0; navigator.wakeLock = {
  request: async () => (held += 1, { release: () => { held -= 1 } }) };"""


def pytest_itemcollected(item):
    """Every test in this folder is slow."""
    item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def browser():
    if not chromium.find():
        missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def server(tmp_path):
    """A server with no history, for the few tests that need one: it is slow to start."""
    with Server("serve", "--camera", "none", "--data", tmp_path / "games") as server:
        yield server


@pytest.fixture(scope="session")
def shared_rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("games")) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    """One server for the tests that start a game of their own and mind no earlier ones."""
    shared_rig.camera(False)
    for rules in shared_rig.get("/api/rules")["named"]:
        shared_rig.post("/api/rules/forget", name=rules["name"])
    return shared_rig


@pytest.fixture
def visit(browser):
    """Opens a page on a device of its own. Any script error or outside request fails the test."""
    devices, faults = [], []

    def open_page(
        server, path="/", size=chromium.PHONE, before=None, wake_lock=True, guest=False, **options
    ):
        if guest:  # every browser here is on the machine itself, unless it comes through a proxy
            options["extra_http_headers"] = {"X-Forwarded-For": "192.168.1.20"}
        origin = f"http://dice.local:{server.port}"
        options.setdefault("has_touch", True)
        device = browser.new_context(viewport=size, base_url=origin, **options)
        devices.append(device)
        page = device.new_page()
        page.add_init_script(LISTEN + CLOCK)
        if wake_lock:
            page.add_init_script(WAKE_LOCK)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((origin, "data:")) or faults.append(r.url))
        if before:
            before(page)
        page.goto(path)
        return page

    yield open_page
    for device in devices:
        device.close()
    assert faults == []
