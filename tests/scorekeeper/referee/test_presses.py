"""What the button does."""

from dataclasses import replace

import pytest

from scorekeeper.calls.caller import calls
from scorekeeper.calls.style import CallStyle
from scorekeeper.referee.sighting import certainly
from scorekeeper.table.snapshot import CameraFault
from tests.helpers import ZERO, moves, totals
from tests.scorekeeper.referee.tray import Tray


@pytest.mark.parametrize(("faces", "banked"), [("523", 1050), ("234", 0)])
def test_press_while_dice_are_moving_never_escapes_a_zero(tray, faces, banked):
    tray.throw("111234")
    tray.take("234")
    tray.press(moving=True)
    assert (totals(tray.game), tray.status.press_waits) == ([0, 0], True)
    tray.throw(faces)
    assert (tray.standing, tray.marks) == (([banked, 0], 1, 0), [])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("That was the next player's throw", ([1000, 0], 1, 50)),
        ("The same player threw them", ([1050, 0], 1, 0)),
    ],
)
def test_press_while_dice_are_moving_that_may_be_the_next_players(tray, answer, expected):
    tray.throw("223344")
    tray.take()
    tray.press(moving=True)
    tray.throw("522346")
    assert tray.asking == "whose"
    tray.answer(answer)
    assert tray.standing == expected


def test_press_while_dice_are_moving_that_must_be_the_next_players(tray):
    tray.throw("111234")
    tray.take()
    tray.press(moving=True)
    tray.throw("522346")
    assert (tray.standing, tray.asking, tray.marks) == (([1000, 0], 1, 50), None, [])


@pytest.mark.parametrize("hand_moves", [False, True])
def test_press_after_the_next_player_has_scooped_the_dice(tray, hand_moves):
    tray.throw("223344")
    tray.take()
    tray.press(moving=hand_moves)
    tray.table.see("waiting")
    tray.throw("522346")
    assert (tray.standing, tray.asking, tray.marks) == (([1000, 0], 1, 50), None, [])


def test_press_after_a_zero_or_within_1_s_of_another_press(tray):
    tray.throw(ZERO)
    tray.press()
    assert (tray.heard()[-1], tray.marks) == ("Refused", [])
    tray.tap(*moves("111234"))
    tray.press(after=0.9)
    assert tray.standing == ([0, 0], 1, 1000)


def test_press_just_after_the_scorekeeper_banked_for_that_player(tray):
    tray.turn("111234", "522346")
    tray.press()
    assert (tray.standing, tray.heard()[-1]) == (([1000, 0], 1, 50), "Marked")
    tray.turn("12346")
    assert (tray.standing, tray.marks) == (([1000, 0], 1, 150), [])


@pytest.mark.parametrize(("target", "totals"), [(1000, [500, 1000]), (1050, [500, 0])])
def test_such_a_press_banks_only_if_that_wins_the_game(target, totals):
    tray = Tray(target=target)
    tray.turn("555234", "111234")
    tray.press()
    assert tray.standing[0] == totals


def test_such_a_press_wins_nothing_if_it_came_while_the_dice_rolled():
    tray = Tray(target=1000)
    tray.throw("555234")
    tray.take()
    tray.press(moving=True)
    tray.throw("111234")
    assert tray.standing == ([500, 0], 1, 1000)


@pytest.mark.parametrize("then", ["presses again", "passes the dice"])
def test_a_quick_bank_that_was_taken_for_a_late_press_is_not_lost(tray, then):
    tray.turn("111234", "555234")
    tray.press()
    if then == "presses again":
        tray.press()
    tray.turn("522346")
    assert (tray.standing, tray.marks) == (([1000, 500], 0, 50), [])


def test_a_press_takes_the_likeliest_answer_and_marks_the_turn(tray):
    tray.throw("111236", doubt="unclear")
    tray.press()
    assert (tray.standing, tray.asking, tray.marks) == (([1000, 0], 1, 0), None, ["unclear"])
    assert tray.heard()[-2:] == ["Thrown", "Banked"]


def test_a_bank_on_the_page_does_the_same(tray):
    tray.throw("111234", chance=0.5)
    tray.tap(*moves("bank"))
    assert (tray.standing, tray.asking) == (([1000, 0], 1, 0), None)


def test_press_10_s_or_more_after_a_win():
    tray = Tray(["Ann"], target=1000)
    tray.throw("111234")
    tray.press()
    tray.press(after=8.5)
    assert tray.game.winner == 0
    tray.press(after=1.5)
    assert (tray.game.winner, totals(tray.game), tray.game.rules.target) == (None, [0], 1000)


@pytest.mark.parametrize("moving", [False, True])
def test_press_below_the_opening_score(moving):
    tray = Tray(opening_score=500)
    tray.throw("152334")
    tray.press(moving=moving)
    if moving:
        tray.rest()
    assert "350 more points" in tray.status.refusal
    assert tray.standing == ([0, 0], 0, 150)


def test_hold_reverses_one_thing_and_the_dice_are_not_read_again(tray):
    tray.turn("111234", "523")
    tray.table.hold()
    tray.rest()
    assert (tray.standing, tray.heard()[-1]) == (([0, 0], 0, 1000), "Undone")


def test_the_camera_fails(tray):
    tray.throw("111234")
    tray.press(moving=True)
    tray.table.camera(CameraFault("Unplugged."))
    assert (tray.status.activity, totals(tray.game)) == ("no camera", [1000, 0])
    tray.tap(*moves("522346"))
    tray.press()
    assert totals(tray.game) == [1000, 50]


def test_a_press_that_waits_does_not_outlive_an_undo(tray):
    tray.turn("111234", "523")
    tray.press(moving=True)
    tray.table.hold()
    tray.rest()
    assert tray.standing == ([0, 0], 0, 1000)


def test_with_taking_over_a_forgotten_press_marks_no_later_turn():
    tray = Tray(take_over=True)
    tray.turn("111234", "522346", "12346", "1234")
    assert (tray.standing, tray.marks) == (([1000, 0], 1, 250), [])


def test_with_taking_over_a_press_while_those_dice_roll_is_asked_about():
    tray = Tray(take_over=True)
    tray.throw("111234")
    tray.take()
    tray.press(moving=True)
    tray.throw("234")
    assert tray.asking == "whose"
    tray.answer("That was the next player's throw")
    assert tray.standing == ([1000, 0], 0, 0)


@pytest.mark.parametrize(
    ("faces", "doubt"), [("234", "unclear"), ("234", "cocked"), ("234", "covered"), ("23", None)]
)
def test_a_press_does_not_make_a_doubtful_zero_certain(tray, faces, doubt):
    tray.turn("111234")
    tray.turn(faces, doubt=doubt)
    tray.press()
    assert (tray.game.current, len(tray.marks)) == (1, 1)


@pytest.mark.parametrize(("how", "banked"), [("3", 0), ("1", 1100), ("tap", 1050), ("press", 1050)])
def test_a_press_while_dice_are_moving_waits_for_a_cocked_die_too(tray, how, banked):
    tray.throw("111234")
    tray.take()
    tray.press(moving=True)
    tray.throw("235", doubt="cocked")
    tray.table.see("rolling")
    tray.table.see("waiting")
    assert (tray.asking, tray.status.press_waits) == ("cocked", True)
    if how == "tap":
        tray.answer("5")
    elif how == "press":
        tray.press()
    else:
        tray.take("5")
        tray.throw(how)
    assert (tray.standing, tray.status.press_waits) == (([banked, 0], 1, 0), False)


def test_a_press_as_hot_dice_roll_is_not_lost_when_one_lands_cocked(tray):
    tray.throw("223344")
    tray.take()
    tray.press(moving=True)
    tray.throw("111236", doubt="cocked")
    assert tray.status.press_waits
    tray.take("6")
    tray.throw("4")
    tray.answer("The same player threw them")
    assert tray.standing == ([2000, 0], 1, 0)


def test_a_press_as_a_first_throw_rolls_banks_it_if_the_last_player_has_pressed(tray):
    tray.throw("111234")
    tray.press()
    tray.take()
    tray.press(moving=True)
    tray.throw("444236")
    assert (tray.standing, tray.marks) == (([1000, 400], 0, 0), [])


def test_a_quick_press_on_hot_dice_is_marked_and_a_second_one_banks_them(tray):
    tray.turn("111234", "223344")
    tray.press()
    assert (tray.standing, tray.marks) == (([1000, 0], 1, 1000), ["press"])
    tray.press()
    assert tray.standing == ([1000, 1000], 0, 0)


def test_a_very_late_press_banks_until_the_next_throw_shows_what_it_was():
    tray = Tray(["Ann", "Bob", "Cy"])
    tray.turn("111234", "522346")
    tray.press(after=6)
    assert (tray.standing, tray.marks) == (([1000, 50, 0], 2, 0), [])
    tray.turn("12346", "1234")
    assert (tray.standing, tray.marks) == (([1000, 0, 0], 1, 250), [])


@pytest.mark.parametrize("keeper", ["in view", "lifted"])
@pytest.mark.parametrize("rolling", [False, True])
def test_a_press_in_mid_turn_after_which_the_player_throws_on(keeper, rolling):
    tray = Tray(["Ann", "Bob", "Cy"])
    tray.turn(ZERO)
    if rolling:
        tray.take()
        tray.press(moving=True)
        tray.throw("122346")
    else:
        tray.turn("122346")
        tray.press()
    assert tray.standing == ([0, 100, 0], 2, 0)
    tray.take("22346" if keeper == "in view" else None)
    tray.heard()
    tray.throw("55234")
    assert (tray.standing, tray.asking) == (([0, 0, 0], 1, 200), None)
    said = [call.text for event in tray.events for call in calls(event, CallStyle())]
    assert "I took that bank back" in " ".join(said)
    tray.press()
    assert (tray.standing, tray.marks) == (([0, 200, 0], 2, 0), [])


def test_a_zero_after_a_stray_press_is_a_zero_and_one_tap_makes_the_bank_stand(tray):
    tray.turn("111234")
    tray.press()
    tray.turn("234", "522346")
    assert (tray.standing, tray.marks) == (([0, 0], 1, 50), ["press"])
    tray.pick("That press was a bank")
    assert tray.standing == ([1000, 0], 1, 50)


def test_a_bank_stands_if_the_next_player_fetches_a_lost_die(tray):
    tray.turn("122346")
    tray.press()
    tray.turn("22346")
    tray.throw("5")
    assert tray.standing == ([100, 0], 1, 50)


def test_the_bank_of_a_page_is_never_taken_back(tray):
    tray.turn("122346")
    tray.tap(*moves("bank"))
    tray.turn("55234")
    assert (tray.standing, tray.asking) == (([100, 0], 1, 0), "missing")


def test_a_stray_press_that_loses_the_game_is_doubted_when_the_player_throws_on():
    tray = Tray(target=1000)
    tray.turn("111234")
    tray.press()
    tray.turn("222346")
    tray.press()
    assert (tray.game.winner, tray.marks) == (0, [])
    tray.turn("155")
    assert tray.marks == ["press"]
    tray.turn("111234")
    assert (tray.game.winner, tray.standing) == (None, ([1000, 0], 1, 1400))


def test_a_press_before_the_last_die_shows_leaves_a_mark_whatever_is_seen_later(tray):
    tray.turn("333355")
    tray.turn("12465", doubt="covered", sure=0.55, cover=0.04, waits=False)
    tray.press(after=1)
    tray.lying[-1] = replace(tray.lying[-1], chances=certainly(3), doubt=None)
    tray.throw("1", after=0.2)
    assert tray.marks
