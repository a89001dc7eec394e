"""What one throw is worth: its combinations and its keeps."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, product
from typing import Literal

from scorekeeper.rules.dice import ALL_DICE, FACES, Dice, without
from scorekeeper.rules.house import Points, Rules
from scorekeeper.wording import say

SINGLES = {1: 100, 5: 50}
Code = Literal[
    "single",
    "of_a_kind",
    "run",
    "low_run",
    "high_run",
    "full_house",
    "three_pairs",
    "four_plus_pair",
    "two_triples",
    "nothing",
    "added",
]
Sets = tuple[tuple[int, int], ...]  # each face that later dice may be added to, and its count
RUNS: dict[Dice, Code] = {
    (1, 2, 3, 4, 5, 6): "run",
    (1, 2, 3, 4, 5): "low_run",
    (2, 3, 4, 5, 6): "high_run",
}
SHAPES: dict[tuple[int, ...], Code] = {  # by how many dice show each face
    (2, 3): "full_house",
    (2, 2, 2): "three_pairs",
    (2, 4): "four_plus_pair",
    (3, 3): "two_triples",
    (6,): "two_triples",
}


@dataclass(frozen=True)
class Combination:
    name: str  # for people; programs go by `code` and `dice`
    dice: Dice
    points: int
    code: Code

    @classmethod
    def of(cls, code: Code, dice: Dice, points: int) -> "Combination":
        return cls(say(f"rules.name.{code}", count=len(dice), face=dice[0]), dice, points, code)


@dataclass(frozen=True)
class Keep:
    """Dice that may be set aside, what they are worth, and why."""

    dice: Dice
    points: int
    combinations: tuple[Combination, ...]
    next: int = field(default=ALL_DICE, compare=False)  # the other dice, or all after hot dice


@lru_cache(maxsize=1024)
def _parts(dice: Dice) -> list[Dice]:
    return sorted({part for n in range(len(dice)) for part in combinations(dice, n + 1)})


def _shape(dice: Dice) -> tuple[int, ...]:
    return tuple(sorted(Counter(dice).values()))


def patterns(most: int) -> list[Dice]:
    """Every set of up to `most` dice that some point table takes for one combination."""
    sets = (d for size in range(most) for d in combinations_with_replacement(FACES, size + 1))
    return [dice for dice in sets if len(set(dice)) == 1 or dice in RUNS or _shape(dice) in SHAPES]


def _of_a_kind(face: int, count: int, table: Points) -> int:
    triple = table.three_ones if face == 1 else face * 100
    worth = (triple, table.four_of_a_kind, table.five_of_a_kind, table.six_of_a_kind)[count - 3]
    if isinstance(worth, int):
        return worth
    triple = triple or 3 * SINGLES[1]
    return int(worth[:-1]) * triple if worth.endswith("x") else triple + int(worth)


def _added(face: int, kept: int, count: int, table: Points) -> int:
    """What `count` more dice pay, when they join a set of `kept` dice with this face."""
    worth, pays = _of_a_kind(face, 3, table), 0
    for size in range(4, kept + count + 1):
        by_table = _of_a_kind(face, min(size, ALL_DICE), table) - worth
        gain = by_table if by_table > 0 else face * 100
        worth += gain
        if size > kept:
            pays += max(gain, SINGLES.get(face, 0))
    return pays


@lru_cache(maxsize=4096)
def _combinations(dice: Dice, table: Points, sets: Sets) -> tuple[Combination, ...]:
    """Each way in which these dice, all together, are one combination."""
    face, count = dice[0], len(dice)
    shape = _shape(dice)
    offers: list[tuple[Code, int]] = []
    if count == 1:
        offers.append(("single", SINGLES.get(face, 0)))
    elif shape == (count,) and count >= 3:
        offers.append(("of_a_kind", _of_a_kind(face, count, table)))
    if shape == (count,) and (kept := dict(sets).get(face)):
        offers.append(("added", _added(face, kept, count, table)))
    if shape == (6,) and table.six_of_a_kind_is_pairs:
        offers.append(("three_pairs", table.three_pairs))
    if code := RUNS.get(dice) or SHAPES.get(shape):
        offers.append((code, getattr(table, code)))
    return tuple(Combination.of(code, dice, points) for code, points in offers if points)


@lru_cache(maxsize=4096)
def _readings(dice: Dice, table: Points, sets: Sets) -> tuple[tuple[Combination, ...], ...]:
    """Each way to split all these dice into combinations."""
    if not dice:
        return ((),)
    return tuple(
        (first, *rest)
        for part in _parts(dice)
        if part[0] == dice[0]
        for first in _combinations(part, table, sets)
        for rest in _readings(without(dice, part), table, _still_open(sets, first))
    )


def _still_open(sets: Sets, taken: Combination) -> Sets:
    """The dice of one throw join a set together, so that no step of its bonus is paid twice."""
    return tuple(each for each in sets if taken.code != "added" or each[0] != taken.dice[0])


@lru_cache(maxsize=4096)
def _keeps(dice: Dice, table: Points, one_die: bool, all_dice: int, sets: Sets) -> tuple[Keep, ...]:
    found: dict[Dice, Keep] = {}
    for scoring in _parts(dice):
        for reading in sorted(_readings(scoring, table, sets), key=len):
            points = sum(combination.points for combination in reading)
            choices = [_parts(each.dice) if one_die else [each.dice] for each in reading]
            for chosen in product(*choices):
                aside = tuple(sorted(face for part in chosen for face in part))
                if aside not in found or points > found[aside].points:
                    found[aside] = Keep(aside, points, reading, len(dice) - len(aside) or all_dice)
    if not found and table.nothing and len(dice) == all_dice:
        nothing = Combination.of("nothing", dice, table.nothing)
        return (Keep(dice, table.nothing, (nothing,), all_dice),)
    return tuple(sorted(found.values(), key=lambda keep: (-keep.points, -len(keep.dice))))


def keeps(dice: Dice, rules: Rules, sets: Sets = ()) -> tuple[Keep, ...]:
    """Every keep of a throw, the best first, and of equals the larger. A zero throw has none."""
    return _keeps(
        tuple(sorted(dice)), rules.points, rules.one_die_per_combination, rules.dice, sets
    )


def sets_after(sets: Sets, keep: Keep, rules: Rules) -> Sets:
    """What the next throw may add to. Hot dice start afresh."""
    if not rules.add_to_triples or keep.next == rules.dice:
        return ()
    counts = dict(sets)
    scored = Counter(face for combination in keep.combinations for face in combination.dice)
    for face, count in scored.items():
        if count >= 3 or face in counts:
            counts[face] = counts.get(face, 0) + count
    return tuple(sorted(counts.items()))


def wins_outright(dice: Dice, rules: Rules) -> bool:
    face = 1 if rules.only_ones_win else dice[0]
    return rules.six_of_a_kind_wins and dice.count(face) == rules.dice


def wipes(dice: Dice, rules: Rules) -> bool:
    return rules.four_twos_wipe and dice.count(2) >= 4 and not wins_outright(dice, rules)
