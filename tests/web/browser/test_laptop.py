"""A laptop: keys as the button, its own voice, and the choice of camera."""

import sys

import pytest
from playwright.sync_api import expect

from tests.helpers import ZERO, Server, eventually
from tests.web.browser.finger import tap

LAPTOP = {"width": 1280, "height": 720}
NOTE_TOASTS = """() => {
  const toast = document.getElementById("toast");
  window.toasts = [];
  new MutationObserver(() => toasts.push(toast.textContent)).observe(toast, { childList: true });
}"""


def totals(server):
    return [player["total"] for player in server.get()["players"]]


def laptop(visit, server, path="/"):
    page = visit(server, path, LAPTOP, has_touch=False)
    expect(page.locator("#totals")).to_contain_text("Ann")
    return page


def presses(page):
    sent = []
    page.on("request", lambda r: r.url.endswith("/button") and sent.append(r.post_data_json))
    return sent


@pytest.mark.parametrize(("path", "key"), [("/", "Space"), ("/tv", "PageDown")])
def test_a_game_is_banked_by_a_key(rig, visit, path, key):
    rig.camera(True)
    rig.new_game(target=2000)
    page = laptop(visit, rig, path)
    for faces, after in [("111234", [1000, 0]), ("555234", [1000, 500]), ("111523", [2050, 500])]:
        rig.see(faces)
        page.wait_for_timeout(1100)  # a second press within a second is a bounce
        page.keyboard.press(key)
        eventually(lambda after=after: totals(rig) == after)
    rig.see(ZERO)
    assert rig.get()["winner"] == 0


def test_a_hold_warns_and_undoes_once_and_is_no_press(rig, visit):
    rig.new_game("111234 bank")
    page = laptop(visit, rig)
    sent = presses(page)
    page.evaluate(NOTE_TOASTS)
    page.keyboard.down("Space")
    eventually(lambda: "Undid" in page.evaluate("toasts.join()"))
    assert page.evaluate("toasts[0]") == "Keep holding to undo."
    page.keyboard.down("Space")  # the keyboard repeats it
    page.keyboard.up("Space")
    page.keyboard.down("Space")
    page.evaluate("dispatchEvent(new Event('blur'))")
    page.wait_for_timeout(1700)
    page.keyboard.up("Space")
    assert (sent, totals(rig), rig.get()["turn_points"]) == ([{"action": "hold"}], [0, 0], 1000)


def test_a_clicked_control_leaves_the_key_to_the_table_but_a_dialog_or_tab_does_not(rig, visit):
    rig.new_game("111234")
    page = laptop(visit, rig)
    sent = presses(page)
    page.locator("#open-menu").click()
    page.locator("#theme").focus()
    page.keyboard.press("Space")
    page.keyboard.press("Escape")
    expect(page.locator("#open-menu")).to_be_focused()
    assert sent == []
    page.keyboard.press("Space")
    eventually(lambda: totals(rig) == [1000, 0])
    expect(page.locator("#menu")).to_be_hidden()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#menu")).to_be_visible()
    assert sent == [{"action": "press"}]


def test_enter_scores_typed_dice_and_banks_nothing(rig, visit):
    rig.new_game("111234")
    page = laptop(visit, rig)
    sent = presses(page)
    page.locator("#table-state").click()
    page.keyboard.type("523\n")
    eventually(lambda: rig.get()["turn_points"] == 1050)
    assert sent == []


def test_a_laptop_offers_its_voice_until_it_is_taken_up(rig, visit):
    rig.new_game()
    page = laptop(visit, rig)
    page.get_by_role("button", name="Call the score here").click()
    rig.play("111234")
    eventually(lambda: "Ann, 1,000." in page.evaluate("spoken"))
    expect(page.get_by_text("Call the score here")).to_have_count(0)


def test_a_camera_is_chosen_then_seen_and_remembered(visit, tmp_path):
    def in_use():
        return server.get("/api/cameras")["in_use"] or ""

    program = (sys.executable, "-m", "tests.device.other_systems", "win32")
    with Server("serve", "--data", tmp_path, program=program) as server:
        page = visit(server, "/camera")
        expect(page.locator("#fault")).to_contain_text("No camera is chosen yet")
        expect(page.locator("#cameras [aria-pressed=true]")).to_have_count(0)
        tap(page, "Integrated Camera")
        expect(page.locator("#cameras [aria-pressed=true]")).to_have_text("Integrated Camera")
        eventually(lambda: "Integrated" in in_use())
        page.wait_for_function("() => document.getElementById('view').naturalWidth > 0")
        server.stop()
        server.start()
        assert "Integrated" in eventually(in_use)
