"""The History page, by touch."""

import json

from playwright.sync_api import expect

from tests.compatibility.test_releases import differences
from tests.helpers import ROOT, ZERO
from tests.web.browser.finger import double_tap, expect_totals, tap
from tests.web.browser.layout import faults

SAMPLE = ROOT / "tests/samples/backup-1.json"
ZOE = "<b>Zoë</b> 🎲"


def test_from_an_import_to_the_record_book_an_export_and_a_deletion(server, visit):
    phone = visit(server, "/history")
    expect(phone.locator("#games")).to_have_text("No games yet.")
    phone.locator("#backup").set_input_files(ROOT / "LICENSE")
    expect(phone.locator("#imported")).to_have_text("That is not a Ten Thousand backup.")
    phone.locator("#backup").set_input_files(SAMPLE)
    expect(phone.locator("#imported")).to_have_text("Imported 2 games.")
    expect(phone.locator("#records a").first).to_contain_text("Best turn2,000Ann")
    expect(phone.locator("#rivals")).to_have_text(f"Ann1 – 0{ZOE}")
    expect(phone.locator("#fairness")).to_contain_text("Too few throws")
    with phone.expect_download() as download:
        tap(phone, phone.get_by_role("link", name="Backup"))
    games = [json.loads(file.read_text())["games"] for file in (download.value.path(), SAMPLE)]
    assert list(differences(games[1], games[0])) == []

    double_tap(phone, phone.get_by_role("button", name="Delete").last)
    assert len(server.get("/api/games")["games"]) == 2
    tap(phone, "Delete it")
    expect(phone.locator("#games h3")).to_have_text(["On the table"])
    expect(phone.locator("#careers")).not_to_contain_text(ZOE)
    tap(phone, phone.locator("#regulars-card summary"))
    tap(phone, f"Forget {ZOE}")
    expect(phone.locator("#regulars")).not_to_contain_text(ZOE)


def test_resume_opens_the_game_that_was_tapped_though_another_has_begun(rig, visit):
    meant = rig.new_game("111234 bank")["id"]
    phone = visit(rig, "/history")
    expect(phone.locator("#games h3").first).to_have_text("On the table")
    rig.new_game(players=["Cy"])
    tap(phone, "Resume")
    expect_totals(phone, "1,000", "0")
    assert rig.get()["id"] == meant


def test_a_past_game_leads_to_its_rules_and_to_playing_it_again(rig, visit):
    rig.new_game(f"111234 bank {ZERO}", ["Gran", "Bartholomew Featherstonehaugh"], target=950)
    rig.new_game(players=["Cy"])
    phone = visit(rig, "/history", size={"width": 320, "height": 568})
    expect(phone.locator("#records a").first).to_be_visible()
    assert faults(phone, "small targets", "sideways", "broken words") == {}
    tap(phone, phone.locator("#games > li").nth(1).get_by_role("link", name="Rules"))
    expect(phone.locator("main")).to_contain_text("950")
    phone.go_back()
    tap(phone, phone.locator("#games > li").nth(1).get_by_role("link", name="Play again"))
    tap(phone, "Start the game")
    expect_totals(phone, "0", "0")
    state = rig.get()
    assert (state["players"][0]["name"], state["rules"]["target"]) == ("Gran", 950)
