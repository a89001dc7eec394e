"""What a screen says is true of the game as it now stands."""

from playwright.sync_api import expect

from tests.helpers import ZERO
from tests.web.browser.chromium import TV
from tests.web.browser.finger import tap, throw


def test_a_zero_that_a_phone_strikes_out_leaves_the_tv(rig, visit):
    rig.new_game(f"{ZERO} {ZERO} {ZERO}")
    phone, tv = visit(rig, "/sheet"), visit(rig, "/tv", TV)
    expect(tv.locator("#last-turns li")).to_have_count(3)
    tap(phone, "Ann, round 1")
    tap(phone, "6: correct this die")
    tap(phone, "That was not part of the game")
    tap(phone, "Make the change")
    expect(tv.locator("#last-turns li")).to_have_count(2)


def test_the_win_card_shows_the_winners_game_and_not_the_last_dice(rig, visit):
    rig.new_game(f"111234 bank {ZERO}", target=1000)
    card = visit(rig).locator("#turn")
    expect(card).to_contain_text("Ann wins!")
    expect(card).to_contain_text("All in one turn.")
    expect(card.locator(".die-button:visible")).to_have_count(0)


def test_a_pause_says_that_typed_dice_count_and_they_do(rig, visit):
    rig.new_game()
    rig.post("/api/pause", paused=True)
    phone = visit(rig)
    expect(phone.locator("#notices")).to_contain_text("dice entered by hand count")
    throw(phone, "111234")
    expect(phone.locator("#turn-points")).to_have_text("1,000")
