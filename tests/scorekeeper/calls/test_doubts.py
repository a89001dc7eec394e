"""A doubt as the table hears it, and as the button alone settles it."""

import pytest

from scorekeeper.calls import style
from scorekeeper.calls.listening import transcript
from scorekeeper.game.moves import Adjust
from scorekeeper.view.doubts import marks_json
from tests.helpers import ZERO, moves
from tests.scorekeeper.calls.listener import lost_by_ear
from tests.scorekeeper.referee.tray import Tray


class Heard(Tray):
    def _open(self):
        super()._open()
        self.calls = transcript(self.table, lambda: self.time)

    def said(self):
        """Since this was last asked."""
        text = " ".join(call["text"] for call in self.calls)
        self.calls.clear()
        return text

    def no(self):
        self.said()
        self.table.hold()
        return self.said()


@pytest.fixture
def cocked(tmp_path):
    """The last die is read as a 6."""
    tray = Heard(folder=tmp_path)
    tray.said()
    tray.throw("112346", doubt="cocked")
    yield tray
    tray.table.close()


def test_a_question_is_a_reading_with_its_points_and_the_ways_to_answer(cocked):
    ways = "Or throw the cocked die again. If not, hold the button."
    assert cocked.said() == f"Ann, 200. Right? {ways}"
    points = {each["face"]: each["points"] for each in cocked.question["answers"]}
    assert points == {1: 1000, 2: 200, 3: 200, 4: 200, 5: 250, 6: 200, None: 0}


def test_each_hold_brings_other_points_then_no_throw_and_then_undoes():
    tray = Heard()
    tray.turn("522346")
    tray.press()
    tray.turn("112346", doubt="cocked")
    readings = {tray.no().split(" Right?")[0] for _ in range(2)}
    assert readings == {"Bob, 1,000.", "Bob, 250."}
    assert (tray.no(), tray.question, tray.marks) == ("No throw. Bob's turn.", None, [])
    assert tray.no().startswith("Undid Ann's bank of 50.")


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("points", [200, 250, 1000])
def test_a_wrong_reading_is_put_right_by_the_button_alone(cocked, points, restarts):
    if f"Ann, {points:,}." not in cocked.said() and f"Ann, {points:,}." not in cocked.no():
        cocked.no()
    if restarts:
        cocked.restart()
        cocked.press()  # which ends the pause
    cocked.said()
    cocked.press()
    assert cocked.said().startswith(f"Ann banks {points:,}.")
    assert cocked.standing == ([points, 0], 1, 0)


def test_a_press_takes_the_reading_and_marks_the_turn_in_the_same_words(cocked):
    cocked.said()
    cocked.press()
    assert cocked.said() == "Ann banks 200. Check that turn. Bob's turn."
    assert marks_json(cocked.log)[0]["text"] == "Ann, 200. Right?"


def test_a_press_that_waits_for_a_hand_banks_what_was_said_too():
    tray = Heard()
    tray.throw("223346", doubt="cocked")
    assert "Ann, zero. Right?" in tray.said()
    tray.no()
    points = tray.question["answers"][tray.question["taken"]]["points"]
    tray.press(moving=True)
    tray.rest()
    assert points > 0
    assert tray.standing == ([points, 0], 1, 0)


def test_the_die_may_still_be_thrown_again_after_a_no(cocked):
    cocked.no()
    cocked.lift("6")
    cocked.throw("1")
    assert (cocked.standing, cocked.question) == (([0, 0], 0, 1000), None)


def test_a_reading_that_play_takes_is_not_called_twice(cocked):
    cocked.said()
    cocked.turn("2345")
    assert cocked.said() == "Plus 50, makes 250."


def test_a_no_after_an_edit_leaves_the_edit_alone(cocked):
    cocked.table.play(Adjust(1, 500))
    for _ in range(3):
        cocked.no()
    assert (cocked.question, cocked.standing) == (None, ([0, 500], 0, 0))


def test_the_familys_words_are_in_a_question():
    tray = Heard()
    style.change(tray.table.archive, {"zero": "Zilch", "names": [{"name": "Ann", "said": "Anne"}]})
    tray.throw(ZERO, doubt="cocked")
    assert "Anne, Zilch. Right?" in tray.said()


def test_a_cause_that_comes_twice_brings_its_tip_between_turns_once_an_evening():
    tray, tip = Heard(), "Throw gently, into the middle of the tray."

    def cocked_turn():
        tray.turn("112346", doubt="cocked")
        assert tip not in tray.said()
        tray.press()
        return tray.said().endswith(tip)

    assert [cocked_turn() for _ in range(3)] == [False, True, False]
    tray.table.rematch()
    assert [cocked_turn() for _ in range(2)] == [False, False]
    tray.time += 24 * 3600
    tray.table.rematch()
    assert [cocked_turn() for _ in range(2)] == [False, True]


def test_the_listener_is_lost_when_a_keep_or_a_bank_goes_unsaid():
    tray = Heard()
    tray.tap(*moves("115234 52346 bank"))
    totals = {"Ann": 150, "Bob": 0}
    assert lost_by_ear(tray.calls, totals) == []
    unsaid = [call | {"text": call["text"].replace("Kept 100. ", "")} for call in tray.calls]
    assert lost_by_ear(unsaid, totals) == ["100.0 s: Plus 50, makes 150."]
    assert len(lost_by_ear(tray.calls[:-1], totals)) == 1
