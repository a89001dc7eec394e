"""A slip stays inside its own turn, and one edit mends it."""

import pytest

from scorekeeper import Illegal
from scorekeeper.game.moves import (
    Correct,
    Explanation,
    HandOver,
    Pick,
    SetScore,
    SetTurn,
    Stray,
    Undo,
    Verdict,
)
from scorekeeper.game.saved import SavedGame
from scorekeeper.view.doubts import marks_json
from tests.helpers import ZERO, dice, moves, record, seats, totals

FOUR = ("Ann", "Bob", "Cy", "Di")
ANN, BOB, CY, DI = range(4)


def go_on(log, *made):
    for each in made:
        for move in moves(each) if isinstance(each, str) else [each]:
            log = log.play(move)
    return log


def scored(*points, players=FOUR, **rules):
    """A turn for each score. Their ids count from 1."""
    return go_on(record("", players, **rules), *map(SetScore, points))


def owners(log):
    return [turn.player.id for turn in log.game.all_turns]


# A correction in a turn whose score was set.


@pytest.mark.parametrize("turn", [None, 1])
def test_a_set_score_stays_with_its_turn_when_the_throw_is_corrected_to_a_zero(turn):
    log = go_on(record("123466"), SetScore(500, turn), "111234", Correct(dice("223466"), 1))
    assert (totals(log.game), log.game.current, log.game.turn_points) == ([500, 0], BOB, 1000)
    assert log.game.turns[0].throws[0].dice == dice("223466")


def test_a_set_score_outlasts_the_striking_out_of_its_turns_first_throw():
    log = go_on(record("123456 122346"), SetScore(500, 1), Stray(1))
    assert (totals(log.game), log.marks) == ([500, 0], ())


# Striking out a stray.

AFTER_HOT_DICE = f"123456 {ZERO} 111234 bank 555234 bank 122346 bank"


def test_striking_out_a_zero_after_hot_dice_banks_them_and_moves_no_later_turn():
    before = record(AFTER_HOT_DICE, FOUR)
    log = before.play(Stray(2))
    assert (totals(log.game), log.game.current) == ([3000, 1000, 500, 100], ANN)
    assert log.play(Undo()).game == before.game


def test_its_mark_offers_that_the_same_player_threw_on():
    log = record(AFTER_HOT_DICE, FOUR).play(Stray(2))
    (mark,) = marks_json(log)
    labels = [answer["label"] for answer in mark["answers"]]
    assert (mark["turn"], labels) == (1, ["The turn ended there", "The same player threw on"])
    assert totals(log.play(Pick(2, 1)).game) == [4000, 500, 100, 0]


def test_a_score_set_for_the_next_player_stays_theirs():
    log = go_on(record(f"115234 {ZERO[:3]}"), SetScore(500), Stray(2))
    assert totals(log.game) == [250, 500]


def test_a_stray_that_is_struck_out_at_once_gives_the_turn_back():
    log = record(f"123456 {ZERO}").play(Stray())
    assert (log.game.current, log.game.turn_points, log.marks) == (ANN, 3000, ())


def test_hot_dice_that_had_to_be_thrown_were_thrown_by_the_same_player():
    log = record(f"123456 {ZERO} 122346", must_throw_hot_dice=True).play(Stray(2))
    assert (log.game.current, log.game.turn_points) == (ANN, 3100)


def test_a_stray_between_turns_gives_the_later_turns_back():
    log = record(f"123456 bank {ZERO} 111234 bank 555234 bank", FOUR).play(Stray(3))
    assert (totals(log.game), log.game.current, log.marks) == ([3000, 1000, 500, 0], DI, ())


# A score that is set on an earlier turn.


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("finish_round", [100, 1000, 300]),
        ("one_more_turn", [500, 1000, 300]),
        ("first", [100, 1000, 0]),
        ("exact", [100, 1000, 0]),
    ],
)
def test_a_set_score_ends_the_game_when_a_bank_would_have(ending, expected):
    before = scored(100, 200, 300, 400, 50, 700, players=FOUR[:3], target=1000, ending=ending)
    log = before.play(SetScore(1000, turn=2))
    assert (totals(log.game), log.game.winner) == (expected, BOB)
    assert (log.marks, log.refused) == ((), {})
    assert log.play(Undo()).game == before.game


def test_setting_it_back_brings_the_later_round_back():
    log = go_on(scored(100, 200, 300, 900, players=FOUR[:2], target=1000), SetScore(1000, turn=1))
    assert (totals(log.game), log.game.winner) == ([1000, 200], ANN)
    log = log.play(SetScore(100, turn=1))
    assert (totals(log.game), log.game.winner) == ([400, 1100], BOB)


def test_a_steal_that_followed_the_turn_still_counts():
    log = record("115234 234 123 bank 111234", steal=True, target=1000).play(SetScore(1000, 1))
    assert (totals(log.game), log.game.winner, len(log.game.all_turns)) == ([1000, 350], ANN, 2)


def test_later_banks_stand_though_the_set_score_no_longer_opens():
    log = record(f"555234 bank {ZERO} 122346 bank", opening_score=500).play(SetScore(0, 1))
    assert totals(log.game) == [100, 0]


def test_a_later_overshoot_of_an_exact_target_stays_a_zero():
    log = record(f"555234 bank {ZERO} 555234 123 122346", ending="exact", target=1000)
    after = log.play(SetScore(0, 1))
    assert (totals(after.game), owners(after)) == ([0, 0], owners(log))


# Giving a turn to another player.


def test_one_edit_mends_a_player_being_away_and_the_throws_go_along():
    log = record("122346 bank 111234 bank 555234 bank 522346 bank 222346", FOUR)
    log = log.play(SetTurn(CY, turn=3))
    assert (totals(log.game), owners(log)) == ([150, 0, 1000, 500], [ANN, CY, DI, ANN, BOB])
    assert (log.game.turn_points, log.game.turns[1].throws[0].dice) == (200, dice("111234"))


def test_the_skipped_player_does_not_hold_up_the_end_of_the_game():
    log = scored(1000, 100, 200, target=1000).play(SetTurn(CY, turn=2))
    assert (totals(log.game), log.game.winner) == ([1000, 0, 100, 200], ANN)


def test_a_turn_of_the_last_round_can_go_back_to_an_earlier_player():
    log = scored(1000, 100, 200, 300, target=1000).play(SetTurn(BOB, turn=3))
    assert (totals(log.game), log.game.winner, log.game.current) == ([1000, 300, 300, 0], None, DI)


def test_rounds_begin_with_whoever_is_given_the_first_turn():
    log = scored(1000, 100, 200, target=1000).play(SetTurn(CY, turn=1))
    assert (totals(log.game), log.game.winner, log.game.current) == ([200, 0, 1000, 100], None, BOB)


def test_two_absences_can_be_mended_in_either_order():
    log, one, other = scored(*[50] * 7), SetTurn(CY, turn=2), SetTurn(CY, turn=5)
    expected = [ANN, CY, DI, ANN, CY, DI, ANN]
    assert owners(go_on(log, one, other)) == owners(go_on(log, other, one)) == expected


def test_it_overrules_what_people_and_the_referee_said_of_that_turn_before():
    said_by_people = go_on(scored(50), "111234", SetTurn(CY), "bank")
    said_by_referee = go_on(
        scored(50), Verdict((Explanation("throw", dice("111234"), player=CY),)), "bank"
    )
    for log in (said_by_people, said_by_referee):
        assert totals(log.play(SetTurn(DI, turn=2)).game) == [50, 0, 0, 1000]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (SetTurn(ANN, turn=2), "Ann's already"),
        (SetTurn(BOB, turn=3), "no such turn"),
        (SetTurn(9, turn=2), "not in this game"),
        (SetTurn(2, turn=2), "Cy could not have played"),
    ],
)
def test_a_turn_that_cannot_be_given_is_refused(move, reason):
    log = go_on(record("", FOUR[:3]), seats((0, "Ann"), (1, "Bob")), "111234 523 bank")
    with pytest.raises(Illegal, match=reason):
        log.play(move)


# Handing over a throw.


def test_a_press_forgotten_on_hot_dice_is_mended_turns_later():
    log = record("123456 122346 22346 111234 bank 555234", FOUR).play(HandOver(2))
    assert (totals(log.game), owners(log)) == ([3000, 0, 1000, 0], [ANN, BOB, CY, DI])
    assert log.game.turn_points == 500


def test_dice_that_were_taken_over_can_be_handed_over():
    log = record("111234 523 bank", take_over=True).play(HandOver(2))
    assert totals(log.game) == [1000, 1050]


@pytest.mark.parametrize("throw", [1, 2])
def test_a_throw_that_could_not_open_the_next_turn_is_not_handed_over(throw):
    with pytest.raises(Illegal, match="cannot have begun a turn"):
        record("111234 523 bank").play(HandOver(throw))


# Names.


def test_nobody_is_renamed_to_a_leavers_name():
    log = record("111234 bank", FOUR[:3])
    for game in (log, log.play(seats((1, "Bob"), (2, "Cy")))):
        with pytest.raises(Illegal, match="Ann has already played"):
            game.play(seats((1, "Bob"), (2, "ann")))


def test_the_name_of_someone_who_left_without_a_turn_is_free():
    assert record("", FOUR[:2]).play(seats((0, "Bob"))).game.player.name == "Bob"


# Stored games, from before edits were kept inside their turns and since.


def throw(faces):
    return {"move": "throw", "dice": list(dice(faces))}


def score(points, **turn):
    return {"move": "score", "points": points, **turn}


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ([throw("123466"), score(500), {"move": "correct", "dice": dice("223466")}], [0, 500]),
        (
            [
                *map(throw, ["123456", ZERO, "111234"]),
                {"move": "bank"},
                {"move": "stray", "throw": 2},
            ],
            [4000, 0],
        ),
        (
            [score(100), score(200), score(300), score(20_000), score(10_000, turn=1)],
            [10_300, 20_200],
        ),
        # The later forms of format 2.
        (
            [throw("123466"), score(500, ends=1), {"move": "correct", "dice": dice("223466")}],
            [500, 0],
        ),
        ([score(100), score(200), {"move": "turn", "player": 1, "turn": 1}], [200, 100]),
        ([score(100), score(200), score(300), score(10_000, turn=1, in_turn=True)], [10_000, 200]),
    ],
)
def test_stored_edits_keep_the_scores_that_they_gave(stored, expected):
    heading = {"id": "a" * 32, "started": "2026-01-01", "players": FOUR[:2], "rules": {}}
    assert totals(SavedGame.restore(heading | {"rulings": 2}, stored).game) == expected
