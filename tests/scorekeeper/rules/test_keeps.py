"""What throws are worth, against tables worked out elsewhere."""

import csv
from itertools import product

import pytest

from scorekeeper import Malformed, Points, Rules, keeps
from scorekeeper.rules.presets import POINT_TABLES
from tests.helpers import dice


def best(throw, rules=None):
    return max((keep.points for keep in keeps(dice(throw), rules or Rules())), default=0)


def options(throw, **rules):
    return {"".join(map(str, k.dice)): k.points for k in keeps(dice(throw), Rules(**rules))}


def rows(path):
    return list(csv.DictReader(line for line in path.read_text().splitlines() if line[0] != "#"))


def test_all_923_throws_with_the_best_keep_of_each_size(shared):
    table = rows(shared / "scoring.csv")
    assert len(table) == 923
    for row in table:
        found = options(row["dice"])
        by_size = [
            max((p for k, p in found.items() if len(k) == n), default=0) for n in range(1, 7)
        ]
        assert by_size == [int(row[f"keep{n}"]) for n in range(1, 7)], row
        assert best(row["dice"]) == int(row["best"])


@pytest.mark.parametrize(("size", "zeros"), [*enumerate([4, 16, 60, 204, 600, 1080], 1)])
def test_zero_throws_of_each_size(size, zeros):
    rules = Rules()
    assert sum(not keeps(throw, rules) for throw in product(range(1, 7), repeat=size)) == zeros


@pytest.mark.parametrize(
    ("sheet", "preset"),
    [
        ("codefellows", "Farkle, multiples"),
        ("farkle_friend", "Farkle, multiples and two triples"),
        ("lcc_diceplay", "Ten Thousand, three pairs 1,500"),
        ("ruby_koans_greed", "Greed, singles and triples"),
    ],
)
def test_other_rule_sheets_under_their_own_tables(shared, sheet, preset):
    table, rules = (
        rows(shared / "other-rule-sheets" / f"{sheet}.csv"),
        Rules(points=POINT_TABLES[preset]),
    )
    assert len(table) > 5
    assert [best(row["dice"], rules) for row in table] == [int(row["points"]) for row in table]


def test_a_keep_is_worth_its_highest_reading():
    assert best("111155") == 1200


def test_four_five_and_six_of_a_kind_earn_no_bonus():
    assert options("2222") == {"222": 200}
    assert (best("1111"), best("44444")) == (1100, 400)


def test_two_triples_add_up():
    assert best("222333") == 500


def test_six_of_a_kind_is_two_triples_or_three_pairs_whichever_is_more():
    assert (best("222222"), best("666666")) == (1000, 1200)


def test_a_bigger_keep_can_be_worth_less():
    assert (options("111122")["1111"], options("111122")["111122"]) == (1100, 1000)


def test_faults_seen_in_other_scorekeepers():
    assert (best("433343"), best("222155")) == (1000, 400)
    assert options("111")["1"] == 100
    assert options("223366") == {"223366": 1000}


def test_one_die_from_each_combination_scores_it_in_full():
    assert options("222346", one_die_per_combination=True) == {"2": 200, "22": 200, "222": 200}
    assert options("123456", one_die_per_combination=True)["3"] == 3000
    assert options("222156", one_die_per_combination=True)["12"] == 300


def test_with_no_bonus_three_ones_are_three_singles():
    assert best("1111", Rules(points=Points(three_ones=0, four_of_a_kind="2x"))) == 600


def test_a_sixth_die_that_scores_may_be_kept_with_a_short_run():
    points = Points(low_run=500, high_run=750)
    assert options("123455", points=points)["12345"] == 500
    assert [best(throw, Rules(points=points)) for throw in ("123455", "234566")] == [550, 750]
    assert best("123456", Rules(points=Points(run=0, low_run=500, high_run=750))) == 850


def test_a_full_house_is_three_of_one_face_and_two_of_another():
    rules = Rules(points=Points(full_house=1100))
    assert [best(each, rules) for each in ("22233", "222331", "22222", "11133")] == [
        1100,
        1200,
        200,
        1100,
    ]
    assert best("11155", Rules(points=Points(full_house=500))) == 1100


def test_only_a_throw_of_all_the_dice_pays_for_nothing_and_all_are_set_aside():
    points = Points(nothing=500)
    assert options("223346", points=points, one_die_per_combination=True) == {"223346": 500}
    assert options("22346", points=points) == {}
    assert options("22346", points=points, dice=5) == {"22346": 500}
    assert options("223345", points=points) == {"5": 50}


def test_extra_dice_can_add_a_sum_to_the_triple():
    assert best("4444", Rules(points=Points(four_of_a_kind="+1000"))) == 1400


def test_a_combination_has_a_code_besides_its_name():
    found = keeps(dice("444415"), Rules())[0].combinations
    assert [(each.code, each.name) for each in found] == [
        ("single", "one 1"),
        ("of_a_kind", "three 4s"),
        ("single", "one 5"),
    ]


def test_the_released_arguments_keep_their_places():
    points = Points(300, 1000, 2000, 3000, 1500, 750, 800, 2500, False)
    rules = Rules(500, True, False, True, False, True, 5000, True, points)
    stored = rules.to_json()
    assert list(stored.values())[:8] == [500, True, False, True, False, True, 5000, True]
    assert list(stored)[6:9] == ["target", "one_die_per_combination", "points"]
    assert list(stored["points"].items())[7:9] == [
        ("two_triples", 2500),
        ("six_of_a_kind_is_pairs", False),
    ]


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"steel": True}, "did you mean 'steal'"),
        ({"steal": 1}, "steal"),
        ({"target": 499}, "target"),
        ({"target": 100_001}, "target"),
        ({"target": True}, "target"),
        ({"points": {"run": 125}}, "multiple of 50"),
        ({"points": {"run": "2x"}}, "run"),
        ({"points": {"four_of_a_kind": "x2"}}, "four_of_a_kind"),
        ({"points": {"four_of_a_kind": "+125"}}, "multiple of 50"),
        ({"points": {"full_house": "+1000"}}, "full_house"),
        ({"points": []}, "point table"),
        ({"dice": 4}, "5 or 6"),
        ({"dice": True}, "5 or 6"),
        ({"ending": "sudden"}, "one_more_turn"),
        ({"ending": "exact", "target": 1025}, "multiple of 50"),
    ],
)
def test_bad_rules_are_named(given, named):
    with pytest.raises(Malformed, match=named):
        Rules.from_json(given)
