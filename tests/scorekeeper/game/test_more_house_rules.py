"""A worked game under each of five more house rules."""

import pytest

from scorekeeper import Illegal, Rules
from scorekeeper.rules.conflicts import ignored
from scorekeeper.view.news import news
from tests.helpers import ZERO, play, record, totals

DOUBLING = {"four_of_a_kind": "2x", "five_of_a_kind": "4x", "six_of_a_kind": "8x"}


@pytest.mark.parametrize(
    ("script", "points", "expected"),
    [
        ("444236 423", {}, 800),
        ("444236 441", {}, 1300),
        ("444236 423 42", {}, 1200),
        ("444236 123 42", {}, 900),  # the set outlasts a throw that adds nothing to it
        ("444236 423 42 4", DOUBLING, 3200),
        ("444236 444", DOUBLING, 3200),
        ("444423 42", DOUBLING, 1600),
        ("111236 123", {}, 1100),
        ("111236 111", {}, 2000),  # as a triple of their own they pay more
        ("555236 523", {"four_of_a_kind": "+0"}, 1000),
        ("111236 123", {"four_of_a_kind": "+50"}, 1100),  # never less than alone
        ("333446 3", {"full_house": 1500}, 1800),
        ("444236 155 422361", {}, 700),  # hot dice start afresh
        ("122346 12346 1234 123", {"four_of_a_kind": 2000}, 400),  # single 1s make no set
    ],
)
def test_adding_to_triples(script, points, expected):
    assert play(script, add_to_triples=True, points=points).turn_points == expected


def test_a_game_of_adding_to_triples():
    log = record("444236 423", add_to_triples=True)
    assert news(log)["text"] == "one more for the 4s: 400"
    game = play("444236 423 bank 222346 456 bank 666234 keep:666 423", add_to_triples=True)
    assert (totals(game), game.turns[-1].ending) == ([800, 250], "zero")


def test_a_steal_takes_the_points_but_not_the_set():
    game = play("444236 236 423", add_to_triples=True, steal=True)
    assert [turn.ending for turn in game.turns] == ["zero", "zero"]


def test_only_1s_win():
    rules = {"six_of_a_kind_wins": True, "only_ones_win": True, "four_twos_wipe": True}
    game = play(f"666666 bank {ZERO} 222222 111111", **rules)
    assert [turn.ending for turn in game.turns] == ["banked", "zero", "wipe", "win"]
    assert (totals(game), game.winner) == ([0, 0], 1)
    assert play("11111", dice=5, **rules).winner == 0


def test_banking_whole_hundreds():
    game = play("152344 bank 523446 52346 bank 523446 15234 bank", bank_whole_hundreds=True)
    assert [turn.points for turn in game.turns] == [100, 100, 200]
    assert [turn.throws[-1].kept.dice for turn in game.turns] == [(1,), (5,), (1, 5)]
    with pytest.raises(Illegal, match="ends in 50"):
        play("523446 12346 bank", bank_whole_hundreds=True)


def test_whole_hundreds_with_a_minimum_a_take_over_and_an_exact_target():
    rules = {"bank_whole_hundreds": True}
    assert play("333546", minimum_bank=350, **rules).no_bank == "minimum"
    assert play("333546 bank", take_over=True, **rules).offer.dice == 3
    assert play("555234 523 bank", ending="exact", target=550, **rules).winner == 0


def test_opening_with_nothing_costs():
    log = record(f"111234 234 {ZERO} 123456 {ZERO} {ZERO}", nothing_costs=500)
    assert totals(log.game) == [0, -1000]
    assert (news(log)["title"], news(log)["text"]) == (
        "Nothing on the first throw",
        "Bob loses 500.",
    )


def test_nothing_costs_no_failed_steal_and_comes_on_top_of_three_zeros():
    assert totals(play("111234 234 234", nothing_costs=500, steal=True)) == [0, 0]
    game = play(f"{ZERO} " * 3, ["Ann"], nothing_costs=100, three_zeros_penalty=True)
    assert totals(game) == [-1300]


def test_nothing_cannot_both_cost_and_pay():
    rules = Rules.from_json({"nothing_costs": 500, "points": {"nothing": 500}})
    assert [*ignored(rules)] == ["nothing_costs"]


def test_three_zeros_wipe():
    rules, zeros = {"three_zeros_penalty": True, "three_zeros_wipe": True}, f"{ZERO} " * 3
    assert totals(play(f"123456 bank {zeros}", ["Ann"], **rules)) == [0]
    assert totals(play(f"123456 bank {zeros} 122346 bank {ZERO} {ZERO}", ["Ann"], **rules)) == [100]
    assert totals(play(zeros, ["Ann"], nothing_costs=100, **rules)) == [-300]
