"""Every page can be read and reached by everyone, on a small screen and a slow link."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers import ZERO, missing
from tests.web.browser.chromium import TV
from tests.web.browser.layout import CROWD, faults
from tests.web.browser.rig import Rig

AXE = Path(os.environ.get("AXE_JS", ""))
RUN_AXE = """async (options) => {
  const { passes, violations } = await axe.run(options);
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return { passes: passes.length, serious: serious.map(({ id, nodes }) => [id, nodes[0].html]) };
}"""


def every_view(rig, page, on_tv="#advice"):
    """Yields once each page and dialog, crowded, has loaded."""

    def showing(selector, path=None):
        if path:
            page.goto(path)
        expect(page.locator(selector).first).to_be_visible()

    def press(*selectors):
        for selector in selectors:
            page.locator(selector).first.press("Enter")

    yield showing("#welcome")
    won = rig.new_game(f"111234 bank {f'{ZERO} ' * 19}", CROWD, target=1000)["id"]
    yield showing("#rematch")
    rig.new_game("123456 bank 223344 155234", CROWD, target=3000, steal=True)
    showing("#choices button")
    press("#open-menu", "#coach")
    showing("#advice")
    page.keyboard.type("111234")
    yield showing("#typed")
    press("#open-menu")
    yield showing("#menu")
    for item in ("#edit-players", "#set-turn", "#set-score"):
        page.keyboard.press("Escape")
        press("#open-menu", item)
        yield showing("dialog[open] h2")
    rig.camera(True)
    rig.see("123", "cocked")
    yield showing("#question img", "/")
    rig.play("undo")
    rig.see("123", "unclear", 0.9)
    yield showing("#mark img")
    press("#turn .die-button")
    yield showing("dialog[open] img")
    yield showing("#marks img", "/sheet")
    press("#grid [data-marked]")
    yield showing("dialog[open] .doubt")
    for path, selector in [
        (f"/games/{won}", "#review h3"),
        ("/new", ".seat"),
        ("/rules", ".die"),
        ("/history", "#games li"),
        ("/camera", "#done"),
        ("/speech", "#detail-title"),
        ("/card", "#card img"),
        ("/system", "#checks li"),
        ("/absent", "h1"),
    ]:
        showing(selector, path)
        page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
        yield
    showing("#samples tr", "/new#rules")
    page.fill('[name="target"]', "7")
    page.locator('[name="target"]').blur()
    yield showing("#note-target.problem")
    rig.play("undo")
    page.set_viewport_size(TV)
    yield showing(on_tv, "/tv")


def axe_faults(page):
    """Every rule in the light theme, and then contrast in the dark one."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = {}
    for theme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        report = page.evaluate(RUN_AXE, {"resultTypes": ["violations"], **rules})
        assert report["passes"]
        found |= {(theme, rule): html for rule, html in report["serious"]}
    return found


def test_every_view_is_well_laid_out_and_axe_finds_no_serious_fault(tmp_path, visit):
    found = []
    with Rig(tmp_path) as rig:
        page = visit(rig, size={"width": 320, "height": 640}, reduced_motion="reduce")
        for number, _ in enumerate(every_view(rig, page)):
            wrong = faults(page, "small targets", "sideways", "wrapped dice", "broken words")
            if AXE.is_file():
                wrong |= axe_faults(page)
            found += [(number, page.url, wrong)] if wrong else []
    assert not found, "\n".join(map(str, found))
    if not AXE.is_file():
        missing("AXE_JS does not name axe-core's axe.min.js")


@pytest.mark.parametrize("locale", ["en", "fr"])  # French is the longest
def test_a_first_load_is_at_most_60_kb(rig, visit, locale):
    rig.new_game("111234")
    phone = visit(rig, locale=locale)
    expect(phone.locator("#turn-points")).to_be_visible()
    sizes = phone.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 20_000 < sum(sizes) <= 60_000
