"""Advice for the average, against published figures, sums by hand, and the real game."""

import random
import tracemalloc
from dataclasses import replace
from statistics import mean, stdev

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scorekeeper import Points, Rules
from scorekeeper.coach.advice import advise
from scorekeeper.coach.cases import throws
from scorekeeper.coach.choices import choices, for_average, for_points
from scorekeeper.game.moves import ThrowDice
from scorekeeper.game.play import apply
from scorekeeper.rules.presets import POINT_TABLES
from tests.helpers import ZERO, play
from tests.scorekeeper.coach.positions import EACH_RULE, follow_advice, position


def best_turn(game):
    return for_average(game).throw[0, game.rules.dice]


def test_the_best_average_turn():
    krock = Rules(points=POINT_TABLES["Farkle, boxed game"])
    assert best_turn(position(Rules(), 0)) == pytest.approx(551.0379, abs=5e-5)
    assert best_turn(position(krock, 0)) == pytest.approx(542.0632, abs=5e-5)


@pytest.mark.parametrize(
    ("count", "points"),
    list(enumerate([300, 250, 450, 1000, 2900, 16850], 1)),
)
def test_the_points_to_bank_from(count, points):
    game = position(Rules(), 0, script="123456")

    def worth(at_risk):
        throw = replace(game.open_throw, carried=at_risk)
        worths = for_points(replace(game, turn=replace(game.turn, throws=(throw,))))
        return worths.throw[at_risk // 50 - worths.start, count]

    assert worth(points - 50) > points - 50
    assert worth(points) <= points


@pytest.mark.slow
@pytest.mark.parametrize("name", EACH_RULE)
def test_play_that_follows_the_advice_averages_the_solved_value(name):
    rules, total = EACH_RULE[name]
    rng, start = random.Random(7), position(rules, total, 0, zeros=2 * rules.three_zeros_penalty)
    gains = [follow_advice(start, rng).players[0].total - total for _ in range(1600)]
    assert mean(gains) == pytest.approx(best_turn(start), abs=3 * stdev(gains) / 40)


MIXES = st.builds(
    Rules,
    opening_score=st.sampled_from([0, 520]),
    three_zeros_penalty=st.booleans(),
    three_zeros_any_throw=st.booleans(),
    last_die_bonus=st.booleans(),
    last_die_tries=st.sampled_from([1, 3]),
    four_twos_wipe=st.booleans(),
    one_die_per_combination=st.booleans(),
    dice=st.sampled_from([5, 6]),
    ending=st.sampled_from(["first", "exact"]),
    minimum_bank=st.sampled_from([0, 350]),
    must_throw_hot_dice=st.booleans(),
    take_over=st.booleans(),
    confirm_score=st.sampled_from([0, 200]),
    bank_whole_hundreds=st.booleans(),
    nothing_costs=st.sampled_from([0, 1000]),
    three_zeros_wipe=st.booleans(),
    points=st.sampled_from([Points(), Points(low_run=500, full_house=750, nothing=500)]),
)


@pytest.mark.slow
@settings(max_examples=30, deadline=None, derandomize=True)
@given(MIXES, st.sampled_from([0, 7000, 9400]), st.randoms(use_true_random=True))
def test_a_choice_is_worth_the_average_of_what_the_real_game_makes_of_it(rules, total, rng):
    game = position(rules, total, 0, zeros=2 * rules.three_zeros_penalty)
    for _ in range(rng.randint(1, 3)):
        dice = rng.choices([1, 1, 5, 2, 3, 4, 6], k=min(game.next_sizes))
        game = apply(game, ThrowDice(tuple(dice)), 1)
        assume(game.turn)
    choice = rng.choice([each for each in choices(game, for_points) if each.dice])

    def gain(dice):
        after = apply(game, ThrowDice(dice, choice.keep or None), 2)
        if after.turn:
            return choices(after, for_points)[0].worth
        return after.players[0].total - total

    average = sum(chance * gain(dice) for dice, chance in throws(choice.dice))
    # The solver lets the last-die bonus grow only twice in a turn, if runs must be confirmed.
    rough = rules.last_die_bonus and rules.confirm_score
    assert choice.worth == pytest.approx(average, rel=5e-3 if rough else 1e-3)


def test_a_keep_that_must_be_confirmed_is_worth_less_and_holds_up_the_bank():
    game = position(Rules(confirm_score=500), 0, 0, script="123456")
    choice = choices(game, for_points)[0]
    after = [(apply(game, ThrowDice(dice), 2), chance) for dice, chance in throws(6)]
    average = sum(p * choices(each, for_points)[0].worth for each, p in after if each.turn)
    assert (choice.dice, choice.worth) == (6, pytest.approx(average))
    assert average < advise(play("123456"))["expected"] - 100


def test_the_chance_of_the_lead_is_the_average_of_what_the_real_game_makes_of_it():
    start = position(Rules(last_die_bonus=True), 10_000, 8500, current=1, script="111552")
    lead = 0
    for dice, chance in throws(1):
        after = apply(start, ThrowDice(dice, (1, 1, 1, 5, 5)), 2)
        lead += chance * advise(after)["lead_chance"]
    assert (advise(start)["dice"], advise(start)["lead_chance"]) == (1, pytest.approx(lead, 1e-4))


def test_each_keep_has_its_exact_chance_of_a_zero():
    def zeros(game):
        return {each["dice"]: each["zero_chance"] for each in advise(game)["choices"]}

    assert zeros(play("155234")) == {0: 0, 3: 60 / 216, 4: 204 / 1296, 5: 600 / 7776}
    assert zeros(play("111552", last_die_tries=3))[1] == pytest.approx((2 / 3) ** 3)
    assert zeros(play("111552 3", last_die_tries=3))[1] == pytest.approx((2 / 3) ** 2)
    only_a_five_fits = position(Rules(ending="exact"), 8850, 0, script="111552")
    assert zeros(only_a_five_fits)[1] == 5 / 6


def test_it_never_advises_banking_a_total_that_has_lost():
    advice = advise(play("111234 bank 111234", target=1000))  # a tie loses
    assert (advice["action"], advice["keep"]) == ("throw", [1, 1, 1])
    assert advice["lead_chance"] == pytest.approx(1 - 60 / 216)  # any score with three dice
    assert "bank" not in [choice["action"] for choice in advice["choices"]]


def test_it_banks_a_lead_and_a_win():
    assert advise(play("111234 bank 123456", target=1000))["lead_chance"] == 1
    assert advise(play(f"{ZERO} 123456", target=3000))["action"] == "bank"
    assert advise(play(f"{ZERO} 123456"))["action"] == "throw"


def test_it_throws_on_below_the_opening_score():
    assert advise(play("333246 125"))["action"] == "bank"
    assert advise(play("333246 125", opening_score=500))["action"] == "throw"


def test_the_last_die_by_hand():
    """With 30,000 at risk the player banks after a hit, worth 500 and 75 on average."""
    rules, runs = {"last_die_bonus": True, "target": 100_000}, "123456 " * 10
    first = advise(play(f"{runs} 111552", **rules))["choices"]
    assert next(c["expected"] for c in first if c["dice"] == 1) == pytest.approx(5 / 9 * 31_675)
    second = advise(play(f"{runs} 111552 3", **rules))
    assert (second["keep"], second["expected"]) == ([], pytest.approx(31_675 / 3))


def test_tries_at_a_last_die_that_only_a_five_can_land():
    game = position(Rules(ending="exact", last_die_tries=3), 8850, 0, script="111552")
    first = next(each for each in advise(game)["choices"] if each["dice"] == 1)
    assert first["expected"] == pytest.approx(1150 * (1 - (5 / 6) ** 3))
    second = advise(apply(game, ThrowDice((1,)), 2))
    assert second["expected"] == pytest.approx(1150 * (1 - (5 / 6) ** 2))


def test_a_solve_is_repeated_only_when_something_it_depends_on_changes():
    def solved(rules, total=0, bonuses=0):
        return for_points(replace(position(rules, total, 0), bonuses=bonuses))

    wipe, bonus = Rules(four_twos_wipe=True), Rules(last_die_bonus=True)
    assert solved(Rules(), 500, 2) is solved(Rules())
    assert solved(wipe, 500, 2) is solved(wipe, 500) is not solved(wipe)
    assert solved(bonus, 500) is solved(bonus) is not solved(bonus, bonuses=1)


@pytest.mark.slow
@pytest.mark.parametrize(("lead", "bonuses"), [(1_000_000, 0), (50_000_000, 10_000)])
def test_a_hopeless_chase_takes_little_memory(lead, bonuses):
    game = position(Rules(last_die_bonus=True), lead, 0, current=1, script="152346")
    tracemalloc.start()
    advice = advise(replace(game, bonuses=bonuses))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (advice["action"], advice["win"]["action"]) == ("throw", "throw")
    assert advice["win"]["chance"] < 1e-6
    assert peak < 12e6
