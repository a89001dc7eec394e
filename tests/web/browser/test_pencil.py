"""What a pencil can do, on a phone: adjustments, new rules, new names and several dice at once."""

from playwright.sync_api import expect

from tests.helpers import ZERO, eventually
from tests.web.browser.finger import choose, enter, expect_totals, tap
from tests.web.browser.test_reach import overlap
from tests.web.browser.test_taps import lose_replies

SMALL = {"width": 360, "height": 640}


def test_a_head_start_and_a_forfeit_are_lines_on_the_sheet(rig, visit):
    rig.new_game()
    phone = visit(rig, "/new")
    tap(phone, phone.get_by_role("switch", name="Head starts"))
    enter(phone, "Head start for player 2", "2,000")
    tap(phone, phone.locator("#new-game > .primary"))
    expect_totals(phone, "0", "2,000")
    rig.play("111234 bank")
    choose(phone, "Adjust a total")
    phone.get_by_role("combobox", name="Player").select_option("0")
    enter(phone, "Points", "300")
    tap(phone, "Take off")
    tap(phone, "Make the change")
    expect_totals(phone, "700", "2,000")
    phone.goto("/sheet")
    expect(phone.locator("#grid tbody th")).to_have_text(["±", "1", "±"])
    expect(phone.locator(".adjustment small")).to_have_text(["+2,000", "−300"])


def test_a_rule_is_changed_when_the_first_run_turns_up(rig, visit):
    game = rig.new_game("123456")["id"]
    phone = visit(rig)
    tap(phone, "Menu")
    tap(phone, phone.get_by_role("link", name="Change the rules"))
    expect(phone.get_by_role("heading", name="Change this game's rules")).to_be_visible()
    tap(phone, phone.get_by_role("link", name="Change the rules"))
    enter(phone, "The run", "1500")
    tap(phone, phone.locator("#done"))
    tap(phone, "Play on with these rules")
    expect(phone.locator("#turn-points")).to_have_text("1,500")
    assert rig.get()["id"] == game


def test_a_new_name_over_a_column_is_asked_about(rig, visit):
    game = rig.new_game(f"111234 bank {ZERO}", ["Grandpa", "Dna"])["id"]
    phone = visit(rig)
    choose(phone, "Players")
    enter(phone, "Player 1", "Grandma")
    tap(phone, "Save")
    expect(phone.locator("dialog .problem")).to_have_text("Say whether that is still Grandpa.")
    tap(phone, "No, someone takes over")
    enter(phone, "Player 2", "Dan")
    tap(phone, phone.locator('[data-seat="2"]').get_by_role("button", name="Yes, a new spelling"))
    tap(phone, "Save")
    expect(phone.locator("#totals .name")).to_have_text(["Grandma", "Dan"])
    phone.goto(f"/games/{game}")
    expect(phone.locator("#grid thead .name")).to_have_text(["Grandpa / Grandma", "Dan"])


def test_two_dice_are_corrected_though_the_first_change_alone_makes_a_zero(rig, visit):
    rig.new_game("123466 bank")
    phone = visit(rig)
    tap(phone, "1, scores")
    tap(phone, "It was a 2")
    dialog = phone.get_by_role("dialog", name="Ann's throw")
    expect(dialog).to_contain_text("Not saved yet")
    tap(phone, dialog.get_by_role("button", name="3: correct this die"))
    tap(phone, "It was a 5")
    tap(phone, "Make the change")
    expect_totals(phone, "50", "0")


def test_back_closes_one_dialog_at_a_time_and_then_leaves_the_page(rig, visit):
    rig.new_game("122346 bank")
    phone = visit(rig, "/card")
    phone.goto("/sheet")
    tap(phone, "Ann, round 1")
    tap(phone, "Set score")
    for left in (1, 0):
        phone.evaluate("history.back()")
        expect(phone.locator("dialog[open]")).to_have_count(left)
    tap(phone, "Menu")
    tap(phone, "Close")
    phone.evaluate("history.back()")
    phone.wait_for_url("**/card")


def test_hot_dice_and_a_toast_leave_the_totals_in_view_on_a_small_phone(rig, visit):
    rig.new_game("111234 bank 123456 111555 122346", ["Ann", "Bob", "Cy", "Di"])
    phone = visit(rig, size=SMALL)
    tap(phone, "Undo")
    expect(phone.locator("#toast")).to_contain_text("Undid")
    expect(phone.locator("#turn .moment")).to_have_text("Hot dice!")
    for total in phone.locator("#totals .total").all():
        expect(total).to_be_in_viewport(ratio=1)
        assert not any(overlap(total, phone.locator(cover)) for cover in ("#toast", "#dock"))


def test_players_says_that_the_server_is_down_and_opens_once_it_is_back(rig, visit):
    rig.new_game()
    phone = visit(rig)
    expect_totals(phone, "0", "0")
    phone.route("**/*", lambda route: route.abort())
    choose(phone, "Players")
    expect(phone.locator("#toast")).to_contain_text("cannot be reached")
    phone.unroute_all()
    choose(phone, "Players")
    expect(phone.get_by_role("dialog", name="Players")).to_be_visible()


def test_enter_twice_scores_a_throw_and_does_not_bank_it(rig, visit):
    rig.new_game()
    page = visit(rig, has_touch=False)
    expect_totals(page, "0", "0")
    sent = []
    page.on("request", lambda request: request.url.endswith("/button") and sent.append(request))
    page.keyboard.type("111234")
    page.evaluate("holdClock(1, 250)")
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.activeElement === document.body")
    page.keyboard.press("Enter")
    page.keyboard.press("Space")  # another key is meant
    expect_totals(page, "1,000", "0")
    assert len(sent) == 1


def test_the_next_players_press_is_no_repeat_of_one_whose_reply_was_lost(rig, visit):
    rig.new_game("111234")
    page = visit(rig, has_touch=False)
    expect(page.locator("#bank")).to_have_text("Bank 1,000")
    lose_replies(page, "/api/button")
    page.wait_for_timeout(1100)  # the rig is shared, and another test may just have pressed
    page.keyboard.press("Space")
    expect(page.locator("#toast")).to_contain_text("try again")
    eventually(lambda: rig.get()["players"][0]["total"] == 1000)
    page.unroute_all()
    rig.play("522346")
    expect(page.locator("#bank")).to_have_text("Bank 50")
    page.wait_for_timeout(1100)  # or the button takes it for a double press
    page.keyboard.press("Space")
    eventually(lambda: rig.get()["players"][1]["total"] == 50)
