"""A page keeps in step with the table, and says so when it cannot."""

import signal
import zipfile
from contextlib import closing

import cv2
from playwright.sync_api import expect

from tests.scenes import thrown
from tests.web.browser.chromium import TV
from tests.web.browser.finger import expect_totals, hide, tap
from tests.web.browser.rig import Rig


def test_a_frozen_server_is_reported_on_every_page_and_a_tap_waits_for_it(rig, visit):
    rig.new_game("111234")
    phone, sheet = (
        visit(rig, path, before=lambda page: page.clock.install()) for path in ("/", "/sheet")
    )
    expect(phone.locator("#bank")).to_be_enabled()
    expect(sheet.locator("#grid")).to_be_visible()
    rig.process.send_signal(signal.SIGSTOP)
    try:
        tap(phone, "Bank")
        expect(phone.locator("#bank")).to_have_attribute("aria-busy", "true")
        phone.clock.run_for(9500)
        assert phone.locator("#table-state").text_content() == "Offline"
        sheet.clock.run_for(9500)
        expect(sheet.locator("#stale")).to_contain_text("Lost touch")
    finally:
        rig.process.send_signal(signal.SIGCONT)
    expect_totals(phone, "1,000", "0")
    expect(phone.locator("#toast")).to_be_empty()
    expect(sheet.locator("#stale")).to_be_hidden()
    expect(sheet.locator("tfoot td")).to_have_text(["1,000", "0"])


def test_pages_recover_after_a_restart_and_after_being_hidden(server, visit):
    server.new_game("111234")
    pages = visit(server), visit(server, "/tv", TV)
    for page in pages:
        expect_totals(page, "0", "0")
    server.stop(kill=True)
    for page in pages:
        expect(page.locator("#table-state")).to_have_text("Offline")
    server.start()
    server.play("bank")
    for page in pages:
        expect_totals(page, "1,000", "0")
        hide(page, True)
    server.play("522346 bank")
    for page in pages:
        hide(page, False)
        expect_totals(page, "1,000", "50")


def test_a_phone_that_gets_no_stream_polls(rig, visit):
    rig.new_game()
    phone = visit(
        rig, before=lambda page: page.route("**/api/events", lambda r: r.fulfill(status=503))
    )
    expect_totals(phone, "0", "0")
    rig.play("111234 bank")
    expect_totals(phone, "1,000", "0")


def test_pictures_and_the_recording_come_once_the_pin_is_given(tmp_path, visit):
    (settings := tmp_path / "settings.toml").write_text('pin = "2468"')
    with Rig(tmp_path, "--config", settings) as rig:
        phone = visit(rig, guest=True)
        with closing(rig.connect()) as script:
            script.request("POST", "/api/games", '{"players": ["Ann", "Bob"]}', {"X-Pin": "2468"})
            assert script.getresponse().status == 200
        expect_totals(phone, "0", "0")
        rig.camera(True)
        rig.see("111234")
        expect(phone.locator("#picture")).to_have_attribute("hidden", "")
        tap(phone, "Bank")
        phone.get_by_label("PIN", exact=True).fill("2468")
        tap(phone, "Unlock")
        expect_totals(phone, "1,000", "0")
        expect(phone.locator("#picture")).to_be_visible()

        rig.see("122346", "cocked")
        tv = visit(rig, "/tv", TV, guest=True)
        tap(tv, "Give the PIN to see the picture")
        tv.get_by_label("PIN", exact=True).fill("2468")
        tap(tv, "Unlock")
        expect(tv.locator("#question img")).to_be_visible()
        expect(tv.locator("#question .locked")).to_be_hidden()

        other = visit(rig, "/sheet", guest=True)
        tap(other, other.get_by_role("link", name="Save the last few turns"))
        other.get_by_label("PIN", exact=True).fill("2468")
        with other.expect_download() as download:
            tap(other, "Unlock")
        assert zipfile.is_zipfile(download.value.path())


def test_open_pages_stop_asking_for_a_pin_that_was_removed(tmp_path, visit):
    with Rig(tmp_path) as rig:
        rig.post("/api/system", pin="2468")
        rig.camera(True)
        rig.new_game()
        rig.see("111234")
        phone = visit(rig, guest=True)
        tap(phone, "Bank")
        expect(phone.get_by_label("PIN", exact=True)).to_be_visible()
        rig.post("/api/system", pin=None)
        expect(phone.locator("dialog[open]")).to_have_count(0)
        expect(phone.locator("#picture")).to_be_visible()
        expect_totals(phone, "1,000", "0")


def test_a_photo_whose_upload_stalls_does_not_hold_up_the_next(rig, visit):
    rig.new_game()
    phone, stalled = visit(rig), []
    phone.route("**/api/photo", lambda route: stalled.append(route), times=1)
    jpeg = cv2.imencode(".jpg", thrown([1, 1, 1, 2, 3, 4])[1])[1].tobytes()
    photo = {"name": "dice.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
    expect_totals(phone, "0", "0")
    with phone.expect_request("**/api/photo"):
        phone.locator("#photo").set_input_files(photo)
    phone.locator("#photo").set_input_files(photo)
    expect(phone.locator("dialog[open] .dice .die")).to_have_count(6)
    [first] = stalled
    first.abort()
