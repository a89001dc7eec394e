"""Answers, marks and edits: people have the last word."""

import pytest

from scorekeeper import Illegal
from scorekeeper.game.moves import (
    Adjust,
    Correct,
    HandOver,
    KeepDice,
    Pick,
    SetScore,
    SetTurn,
    Stray,
    Undo,
)
from scorekeeper.view.undone import undone
from tests.helpers import ZERO, moves, totals
from tests.scorekeeper.referee.tray import Tray


def test_the_first_answer_wins(tray):
    tray.throw("111234", chance=0.5)
    asked = tray.question["id"]
    tray.table.answer(asked, 0)
    with pytest.raises(Illegal, match="settled already"):
        tray.table.answer(asked, 1)
    assert tray.game.turn_points == 1000


def test_an_answer_on_its_way_counts_though_play_has_gone_on(tray):
    tray.throw("223341", doubt="unclear")
    question = tray.question
    tray.turn("52346")
    tray.press()
    assert (totals(tray.game), tray.asking) == ([150, 0], None)
    tray.table.answer(question["id"], [each["face"] for each in question["answers"]].index(5))
    assert (totals(tray.game), tray.marks) == ([100, 0], [])


def test_typing_the_throw_settles_the_question_without_counting_it_twice(tray):
    tray.throw("223344", doubt="unclear")
    tray.tap(*moves("223344"))
    tray.rest()
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, [])


def test_undo_during_a_question_drops_only_its_dice_and_says_so(tray):
    tray.turn("111234")
    tray.turn("555", doubt="cocked")
    tray.tap(Undo())
    event = tray.events[-1]
    assert (tray.game.turn_points, tray.asking) == (1000, None)
    assert undone(event.move, event.before) == "No throw."


def test_undo_after_playing_on_past_a_question_takes_back_one_throw(tray):
    tray.throw("111236", doubt="unclear")
    tray.turn("555", "123456", "222346")
    tray.tap(Undo())
    event = tray.events[-1]
    assert tray.game.turn_points == 4500
    assert undone(event.move, event.before) == "Undid Ann's throw of 2 2 2 3 4 6."


def test_marks_and_an_open_question_survive_a_restart(tmp_path):
    tray = Tray(folder=tmp_path)
    tray.turn("223344", ZERO)
    tray.turn("111236", doubt="unclear")
    before = tray.question["answers"], tray.marks, tray.standing
    tray.restart()
    assert (tray.question["answers"], tray.marks, tray.standing) == before
    tray.press()  # which ends the pause
    tray.press()
    assert totals(tray.game) == [0, 1000]
    tray.pick("That was the next player's throw", mark=0)
    assert totals(tray.game) == [2000, 0]


@pytest.mark.parametrize("stray", [ZERO, "555234"])
def test_removing_a_stray_throw_gives_the_later_turns_to_the_right_players(stray):
    tray = Tray(("Ann", "Bob", "Cy"))
    tray.turn("111234")
    tray.press()
    tray.turn(stray)
    throw = tray.game.last_throw.id
    tray.turn("444236", "523")
    tray.press()
    tray.turn("522346")
    assert tray.game.players[2].total == 450
    tray.tap(Stray(throw))
    assert (tray.standing, tray.marks) == (([1000, 450, 0], 2, 50), [])
    tray.tap(Undo())
    assert tray.game.players[2].total == 450


def test_a_throw_that_no_longer_fits_is_marked_and_never_dropped_silently(tray):
    tray.turn("111234", "523")
    tray.tap(Stray(1))
    assert (tray.game.turn, tray.marks) == (None, ["left out"])
    tray.tap(Stray(2))
    assert tray.marks == []


def test_handing_over_may_end_the_game():
    tray = Tray(target=1000)
    tray.turn(ZERO, "223344", "522346")
    tray.tap(HandOver())
    assert (tray.game.winner, totals(tray.game), tray.marks) == (1, [0, 1000], [])


@pytest.mark.parametrize(("rest", "in_doubt"), [("112346", False), ("111234", True)])
def test_a_win_that_a_marked_turn_could_change_is_announced_with_that_doubt(rest, in_doubt):
    tray = Tray(target=1000)
    tray.turn("111236", doubt="unclear", sure=0.9)
    tray.press()
    tray.turn(rest)
    tray.tap(SetScore(1050 if in_doubt else 5000))
    assert (tray.game.winner, tray.events[-1].in_doubt) == (1, in_doubt)


def test_a_confirmed_throw_is_not_revised_by_what_follows(tray):
    tray.throw("112346", doubt="unclear")
    tray.answer("6")
    tray.turn("444")
    assert tray.game.all_turns[0].throws[0].dice == (1, 1, 2, 3, 4, 6)
    assert tray.asking


def test_setting_a_turns_score_settles_its_marks(tray):
    tray.turn("223344", ZERO)
    tray.tap(SetScore(1000, turn=1))
    assert (totals(tray.game), tray.marks) == ([1000, 0], [])


def test_the_table_disagrees_with_the_scorekeeper(tray):
    tray.throw("122346")
    tray.tap(SetScore(600), SetTurn(0))
    assert tray.standing == ([600, 0], 0, 0)
    tray.tap(*moves("undo undo"))
    assert tray.standing == ([0, 0], 0, 100)


def test_an_edit_to_the_past_leaves_the_question_open(tray):
    tray.turn(ZERO)
    tray.turn("555236", doubt="cocked")
    asked = tray.question
    tray.tap(SetScore(900, turn=1))
    assert tray.question == asked
    tray.take("6")
    tray.throw("1")
    assert (tray.standing, tray.asking) == (([900, 0], 1, 600), None)


def test_correcting_the_throw_before_explains_the_dice_in_question_anew(tray):
    tray.turn("112346", "155")
    assert tray.asking
    tray.tap(Correct((1, 1, 1, 2, 3, 4)))
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 0, 1200), None, [])


@pytest.mark.parametrize("restarts", [False, True])
def test_a_cocked_die_still_joins_its_throw_after_a_restart_or_an_undone_answer(tmp_path, restarts):
    tray = Tray(folder=tmp_path)
    tray.throw("111235", doubt="cocked")
    if restarts:
        tray.restart()
        tray.press()
    else:
        tray.answer("5")
        tray.table.hold()
    tray.lift("5")
    tray.throw("1")
    assert (tray.standing, tray.asking) == (([0, 0], 0, 1100), None)


def test_an_answer_on_its_way_counts_after_a_restart_but_never_in_another_game(tmp_path):
    tray = Tray(folder=tmp_path)
    tray.turn("111234")
    tray.turn("236", doubt="cocked")
    asked = tray.question["id"]
    tray.restart()
    tray.table.answer(asked, 0)
    assert tray.game.turn_points == 1100
    tray.table.rematch()
    with pytest.raises(Illegal, match="settled already"):
        tray.table.answer(asked, 0)


def test_dice_that_were_typed_before_the_camera_read_them_count_once(tray):
    tray.tap(*moves("432111"))
    tray.throw("111234")
    assert (tray.standing, len(tray.log.moves)) == (([0, 0], 0, 1000), 1)


def test_a_stray_press_just_before_a_restart_is_still_taken_back(tmp_path):
    tray = Tray(folder=tmp_path)
    tray.turn("123466")
    tray.press()
    tray.restart()
    tray.press()  # which ends the pause
    tray.turn("52334")
    assert (tray.standing, tray.asking) == (([0, 0], 0, 150), None)


def test_answering_an_old_mark_loses_no_throw_whose_ruling_is_put_off(tray):
    tray.throw("111235", doubt="cocked")
    tray.press()
    tray.turn("555234")
    tray.turn("234", chance=0.8, cover=0.3, waits=False)
    [mark] = tray.log.marks
    tray.tap(Pick(mark.throw, mark.verdict.taken))
    tray.rest(idle=8)
    assert [throw.dice for throw in tray.game.turns[-1].throws][1:] == [(2, 3, 4)]


def test_changing_an_old_answer_loses_no_later_throw_that_came_in_two_sightings(tray):
    tray.throw("223341", doubt="unclear")
    question = tray.question
    tray.turn("523", cover=1, moving=True, waits=False)
    tray.throw("46", after=0.2)
    tray.press()
    tray.table.answer(question["id"], [each["face"] for each in question["answers"]].index(5))
    assert totals(tray.game) == [100, 0]


@pytest.mark.parametrize("waits", [False, True])
def test_naming_the_last_keep_loses_no_throw_that_waits(tray, waits):
    tray.turn("111234")
    tray.turn("234", doubt="cocked", waits=waits)
    tray.tap(KeepDice((1, 1, 1)))
    tray.take("4")
    tray.throw("5")
    assert (tray.game.turn_points, tray.marks) == (1050, [])


def test_a_hold_takes_back_a_mistaken_press_and_the_dice_that_wait_then_count(tray):
    tray.turn("111234")
    tray.press()
    tray.turn("155", waits=False)
    tray.table.hold()
    tray.rest(idle=4)
    assert tray.standing == ([0, 0], 0, 1200)


def test_a_die_still_joins_its_throw_after_an_edit_of_something_else(tray):
    tray.throw("111235", doubt="cocked", waits=False)
    tray.tap(Adjust(1, 100))
    tray.take("5")
    tray.throw("1")
    assert (tray.standing, tray.marks) == (([0, 100], 0, 1100), [])


def test_a_typed_score_stands_for_dice_whose_ruling_is_put_off(tray):
    tray.throw("115342", doubt="cocked", waits=False)
    tray.tap(SetScore(250))
    tray.press()
    tray.rest(after=4, idle=4)
    assert (tray.standing, tray.asking) == (([250, 0], 1, 0), None)


def test_answering_a_question_loses_no_later_throw_whose_ruling_is_put_off(tray):
    tray.throw("115346", doubt="cocked")
    tray.turn("15", cover=0.2, moving=True, waits=False)
    tray.answer("6")
    tray.throw("5", after=0.5)
    assert tray.standing == ([0, 0], 0, 450)


def test_an_edit_to_an_old_turn_loses_no_press_that_waits(tray):
    tray.turn("111234")
    tray.press()
    tray.turn("115342")
    tray.press(moving=True)
    tray.tap(SetScore(600, tray.game.turns[0].id))
    tray.rest()
    assert totals(tray.game) == [600, 250]
