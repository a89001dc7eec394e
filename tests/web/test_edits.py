"""The routes that put a game right, on the table or afterwards."""

import random

import pytest

from tests.helpers import moves

FOUR = ["Ann", "Bob", "Cy", "Di"]


def totals(reply):
    return [player["total"] for player in reply.json["players"]]


@pytest.fixture(params=["on the table", "past"])
def game(request, table):
    """Ann forgot to press on hot dice, so Bob's turn is part of hers."""
    table.start(FOUR)
    played = table.play(*moves("123456 122346 22346 111234 bank")).saved
    if request.param == "past":
        table.rematch()
    return f"/api/games/{played.id}"


def test_a_throw_is_handed_over_and_a_turn_given_by_their_ids(phone, table):
    table.start(FOUR)
    table.play(*moves("123456 122346 22346 111234 bank"))
    assert totals(phone.post("/api/game/hand-over", json={"throw": 2})) == [3000, 0, 1000, 0]
    reply = phone.post("/api/game/turn", json={"turn": 4, "player": 3})
    assert (totals(reply), reply.json["current"]) == ([3000, 0, 0, 1000], 0)


def test_a_preview_shows_the_new_totals_and_changes_nothing(phone, game):
    before = phone.get(game).json
    shown = phone.post(f"{game}/preview/hand-over", json={"throw": 2}).json
    assert [(each["before"], each["after"]) for each in shown["totals"]] == [
        *((0, 3000), (1000, 0), (0, 1000), (0, 0))
    ]
    assert (shown["other_turns"], shown["next"], phone.get(game).json) == ([4], "Di", before)
    made = phone.post(f"{game}/hand-over", json={"throw": 2, "version": shown["version"]})
    assert totals(made) == [3000, 0, 1000, 0]


def test_a_preview_is_refused_as_the_edit_would_be(phone, game):
    assert phone.post(f"{game}/preview/hand-over", json={"throw": 3}).status_code == 409
    assert phone.post(f"{game}/preview/turn", json={"turn": 1}).status_code == 400


def test_a_stale_screen_cannot_overwrite_a_correction(phone, game):
    def correct(dice, version):
        return phone.post(f"{game}/correct", json={"throw": 4, "dice": dice, "version": version})

    seen = phone.get(game).json["version"]
    first = correct([1, 1, 1, 5, 3, 4], seen)
    stale = correct([1, 1, 1, 2, 3, 1], seen)
    assert (first.status_code, stale.status_code, stale.json["stale"]) == (200, 409, True)
    assert correct([1, 1, 1, 5, 3, 1], first.json["version"]).status_code == 200


def test_play_on_the_table_makes_no_edit_of_a_past_game_stale(phone, table):
    past = table.play(*moves("111234 bank"))
    table.rematch()
    table.play(*moves("111234"))
    given = {"turn": 1, "player": 1, "version": past.version}
    assert totals(phone.post(f"/api/games/{past.saved.id}/turn", json=given)) == [0, 1000]


@pytest.mark.parametrize(
    ("path", "body"), [("/api/games", {"players": FOUR}), ("/api/game/rematch", {})]
)
def test_shuffle_lets_anyone_start_and_keeps_the_order_round_the_table(phone, table, path, body):
    random.seed(1)
    table.start(FOUR)
    states = [phone.post(path, json=body | {"shuffle": True}).json for _ in range(30)]
    orders = {tuple(player["name"] for player in state["players"]) for state in states}
    assert orders == {tuple(FOUR[first:] + FOUR[:first]) for first in range(4)}
    assert {state["current"] for state in states} == {0}


def test_a_total_is_adjusted_in_any_game_with_a_line_of_its_own(phone, game):
    given = {"player": 1, "points": -500}
    assert phone.post(f"{game}/preview/adjust", json=given).json["changes_banked"]
    reply = phone.post(f"{game}/adjust", json=given)
    assert totals(reply) == [0, 500, 0, 0]
    assert [(each["name"], each["change"]) for each in reply.json["adjustments"]] == [("Bob", -500)]
    assert '"","Bob","","adjustment",-500,500' in phone.get("/api/export.csv").text


@pytest.mark.parametrize("points", [0, 75, "100", None, 10**9])
def test_an_adjustment_needs_a_multiple_of_50(phone, points):
    reply = phone.post("/api/game/adjust", json={"player": 0, "points": points})
    assert (reply.status_code, reply.json["field"]) == (400, "points")


def test_a_head_start_goes_with_its_player_whoever_starts(phone):
    given = {"players": FOUR, "head_starts": [0, 2000], "shuffle": True}
    for _ in range(8):
        players = phone.post("/api/games", json=given).json["players"]
        assert {each["name"]: each["total"] for each in players if each["total"]} == {"Bob": 2000}
    for wrong in ([10_000], [25], [0] * 5):
        assert phone.post("/api/games", json=given | {"head_starts": wrong}).status_code == 400


def test_new_rules_are_laid_over_the_games_own(phone):
    rules = {"steal": True, "points": {"three_pairs": 750}}
    phone.post("/api/games", json={"players": FOUR, "rules": rules})
    phone.post("/api/game/throw", json={"dice": [1, 2, 3, 4, 5, 6]})
    state = phone.post("/api/game/rules", json={"rules": {"points": {"run": 1500}}}).json
    assert (state["turn_points"], state["rules"]["steal"]) == (1500, True)
    assert state["rules"]["points"]["three_pairs"] == 750
    for wrong in ({}, {"rules": 5}, {"rules": {"stael": True}}, {"rules": {"points": 5}}):
        assert phone.post("/api/game/rules", json=wrong).status_code == 400
    assert phone.post("/api/game/undo").json["turn_points"] == 3000


def test_the_coach_says_that_it_cannot_advise_on_adding_to_triples(phone):
    state = phone.post("/api/games", json={"players": FOUR, "rules": {"add_to_triples": True}}).json
    phone.post("/api/game/throw", json={"dice": [4, 4, 4, 2, 3, 6]})
    reply = phone.get("/api/game/advice")
    assert (reply.status_code, "cannot advise" in reply.json["error"]) == (409, True)
    phone.post("/api/game/bank")
    left_out = phone.get(f"/api/games/{state['id']}/review").json["players"][0]["left_out"]
    assert left_out == [{"why": "rules", "turns": 1, "points": 400}]
