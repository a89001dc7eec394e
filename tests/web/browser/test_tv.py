"""The TV fills its screen, and all of it can be read."""

import pytest
from playwright.sync_api import expect

from tests.helpers import ZERO
from tests.web.browser.chromium import TV
from tests.web.browser.layout import CROWD, faults

SIZES = [{"width": 900, "height": 506}, {"width": 1024, "height": 768}, TV]
FRAME = (
    "() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"
)


def expect_readable(tv):
    for size in SIZES:
        tv.set_viewport_size(size)
        tv.evaluate(FRAME)
        assert faults(tv, "hidden words", "broken words", "wrapped dice") == {}, size


@pytest.mark.parametrize("count", [2, 4, 8, 20])
def test_long_names_fit_whole_and_a_question_covers_no_text(rig, visit, count):
    names = CROWD[:count] if count <= 8 else [f"Player {n}" for n in range(count)]
    rig.new_game("111234 bank 122346 55234", names, target=2000, opening_score=500)
    rig.camera(True)
    tv = visit(rig, "/tv", TV, reduced_motion="reduce")
    expect(tv.locator("#totals .name")).to_have_text(names)
    expect(tv.locator("#race .chart")).to_be_visible()
    expect_readable(tv)
    rig.post("/api/game/score", turn=1, points=2000)
    rig.see("123", "cocked")
    expect(tv.locator("#question img")).to_have_js_property("complete", True)
    expect_readable(tv)
    rig.play(f"undo 234 {f'{ZERO} ' * (count - 2)}")
    expect(tv.locator("#standings")).to_be_visible()
    expect_readable(tv)


def test_the_code_steps_back_and_the_race_and_big_moments_take_over(rig, visit):
    rig.new_game(target=3000)
    tv = visit(rig, "/tv", TV)
    expect(tv.locator("#lobby img")).to_be_visible()
    large = tv.locator("#join img").bounding_box()["width"]
    assert tv.locator("#turn h2 bdi").bounding_box()["height"] > TV["height"] / 10
    for script, kind in [(ZERO, "zero"), ("123456", "hot-dice"), ("bank", "win")]:
        rig.play(script)
        expect(tv.locator("#show > [data-kind]")).to_have_attribute("data-kind", kind)
        assert (
            tv.locator("#show > [data-kind]").evaluate(
                "node => getComputedStyle(node).animationName"
            )
            == "glow"
        )
    assert tv.locator("#join img").bounding_box()["width"] < large / 3
    expect(tv.locator("#last-turns li")).to_have_text(["Bob+3,000", "AnnZero"])
    expect(tv.locator("#race polyline")).to_have_count(2)


def test_the_big_moments_get_their_due(server, visit):
    names = ["Grandma", "Grandpa"]
    server.new_game("111234 234 111234 bank", names, target=1000)
    server.new_game("111234 bank 555234 bank 111555 123456", names, target=3000)
    server.post("/api/speech", zero="Farkle")
    tv = visit(server, "/tv", TV)
    expect(tv.locator("#race circle + text")).to_have_text(["Gm", "Gp"])
    server.play(ZERO)
    expect(tv.locator(".moment")).to_have_text("Farkle for Grandma!")
    expect(tv.locator(".record")).to_be_visible()
    assert tv.locator("#play").evaluate("node => node.style.zoom") == ""
    server.play("123456 bank")
    expect(tv.locator("#turn .felt")).to_contain_text("2 turns, and the best made 3,000.")
    expect(tv.locator("#turn .felt .die")).to_have_count(6)
    expect(tv.locator(".confetti")).to_have_css("z-index", "3")
