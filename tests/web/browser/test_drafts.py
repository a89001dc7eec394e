"""A draft in the rules editor knows which rules it is a draft of."""

import pytest
from playwright.sync_api import expect

from tests.helpers import eventually
from tests.web.browser.finger import enter, expect_totals, tap
from tests.web.browser.test_new_game import open_editor

SAVED = {"Kids": 2000, "Smith family": 5000}


def targets(rig):
    return {each["name"]: each["rules"]["target"] for each in rig.get("/api/rules")["named"]}


def pick(phone, name):
    phone.get_by_role("combobox", name="Rules").select_option(label=name)


@pytest.fixture
def phone(rig, visit):
    for name, target in SAVED.items():
        rig.post("/api/rules", name=name, rules={"target": target})
    rig.new_game(target=SAVED["Smith family"])
    return visit(rig, "/new")


def change_kids(phone):
    pick(phone, "Kids")
    open_editor(phone)
    enter(phone, "Target", "3000")


def test_replace_after_a_reload_replaces_the_rules_that_were_picked(rig, phone):
    change_kids(phone)
    phone.reload()
    tap(phone, "Replace")
    eventually(lambda: targets(rig) != SAVED)
    assert targets(rig) == SAVED | {"Kids": 3000}


def test_an_abandoned_name_is_not_given_to_the_next_choice(rig, phone):
    open_editor(phone)
    enter(phone, "Name", "Never mind")
    phone.go_back()
    pick(phone, "Zonk")
    tap(phone, "Start the game")
    expect_totals(phone, "0", "0")
    assert targets(rig) == SAVED


@pytest.mark.parametrize(("answer", "kids"), [("Replace", 3000), ("without saving", 2000)])
def test_using_changed_rules_asks_what_becomes_of_the_name_in_the_field(rig, phone, answer, kids):
    change_kids(phone)
    tap(phone, "Use these rules")
    tap(phone, phone.get_by_role("dialog").get_by_role("button", name=answer))
    tap(phone, "Start the game")
    expect_totals(phone, "0", "0")
    assert (targets(rig), rig.get()["rules"]["target"]) == (SAVED | {"Kids": kids}, 3000)


def test_a_past_games_link_opens_its_rules_and_never_a_draft(rig, phone):
    past = rig.get()["id"]
    for _ in ("after a draft from the menu", "after a draft from this same link"):
        change_kids(phone)
        phone.goto(f"/rules?game={past}")
        tap(phone, phone.get_by_role("link", name="Start a game with these rules"))
        expect(phone.locator("#choice :checked")).to_have_text("Smith family")
    change_kids(phone)
    phone.reload()
    expect(phone.get_by_role("textbox", name="Target")).to_have_value("3000")


def test_enter_goes_on_to_the_next_name_and_starts_no_game_for_one(server, visit):
    phone = visit(server, "/new")
    phone.get_by_role("textbox", name="Player 1").focus()
    phone.keyboard.type("Ann\n\n")
    expect(phone.get_by_role("button", name="Add a player")).to_be_focused()
    phone.get_by_role("textbox", name="Player 1").focus()
    phone.keyboard.type("\nBob\n")
    expect(phone.locator("#totals .name")).to_have_text(["Ann", "Bob"])
    assert len(server.get("/api/games")["games"]) == 1
