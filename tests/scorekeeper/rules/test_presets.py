"""Each published game, against the values and rules that its own sheet gives."""

import pytest

from scorekeeper import Rules
from scorekeeper.rules.conflicts import ignored
from scorekeeper.rules.presets import POINT_TABLES, SHEETS, preset
from tests.helpers import ZERO, play, totals
from tests.scorekeeper.rules.test_keeps import best

THROWS = {
    "Boxed Farkle": "111=300 222=200 666=600 3333=1000 44444=2000 222222=3000 123456=1500 "
    "224466=1500 333366=1500 222666=2500",
    "Party 10,000": "111=1000 222=200 2222=200 123456=3000 224466=1500",
    "Zilch": "111=1000 333=300 3333=600 33333=1200 333333=2400 2222=400 22222=800 123456=1500 "
    "224466=1500 223346=500 22346=0",
    "Kingdom Come": "444=400 4444=800 44444=1600 111=1000 123456=1500 12345=500 23456=750 224466=0",
    "Zehntausend": "111=1000 5555=1500 33333=2300 111111=4000 224466=1500 123456=1500",
    "10.000 with taking over": "111=1000 4444=800 44444=1600 444444=3200 123456=1500 224466=750",
    "Diez Mil": "444=400 4444=400 111=1000 12345=500 23456=500",
    "Zonk": "555=500 333=300 111=1000 12345=1500 23456=1500 55555=5000 33333=3000 11111=10000",
    "Dutch Farkle": "111=1000 1111=2000 11111=4000 111111=8000 444=400",
    "Greedy": "1=100 11=200 111=1000 5=50 22=0",
    "Dice 10000": "3333=600 33333=1200 111111=8000 123456=1500 224455=1000 222266=1500 33344=1500",
    "Dix Mille": "666666=6000 555555=5000 123456=1200 12345=600 23456=600 224466=600 444=400",
}


def under(name, script, players=("Ann", "Bob"), **changes):
    return play(script, players, **preset(name).to_json() | changes)


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.code)
def test_throws_score_as_on_the_sheet_and_no_rule_is_idle(sheet):
    expected = dict(pair.split("=") for pair in THROWS[sheet.name].split())
    assert {throw: str(best(throw, sheet.rules)) for throw in expected} == expected
    assert ignored(sheet.rules) == {}


def test_boxed_farkle_opens_at_500_and_gives_the_first_seat_another_turn():
    assert not under("Boxed Farkle", "111523").can_bank
    script = f"{ZERO} 222666 222666 222666 222666 bank"
    assert under("Boxed Farkle", script).winner is None
    assert under("Boxed Farkle", f"{script} {ZERO}").winner == 1


def test_the_party_game_goes_to_the_first_at_10000_or_to_six_of_a_kind():
    assert not under("Party 10,000", "444236").can_bank
    assert under("Party 10,000", "123456 123456 123456 111234 bank").winner == 0
    assert under("Party 10,000", "444444").winner == 0


def test_zilch_banks_from_300_and_any_three_zilches_cost_500():
    assert [under("Zilch", throw).can_bank for throw in ("115234", "333246")] == [False, True]
    assert under("Zilch", ZERO).next_sizes == {6}
    assert totals(under("Zilch", "111234 234 " * 3, ["Ann"])) == [-500]


def test_kingdom_come_goes_to_the_first_at_4000():
    assert under("Kingdom Come", "111112 bank").winner == 0


def test_zehntausend_banks_from_500_and_a_run_is_confirmed_with_500_more():
    assert not under("Zehntausend", "444523").can_bank
    assert not under("Zehntausend", "123456 444523").can_bank
    assert totals(under("Zehntausend", "123456 555234 bank")) == [2000, 0]


def test_in_10000_only_a_player_who_is_on_the_table_takes_over():
    name = "10.000 with taking over"
    assert not under(name, "666523").can_bank
    assert under(name, "111234 bank").offer is None
    assert totals(under(name, "111234 bank 111523 bank 12 bank")) == [2150, 1050]


def test_diez_mil_goes_to_the_first_at_10000_or_to_five_of_a_kind():
    assert under("Diez Mil", f"{'12345 ' * 19}12345 bank").winner == 0
    assert under("Diez Mil", "33333").winner == 0


def test_zonk_throws_all_five_again_and_stops_at_any_time():
    assert totals(under("Zonk", "12345 52234 bank")) == [1550, 0]


def test_dutch_farkle_has_two_minimums_three_tries_and_compulsory_hot_dice():
    name, opened = "Dutch Farkle", f"111234 bank {ZERO}"
    assert not under(name, "666523").can_bank
    assert [under(name, f"{opened} {t}").can_bank for t in ("333246", "333546")] == [False, True]
    assert under(name, "111552 3 3 1").no_bank == "must_throw"
    assert under(name, f"{ZERO} 111111 111123 bank").winner is None


def test_greedy_opens_at_600_and_gives_one_more_turn():
    assert [under("Greedy", throw).can_bank for throw in ("55523", "66623")] == [False, True]
    assert under("Greedy", "22346 11123 bank", target=1000).winner is None


def test_dix_mille_has_the_fleur_a_full_hand_that_is_thrown_and_a_win_for_six_1s():
    assert totals(under("Dix Mille", f"111234 bank 222346 234 {ZERO}")) == [0, 0]
    assert under("Dix Mille", "123456").no_bank == "must_throw"
    assert [under("Dix Mille", throw).winner for throw in ("111111", "666666")] == [0, None]


def test_a_released_point_table_changes_the_points_alone_whatever_its_case():
    assert len(POINT_TABLES) == 8
    for name, points in POINT_TABLES.items():
        assert preset(name.upper()) == Rules(points=points)
    assert preset("Yahtzee") is None
