"""What is called for each thing that happens at the table."""

# ruff: noqa: E501
import random

import pytest

from scorekeeper.calls import style
from scorekeeper.calls.caller import calls, recap
from scorekeeper.calls.listening import listen, transcript
from scorekeeper.calls.style import CallStyle
from scorekeeper.game.moves import (
    Correct,
    SetScore,
    SetTurn,
    Stray,
    Undo,
)
from scorekeeper.rules.house import Rules
from scorekeeper.table import events
from scorekeeper.table.snapshot import CameraFault
from tests.helpers import ZERO, dice, moves, seats
from tests.scorekeeper.calls.games import SOME_RULES, play_at_random
from tests.scorekeeper.referee.tray import Tray

THREE = ("Ann", "Bob", "Cy")


class Ear:
    """Hears a game, and gives back what one more thing adds."""

    def __init__(self, table, script="", players=("Ann", "Bob"), **rules):
        self.table, self.calls = table, []
        listen(table, self.calls.extend)
        table.start(players, Rules.from_json(rules))
        for move in moves(script):
            self.after(table.play, move)

    def after(self, command, *arguments):
        self.calls.clear()
        command(*arguments)
        return self.text

    @property
    def text(self):
        return " ".join(call.text for call in self.calls if call.aloud)

    @property
    def lasting(self):
        return " ".join(call.text for call in self.calls if call.lasting)


# fmt: off
CASES = {
    "a new game": ("", {}, "New game. Ann's turn."),
    "a first throw": ("115234", {}, "Ann, 250."),
    "a later throw": ("115234 523", {}, "Plus 50, makes 300."),
    "a smaller keep": ("115234 52346", {}, "Kept 100. Plus 50, makes 150."),
    "a zero after one": ("115234 22346", {}, "Kept 100. Zero. Bob's turn."),
    "the run": ("123456", {}, "Ann, 3,000. The run! Hot dice!"),
    "five of a kind": ("333332", {}, "Ann, 300. Five of a kind!"),
    "hot dice": ("115234 555", {}, "Plus 500, makes 750. Hot dice!"),
    "a keep": ("115234 keep:15", {}, "Keeping 1, 5."),
    "a first bank": ("115234 bank", {}, "Ann banks 250. Bob's turn."),
    "a later bank": (f"115234 bank {ZERO} 111234 bank", {}, "Ann banks, total 1,250. Bob's turn."),
    "a first zero": (ZERO, {}, "Ann, zero. Bob's turn."),
    "a later zero": ("115234 234", {}, "Zero. Ann loses 250. Bob's turn."),
    "an undo": ("115234 bank undo", {}, "Undid Ann's bank of 250. Ann has 250 this turn. Ann's total is 0."),
    "below the opening": ("115234", {"opening_score": 500}, "Ann, 250. Needs 250 more to bank."),
    "below the minimum": ("115234", {"minimum_bank": 350}, "Ann, 250. Needs 100 more to bank."),
    "compulsory hot dice": ("223344", {"must_throw_hot_dice": True}, "Ann, 1,000. Three pairs! Hot dice! You must throw again."),
    "a run to confirm": ("123456 522346", {"confirm_score": 300}, "Plus 50, makes 3,050. Needs 250 more to bank."),
    "five dice": ("11155", {"dice": 5}, "Ann, 1,100. Hot dice!"),
    "a steal's offer": ("115234 234", {"steal": True}, "Zero. Ann loses 250. Bob's turn. Throw three dice to steal 250."),
    "a steal": ("115234 234 123", {"steal": True}, "Bob, 100, steals 250, makes 350."),
    "a failed steal": ("115234 234 234", {"steal": True}, "Bob, zero. The steal fails. Ann's turn."),
    "a take-over's offer": ("115234 bank", {"take_over": True}, "Ann banks 250. Bob's turn. Throw three dice to take over 250."),
    "a take-over": ("115234 bank 523", {"take_over": True}, "Bob, 50, takes over 250, makes 300."),
    "an offer declined": ("115234 bank 522346", {"take_over": True}, "Bob, 50."),
    "a miss": ("111552 3", {"last_die_bonus": True}, "Missed the last die. Try again."),
    "the last die": ("111552 3 1", {"last_die_bonus": True}, "Plus 100, and a bonus of 500, makes 1,700. Hot dice!"),
    "a wipe": (f"115234 bank {ZERO} 222234", {"four_twos_wipe": True}, "Too many twos! Ann is wiped out. Bob's turn."),
    "a penalty": (f"{ZERO} " * 5, {"three_zeros_penalty": True}, "Ann, zero. Third in a row, costs 1,000. Total minus 1,000. Bob's turn."),
    "an outright win": ("33333", {"dice": 5, "six_of_a_kind_wins": True}, "All five dice alike! Ann wins!"),
    "the last round": ("123456 bank", {"target": 3000}, "Ann banks 3,000. Last round. Bob needs 3,050 to win."),
    "still short": ("123456 bank 111234", {"target": 3000}, "Bob, 1,000. Needs 2,050 more."),
    "enough": ("111234 bank 111523", {"target": 1000}, "Bob, 1,050. Enough to win."),
    "with others to come": ("111234 bank", {"target": 1000, "players": THREE}, "Ann banks 1,000. Last round. Bob needs 1,050 to lead."),
    "a win": (f"111234 bank {ZERO}", {"target": 1000}, "Bob, zero. Ann wins with 1,000!"),
    "one more turn": (f"{ZERO} 111234 bank", {"target": 1000, "ending": "one_more_turn"}, "Bob banks 1,000. Last round. Ann needs 1,050 to win."),
    "first, far off": (ZERO, {"ending": "first"}, "Ann, zero. Bob's turn."),
    "first, in reach": (ZERO, {"target": 1000, "ending": "first"}, "Ann, zero. Bob needs 1,000 to win."),
    "first, won": ("111234 bank", {"target": 1000, "ending": "first"}, "Ann banks 1,000. Ann wins with 1,000!"),
    "exact, overshot": ("444236 666", {"target": 500, "ending": "exact"}, "Zero. Over the target. Ann loses 400. Bob needs exactly 500."),
    "exact, landed": ("444236 123", {"target": 500, "ending": "exact"}, "Plus 100, makes 500. Enough to win."),
    "solo": (f"{ZERO} 111234 bank", {"target": 1000, "players": ["Ann"]}, "Ann banks 1,000. Ann reaches 1,000 in 2 turns!"),
}
# fmt: on


@pytest.mark.parametrize(("script", "rules", "expected"), CASES.values(), ids=CASES)
def test_the_last_move_is_called(table, script, rules, expected):
    assert Ear(table, script, **rules).text == expected


def test_only_the_bank_itself_lasts_so_that_the_next_throw_waits_little(table):
    assert Ear(table, f"115234 bank {ZERO} 111234 bank").lasting == "Ann banks, total 1,250."
    assert Ear(table, "115234").lasting == ""


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (Correct(dice("111234"), 1), "Corrected. Ann scores 1,000 for that turn. Total 1,000."),
        (SetScore(0, turn=1), "Score set. Ann scores nothing for that turn. Total 0."),
        (Correct(dice("555234")), "Corrected. Bob has 500 this turn."),
        (SetScore(300), "Score set. Bob scores 300 for that turn. Total 300. Ann's turn."),
        (Stray(), "Throw removed. Bob's turn."),
        (SetTurn(0), "Turn changed. Ann has 50 this turn."),
        (
            SetTurn(1, turn=1),
            "Turn changed. Bob scores 250 for that turn. Total 250. Ann's total is 0. Ann has 50 this turn.",
        ),
        (seats((0, "Ann"), (None, "Cy")), "Players changed. Cy's turn."),
    ],
)
def test_an_amendment_calls_the_turn_that_it_changed(table, move, expected):
    assert Ear(table, "115234 bank 522346").after(table.play, move) == expected


def test_a_correction_in_the_last_round_says_what_is_needed_now(table):
    ear = Ear(table, "111234 bank", target=1000)
    said = ear.after(table.play, Correct(dice("111523"), 1))
    assert said.endswith("Total 1,050. Last round. Bob needs 1,100 to win.")


def test_refusals_are_called_even_with_no_game(table):
    said = transcript(table, lambda: 2.5)
    table.press()
    assert said == [{"t": 2.5, "text": "Start a game on a phone first."}]


def test_the_familys_words_reach_every_sentence(table):
    style.change(table.archive, {"zero": "Farkle", "names": [{"name": "niamh", "said": "Neev"}]})
    ear = Ear(table, ZERO, players=["One", "Niamh"], opening_score=500)
    assert ear.text == "One, Farkle. Neev's turn."
    table.play(*moves("115234"))
    assert ear.after(table.press).startswith("Neev needs 250 more")
    assert ear.after(table.play, Undo()).startswith("Undid Neev's throw")


def test_names_are_never_read_as_a_template_or_a_pattern(table):
    ear = Ear(table, "115234 bank undo", players=["{name} (.*", "\\1"])
    assert ear.text.startswith("Undid {name} (.*'s bank")


def test_how_much_is_said(table):
    style.change(table.archive, {"detail": "turns"})
    ear = Ear(table, "115234")
    assert (ear.text, [call.text for call in ear.calls]) == ("", ["Ann, 250."])
    assert ear.after(table.press) == "Ann banks 250. Bob's turn."
    style.change(table.archive, {"detail": "full"})
    assert ear.after(table.play, *moves("522346")).endswith("Showing 2, 2, 3, 4, 5, 6.")
    assert ear.after(table.play, *moves("bank")).endswith("Ann's turn. Ann has 250. Bob has 50.")


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, "Ann's turn."),
        ({"standings": True}, "Ann's turn. Ann has 250. Bob has 50."),
        ({"standings": False, "detail": "full"}, "Ann's turn."),
    ],
)
def test_each_rounds_standings_are_a_choice_of_their_own(table, chosen, expected):
    style.change(table.archive, chosen)
    assert Ear(table, "115234 bank 522346 bank").text == f"Bob banks 50. {expected}"


def test_the_table_is_told_when_its_dice_stop_counting(table):
    table.camera(None)
    ear = Ear(table, "115234")
    assert ear.after(table.pause, True).endswith("Paused. Press the button to play on.")
    assert recap(table.snapshot, CallStyle())[0].text == ear.text
    assert ear.after(table.press) == "Playing on. Ann has 250 this turn."
    assert ear.after(table.camera, CameraFault("Gone.")).startswith("The camera has stopped.")
    assert ear.after(table.camera, CameraFault("Still gone.")) == ""
    assert ear.after(table.camera, None) == "The camera is back."


def test_a_win_that_a_mark_could_change_says_so(table):
    Ear(table, f"111234 bank {ZERO}", target=1000)
    (call,) = calls(events.Won(table.snapshot, in_doubt=True), CallStyle())
    assert call.lasting
    assert "could change that" in call.text


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_every_move_is_called_and_every_change_of_turn_names_the_player(table, rules):
    said = transcript(table, lambda: 0)
    changes = 0
    for before, after in play_at_random(table, random.Random(1), THREE, rules):
        text = " ".join(call["text"] for call in said)
        said.clear()
        assert text
        if after.player.id != before.player.id and after.winner is None:
            assert after.player.name in text
            changes += 1
    assert changes > 2


def at_the_tray(**rules):
    tray = Tray(**rules)
    return tray, transcript(tray.table, lambda: tray.time)


def test_a_forgotten_press_is_called_and_then_the_throw_with_its_player():
    tray, said = at_the_tray()
    tray.turn("111234", "522346")
    assert [call["text"] for call in said[1:]] == [
        "Banking 1,000 for Ann.",
        "Bob, 50.",
    ]
    assert said[-1]["t"] == tray.time


def test_dice_passed_on_below_the_opening_score():
    tray, said = at_the_tray(opening_score=500)
    tray.turn("122346", ZERO)
    texts = [call["text"] for call in said[1:]]
    assert texts == ["Ann could not bank.", "Bob, zero. Ann's turn."]
