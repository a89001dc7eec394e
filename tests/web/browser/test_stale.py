"""A screen that is behind never overwrites a newer change."""

import sys
import unicodedata

import pytest
from playwright.sync_api import expect

from scorekeeper.game.names import name_key
from tests.helpers import eventually
from tests.web.browser.finger import choose, enter, expect_totals, hide, tap, type_in

CHANGED = "has changed since this was opened"


def test_two_phones_change_the_players_and_both_changes_count(rig, visit):
    rig.new_game(players=["Ann", "Bob", "Cy", "Dan"])
    first, second = visit(rig), visit(rig)
    for phone in (first, second):
        choose(phone, "Players")
    enter(second, "Player 4", "Daniel")
    tap(second, "Remove player 3")
    hide(second, True)  # it hears nothing of the other's change
    enter(first, "Player 1", "Anna")
    tap(first, "Move player 2 up")
    tap(first, "Add a player")
    first.keyboard.type("Eve\n")
    expect(first.locator("#totals .name")).to_have_text(["Bob", "Anna", "Cy", "Dan", "Eve"])
    tap(second, "Save")
    expect(second.locator("dialog .problem")).to_contain_text(CHANGED)
    expect(second.get_by_role("textbox", name="Player 4")).to_have_value("Eve")
    tap(second, "Save")
    expect(first.locator("#totals .name")).to_have_text(["Bob", "Anna", "Daniel", "Eve"])


def test_a_stale_list_of_players_takes_up_another_phones_order(rig, visit):
    rig.new_game(players=["Ann", "Bob", "Cy"])
    phone = visit(rig)
    choose(phone, "Players")
    tap(phone, "Move player 2 up")
    order = [{"id": 2, "name": "Cy"}, {"id": 0, "name": "Ann"}, {"id": 1, "name": "Bob"}]
    rig.post("/api/game/players", players=order)
    tap(phone, "Save")
    expect(phone.locator("dialog .problem")).to_contain_text(CHANGED)
    expect(phone.get_by_role("textbox", name="Player 1")).to_have_value("Cy")
    tap(phone, "Save")
    expect(phone.locator("dialog[open]")).to_have_count(0)
    expect(phone.locator("#totals .name")).to_have_text(["Cy", "Ann", "Bob"])


@pytest.mark.parametrize(("since", "shown"), [("234", "Zero, losing 200"), ("bank", "Banked 200")])
def test_a_score_is_not_set_over_an_ending_that_the_dialog_never_showed(rig, visit, since, shown):
    rig.new_game("155234")
    phone = visit(rig)
    choose(phone, "Set the score")
    phone.get_by_label("Points for the turn").fill("750")
    version = rig.play(since)["version"]
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.get_by_role("dialog", name="Set the turn")).to_contain_text(shown)
    assert rig.get()["version"] == version


@pytest.mark.parametrize("past", [False, True], ids=["on the table", "a past game"])
def test_two_phones_correct_one_throw_and_both_corrections_count(rig, visit, past):
    game = rig.new_game("122346 bank")["id"]
    if past:
        rig.new_game()
    first, second = visit(rig, f"/games/{game}"), visit(rig, f"/games/{game}")
    for phone, face in ((first, 3), (second, 6)):
        tap(phone, "Ann, round 1")
        tap(phone, f"{face}: correct this die")
    tap(first, "It was a 1")
    tap(first, "Make the change")
    expect(first.locator("tfoot td")).to_have_text(["200", "0"])
    tap(second, "It was a 5")
    dialog = second.get_by_role("dialog", name="Ann's throw")
    expect(dialog).to_contain_text(CHANGED)
    tap(second, dialog.get_by_role("button", name="6: correct this die"))
    tap(second, "It was a 5")
    tap(second, "Make the change")
    expect(first.locator("tfoot td")).to_have_text(["250", "0"])


def test_hear_on_a_phone_that_was_opened_earlier_erases_nothing(rig, visit):
    rig.new_game(players=["Siobhan"])
    earlier, other = visit(rig, "/speech"), visit(rig, "/speech")
    hide(earlier, True)
    enter(other, "Siobhan", "Shivawn")
    enter(other, "The word for a zero", "Farkle")
    eventually(lambda: rig.get("/api/speech")["style"]["zero"])
    tap(earlier, "Hear Siobhan")
    tap(earlier, "Hear The word for a zero")
    earlier.wait_for_function("() => /Shivawn.*Farkle/i.test(spoken.join())")
    hide(earlier, False)
    expect(earlier.get_by_label("Siobhan", exact=True)).to_have_value("Shivawn")
    rig.post("/api/speech", zero="")


def test_saved_rules_are_replaced_only_by_a_button_that_says_so(rig, visit):
    rig.new_game(players=["D'Arcy"])
    phone = visit(rig, "/new")
    enter(phone, "Player 1", "d’arcy")
    expect(phone.get_by_role("button", name="D'Arcy")).to_have_attribute("aria-pressed", "true")
    tap(phone, phone.get_by_role("link", name="Change the rules"))
    rig.post("/api/rules", name="Nana's rules", rules={"target": 5000})  # from another phone
    enter(phone, "Name", "Nana’s rules")
    tap(phone, "Save")
    expect(phone.get_by_role("dialog", name="Replace Nana's rules?")).to_be_visible()
    tap(phone, "Cancel")
    assert rig.get("/api/rules")["named"][0]["rules"]["target"] == 5000
    tap(phone, "Replace")
    eventually(lambda: rig.get("/api/rules")["named"][0]["rules"]["target"] == 10_000)


def test_the_page_and_the_server_agree_on_which_names_are_one(rig, visit):
    letters = map(chr, range(sys.maxunicode))
    cased = [each for each in letters if unicodedata.category(each) in ("Lu", "Ll", "Lt", "Zs")]
    names = [*cased, "Nana’s  Rules ", "nana's rules", "Zoe\u0308", "ZOË", "Straße", "STRASSE"]
    keys = visit(rig, "/card").evaluate(
        "async (names) => names.map((await import('/static/shared/typed.js')).nameKey)", names
    )
    pairs = set(zip(keys, map(name_key, names), strict=True))
    assert len(pairs) == len(set(keys)) == len(set(map(name_key, names)))


def test_half_typed_dice_outlast_a_reload_but_not_their_game(rig, visit):
    rig.new_game("111234 bank")
    phone = visit(rig)
    type_in(phone, "15")
    phone.reload()
    expect(phone.locator("#typed .die")).to_have_count(2)
    rig.new_game("522346")
    expect_totals(phone, "0", "0")
    expect(phone.locator("#bank")).to_be_visible()
    expect(phone.locator("#typing")).to_be_hidden()
