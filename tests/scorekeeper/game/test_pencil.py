"""Edits that meet on one turn, adjustments, and a change of rules in mid-game."""

import pytest

from scorekeeper import Illegal, Malformed
from scorekeeper.game.moves import (
    Adjust,
    ChangeRules,
    Correct,
    Doubt,
    Explanation,
    HandOver,
    Pick,
    SetScore,
    SetTurn,
    Stray,
    Undo,
    Verdict,
)
from tests.helpers import ZERO, dice, record, seats, totals
from tests.scorekeeper.game.test_edits import go_on, owners, scored

THREE = ("Ann", "Bob", "Cy")
ANN, BOB, CY = range(3)


# Two edits on one turn.


@pytest.mark.parametrize("ending", [[SetScore(1500)], ["bank", SetScore(1500, 1)]])
def test_a_set_score_stays_with_the_first_part_of_a_turn_that_is_split(ending):
    log = go_on(record("111555 123466", THREE), *ending, HandOver(2))
    assert (totals(log.game), log.game.current) == ([1500, 100, 0], CY)


@pytest.mark.parametrize("turn", [None, 1])
def test_a_turn_that_was_given_stays_given_when_it_is_split(turn):
    log = go_on(record("111555 123466", THREE), SetTurn(BOB, turn), HandOver(2))
    assert (totals(log.game), log.game.current, log.game.turn_points) == ([0, 1500, 0], CY, 100)


def test_a_turn_whose_first_throw_is_struck_out_stays_until_its_last_one_is():
    log = go_on(record("123466 11123 bank 523466 bank"), SetScore(500, 4), Stray(1))
    assert (totals(log.game), [mark.throw for mark in log.marks]) == ([0, 500], [2])
    assert totals(log.play(SetScore(1000, log.marks[0].turn)).game) == [1000, 500]
    log = log.play(Stray(2))
    assert (totals(log.game), log.marks) == ([500, 0], ())


@pytest.mark.parametrize("script", ["123466 bank", ZERO])
def test_a_set_score_outlasts_all_the_throws_of_its_turn(script):
    log = go_on(record(script), SetScore(500, 1), "111234", Stray(1))
    assert (totals(log.game), log.game.current, log.game.turn_points) == ([500, 0], BOB, 1000)
    assert totals(log.play(SetScore(300, 1)).game) == [300, 0]


def test_naming_the_next_player_never_gives_them_the_last_players_throws():
    log = go_on(record("111234 234", THREE), SetTurn(CY), Stray(2))
    assert (totals(log.game), log.game.current) == ([1000, 0, 0], CY)


def test_a_latecomer_is_given_a_turn_that_was_entered_before_she_joined():
    log = go_on(
        record("122346 bank 522346 bank 111234 bank"), seats((0, "Ann"), (1, "Bob"), (None, "Cy"))
    )
    log = log.play(SetTurn(CY, turn=5))
    assert (totals(log.game), owners(log), log.game.current) == ([100, 50, 1000], [0, 1, 2], ANN)


def test_two_dice_of_a_banked_throw_are_corrected_together():
    log = record("123466 bank 111234")
    with pytest.raises(Illegal):
        log.play(Correct(dice("223466"), 1))
    assert totals(log.play(Correct(dice("223465"), 1)).game) == [50, 0]


def test_no_edit_takes_a_set_score_past_an_exact_target():
    log = go_on(record("123456 bank", THREE, ending="exact", target=3500), ZERO, SetScore(1000))
    with pytest.raises(Illegal, match="Ann past 3,500"):
        log.play(SetTurn(CY, turn=3))


# Adjustments.


def test_an_adjustment_is_a_line_of_its_own_that_uses_no_turn_and_opens_nobody():
    log = go_on(record("122346", opening_score=500), Adjust(ANN, 2000), Adjust(BOB, -300))
    game = log.game
    assert (totals(game), game.current, game.turn_points) == ([2000, -300], ANN, 100)
    assert (game.no_bank, game.turns) == ("opening", ())
    lines = go_on(log, "55523 bank").game.lines()
    assert [(line.change, line.total) for line in lines] == [
        (2000, 2000),
        (-300, -300),
        (600, 2600),
    ]
    assert totals(log.play(Undo()).game) == [2000, 0]


def test_an_adjustment_stays_with_its_player_when_the_turns_move():
    log = go_on(scored(100, 200, players=THREE), Adjust(BOB, 1000), SetTurn(CY, turn=2))
    assert totals(log.play(SetScore(50, 1)).game) == [50, 1000, 200]


@pytest.mark.parametrize(
    ("ending", "turns_left"),
    [("finish_round", 2), ("one_more_turn", 2), ("first", 0), ("exact", 0)],
)
def test_one_that_reaches_the_target_counts_as_banked_then(ending, turns_left):
    log = scored(100, players=THREE, target=1000, ending=ending).play(Adjust(ANN, 900))
    for _ in range(turns_left):
        assert log.game.winner is None
        log = log.play(SetScore(0))
    assert log.game.winner == ANN


def test_with_one_more_turn_each_the_adjusted_player_is_passed_over():
    log = scored(100, players=THREE, target=1000, ending="one_more_turn").play(Adjust(BOB, 1000))
    log = go_on(log, SetScore(0), SetScore(900))
    assert (owners(log), log.game.winner) == ([ANN, CY, ANN], BOB)


def test_a_last_round_that_an_adjustment_began_outlasts_a_set_score():
    log = go_on(
        scored(100, 200, players=THREE[:2], target=1000), Adjust(ANN, 900), SetScore(300, 2)
    )
    assert (log.game.winner, log.game.last_round) == (None, True)


def test_a_forfeit_after_the_end_changes_the_winner_or_reopens_the_game():
    won = scored(1100, 1000, players=THREE[:2], target=1000)
    assert won.play(Adjust(ANN, -200)).game.winner == BOB
    game = go_on(won, Adjust(ANN, -200), Adjust(BOB, -50)).game
    assert (game.winner, game.current) == (None, ANN)


def test_throws_that_dropped_out_at_the_end_are_marked_if_the_game_goes_on():
    log = go_on(record("122346 bank 522346 bank", target=1000, ending="first"), SetScore(1000, 1))
    assert [mark.throw for mark in log.play(Adjust(ANN, -500)).marks] == [3]


def test_an_adjustment_is_refused_past_an_exact_target_for_a_stranger_and_of_nothing():
    log = record("", ending="exact", target=1000)
    with pytest.raises(Illegal, match="past 1,000"):
        log.play(Adjust(BOB, 1050))
    with pytest.raises(Illegal, match="not in this game"):
        log.play(Adjust(7, 50))
    with pytest.raises(Malformed, match="add or take off"):
        Adjust(ANN, 0)


# A change of rules.


def changed(log, **rules):
    return log.play(ChangeRules(log.game.rules.with_changes(rules)))


def test_new_rules_score_the_turn_in_play_again_and_leave_earlier_ones():
    before = record("123456 bank 123456 122346")
    log = changed(before, points={"run": 1500})
    assert (totals(log.game), log.game.turn_points) == ([3000, 0], 1600)
    assert totals(go_on(log, "bank 123456 bank").game) == [4500, 1600]
    assert log.play(Undo()).game == before.game


def test_an_earlier_turn_is_corrected_by_the_rules_that_it_was_played_under():
    log = changed(record("123455 bank"), points={"run": 1500})
    assert totals(log.play(Correct(dice("123456"), 1)).game) == [3000, 0]


def test_a_keep_that_was_chosen_stands_and_one_that_was_assumed_follows_the_new_points():
    assert changed(record("152344 keep:5 12346"), target=5000).game.turn_points == 150
    assert changed(record("111666 123"), points={"three_ones": 300}).game.turn_points == 700


def test_the_last_throw_may_become_a_zero():
    game = changed(record("224466"), points={"three_pairs": 0}).game
    assert (game.turns[0].ending, game.current) == ("zero", BOB)


def test_the_last_dies_bonus_is_not_counted_twice():
    game = changed(record("111552 1", last_die_bonus=True), target=5000).game
    assert (game.turn_points, game.bonuses) == (1700, 1)


def test_dice_in_question_hold_up_new_rules_but_go_along_with_the_turn():
    answers = Explanation("throw", dice("111234")), Explanation("no_throw")
    log = record("", THREE).play(Verdict(answers, 0, "asked", Doubt("unseen")))
    with pytest.raises(Illegal, match="Answer the question"):
        changed(log, dice=5)
    game = go_on(log, SetTurn(CY), Pick(1, 0)).game
    assert (game.current, game.turn_points, game.turns) == (CY, 1000, ())


def test_an_offer_goes_with_its_rule():
    log = record("111234 234", steal=True)
    assert changed(log, target=5000).game.offer
    assert changed(log, steal=False).game.next_sizes == {6}


@pytest.mark.parametrize(
    ("script", "rules", "cause"),
    [
        ("224466 122346", {"points": {"three_pairs": 0}}, "could not have thrown 1 2 2 3 4 6"),
        ("122346", {"dice": 5}, "could not have thrown"),
        ("123456 bank", {"target": 3000}, "Ann has 3,000 already"),
    ],
)
def test_a_change_that_does_not_fit_is_refused_with_its_cause(script, rules, cause):
    with pytest.raises(Illegal, match=cause):
        changed(record(script), **rules)
