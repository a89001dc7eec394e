"""The card of a doubt, on a small phone and on a TV. Set SHOTS to a folder to see each card."""

import os
import uuid

import pytest
from playwright.sync_api import expect

from tests.helpers import dice
from tests.web.browser.chromium import TV
from tests.web.browser.finger import tap
from tests.web.browser.layout import faults

SMALL_PHONE = {"width": 360, "height": 640}


def doubt_after_a_throw(rig, explanations, standing="asked", taken=0):
    """Ann has 250 from 1 1 5, and may throw three, four or five dice."""
    verdict = {"move": "verdict", "explanations": explanations, "standing": standing}
    verdict |= {"taken": taken, "doubt": {"kind": "set_down"}, "close": [1 - taken]}
    moves = [{"move": "throw", "dice": dice("115234")}, verdict]
    game = {"id": uuid.uuid4().hex, "started": "2020-01-01T20:00:00+00:00", "rules": {}}
    game |= {"players": ["Ann", "Bob"], "rulings": 2, "moves": moves}
    rig.post("/api/import", kind="ten-thousand-backup", format=2, games=[game])
    rig.post(f"/api/games/{game['id']}/resume")
    rig.camera(True)


def one_die_more_or_less():
    throws = [{"why": "throw", "dice": dice(faces)} for faces in ("1235", "235")]
    return [*throws, {"why": "no_throw"}]


def shoot(page, name):
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def expect_clear_of_the_dock(phone, card):
    box = phone.locator(card).bounding_box()
    assert box["y"] + box["height"] <= phone.locator("#dock").bounding_box()["y"]
    assert faults(phone, "small targets", "sideways", "wrapped dice", "broken words") == {}


@pytest.mark.parametrize("locale", ["en", "fr"])
@pytest.mark.parametrize(("card", "doubt"), [("question", "cocked"), ("mark", "unclear")])
def test_the_whole_card_is_in_view(rig, visit, locale, card, doubt):
    rig.new_game()
    rig.camera(True)
    rig.see("112341", doubt, 0.9)
    phone, tv = visit(rig, size=SMALL_PHONE, locale=locale), visit(rig, "/tv", TV, locale=locale)
    for page, name in ((phone, "phone"), (tv, "tv")):
        expect(page.locator(f"#{card} img")).to_have_js_property("complete", True)
        shoot(page, f"{card}-{name}-{locale}")
    expect_clear_of_the_dock(phone, f"#{card}")
    assert faults(tv, "hidden words", "broken words", "wrapped dice") == {}


@pytest.mark.parametrize("standing", ["asked", "marked"])
@pytest.mark.parametrize(
    ("taken", "said", "die", "points"),
    [(0, 350, "1: leave this die out", "300"), (1, 300, "1: count this die too", "350")],
)
def test_one_tap_on_a_die_puts_a_wrong_reading_right(
    rig, visit, standing, taken, said, die, points
):
    doubt_after_a_throw(rig, one_die_more_or_less(), standing, taken)
    phone = visit(rig, size=SMALL_PHONE)
    expect(phone.locator(".reading")).to_have_text(f"That makes {said}. Right?")
    shoot(phone, f"{standing}-{taken}")
    tap(phone, die)
    expect(phone.locator(".reading")).to_have_count(0)
    expect(phone.locator("#turn-points")).to_have_text(points)


@pytest.mark.parametrize("standing", ["asked", "marked"])
def test_a_die_can_be_given_a_face_that_no_answer_has(rig, visit, standing):
    doubt_after_a_throw(rig, one_die_more_or_less(), standing)
    phone = visit(rig, size=SMALL_PHONE)
    tap(phone, phone.locator(".doubt").get_by_role("button", name="2: correct this die"))
    shoot(phone, "faces")
    tap(phone, "It was a 1")
    expect(phone.locator("#turn-points")).to_have_text("450")
    expect(phone.locator(".reading")).to_have_count(0)
