"""Putting things right: corrections, stray throws, questions and marks."""

import pytest
from playwright.sync_api import expect

from tests.helpers import ZERO
from tests.web.browser.chromium import PHONE, TV
from tests.web.browser.finger import expect_totals, tap


@pytest.mark.parametrize("size", [PHONE, TV], ids=["phone", "TV"])
def test_a_banked_die_is_corrected_once_the_new_totals_have_been_seen(rig, visit, size):
    rig.new_game("122346 bank")
    page = visit(rig, "/tv" if size is TV else "/", size)
    tap(page, "6: correct this die")
    tap(page, "It was a 5")
    tap(page, "Make the change")
    expect_totals(page, "150", "0")


def test_an_earlier_throw_of_this_turn_can_be_corrected(rig, visit):
    rig.new_game("522346 12346")
    phone = visit(rig)
    tap(phone, "2 2 3 4 5 6, +50")
    tap(phone, phone.locator("dialog").get_by_role("button", name="5, scores"))
    tap(phone, "It was a 1")
    expect(phone.locator("#turn-points")).to_have_text("200")


def test_a_correction_that_cannot_stand_offers_to_set_the_turns_score(rig, visit):
    rig.new_game("222346 bank 111234")
    phone = visit(rig, "/sheet")
    tap(phone, "Ann, round 1")
    tap(phone, "2, scores")
    tap(phone, "It was a 3")
    expect(phone.get_by_role("dialog", name="Ann's throw")).to_contain_text("could not have gone")
    tap(phone, "Set the turn's score")
    phone.get_by_label("Points for the turn").fill("0")
    tap(phone, "Set the score")
    tap(phone, "Make the change")
    expect(phone.locator(".outcome")).to_contain_text("Set by hand to 0")
    assert (rig.get()["players"][0]["total"], rig.get()["turn_points"]) == (0, 1000)


def test_correcting_a_die_in_a_set_turn_says_that_the_score_stays(rig, visit):
    rig.new_game("122346")
    rig.post("/api/game/score", points=400)
    phone = visit(rig)
    tap(phone, "6: correct this die")
    tap(phone, "It was a 5")
    expect(phone.get_by_role("dialog", name="Set the turn")).to_contain_text("stays 400")


def test_a_stray_throw_is_removed_later_and_the_turns_go_to_the_right_players(rig, visit):
    rig.new_game(f"122346 bank {ZERO} 111234 bank", ["Ann", "Bob", "Cy"])
    phone = visit(rig, "/sheet")
    expect(phone.locator("tfoot td")).to_have_text(["100", "0", "1,000"])
    tap(phone, "Bob, round 1")
    tap(phone, "6: correct this die")
    tap(phone, "That was not part of the game")
    tap(phone, "Make the change")
    expect(phone.locator("tfoot td")).to_have_text(["100", "1,000", "0"])
    expect(phone.locator("dialog[open]")).to_have_count(0)
    tap(phone, "Undo the last change")
    expect(phone.locator("tfoot td")).to_have_text(["100", "0", "1,000"])
    expect(phone.locator("#undo")).to_be_hidden()


def test_a_turn_is_given_to_another_player_once_the_new_totals_have_been_seen(rig, visit):
    rig.new_game("122346 bank 111234 bank 555234 bank", ["Ann", "Bob", "Cy", "Di"])
    phone = visit(rig, "/sheet")
    tap(phone, "Bob, round 1")
    tap(phone, "This was someone else's turn")
    preview = phone.get_by_role("dialog", name="Check the new totals")
    tap(phone, phone.locator(".seats").get_by_role("button", name="Cy"))
    expect(preview.locator("td:last-child")).to_have_text(["100", "0", "1,000", "500"])
    tap(phone, preview.get_by_role("button", name="Cancel"))
    expect(phone.get_by_role("dialog", name="Whose turn")).to_contain_text("Nothing was changed")
    assert [player["total"] for player in rig.get()["players"]] == [100, 1000, 500, 0]

    tap(phone, phone.locator(".seats").get_by_role("button", name="Cy"))
    expect(preview).to_be_visible()
    rig.play("222346 bank")  # so the totals that are on show would no longer be true
    tap(phone, "Make the change")
    expect(preview.locator("td:last-child")).to_have_text(["300", "0", "1,000", "500"])
    tap(phone, "Make the change")
    expect(phone.locator("tfoot td")).to_have_text(["300", "0", "1,000", "500"])


def test_the_sheet_hands_over_a_turn_that_began_two_throws_ago(rig, visit):
    rig.new_game("123456 122346 22346")
    phone = visit(rig, "/sheet")
    tap(phone, "Ann, round 1")
    tap(phone, "Give the throws from 1 2 2 3 4 6 on to the next player")
    tap(phone, "Make the change")
    expect(phone.locator("tfoot td")).to_have_text(["3,000", "0"])


def test_the_sheet_offers_to_undo_its_edit_only_until_play_goes_on(rig, visit):
    rig.new_game("122346 bank")
    phone = visit(rig, "/sheet")
    tap(phone, "Ann, round 1")
    tap(phone, "6: correct this die")
    tap(phone, "It was a 5")
    tap(phone, "Make the change")
    expect(phone.locator("#undo")).to_be_visible()
    rig.play("111234")
    expect(phone.locator("#undo")).to_be_hidden()


def test_a_finished_game_is_corrected_after_the_rematch(rig, visit):
    won = rig.new_game("111234 bank 111234 bank", target=1000)["id"]
    phone, other = visit(rig), visit(rig, f"/games/{won}")
    tap(phone, phone.locator("#rematch"))
    tap(phone, phone.get_by_role("link", name="The last game's score sheet"))
    tap(phone, "Bob, round 1")
    tap(phone, "4: correct this die")
    tap(phone, "It was a 5")
    expect(phone.get_by_role("dialog", name="Check the new totals")).to_contain_text(
        "Bob then wins"
    )
    tap(phone, "Make the change")
    for page in (phone, other):
        expect(page.locator("#about")).to_contain_text("Bob wins!")
    assert rig.get()["id"] != won


def test_a_question_is_on_every_screen_and_the_first_answer_wins(rig, visit):
    rig.new_game()
    rig.camera(True)
    phone, tv = visit(rig), visit(rig, "/tv", TV)
    rig.see("112346", "cocked")
    for page in (phone, tv):
        expect(page.locator("#question")).to_contain_text("cocked")
        expect(page.locator("#question img")).to_be_visible()
    tap(phone, phone.locator("#question").get_by_role("button", name="1, Ann: 1,000"))
    expect(tv.locator("#question")).to_be_hidden()
    expect(tv.locator("#turn-points")).to_have_text("1,000")
    expect(phone.locator("#picture")).to_be_visible()


def test_one_tap_settles_a_mark_and_a_win_that_hangs_on_it_says_so(rig, visit):
    rig.new_game(target=1000)
    rig.camera(True)
    phone = visit(rig)
    rig.see("112341", "unclear", 0.9)
    expect(phone.locator("#mark")).to_contain_text("Ann, 1,000. Right?")
    expect(phone.locator("#mark img")).to_be_visible()
    rig.play("bank")
    rig.see("555236")
    rig.play("bank")
    expect(phone.locator("#turn")).to_contain_text("This win is in doubt")
    tap(phone, phone.locator("#mark").get_by_role("button", name="That is right"))
    expect(phone.locator("#mark")).to_be_empty()
    expect(phone.locator("#turn .in-doubt")).to_have_count(0)

    rig.play("undo")
    phone.goto("/sheet")
    expect(phone.locator("#in-doubt")).to_be_visible()
    expect(phone.locator("#grid [data-marked]")).to_have_count(1)
    expect(phone.locator("#marks img")).to_be_visible()
    expect(phone.get_by_role("link", name="Save the last few turns")).to_be_visible()
    tap(phone, phone.locator("#marks").get_by_role("button", name="5, Ann: 250"))
    tap(phone, "Make the change")
    expect(phone.locator("tfoot td")).to_have_text(["250", "500"])
    expect(phone.locator("#marks")).to_be_empty()
