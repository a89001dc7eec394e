"""Whose turn it is, by the side that each arm comes from."""

import random

import pytest

from scorekeeper.game.moves import SetTurn
from scorekeeper.view.doubts import marks_json
from tests.helpers import ZERO, totals
from tests.scorekeeper.referee.tray import Tray

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]


class Circle(Tray):
    """Players who sit evenly round the tray, and whose arms stray by up to 20 degrees."""

    def __init__(self, count, rounds=2, **rules):
        super().__init__(NAMES[:count], **rules | {"target": 100_000})
        self.count, self._rng = count, random.Random(count)
        self.bank(*list(range(count)) * rounds)

    def side(self, seat):
        return 360 * seat / self.count + self._rng.uniform(-20, 20)

    def throws(self, seat, *throws):
        for faces in throws:
            self.turn(faces, side=self.side(seat))

    def bank(self, *seats):
        """A turn of 150 points from each of these seats."""
        for seat in seats:
            self.throws(seat, "122346", "52346")
            self.press()

    def owners(self, last):
        return [turn.player.id for turn in self.game.all_turns[-last:]]


def test_the_only_opponent_is_skipped_too():
    tray = Circle(2)
    tray.bank(0, 0, 1, 0)
    assert tray.owners(4) == [0, 0, 1, 0]


@pytest.mark.parametrize("count", [3, 4, 5, 6])
def test_a_player_who_is_away_is_skipped(count):
    tray = Circle(count)
    tray.bank(0, 2)
    assert (tray.marks, tray.asking) == (["seat"], None)  # the press has not cleared it
    assert "Cy" in marks_json(tray.log)[0]["text"]
    tray.bank(3 % count, 4 % count)
    assert (tray.owners(4), tray.marks) == ([0, 2, 3 % count, 4 % count], [])
    assert tray.status.questions == 0


@pytest.mark.parametrize("count", [3, 4, 5, 6])
@pytest.mark.parametrize("helper", [0, 2])
def test_someone_who_throws_for_another_player_does_not_take_their_turn(count, helper):
    tray = Circle(count)
    tray.bank(0, helper)
    assert tray.marks == ["seat"]
    tray.bank(2, 3 % count)
    assert (tray.owners(4), tray.marks) == ([0, 1, 2, 3 % count], [])


@pytest.mark.parametrize(
    ("label", "owner"), [("Nobody was skipped", 1), ("The turn went to Cy", 2)]
)
def test_one_tap_says_whose_turn_it_was(label, owner):
    tray = Circle(4)
    tray.bank(0, 2)
    tray.pick(label)
    tray.bank(3)
    assert tray.owners(2)[0] == owner


def test_a_player_who_is_skipped_before_any_seat_is_known_gets_a_mark_later():
    tray = Circle(4, rounds=0)
    order = [0, 2, 3, 0, 1, 2, 3, 0, 1, 2]
    tray.bank(*order)
    tray.pick("The turn went to Cy", mark=0)
    assert tray.owners(10) == order


@pytest.mark.parametrize("count", [2, 4, 5, 6])
def test_a_press_that_is_forgotten_on_hot_dice(count):
    tray = Circle(count)
    tray.throws(0, "123456")
    tray.throws(1, "122346", "22346")
    assert (totals(tray.game)[:2], tray.game.current) == ([3300, 300], 2 % count)


def test_hot_dice_from_the_players_own_seat_need_no_mark_even_for_a_zero():
    tray = Circle(4)
    tray.throws(0, "123456", ZERO)
    assert (tray.standing, tray.marks) == (([300] * 4, 1, 0), [])


def test_a_stray_press_on_hot_dice_is_taken_back():
    tray = Circle(4)
    tray.throws(0, "123456")
    tray.press()
    tray.throws(0, "122346")
    tray.press()
    tray.bank(1)
    assert tray.standing == ([3400, 450, 300, 300], 2, 0)


@pytest.mark.parametrize("stray", [ZERO, "555234"])
def test_a_stray_throw_from_another_side_is_marked_and_then_left_out(stray):
    tray = Circle(4)
    tray.turn(stray, side=135)
    assert tray.marks
    tray.bank(0, 1, 2)
    assert tray.standing == ([450, 450, 450, 300], 3, 0)
    assert marks_json(tray.log)[0]["text"] == "No throw. Right?"


def test_the_same_arm_again_is_not_silently_taken_for_the_next_players():
    tray = Circle(4)
    tray.throws(0, "111234", "522346")
    assert tray.marks or tray.asking


def test_with_taking_over_the_arm_says_whose_dice_they_are():
    tray = Circle(2, take_over=True)
    tray.throws(0, "111234")
    tray.throws(1, "523", "12")
    assert tray.standing == ([1300, 300], 1, 1150)


@pytest.mark.slow
@pytest.mark.parametrize("where", ["one side", "anywhere", "anywhere for each turn"])
def test_seats_count_for_nothing_where_they_are_not_steady_and_apart(where):
    tray, rng = Circle(4, rounds=0), random.Random(1)
    for _ in range(24):
        side = 90 if where == "one side" else rng.uniform(0, 360)
        for faces in ("223344", "122346"):
            side = rng.uniform(0, 360) if where == "anywhere" else side
            tray.turn(faces, side=side + rng.uniform(-20, 20))
        tray.press()
    assert (tray.standing, tray.marks) == (([6600] * 4, 0, 0), [])


@pytest.mark.slow
def test_two_players_who_change_places_keep_their_turns():
    tray = Circle(4)
    tray.bank(*[0, 2, 1, 3] * 5)
    assert tray.owners(20) == [0, 1, 2, 3] * 5


def test_seats_are_learnt_again_from_what_people_say():
    tray = Circle(3, rounds=0)
    tray.bank(1)
    tray.tap(SetTurn(1, turn=1))
    tray.bank(2, 0, 1, 2, 0, 1, 0, 1, 2)
    assert tray.owners(5) == [0, 1, 0, 1, 2]


def test_seats_that_were_learnt_under_the_wrong_names_give_way_to_what_people_say():
    tray = Circle(3, rounds=0)
    tray.bank(*[1, 2, 0] * 3)
    tray.tap(SetTurn(1))
    tray.bank(*[1, 2, 0] * 2)
    assert (tray.owners(6), tray.marks) == ([1, 2, 0] * 2, [])
