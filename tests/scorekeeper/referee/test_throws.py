"""What the referee makes of dice at rest. The same cases on frames are in tests/device."""

from dataclasses import replace

import pytest

from scorekeeper.game.moves import Correct, Pick
from scorekeeper.referee.sighting import Came, certainly
from scorekeeper.view.doubts import marks_json
from tests.helpers import ZERO, dice
from tests.scorekeeper.referee.tray import Tray, placing

NEXT_PLAYERS = "That was the next player's throw"


def test_a_keep_that_was_seen_counts_even_if_a_better_one_has_its_size(tray):
    tray.throw("152334")
    tray.take("12334")
    tray.throw("12346")
    assert (tray.game.turn_points, tray.marks) == (150, [])


def test_a_keep_that_was_lifted_is_the_best_of_its_size(tray):
    tray.turn("152334", "12346")
    assert (tray.game.turn_points, tray.marks) == (200, [])


@pytest.mark.parametrize("shows", "56")
def test_a_keeper_that_is_set_down_keeps_its_worth(tray, shows):
    tray.throw("152334")
    tray.take("5")
    tray.throw(shows, "put")
    tray.take("12334")
    tray.throw("12346")
    assert (tray.game.turn_points, len(tray.game.turn.throws), tray.marks) == (150, 2, [])


def test_while_a_non_scoring_die_lies_untouched_there_has_been_no_new_throw(tray):
    tray.throw("152334")
    tray.take("1")
    tray.throw("6")  # the keeper, tossed to the edge
    assert (tray.game.turn_points, len(tray.game.turn.throws)) == (150, 1)
    tray.take("5233")
    tray.throw("2346")
    assert (tray.standing, tray.asking) == (([0, 0], 0, 150), "stray")


def test_a_keeper_that_was_only_hidden_is_still_a_keeper(tray):
    tray.throw("152334")
    five = tray.lying.pop(1)
    tray.rest()
    tray.lying.append(five)
    tray.take("12334")
    tray.throw("12346")
    assert tray.game.turn_points == 150


def test_a_keeper_turned_to_the_face_of_a_die_that_is_then_thrown_keeps_its_own_worth(tray):
    tray.turn("222346", "155")
    tray.take("55")
    tray.throw("15", "put")
    tray.lying.pop(0)
    tray.rest()
    tray.throw("1")
    assert (tray.game.turn_points, tray.asking) == (400, None)


def test_a_knocked_keeper_is_asked_about_and_its_points_stand(tray):
    tray.throw("152334")
    tray.take("12334")
    tray.throw("123446", knocked=tray.lift("5"))
    assert tray.asking == "knock"
    tray.answer("6")
    assert (tray.game.turn_points, tray.game.open_throw.dice) == (150, dice("12344"))


def test_the_die_that_was_seen_to_be_knocked_is_the_keeper_though_another_has_its_face(tray):
    tray.throw("152334")
    tray.take("12334")
    tray.rest([*tray.new("23445"), *tray.new("6", "knocked")], knocked=tray.lift("5"))
    assert (tray.game.open_throw.dice, tray.asking, tray.marks) == (dice("23445"), None, [])


def test_a_die_that_is_thrown_again_may_knock_another_of_its_own_throw(tray):
    tray.throw("152334", doubt="cocked", waits=False)
    tray.take("4")
    tray.rest([*tray.new("6"), *tray.new("5", "knocked")], knocked=tray.lift("2"))
    assert [throw.dice for throw in tray.game.turn.throws] == [dice("133556")]


@pytest.mark.parametrize(("lost", "throws"), [(0, ["112346", "2335"]), (0.99, ["112346"])])
def test_a_throw_that_fits_a_keep_still_waits_for_a_die_that_rolled_out(tray, lost, throws):
    tray.turn("112346")
    tray.take()
    tray.throw("2335", lost=lost, waits=False)
    assert [throw.dice for throw in tray.game.turn.throws] == list(map(dice, throws))


def test_the_next_throw_says_which_die_was_the_knocked_keeper(tray):
    tray.throw("152334")
    tray.take("12334")
    tray.throw("155234", knocked=tray.lift("5"))
    tray.turn("12")  # three were kept, so the keeper was none of 1 5 5
    assert (tray.standing, tray.asking) == (([0, 0], 0, 350), None)


@pytest.mark.parametrize("first", ["23", "15"])
def test_a_die_that_stops_late_joins_its_throw(tray, first):
    tray.turn("111552", "1", "155234", first + "4")
    tray.throw("5", after=0.6)
    assert (tray.game.open_throw.dice, tray.marks) == (tuple(sorted(dice(first + "45"))), [])


def test_a_die_that_was_read_while_it_tumbled_counts_as_it_stops(tray):
    tray.turn("111234", "246")
    tray.lift("6")
    tray.throw("1", after=0.6)
    assert (tray.standing, tray.marks) == (([0, 0], 0, 1100), [])
    assert tray.heard()[-2:] == ["Amended", "Thrown"]


def test_dice_that_are_set_down_before_the_next_player_are_nothing(tray):
    tray.heard()
    tray.throw("111234", "put")
    assert (tray.heard(), tray.asking, tray.marks) == ([], None, [])
    tray.turn("522346", "12346")
    assert (tray.standing, tray.marks) == (([0, 0], 0, 150), [])


def test_dice_on_an_open_hand_are_nothing_until_they_are_thrown(tray):
    tray.heard()
    tray.throw("111234", "raised")
    assert tray.heard() == []
    tray.lift()
    tray.throw("522346", after=0.7)
    assert (tray.standing, tray.marks) == (([0, 0], 0, 50), [])


def test_dice_from_under_a_cup_are_a_throw_from_the_first_one_on(tray):
    tray.turn("111234", how="cup")
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, [])


def test_a_cup_that_the_camera_takes_for_a_hand_is_found_out_by_the_count(tray):
    tray.turn("111234", "523", "14", how="cup", chance=0.4)
    tray.press()
    assert tray.standing == ([1150, 0], 1, 0)


@pytest.mark.parametrize("doubt", ["cocked", "unclear", "cut off", "covered"])
@pytest.mark.parametrize("way", ["tapped", "thrown again", "all thrown again"])
def test_a_die_that_cannot_be_read_is_named_and_made_good(tray, doubt, way):
    tray.throw("112346", doubt=doubt)
    assert (tray.game.turn, tray.asking) == (None, doubt.replace(" ", "_"))
    if way == "tapped":
        tray.answer("1")
    else:
        tray.take("6" if way == "thrown again" else None)
        tray.throw("1" if way == "thrown again" else "111234")
    assert (tray.standing, tray.asking) == (([0, 0], 0, 1000), None)
    assert tray.marks == [] or (way != "tapped" and doubt != "cocked")  # it may have been fine


def test_a_cocked_die_joins_its_throw_even_after_keepers_were_lifted(tray):
    tray.throw("111234")
    tray.take("234")
    tray.throw("152", doubt="cocked")
    tray.take("15")
    tray.take("2")
    tray.throw("3")
    assert (tray.game.turn_points, tray.asking) == (1150, None)


def test_a_likely_face_is_scored_said_and_marked_and_the_next_throw_clears_it(tray):
    tray.throw("223341", doubt="unclear", sure=0.95)
    assert (tray.game.turn_points, tray.asking) == (100, None)
    assert marks_json(tray.log)[0]["text"] == "Ann, 100. Right?"
    assert tray.events[-1].assumed.doubt.kind == "unclear"
    tray.turn("11146")
    assert tray.marks == ["unclear"]  # a 5 would have left five dice too
    tray.pick("1")
    assert (tray.game.turn_points, tray.marks, tray.heard()[-1]) == (1100, [], "Amended")


def test_the_size_of_the_next_throw_says_what_an_unclear_die_was(tray):
    tray.throw("112346", doubt="unclear")
    tray.turn("444")  # three were kept, so it was a 1 or a 5
    assert tray.game.turn.throws[0].dice in (dice("111234"), dice("112345"))
    assert tray.marks[0] == "unclear"


def test_the_next_players_six_dice_are_not_the_unclear_last_die_thrown_again(tray):
    tray.turn("111552")
    tray.turn("3", doubt="unclear")
    tray.turn("522346")
    assert (tray.standing, tray.marks) == (([0, 0], 1, 50), ["unclear"])
    tray.pick("5")
    assert tray.standing == ([0, 0], 0, 1200)


@pytest.mark.parametrize("tapped", [False, True])
def test_a_die_out_of_view_joins_its_throw(tray, tapped):
    tray.throw("152334")
    tray.take("52334")
    tray.throw("2346")
    assert (tray.game.current, tray.asking) == (0, "missing")
    tray.answer("Add a 5") if tapped else tray.throw("5")
    assert (tray.game.turn_points, tray.asking, tray.marks) == (150, None, [])


def test_playing_on_from_a_throw_that_lacked_a_die_is_marked(tray):
    tray.turn("11234")
    tray.press()
    assert (tray.standing, tray.marks) == (([200, 0], 1, 0), ["missing"])


def test_the_number_of_dice_fits_no_keep(tray):
    tray.turn("222346", "1234")
    assert tray.status.question.verdict.doubt.expected == (3,)
    tray.take("1")
    assert tray.marks or tray.asking


def test_keepers_in_view_that_are_no_keep_are_never_silently_made_into_one(tray):
    tray.throw("222156")
    tray.take("2156")
    tray.throw("1346")
    assert (tray.game.turn_points, bool(tray.asking)) == (350, True)
    tray.press()
    assert tray.marks


@pytest.mark.parametrize("hidden", ["", "5"])
def test_a_hand_that_may_hide_a_die_holds_the_call_back_in_silence(tray, hidden):
    tray.turn("115234")
    tray.heard()
    tray.turn("123", cover=0.3, waits=False)
    tray.rest(cover=0.4, after=1, moving=True)
    assert (tray.heard(), tray.asking) == ([], None)
    tray.rest(tray.new(hidden), after=1)
    assert (tray.game.turn_points, tray.heard(), tray.marks) == (350, ["Thrown"], [])


def test_a_hand_delays_nothing_once_every_die_that_is_due_is_in_sight(tray):
    tray.throw("115234")
    tray.take("234")
    tray.throw("123", cover=0.5, moving=True, waits=False)
    assert (tray.game.turn_points, tray.marks) == (350, [])


def test_a_hand_that_stays_over_a_missing_die_brings_a_question_and_no_verdict(tray):
    tray.throw("11523", cover=0.3)
    assert (tray.game.turn, tray.asking) == (None, "obscured")


@pytest.mark.parametrize("doubt", [None, "cocked"])
def test_people_who_make_a_die_good_by_themselves_are_asked_nothing(tray, doubt):
    tray.throw("112346" if doubt else "11234", doubt=doubt, waits=False)
    tray.take("6") if doubt else tray.rest(cover=0.1)
    tray.throw("1")
    assert (tray.game.turn_points, tray.status.questions, tray.marks) == (1000, 0, [])


def test_a_die_slips_from_the_hand_before_the_throw_and_is_picked_up(tray):
    tray.turn("111234")
    tray.turn("1", waits=False)
    tray.turn("523")
    assert (tray.game.turn_points, tray.status.questions, tray.marks) == (1050, 0, [])


def test_a_stray_press_before_the_keepers_are_lifted_and_a_zero_is_not_silent(tray):
    tray.throw("111234")
    tray.take("234")
    tray.throw("523")
    tray.press()
    tray.turn("23", chance=0.8)
    tray.turn("133466")
    assert tray.standing[0] == [0, 0] or tray.marks


def test_dice_that_rolled_keep_their_mark_when_the_rest_of_their_throw_never_shows(tray):
    tray.throw("2224", waits=False)
    tray.take("22")
    tray.throw("2", "put")
    tray.throw("2", "put")
    tray.turn("133466")
    assert tray.marks


def test_a_throw_that_nothing_explained_well_keeps_its_mark_when_its_rivals_have_gone(tray):
    tray.turn("111136")
    tray.press()
    tray.move("111136")
    tray.lift("11136")
    tray.throw("12256")  # the sixth lands where the other 1 lay, and seems never to have moved
    tray.lift("226")
    tray.throw("336")
    tray.turn("223346", "223346")
    assert tray.marks


def test_a_spare_die_that_lies_in_view_is_never_counted():
    tray = Tray(dice=5)
    tray.throw("123456", "put")
    tray.take("23456")
    tray.throw("11123")
    tray.take("23")
    tray.throw("53")
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1050, None, [])


def test_a_throw_that_was_hardly_seen_to_roll_is_cleared_by_the_next(tray):
    tray.turn("111234", chance=0.7)
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, ["unseen"])
    tray.turn("523", chance=0.9)
    tray.press()
    assert (tray.standing, tray.marks) == (([1050, 0], 1, 0), [])


def test_six_dice_land_hot_dice_are_impossible_and_nobody_pressed(tray):
    tray.turn("111234")
    tray.heard()
    tray.turn("522346")
    assert (tray.standing, tray.asking, tray.marks) == (([1000, 0], 1, 50), None, [])
    assert (tray.events[0].unpressed, tray.heard()) == (True, ["Banked", "Thrown"])


def test_a_table_that_never_presses_has_the_right_scores(tray):
    tray.turn("111234", "522346", "12346", "444236", ZERO, "112346", "555234")
    assert (tray.standing, tray.marks) == (([1600, 150], 1, 500), [])


def test_dice_passed_on_below_the_opening_score_end_the_turn_with_nothing():
    tray = Tray(opening_score=500)
    tray.turn("152334", "111234")
    assert (tray.standing, tray.game.turns[0].ending) == (([0, 0], 1, 1000), "passed")


def test_six_dice_land_hot_dice_were_possible_and_nobody_pressed(tray):
    tray.turn("223344", "522346")
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 0, 1050), None, [])


def test_hot_dice_that_are_a_zero_are_marked_and_one_tap_hands_them_over(tray):
    tray.turn("223344", ZERO)
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 1, 0), None, ["whose"])
    tray.turn("111234", "523", ZERO, "522346", "12346", "1234", "123")
    tray.pick(NEXT_PLAYERS, mark=0)
    assert tray.standing == ([2050, 0], 0, 350)


def test_a_misread_die_that_is_kept_is_not_left_over(tray):
    tray.throw("122346")
    tray.tap(Correct(dice("122345")))
    tray.take("2234")
    tray.throw("5234")
    tray.press()
    tray.tap(Correct(dice("1234")))
    assert (tray.standing, tray.marks) == (([250, 0], 1, 0), [])


def test_a_steal_and_a_second_try_work_by_camera():
    tray = Tray(steal=True, last_die_bonus=True)
    for faces, taken in [("111552", "2"), ("3", "3"), ("3", "3")]:
        tray.throw(faces)
        tray.take(taken)
    tray.throw("1")
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 1, 1200), None, [])


def test_five_dice_and_taking_over_work_by_camera():
    tray = Tray(dice=5, take_over=True)
    tray.turn("11123")
    tray.press()
    tray.turn("53", "22346")
    assert (tray.standing, tray.asking, tray.marks) == (([1000, 1050], 1, 0), None, [])


def test_real_dice_are_never_a_computers():
    tray = Tray(["Ann", {"name": "Hal", "computer": "best"}])
    tray.turn("111234", "555234")
    assert tray.standing == ([1000, 0], 1, 0)
    tray.turn("444236")
    tray.press()
    assert (tray.standing, "Hal" in tray.status.refusal) == (([1000, 0], 1, 0), True)


@pytest.mark.parametrize("chance", [0.6, 0.88, 0.999])
def test_a_die_that_changes_a_second_after_its_throw_may_have_toppled_or_been_moved(tray, chance):
    tray.turn("123445")
    tray.lift("5")
    tray.throw("1", chance=chance, after=1.1)
    assert tray.marks or tray.asking


def test_a_die_that_stops_late_takes_back_the_zero_that_ended_the_game():
    tray = Tray(target=1000)
    tray.turn("111234")
    tray.press()
    tray.turn(ZERO)
    assert tray.game.winner == 0
    tray.lift("6")
    tray.throw("2", after=0.6)
    assert (tray.game.winner, tray.standing) == (None, ([1000, 0], 1, 200))


def test_dice_after_the_end_change_nothing():
    tray = Tray(["Ann"], target=1000)
    tray.turn("111234")
    tray.press()
    version = tray.table.snapshot.version
    tray.turn("523", "111234", "15", "522346")
    assert tray.table.snapshot.version == version


def test_a_forgotten_press_and_then_a_cocked_die(tray):
    tray.turn("111234")
    tray.turn("444231", doubt="cocked")
    assert {each["face"] for each in tray.question["answers"]} >= {1, 2, 3, 4, 5, 6}
    tray.press(after=6)
    assert (tray.game.players[0].total, tray.game.current, bool(tray.marks)) == (1000, 0, True)


def test_a_zero_is_not_undone_by_throwing_its_dice_again(tray):
    tray.turn("111234", "234", "155")
    assert (tray.standing, "expected six dice" in tray.question["text"]) == (([0, 0], 1, 0), True)


def test_dice_passed_on_after_a_cocked_die_mean_that_it_counted(tray):
    tray.turn("111234")
    tray.turn("236", doubt="cocked")
    tray.turn("444236")
    assert (tray.standing, tray.marks[0]) == (([0, 0], 1, 400), "cocked")


def test_a_mark_says_what_its_doubt_is_about(tray):
    tray.turn("223344", ZERO)
    assert marks_json(tray.log)[0]["text"] == "Ann, zero. Right?"


def test_dice_thrown_in_a_computers_turn_are_refused_aloud():
    tray = Tray([{"name": "Hal", "computer": "best"}, "Ann"])
    tray.turn("444236")
    assert (tray.game.turn, tray.heard()[-1]) == (None, "Refused")


@pytest.mark.parametrize("real", [0.5, 0.9])
def test_something_that_only_looks_like_a_die_is_left_out_if_the_count_is_full(tray, real):
    tray.rest([*tray.new("112556"), replace(*tray.new("2"), real=real, doubt="unclear")])
    assert (tray.game.turn_points, tray.asking) == (300, None)


@pytest.mark.parametrize(("first", "points"), [("112346", 1000), ("223446", 100)])
def test_a_die_that_seemed_flat_is_thrown_again_and_joins_its_throw(tray, first, points):
    tray.throw(first)
    tray.take("6")
    tray.throw("1")
    tray.press()
    assert tray.standing == ([points, 0], 1, 0)


def test_it_does_so_too_where_one_more_die_would_have_fitted(tray):
    tray.turn("111234", "234")
    tray.lift("4")
    tray.throw("1")
    tray.press()
    assert tray.standing == ([1100, 0], 1, 0)


@pytest.mark.parametrize(("struck", "points"), [(0, 100), (1, 150), (2, 200)])
def test_the_path_of_a_knocked_keeper_says_which_die_it_is(tray, struck, points):
    tray.throw("152334")
    tray.take("12334")
    knocked = tray.lift("5")
    ways = ["knocked" if n == struck else "rolled" for n in range(6)]
    tray.rest([tray.new(*each)[0] for each in zip("152346", ways, strict=True)], knocked=knocked)
    assert (tray.game.turn_points, tray.asking) == (points, None)


def test_a_fetched_die_stays_part_of_its_throw_though_the_press_is_forgotten(tray):
    tray.throw("115234")
    tray.take("234")
    tray.throw("134")
    tray.take("34")
    tray.throw("5")
    tray.throw("3")
    tray.turn("111446")
    assert tray.standing == ([400, 0], 1, 1000)


def test_a_keeper_that_seemed_to_be_taken_was_knocked_if_nothing_else_fits(tray):
    tray.turn("522346", "13466")
    tray.take("3466")
    tray.lift("1")
    tray.throw("13456")
    assert (tray.game.turn_points, bool(tray.asking)) == (150, True)


def test_dice_that_are_handed_over_at_a_table_that_uses_a_cup_are_no_turn(tray):
    tray.turn(ZERO, how="cup")
    tray.turn("111234", how="put", chance=0.9)
    tray.turn("522346", "12346", how="cup")
    assert tray.standing == ([0, 0], 1, 150)


def test_a_forgotten_press_at_a_table_that_uses_a_cup(tray):
    tray.turn("111234", "523", "522346", "12346", how="cup")
    assert tray.standing == ([1050, 0], 1, 150)


def test_single_dice_before_the_first_turn_are_a_roll_off():
    tray = Tray(["Ann", "Bob", "Cy", "Di", "Ed", "Flo"])
    tray.heard()
    for face in "361566":
        tray.throw(face)
    tray.turn("4", "1")
    assert (tray.heard(), tray.log.moves) == ([], ())
    tray.turn("111234")
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, [])


def test_a_later_zero_in_a_turn_with_hot_dice_is_marked_too(tray):
    tray.turn("123456", "122346")
    assert tray.marks == []
    tray.turn("22346")
    assert (tray.standing, tray.marks) == (([0, 0], 1, 0), ["whose"])
    assert "Marked" in tray.heard()
    tray.pick(NEXT_PLAYERS)
    assert (tray.standing, tray.marks) == (([3000, 0], 0, 0), [])


@pytest.mark.parametrize("showing", ["152334", "152336", "666666"])
@pytest.mark.parametrize("banked", [False, True])
def test_dice_are_sorted_turned_over_or_swept_to_the_next_player(tray, showing, banked):
    tray.throw("152334")
    if banked:
        tray.press()
    tray.heard()
    tray.move("152334", showing)
    assert tray.heard() == []
    tray.turn("522346" if banked else "2346")
    assert (tray.game.players[0].total, tray.marks) == (150 if banked else 0, [])


@pytest.mark.parametrize("put", [0.995, 0.7])
def test_a_keeper_whose_setting_down_was_missed_is_not_one_of_the_thrown_dice(tray, put):
    tray.throw("122346")
    tray.lift()
    tray.rest([*tray.new("1", "put", put), *tray.new("55234")])
    tray.take("234")
    tray.throw("146")
    tray.press()
    assert tray.standing == ([300, 0], 1, 0)


def test_a_keeper_whose_id_changes_is_still_the_keeper(tray):
    tray.throw("152334")
    tray.take("12334")
    tray.lying = [replace(tray.lying[0], id=99)]
    tray.throw("12346")
    assert (tray.game.turn_points, tray.marks) == (150, [])


@pytest.mark.parametrize("first", ["1", "11", "111", "11123"])
def test_one_throw_in_two_sightings(tray, first):
    tray.turn(ZERO, first)
    tray.throw("111234"[len(first) :], after=0.5)
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 1, 1000), None, [])


def test_a_cocked_die_that_falls_flat_counts_as_it_lies(tray):
    tray.throw("112346", doubt="cocked")
    tray.lying[-1] = replace(tray.lying[-1], chances=certainly(1), doubt=None)
    tray.rest()
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, [])


@pytest.mark.parametrize(
    ("chances", "marks"),
    [
        ([0.995], []),
        ([0.98, 0.995], []),
        ([0.995, 0.985, 0.55], ["unclear"]),
        ([0.992, 0.998, 0.7, 0.98] * 3 + [0.7], ["unclear"]),
    ],
)
def test_the_mark_goes_by_the_latest_look_however_the_lens_hunts(tray, chances, marks):
    *five, sixth = tray.new("223461")
    tray.rest([*five, replace(sixth, chances=(0.9, 0.1, 0, 0, 0, 0))])
    for chance in chances:
        tray.lying[-1] = replace(sixth.again, chances=(chance, 1 - chance, 0, 0, 0, 0))
        tray.rest()
    assert (tray.game.turn_points, tray.marks) == (100, marks)


def test_a_better_look_puts_a_misread_die_right(tray):
    tray.throw("112346")
    tray.lying[-1] = replace(tray.lying[-1], chances=certainly(1))
    tray.rest()
    assert tray.game.turn_points == 1000


@pytest.mark.parametrize("face", "25")
def test_an_answer_about_a_cocked_die_leaves_no_false_mark_on_the_next_throw(tray, face):
    tray.throw("123365", doubt="cocked")
    tray.take("2336")
    tray.throw("1234")
    assert tray.game.turn_points == 250
    if face == "5":
        tray.press()
        assert tray.standing == ([250, 0], 1, 0)
        return
    tray.tap(Pick(1, [each.face for each in tray.log.verdicts[1].explanations].index(2)))
    assert tray.game.turn.throws[0].dice == dice("122336")
    [mark] = marks_json(tray.log)
    assert ("Keep" in str(mark["answers"]), mark["dice"]) == (False, None)


def test_the_hand_never_leaves_the_view_between_one_throw_and_the_next(tray):
    tray.throw("152334")
    tray.lift("12334")
    tray.lift("5")
    tray.rest([*tray.new("5", "put"), *tray.new("12346")])
    assert (tray.game.turn_points, tray.asking, tray.marks) == (150, None, [])


def test_the_dice_of_one_throw_count_though_some_hardly_seemed_to_roll(tray):
    tray.rest([*tray.new("111", chance=0.3), *tray.new("234")])
    assert (tray.game.turn_points, tray.asking, tray.marks) == (1000, None, [])


def test_the_next_players_throw_in_two_sightings_is_not_the_last_players(tray):
    tray.turn("111234", "135")
    tray.turn("23", waits=False)
    tray.throw("4446", after=0.5)
    assert tray.standing == ([1150, 0], 1, 400)


def test_dice_are_handled_before_a_game_or_during_a_pause():
    tray = Tray(players=())
    tray.turn("111234")
    tray.table.start(["Ann", "Bob"])
    tray.table.pause(True)
    tray.turn("555234", "123")
    tray.press()
    tray.rest()
    assert (tray.log.moves, tray.status.paused) == ((), False)
    tray.turn("444236")
    assert (tray.game.turn_points, tray.marks) == (400, [])


def test_a_die_that_lay_under_another_counts_as_it_shows_once_that_is_thrown_again(tray):
    tray.throw("11234")
    tray.lying[-1] = replace(tray.lying[-1], chances=certainly(1))
    tray.rest()
    tray.throw("6")
    assert (tray.game.open_throw.dice, tray.marks) == (dice("111236"), [])


def test_dice_that_tumble_a_little_as_they_are_swept_together_are_no_throw(tray):
    tray.turn("111234")
    tray.press()
    tray.lift("11123")
    tray.throw("11123", "put")
    tray.lift("4")
    tray.throw("4", chance=0.5, after=0.3)
    assert tray.standing == ([1000, 0], 1, 0)


def test_a_throw_beside_a_die_that_cannot_be_kept_never_passes_in_silence(tray):
    tray.throw("122346")
    tray.lift("2346")
    tray.throw("5534")
    tray.press()
    assert tray.marks == ["count"]


def test_a_keeper_that_goes_as_the_dice_land_was_knocked_rather_than_thrown_too(tray):
    tray.throw("152346")
    tray.take("2346")
    knocked = tray.lift("5")
    tray.rest([*tray.new("1346"), *tray.new("5", "knocked")], knocked=knocked)
    assert (tray.game.turn_points, tray.asking, tray.marks) == (250, None, [])


def test_a_die_that_rolls_in_among_an_untouched_throw_belongs_to_it(tray):
    tray.turn("113344", "22346")
    tray.throw("2")
    tray.press()
    assert tray.standing == ([1200, 0], 1, 0)


@pytest.mark.parametrize("thrown", [0.3, 0.5, 0.7])
def test_a_throw_with_a_middling_chance_counts_once_people_play_on(tray, thrown):
    tray.turn("111234", chance=thrown)
    tray.turn("523")
    tray.press()
    assert (tray.standing, tray.marks) == (([1050, 0], 1, 0), [])


def test_a_better_look_at_dice_that_are_put_off_counts_in_full(tray):
    *five, sixth = tray.new("223461")
    tray.rest([*five, replace(sixth, real=0.01, doubt="covered")], cover=0.3)
    tray.lying[-1] = sixth.again
    tray.rest(after=0.5)
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 0, 100), None, [])


def test_a_press_with_nothing_to_bank_says_that_the_dice_in_question_were_a_throw(tray):
    tray.turn("111234")
    tray.press()
    tray.turn("556662", chance=0.3)
    assert tray.question["text"].startswith("No throw")
    tray.press()
    assert tray.standing[0] == [1000, 700]


def test_a_keeper_that_is_set_down_is_taken_for_one_of_the_last_throw(tray):
    tray.turn("523346")
    tray.turn("13566", cover=0.1)
    tray.lift("3566")
    tray.throw("5", "put")
    tray.throw("246")
    assert (tray.standing, tray.asking) == (([0, 0], 1, 0), None)


@pytest.mark.parametrize(("hand", "points"), [(0.3, 1100), (0, 0)])
def test_a_die_that_seems_to_roll_is_no_throw_if_the_fingers_never_leave_it(tray, hand, points):
    tray.turn("111552")
    tray.take()
    tray.throw("2", chance=0.8, waits=False, cover=hand, moving=True)
    tray.lift()
    tray.rest(after=1, cover=hand, moving=True)
    assert tray.game.turn_points == points


def test_the_new_face_of_a_knocked_keeper_does_not_tell_against_it_later(tray):
    tray.throw("152334")
    tray.take("12334")
    knocked = tray.lift("5")
    tray.rest([*tray.new("1246"), *tray.new("5"), *tray.new("3", "knocked", 0.9)], knocked=knocked)
    for _ in range(3):
        tray.move("3")
    assert tray.game.turn_points == 200


def test_dice_that_leave_the_tray_again_and_again_still_join_their_throw(tray):
    tray.turn(ZERO, "11")
    for face in "1234":
        tray.throw(face)
    assert (tray.standing, tray.asking) == (([0, 0], 1, 1000), None)


def test_a_roll_off_beside_a_resting_hand_brings_no_question(tray):
    tray.throw("3", cover=0.1, waits=False)
    tray.throw("5", cover=0.1, after=2.5, waits=False)
    tray.rest(after=8, idle=8, cover=0.1)
    assert (tray.asking, tray.log.moves) == (None, ())


def test_a_bold_player_gets_no_mark(tray):
    tray.turn(ZERO, "336664", "554", "5", "131253", "615", "5", "663415", "4214")
    tray.press()
    assert (tray.game.current, tray.marks) == (0, [])


def test_a_doubtful_die_still_counts_when_a_hand_covers_the_throw(tray):
    doubtful = replace(*tray.new("5"), real=0.4, doubt="covered")
    tray.rest([*tray.new("12346"), doubtful])
    tray.lying = [replace(each, state="hidden") for each in tray.lying]
    tray.rest(after=1, cover=0.4, moving=True)
    tray.take()
    tray.press()
    assert tray.standing == ([3000, 0], 1, 0)


def test_a_die_that_is_cut_off_counts_if_it_stays_and_the_others_are_played(tray):
    tray.turn("111234")
    tray.turn("455", doubt="cut off", sure=0.99, waits=False)
    tray.take("4")
    tray.throw("1")
    assert (tray.game.turn_points, len(tray.game.turn.throws)) == (1200, 3)


def test_dice_that_are_passed_on_in_two_handfuls_are_no_throw(tray):
    tray.throw("333556")
    tray.take("3356")
    tray.throw("1", "put", 0.9, doubt="covered", sure=0.88, waits=False, after=0.5, cover=0.15)
    tray.take()
    tray.throw("333556", "put")
    tray.turn("233445")
    assert tray.standing == ([400, 0], 1, 50)


def test_dice_that_roll_after_all_six_were_sorted_are_never_dropped_in_silence(tray):
    tray.throw("111246")
    tray.move("111246")
    tray.take()
    tray.throw("23", lost=0.9)
    tray.turn("134446")
    assert tray.marks == ["missing"]


def test_a_die_that_is_thrown_after_all_six_were_sorted_still_counts(tray):
    tray.throw("111556")
    tray.move("111556")
    tray.take("6")
    tray.throw("4")
    tray.turn("134444")
    assert (tray.standing[:2], tray.marks) == (([0, 0], 1), [])


def test_a_knock_is_marked_though_the_camera_is_fairly_sure_which_die_it_was(tray):
    tray.throw("112334")
    tray.take("2334")
    knocked, new = tray.lift("1"), tray.new("13556")
    new[0] = replace(new[0], came=Came(rolled=1, knocked=0.74))
    new[4] = replace(new[4], came=Came(rolled=1, knocked=0.12))
    tray.rest(new, knocked=knocked)
    assert (tray.game.turn_points, tray.marks) == (300, ["knock"])


def test_a_heap_that_comes_in_sight_bit_by_bit_is_no_zero_after_a_forgotten_press(tray):
    tray.throw("115556")
    tray.take()
    for faces in ("5", "25", "244"):
        tray.throw(faces, "put", waits=False, after=0.7, cover=0.4)
    tray.turn("123346")
    assert tray.standing == ([700, 0], 1, 100)


def test_a_drop_that_looked_like_dice_set_down_bit_by_bit_counts_once_people_play_on(tray):
    tray.turn("111234")
    tray.press()
    tray.take()
    tray.throw("25", "put", waits=False, cover=0.3, moving=True)
    tray.throw("33", "put", waits=False, after=0.4, cover=0.2, moving=True)
    tray.throw("45", "put", waits=False, after=0.4)
    tray.take("2334")
    tray.throw("3445")
    assert tray.standing == ([1000, 0], 1, 150)


def test_a_heap_that_is_passed_on_bit_by_bit_leaves_no_mark(tray):
    tray.turn("111234")
    tray.press()
    tray.take()
    for faces in ("22", "34", "66"):
        tray.throw(faces, "put", waits=False, after=0.6, cover=0.3, moving=True)
    tray.turn("123346")
    assert (tray.standing, tray.marks) == (([1000, 0], 1, 100), [])


def test_a_die_that_the_reader_doubts_counts_in_silence_if_it_was_seen_to_roll(tray):
    tray.throw("144566")
    tray.take()
    *others, last = tray.new("12444")
    tray.rest([*others, replace(last, real=0.77, doubt="unclear")])
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 0, 600), None, [])


def test_a_die_that_a_hand_hid_until_after_the_press_counts_as_it_then_shows(tray):
    tray.turn("112244")
    tray.turn("12456", cover=0.01, waits=False)
    tray.press()
    tray.throw("3", after=0.3)
    assert tray.standing == ([4000, 0], 1, 0)


def test_a_die_that_seemed_to_be_knocked_away_and_is_back_has_still_been_thrown(tray):
    tray.turn(ZERO, "111", waits=False)
    tray.lying[0] = replace(tray.lying[0], state="hidden", struck=0.9)
    tray.rest(moving=True, after=3)
    tray.lying[0] = replace(tray.lying[0], state="lying", struck=0)
    tray.throw("234", after=0.4)
    assert (tray.standing, tray.asking, tray.marks) == (([0, 0], 1, 1000), None, [])


def test_a_low_drop_beside_a_keeper_is_not_the_dice_being_passed_on(tray):
    tray.throw("112466")
    tray.take("12466")
    tray.throw("33455", "put", 0.99)
    tray.take("334")
    tray.throw("146")
    assert (tray.game.turn_points, tray.asking) == (300, None)


def test_a_low_drop_counts_though_a_die_of_it_is_pushed_about(tray):
    tray.turn(ZERO)
    tray.take()
    tray.throw("344566", "put", 0.95)
    for face in "3446636":
        tray.move(face)
    tray.take("34466")
    tray.throw("11246")
    assert tray.standing == ([0, 0], 1, 250)


def test_a_low_drop_that_is_first_seen_with_its_keeper_is_not_banked_over_in_silence(tray):
    tray.throw("123446")
    tray.take()
    tray.throw("113355", "put", 0.93)
    tray.press()
    assert tray.marks


def test_a_die_that_slips_after_the_dice_were_passed_on_is_no_silent_zero(tray):
    tray.throw("111556")
    tray.take()
    tray.throw("223446", "put")
    tray.turn("4", waits=False)
    tray.turn("134446")
    assert tray.standing == ([1100, 0], 1, 500) or tray.marks


def test_dice_that_tumble_as_all_but_one_are_swept_on_before_the_press_are_no_silent_throw(tray):
    tray.throw("111234")
    tray.take("11234")
    tray.throw("25566", "put")
    tray.press()
    assert tray.standing == ([1000, 0], 1, 0)


def test_dice_that_tumble_as_some_are_swept_on_after_the_press_leave_no_mark(tray):
    tray.throw("111234")
    tray.press()
    tray.move("1234", "5566")
    assert (tray.standing, tray.marks) == (([1000, 0], 1, 0), [])


def test_a_die_that_is_thrown_once_the_others_are_taken_is_not_the_one_that_was_lost(tray):
    tray.turn(ZERO, "11156", lost=0.8)
    tray.turn("1")
    assert (tray.game.turn_points, tray.asking) == (1200, None)


@pytest.mark.parametrize("sure", [0.6, 0.7, 0.85, 0.95])
def test_a_blurred_throw_that_was_called_is_not_thrown_again_after_a_forgotten_press(tray, sure):
    for faces in ("111234", "152334"):
        tray.take()
        tray.rest([placing(p.id, p.face, doubt="unclear", sure=sure) for p in tray.new(faces)])
        tray.rest(after=4, idle=8)
    tray.press()
    assert tray.standing == ([1000, 150], 0, 0)


def test_a_mark_stays_though_a_later_throw_has_more_readings_than_the_beam_holds(tray):
    tray.throw("223341", doubt="unclear", sure=0.9)
    tray.press()
    tray.take()
    blurred = [replace(each, chances=(1 / 6,) * 6, doubt="unclear") for each in tray.new("1111")]
    tray.rest([*tray.new("15"), *blurred])
    tray.press()
    tray.turn("522346")
    assert tray.log.marks[0].turn == tray.game.turns[0].id


def test_a_die_is_thrown_again_while_a_hand_hides_another_of_its_throw(tray):
    tray.throw("111223")
    tray.take("3")
    tray.lying[0] = replace(tray.lying[0], state="hidden")
    tray.throw("1", cover=0.2)
    tray.lying[0] = replace(tray.lying[0], state="lying")
    tray.rest()
    tray.press()
    assert tray.game.turns[0].throws[-1].dice == dice("111122")


def test_a_keeper_that_was_knocked_long_before_the_last_die_comes_is_still_a_keeper(tray):
    tray.throw("152334")
    tray.take("2334")
    knocked = [replace(each, came=Came(rolled=1, knocked=0.9)) for each in tray.new("2")]
    tray.rest([*knocked, *tray.new("136")], knocked=tray.lift("5"), lost=0.9)
    tray.rest(lost=0.9, idle=4)
    tray.throw("5", after=7)
    assert (tray.game.turn.throws[-1].dice, tray.game.turn_points) == (dice("1356"), 300)


@pytest.mark.parametrize("faces", ["123346", "213346"])
def test_it_is_marked_when_either_of_two_dice_may_be_the_one_that_was_thrown_again(tray, faces):
    tray.throw(faces, doubt="cocked")
    tray.take("126")
    tray.throw("44")
    tray.press()
    tray.turn("522346")
    (verdict,) = (each for each in tray.log.verdicts.values() if each.is_open)
    assert {dice("133444"), dice("233444")} <= {each.dice for each in verdict.explanations}


@pytest.mark.parametrize("doubt", ["unclear", "cut off", "cocked"])
def test_a_die_that_is_thrown_again_knocks_a_keeper_to_where_it_is_hard_to_read(tray, doubt):
    tray.throw("152334")
    tray.take("2334")
    tray.throw("2346", doubt="cocked")
    tray.take("6")
    keeper = replace(*tray.new("3"), came=Came(rolled=1, knocked=0.9), doubt=doubt)
    tray.rest([keeper, *tray.new("5")], knocked=tray.lift("1"))
    tray.rest(after=4, idle=8)
    assert (tray.game.turn.throws[-1].dice, tray.game.turn_points) == (dice("2345"), 200)


def test_a_die_that_looked_cocked_as_it_tumbled_is_not_one_too_many(tray):
    tray.throw("152334")
    tray.take("2334")
    tray.throw("3", doubt="cocked", waits=False, cover=1, moving=True)
    tray.lying[-1] = replace(tray.lying[-1], state="hidden")
    tray.throw("1346", after=0.5, waits=False)
    assert (tray.game.turn_points, tray.marks, tray.asking) == (250, [], None)


def test_the_throw_after_one_that_lacked_a_die_is_not_taken_to_lack_one_too(tray):
    tray.turn(ZERO, "122346", "3466", "1445")
    assert (tray.standing, tray.marks, tray.asking) == (([0, 0], 1, 350), ["missing"], None)


@pytest.mark.parametrize(("kept", "last", "points"), [("1115", "52", 1100), ("11155", "1", 1200)])
def test_keepers_that_were_lifted_may_be_put_back_before_the_press(tray, kept, last, points):
    tray.turn((kept + "23")[:6], last)
    tray.throw(kept, "put")
    tray.press()
    assert (tray.standing, tray.marks) == (([points, 0], 1, 0), [])


@pytest.mark.parametrize("thrown", [0.02, 0.1, 0.2, 0.3, 0.4])
@pytest.mark.parametrize("other", [0.03, 0.1])
def test_a_mark_stays_when_a_later_throw_turns_out_to_have_counted(tray, thrown, other):
    *five, sixth = tray.new("223461")
    tray.rest([*five, replace(sixth, chances=(1 - other, other, 0, 0, 0, 0))])
    tray.press()
    tray.turn("111234", chance=thrown, waits=False)
    tray.turn("523")
    tray.press()
    assert (tray.standing, tray.marks) == (([100, 1050], 0, 0), ["unclear"])
