"""People have the last word: corrections, set scores, and changes of players."""

import pytest

from scorekeeper import Illegal
from scorekeeper.game.moves import Correct, SetScore, SetTurn, ThrowDice, Undo
from tests.helpers import ZERO, dice, moves, play, record, seats, totals

THREE = ("Ann", "Bob", "Cy")


def test_a_correction_rescores_the_throw_and_can_be_undone():
    assert play("122346 fix:111346").turn_points == 1000
    assert play("122346 fix:111346 undo").turn_points == 100


def test_correcting_a_false_zero_gives_the_turn_back():
    game = play("111234 234 fix:235")
    assert (game.current, game.turn_points) == (0, 1050)


def test_a_throw_of_an_earlier_turn_can_be_corrected():
    game = record("122346 bank 522346").play(Correct(dice("112346"), throw=1)).game
    assert (totals(game), game.current, game.turn_points) == ([200, 0], 1, 50)


def test_a_keep_named_from_misread_faces_gives_way():
    assert record("122346 keep:1 52346").play(Correct(dice("522346"), 1)).game.turn_points == 100


def test_a_correction_that_breaks_later_moves_offers_that_turns_score():
    with pytest.raises(Illegal, match="set that turn's score") as refusal:
        record(f"{ZERO} 111234 523 bank").play(Correct(dice("112346"), throw=2))
    assert refusal.value.details == {"turn": 2}


def test_a_correction_never_moves_a_later_throw_to_another_player():
    with pytest.raises(Illegal, match="another player"):
        record(f"{ZERO} 111234").play(Correct(dice("223344"), throw=1))


def test_a_set_score_replaces_an_earlier_turns():
    amended = record(f"{ZERO} 122346 bank 522346").play(SetScore(450, turn=1))
    assert (totals(amended.game), amended.game.turn_points) == ([450, 100], 50)
    assert totals(amended.play(Undo()).game) == [0, 100]


def test_a_set_score_can_take_a_win_away_or_give_one():
    won = record(f"111234 bank {ZERO}", target=1000)
    assert won.play(SetScore(100, turn=1)).game.winner is None
    assert won.play(SetScore(2000, turn=3)).game.winner == 1
    assert record(f"{ZERO} {ZERO}", target=1000).play(SetScore(1000, turn=1)).game.winner == 0


def test_naming_whose_turn_it_is_takes_its_throws_along():
    game = record("111234", THREE).play(SetTurn(2)).game
    assert (game.current, game.turn_points, game.turn.player.name) == (2, 1000, "Cy")


def test_a_handed_over_zero_costs_the_next_player_and_not_this_one():
    game = play(f"223344 {ZERO} hand-over")
    assert (totals(game), game.current) == ([1000, 0], 0)


def test_the_turn_stays_with_its_player_through_a_reorder_a_rename_and_a_newcomer():
    order = seats((2, "Cy"), (None, "Di"), (0, "Ann"), (1, "Rob"))
    game = record("122346 bank 111234", THREE).play(order).game
    assert (game.player.name, game.turn_points, totals(game)) == ("Rob", 1000, [0, 0, 100, 0])


def test_when_the_thrower_leaves_the_next_player_throws():
    game = record(f"{ZERO} 111234", THREE).play(seats((0, "Ann"), (2, "Cy"))).game
    assert (game.player.name, game.turn_points) == ("Cy", 0)


def test_someone_who_comes_back_has_their_total_again():
    gone = record("111234 bank").play(seats((1, "Bob")))
    assert totals(gone.play(seats((1, "Bob"), (None, "ann"))).game) == [0, 1000]


def test_a_reorder_costs_nobody_their_last_turn():
    last_round = record("111234 bank", THREE, target=1000)
    reordered = last_round.play(seats((2, "Cy"), (0, "Ann"), (1, "Bob")))
    game = reordered.play(SetScore(0)).game
    assert (game.winner, game.player.name) == (None, "Cy")


def test_a_correction_never_moves_a_set_score_to_another_player():
    assert totals(record(ZERO).play(SetScore(500)).play(Correct(dice("223341"))).game) == [100, 500]


@pytest.mark.parametrize("turn", [2, None])
def test_a_set_score_breaks_a_run_of_zeros(turn):
    amended = record(f"{ZERO} {ZERO}", ["Ann"], three_zeros_penalty=True).play(SetScore(100, turn))
    assert totals(amended.play(ThrowDice(dice(ZERO))).game) == [100]


def test_after_a_swap_of_seats_everyone_still_has_as_many_turns():
    swapped = record(target=1000).play(seats((1, "Bob"), (0, "Ann")))
    for move in moves(f"{ZERO} {ZERO} 111234 bank"):
        swapped = swapped.play(move)
    assert (swapped.game.winner, swapped.game.player.name) == (None, "Bob")


def test_nobody_is_offered_their_own_lost_points():
    assert record("111234 234", steal=True).play(SetTurn(0)).game.offer is None
