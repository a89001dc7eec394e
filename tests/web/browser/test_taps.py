"""Every tap does what was meant, once."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.finger import (
    aim,
    choose,
    control,
    double_tap,
    expect_totals,
    hide,
    hurry,
    tap,
    type_in,
)


def lose_replies(page, path):
    """The requests arrive, and the phone hears nothing back."""

    def lose(route):
        route.fetch(url=route.request.url.replace("dice.local", "127.0.0.1"), headers=kept(route))
        route.abort()

    def kept(route):
        return {"Idempotency-Key": route.request.headers["idempotency-key"]}

    page.route(f"**{path}", lose)


def test_a_double_tap_removes_one_player_and_starts_one_game(rig, visit):
    before = rig.new_game(players=["Ann", "Bob", "Cy", "Dan"])["id"]
    phone = visit(rig, "/new")
    double_tap(phone, "Remove player 2")
    held, spot = [], aim(phone, "Start")
    phone.route("**/api/games", lambda route: held.append(route))
    hurry(phone, 2)
    for _ in range(2):  # before the reply, since Chromium may hang on a touch as the page changes
        phone.touchscreen.tap(*spot)
    phone.wait_for_timeout(200)
    (request,) = held
    request.continue_()
    phone.unroute("**/api/games")
    expect_totals(phone, "0", "0", "0")
    assert rig.get("/api/games")["games"][1]["id"] == before


def test_a_double_tap_in_the_dock_is_one_action(rig, visit):
    rig.new_game("111234 bank")
    phone = visit(rig)
    type_in(phone, "1")
    double_tap(phone, "Remove the last die")  # Undo takes its place
    double_tap(phone, "Add a 1")  # but two taps on the keypad are two dice
    type_in(phone, "2346")
    double_tap(phone, phone.locator("#score"))  # Bank takes its place
    expect(phone.locator("#bank")).to_have_text("Bank 200")
    expect_totals(phone, "1,000", "0")
    double_tap(phone, "Undo")
    expect(phone.locator("#toast")).to_have_text("Undid Bob's throw of 1 1 2 3 4 6.")
    aim(phone, "Undo")
    assert [player["total"] for player in rig.get()["players"]] == [1000, 0]


@pytest.mark.parametrize("script", ["111234", "111234 bank"], ids=["Bank", "Rematch"])
def test_a_double_tap_on_close_does_not_reach_the_dock(rig, visit, script):
    version = rig.new_game(script, ["Ann"], target=1000)["version"]
    phone = visit(rig)
    under = aim(phone, phone.locator("#actions .primary:visible"))
    won = rig.get()["winner"] is not None  # the winner's card has no dice to tap
    for opener in ["Menu"] if won else ["Menu", "4: correct this die"]:
        tap(phone, opener)
        box = control(phone, "Close").bounding_box()
        assert box["y"] < under[1] < box["y"] + box["height"]
        double_tap(phone, "Close")
        expect(phone.locator("dialog[open]")).to_have_count(0)
    aim(phone, "Undo")
    assert rig.get()["version"] == version


def test_a_double_tap_on_a_sheets_die_picks_no_face(rig, visit):
    version = rig.new_game("122346 bank")["version"]
    phone = visit(rig, "/sheet")
    tap(phone, "Ann, round 1")
    double_tap(phone, "3: correct this die")
    aim(phone, "It was a 5")
    assert rig.get()["version"] == version


def test_a_double_tap_on_an_answer_leaves_the_next_question_open(rig, visit):
    rig.new_game()
    rig.camera(True)
    rig.see("122346", "cocked")
    phone = visit(rig)
    expect(phone.locator("#question img")).to_have_js_property("complete", True)
    spot = aim(phone, "Not a throw, Ann: 0")
    hurry(phone, 2)
    with phone.expect_response("**/api/question"):
        phone.touchscreen.tap(*spot)
    rig.see("122346", "cocked")
    expect(phone.locator("#question [data-key]").first).to_have_attribute(
        "data-key", f"question-{rig.get('/api/question')['question']['id']}-die-0"
    )
    expect(phone.locator("#question img")).to_have_js_property("complete", True)
    phone.touchscreen.tap(*spot)
    assert aim(phone, "Not a throw, Ann: 0") == spot
    assert rig.get("/api/question")["question"]


def test_a_second_phones_tap_on_the_last_bank_starts_no_rematch(rig, visit):
    game = rig.new_game("111234", ["Ann"], target=1000)["id"]
    phone = visit(rig)
    spot = aim(phone, "Bank")
    hurry(phone)
    rig.play("bank")
    expect(phone.locator("#rematch")).to_be_visible()
    phone.touchscreen.tap(*spot)
    aim(phone, "Rematch")
    assert rig.get()["id"] == game


def test_a_tap_on_a_stale_page_is_refused(rig, visit):
    rig.new_game("111234")
    phone = visit(rig)
    expect(phone.locator("#bank")).to_have_text("Bank 1,000")
    hide(phone, True)
    rig.play("bank 522346")
    tap(phone, "Bank")
    expect(phone.locator("#toast")).to_contain_text("moved on")
    assert [player["total"] for player in rig.get()["players"]] == [1000, 0]


@pytest.mark.parametrize("deaf", [False, True], ids=["with its stream", "cut off"])
def test_a_throw_whose_reply_is_lost_counts_once(rig, visit, deaf):
    rig.new_game()
    phone = visit(rig)
    type_in(phone, "123456")  # hot dice, so the same six would be accepted again
    hide(phone, deaf)
    lose_replies(phone, "/api/game/throw")
    tap(phone, phone.locator("#score"))
    expect(phone.locator("#toast")).to_contain_text("try again")
    phone.unroute_all()
    tap(phone, phone.locator("#score"))
    expect(phone.locator("#bank")).to_be_visible()
    assert rig.get()["turn_points"] == 3000


@pytest.mark.parametrize("deaf", [False, True], ids=["with its stream", "cut off"])
def test_a_throw_typed_on_two_phones_counts_once(rig, visit, deaf):
    rig.new_game()
    phone = visit(rig)
    type_in(phone, "654")
    hide(phone, deaf)
    rig.play("123456")
    type_in(phone, "321")
    tap(phone, phone.locator("#score"))
    expect(phone.locator("#toast")).to_have_text("That throw is scored already.")
    expect(phone.locator("#typing")).to_be_hidden()
    assert rig.get()["turn_points"] == 3000


def test_a_keep_chosen_while_typing_does_not_stop_the_throw(rig, visit):
    rig.new_game("155234")
    phone = visit(rig)
    type_in(phone, "12346")
    tap(phone, "Keep 1 for 100")
    expect(phone.locator("#choices [aria-pressed=true]")).to_be_visible()
    tap(phone, phone.locator("#score"))
    expect(phone.locator("#turn-points")).to_have_text("200")


def test_a_score_is_set_for_the_turn_that_was_meant_though_play_goes_on(rig, visit):
    rig.new_game("155234")
    phone = visit(rig)
    choose(phone, "Set the score")
    phone.get_by_label("Points for the turn").fill("750")
    rig.play("123 bank 111234")
    expect(phone.locator("#turn h2")).to_have_text("Bob's turn")
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog[open]")).to_contain_text("Ann's turn now reads: Banked 300")
    tap(phone, phone.locator("dialog .primary"))
    tap(phone, "Make the change")
    expect_totals(phone, "750", "0")
    assert rig.get()["turn_points"] == 1000


def test_a_score_is_not_set_for_a_turn_that_went_to_another_player(rig, visit):
    rig.new_game("122346 bank")
    phone = visit(rig)
    choose(phone, "Set the score")
    phone.get_by_label("Points for the turn").fill("300")
    rig.post("/api/game/turn", player=rig.get()["players"][0]["id"])
    expect(phone.locator("#turn h2")).to_have_text("Ann's turn")
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog .problem")).to_contain_text("Bob's turn has ended")


def test_an_undo_whose_reply_is_lost_counts_once_and_the_next_one_counts(rig, visit):
    rig.new_game("111234 bank 522346")
    phone = visit(rig)
    lose_replies(phone, "/api/game/undo")
    tap(phone, "Undo")
    expect(phone.locator("#toast")).to_contain_text("try again")
    phone.unroute_all()
    tap(phone, "Undo")
    expect(phone.locator("#toast")).to_contain_text("Undid Bob's throw")
    assert rig.get()["players"][0]["total"] == 1000
    tap(phone, "Undo")
    expect_totals(phone, "0", "0")


def test_the_next_players_bank_is_no_repeat_of_one_whose_reply_was_lost(rig, visit):
    rig.new_game("111234")
    phone = visit(rig)
    lose_replies(phone, "/api/game/bank")
    tap(phone, "Bank")
    expect(phone.locator("#toast")).to_contain_text("try again")
    phone.unroute_all()
    rig.play("522346")
    tap(phone, "Bank 50")
    expect_totals(phone, "1,000", "50")


def test_two_phones_that_tap_undo_together_undo_one_move(rig, visit):
    rig.new_game("111234 bank 522346")
    first, second = visit(rig), visit(rig)
    spot = aim(second, "Undo")
    aim(first, "Undo")
    hurry(second)
    tap(first, "Undo")
    expect(second.locator("#toast")).to_contain_text("Undid Bob's throw")
    second.touchscreen.tap(*spot)
    aim(second, "Undo")
    assert rig.get()["players"][0]["total"] == 1000


def test_a_typed_throw_counts_if_another_phone_scored_it_and_took_it_back(rig, visit):
    rig.new_game()
    phone = visit(rig)
    type_in(phone, "111234")
    rig.play("111234")
    expect(phone.locator("#score")).not_to_have_text("Score")
    rig.play("undo")
    expect(phone.locator("#score")).to_have_text("Score")
    tap(phone, phone.locator("#score"))
    expect(phone.locator("#bank")).to_have_text("Bank 1,000")


@pytest.mark.parametrize("script", ["522346", ""], ids=["in a turn", "before a throw"])
def test_a_set_score_whose_reply_is_lost_closes_on_the_second_try(rig, visit, script):
    rig.new_game(script)
    phone = visit(rig)
    choose(phone, "Set the score")
    phone.get_by_label("Points for the turn").fill("500")
    lose_replies(phone, "/api/game/score")
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog .problem")).to_contain_text("try again")
    expect_totals(phone, "500", "0")
    phone.unroute_all()
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog[open]")).to_have_count(0)
    assert rig.get()["amendments"] == 1


def test_a_second_try_of_an_edit_that_never_arrived_overwrites_no_other_phones(rig, visit):
    turn = rig.new_game("522346")["turn"]["id"]
    phone = visit(rig)
    choose(phone, "Set the score")
    phone.get_by_label("Points for the turn").fill("500")
    phone.route("**/api/game/score", lambda route: route.abort())
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog .problem")).to_contain_text("try again")
    phone.unroute_all()
    rig.post("/api/game/score", turn=turn, points=300)
    expect_totals(phone, "300", "0")
    tap(phone, phone.locator("dialog .primary"))
    expect(phone.locator("dialog .problem")).to_contain_text("has changed since this was opened")
    expect(phone.get_by_role("dialog")).to_contain_text("Set by hand to 300")
    assert rig.get()["players"][0]["total"] == 300
    tap(phone, phone.locator("dialog .primary"))
    tap(phone, "Make the change")
    expect_totals(phone, "500", "0")


@pytest.mark.parametrize("since", ["a bank", "a rematch", "an edit of a past game"])
def test_a_sheet_that_is_behind_undoes_nobody_elses_move(rig, visit, since):
    game = rig.new_game("122346 bank")["id"]
    if since == "an edit of a past game":
        rig.new_game()
    phone = visit(rig, f"/games/{game}")
    tap(phone, "Ann, round 1")
    tap(phone, "6: correct this die")
    tap(phone, "It was a 5")
    tap(phone, "Make the change")
    expect(phone.locator("tfoot td")).to_have_text(["150", "0"])
    phone.keyboard.press("Escape")
    hide(phone, True)
    if since == "an edit of a past game":
        rig.post(f"/api/games/{game}/score", turn=1, points=500)
    else:
        if since == "a rematch":
            rig.post("/api/game/rematch")
        game = rig.play("111234 bank")["id"]
    before = rig.get(f"/api/games/{game}")
    tap(phone, "Undo the last change")
    expect(phone.locator("#toast")).to_contain_text("nothing was undone")
    expect(phone.locator("#undo")).to_be_hidden()
    assert rig.get(f"/api/games/{game}") == before
