"""Every throw as the rules judge it, merged where two throws offer the same choices."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, inf, prod
from typing import Literal, NamedTuple

from scorekeeper.rules import turn
from scorekeeper.rules.dice import FACES, STEP, Dice
from scorekeeper.rules.house import Rules
from scorekeeper.rules.keeps import Keep

# A "landing" is a bank that is allowed only if it lands on an exact target.
Kind = Literal["bank", "landing", "throw", "zero", "wipe", "win"]


class Option(NamedTuple):
    kind: Kind
    steps: int  # that it adds to the turn
    dice: int  # thrown next, left by the bank, or lost with the zero
    to_confirm: int = 0  # steps that must follow it before any bank


class Case(NamedTuple):
    """Some throws of `dice` dice, while the steps left to an exact target are within `room`."""

    dice: int
    options: tuple[Option, ...]
    room: tuple[float, float]


def steps(points: int) -> int:
    """The fewest steps that make this many points."""
    return -(-points // STEP)


@cache
def throws(count: int) -> list[tuple[Dice, float]]:
    """Each distinct throw, with its chance."""
    return [
        (dice, factorial(count) // prod(map(factorial, Counter(dice).values())) / 6**count)
        for dice in combinations_with_replacement(FACES, count)
    ]


@lru_cache(maxsize=16)
def unlike_throws(count: int, rules: Rules) -> dict[Dice, float]:
    """One throw for each kind that offers the same choices, with the chance of that kind."""
    first: dict[object, Dice] = {}
    found: dict[Dice, float] = defaultdict(float)
    for dice, chance in throws(count):
        result = turn.judge(dice, rules, first=True)
        kind = result.outcome, tuple(onward(keep, rules) for keep in result.keeps)
        found[first.setdefault(kind, dice)] += chance
    return dict(found)


def onward(keep: Keep, rules: Rules) -> Option:
    return Option("throw", keep.points // STEP, keep.next, steps(turn.floor_after(keep, 0, rules)))


def _bank(kind: Kind, keep: Keep, rules: Rules) -> Option:
    offer = turn.offer_after_bank(keep, keep.points, rules)
    return Option(kind, keep.points // STEP, offer.dice if offer else 0)


def _options(result: turn.Effect, size: int, rules: Rules) -> tuple[Option, ...]:
    if result.outcome == "wipe" or result.outcome == "win":
        return (Option(result.outcome, 0, 0),)
    if not result.keeps:
        return (Option("zero", 0, size),)
    kind: Kind = "landing" if turn.must_throw(result.keeps[0], rules) else "bank"
    # Which keep a bank takes can depend on whether the turn so far ends in 50.
    banked = dict.fromkeys(turn.banked_keep(result.keeps, rules, held) for held in (0, STEP))
    banks = sorted((_bank(kind, keep, rules) for keep in banked), reverse=True)
    # Of two keeps that leave as many dice, the poorer is of use only for landing on a target.
    limited = turn.room(rules, 0) is not None
    useful = {
        (each.dice, each.to_confirm, each.steps if limited else 0): each
        for each in (onward(keep, rules) for keep in reversed(result.keeps))
    }
    return (*banks, *sorted(useful.values()))


def _variants(dice: Dice, rules: Rules) -> Iterator[Case]:
    """One case, or with an exact target, one for each keep that may be the best to fit."""
    carried, most = 0, inf
    while True:
        result = turn.judge(dice, rules, carried=carried, first=True)
        room = turn.room(rules, 0)
        least = -inf if room is None or not result.keeps else result.keeps[0].points // STEP
        yield Case(len(dice), _options(result, len(dice), rules), (least, most))
        if room is None or not result.keeps:
            return
        carried, most = room - result.keeps[0].points + STEP, least


def _deciding(one_try: list[tuple[Case, float]], tries: int) -> Iterator[tuple[Case, float]]:
    """Several tries as one throw: the first that scores, or else the last."""
    for least, most in pairwise(sorted({edge for case, _ in one_try for edge in case.room})):
        here = [(case, chance) for case, chance in one_try if case.room[0] <= least < case.room[1]]
        miss = sum(chance for case, chance in here if case.options[0].kind == "zero")
        for case, chance in here:
            misses_before = [tries - 1] if case.options[0].kind == "zero" else range(tries)
            yield case._replace(room=(least, most)), chance * sum(miss**n for n in misses_before)


@lru_cache(maxsize=4)
def cases(rules: Rules) -> dict[Case, float]:
    """The chance of each case."""
    found: dict[Case, float] = defaultdict(float)
    for count in range(1, rules.dice + 1):
        once = [(case, chance) for dice, chance in throws(count) for case in _variants(dice, rules)]
        tries = turn.tries(count, rules)
        for case, chance in once if tries == 1 else _deciding(once, tries):
            found[case] += chance
    return dict(found)


@lru_cache(maxsize=64)
def zero_chance(count: int, rules: Rules, total: int = 0, carried: int = 0) -> float:
    """That one try with this many dice has no keep. `carried` includes any bonus that it wins."""
    ways = 0
    for dice, chance in throws(count):
        result = turn.judge(dice, rules, total=total, carried=carried, first=True)
        if result.outcome == "zero":
            ways += round(chance * 6**count)
    return float(ways / 6**count)
