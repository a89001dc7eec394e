"""One game's house rules and point table, as plain values.

Each field is a rule's one declaration. Its annotation checks it and chooses its form field, `needs`
says when it counts, and its words are under its name in the wording's `rules` topic.
"""

import re
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from scorekeeper import schema
from scorekeeper.errors import Malformed
from scorekeeper.rules.dice import STEP
from scorekeeper.schema import Whole
from scorekeeper.wording import say

T = TypeVar("T")
MAX_POINTS = 20_000  # for one combination, and for the opening score
ZEROS_FOR_PENALTY = 3
LAST_DIE_BONUS = 500
check_points = Whole(0, MAX_POINTS, STEP)


def check_bonus(value: object, name: str) -> int | str:
    """Points, a multiple of the triple such as "2x", or the triple and a sum such as "+1000"."""
    if not isinstance(value, str):
        return check_points(value, name)
    if re.fullmatch(r"\+[0-9]{1,9}", value):
        check_points(int(value), name)
    elif not re.fullmatch(r"([1-9]|10)x", value):
        raise schema.wrong(name, value, say("rules.bonus"))
    return value


Score = Annotated[int, check_points]
Bonus = Annotated[int | str, check_bonus]
Floor = Annotated[int, Whole(0, MAX_POINTS)]


def rule(default: T, example: str = "", **needs: object) -> T:
    """A rule that counts only while other rules have these values, and dice that show it."""
    return field(default=default, metadata={"example": example, "needs": needs})


@dataclass(frozen=True)
class Points:
    """What combinations pay. 0 means no bonus."""

    three_ones: Score = rule(1000, "111")
    four_of_a_kind: Bonus = rule(0, "3333")
    five_of_a_kind: Bonus = rule(0, "33333")
    six_of_a_kind: Bonus = rule(0, "333333", dice=6)
    run: Score = rule(3000, "123456", dice=6)
    three_pairs: Score = rule(1000, "224466", dice=6)
    four_plus_pair: Score = rule(1000, "333366", dice=6)
    two_triples: Score = rule(0, "222666", dice=6)
    six_of_a_kind_is_pairs: bool = rule(True, dice=6)
    low_run: Score = rule(0, "12345")
    high_run: Score = rule(0, "23456")
    full_house: Score = rule(0, "33344")
    nothing: Score = rule(0, "223466")

    def __post_init__(self) -> None:
        schema.verify(self)


PointTable = Annotated[Points, lambda value, _: schema.parse(Points, value, "point_table")]


@dataclass(frozen=True)
class Rules:
    """How a game is played, and its point table."""

    opening_score: Floor = 0
    three_zeros_penalty: bool = False
    steal: bool = False
    last_die_bonus: bool = False
    four_twos_wipe: bool = False
    six_of_a_kind_wins: bool = False
    target: Annotated[int, Whole(500, 100_000)] = 10_000
    one_die_per_combination: bool = False
    points: PointTable = Points()
    dice: Literal[5, 6] = 6
    ending: Literal["finish_round", "one_more_turn", "first", "exact"] = "finish_round"
    minimum_bank: Floor = 0
    must_throw_hot_dice: bool = False
    take_over: bool = False
    three_zeros_cost: Score = rule(1000, three_zeros_penalty=True, three_zeros_wipe=False)
    three_zeros_any_throw: bool = rule(False, three_zeros_penalty=True)
    take_over_once_opened: bool = rule(False, take_over=True)
    last_die_tries: Literal[1, 2, 3] = 1
    confirm_score: Score = rule(0, dice=6)
    add_to_triples: bool = False
    only_ones_win: bool = rule(False, six_of_a_kind_wins=True)
    bank_whole_hundreds: bool = False
    nothing_costs: Score = 0
    three_zeros_wipe: bool = rule(False, three_zeros_penalty=True)

    def __post_init__(self) -> None:
        schema.verify(self)
        if self.ending == "exact" and self.target % STEP:
            raise Malformed(say("rules.out_of_reach", step=STEP), field="target")

    @classmethod
    def from_json(cls, value: object) -> "Rules":
        return schema.parse(cls, value, "rules")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def with_changes(self, changes: object) -> "Rules":
        """With some rules, as JSON gives them, laid over these. The other points stay too."""
        own = self.to_json()
        merged = own | schema.mapping(changes, "rules", own)
        if isinstance(merged["points"], dict):
            merged["points"] = own["points"] | merged["points"]
        return self.from_json(merged)
