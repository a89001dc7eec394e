"""The System page, on a laptop and on a Pi whose programs are stood in for."""

import threading
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.device.service.conftest import ODD_NAME, ODD_PASSWORD, config, pi  # noqa: F401
from tests.helpers import eventually
from tests.web.browser.finger import tap
from tests.web.browser.layout import faults


@pytest.fixture
def box(pi):  # noqa: F811
    server = make_server("127.0.0.1", 0, pi.connect().application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield SimpleNamespace(port=server.port, pi=pi)
    server.shutdown()


def test_a_laptop_offers_only_what_applies(rig, visit):
    page = visit(rig, "/system")
    expect(page.locator("#checks")).to_contain_text("Saved games")
    expect(page.locator("#checks")).not_to_contain_text("GPIO pins")
    expect(page.locator("main button:visible")).to_have_text(["Set a PIN"])
    expect(page.locator("main select:visible")).to_have_count(1)


def test_an_owner_sets_a_pin_joins_a_network_takes_the_log_and_shuts_down(box, visit):
    def confirm():
        expect(page.locator("dialog[open] .prompt")).to_contain_text("Press the button")
        box.pi.press()
        expect(page.locator("dialog[open]")).to_have_count(0)

    box.pi.press()
    eventually(box.pi.panel.has_button)
    page = visit(box, "/system", size={"width": 320, "height": 640}, guest=True)
    tap(page, "I am the owner")
    tap(page, "Set a PIN")
    page.get_by_label("4 to 12 digits").fill("2468")
    tap(page, "Save the PIN")
    confirm()
    expect(page.locator("#toast")).to_contain_text("The PIN is saved")
    tap(page, "Join a network")
    page.get_by_label("Network name").fill(ODD_NAME)
    page.get_by_label("Password").fill(ODD_PASSWORD)
    tap(page, page.locator("dialog[open] .primary"))
    confirm()
    expect(page.locator("#network")).to_have_text(f"On “{ODD_NAME}”.")
    page.locator("#mains").select_option("60")
    eventually(lambda: box.pi.applied[-1].mains_hz == 60)
    assert not faults(page, "small targets", "sideways", "broken words")

    page.context.clear_cookies()
    page.get_by_label("PIN", exact=True).fill("2468")
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        tap(page, "Download the log")
    assert download.value.path().read_text() == "A line of the log\n"
    tap(page, "Shut down")
    tap(page, page.locator("dialog[open] .primary"))
    expect(page.locator("#off")).to_be_visible()
    assert ("systemctl", "poweroff") in box.pi.commands


def test_a_second_phone_deletes_a_game_once_the_button_has_confirmed_it(box, table, visit):
    table.start(["Ann"])
    tap(visit(box, "/system", guest=True), "I am the owner")
    eventually(lambda: box.pi.said)
    phone = visit(box, "/history", guest=True)
    tap(phone, "Delete")
    tap(phone, phone.locator("dialog[open] .danger"))
    tap(phone, "I am the owner")
    expect(phone.locator("dialog[open] .prompt")).to_contain_text("Press the button")
    assert table.snapshot.game
    box.pi.press()
    expect(phone.locator("dialog[open]")).to_have_count(0)
    assert not table.snapshot.game


def test_the_owners_page_can_tell_the_time(visit, rig):
    page = visit(rig, "/card")
    with page.expect_response("**/api/system/clock") as told:
        page.evaluate("import('/static/shared/clock.js').then(() => null)")
    assert told.value.status == 200
    assert told.value.request.post_data_json["now"] == pytest.approx(time.time(), abs=60)
