"""Ways to play a whole turn, each as the chances of what it banks. Games are built from these."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorekeeper.coach.cases import cases, steps, zero_chance
from scorekeeper.coach.solver import Array, Solution, Stakes, reach
from scorekeeper.rules import turn
from scorekeeper.rules.house import ZEROS_FOR_PENALTY, Rules

SPAN = 400  # a turn of more steps than this counts as this many
ALL_OR_NOTHING = 1e6  # as a prize
PAST_GOAL = 40  # rows that are followed after a goal, where some throws allow no bank


def floor(rules: Rules, opened: bool = True) -> int:
    return steps(turn.bank_floor(rules, opened))


def _rows(rules: Rules, goal: int) -> int:
    landings = (case.options[0].kind == "landing" for case in cases(rules))
    forced = rules.bank_whole_hundreds or any(landings)
    return goal + 1 + (PAST_GOAL if forced else 0)


def _spread(rules: Rules, bonuses: int, stakes: Stakes, rows: int) -> Array:
    """By strategy: the chances of banking 0 to SPAN steps. What is missing from 1 is a wipe."""
    banked, _, won = Solution(rules, stakes, rows, bonuses=bonuses, rough=True).endings()
    spread = np.zeros((banked.shape[1], SPAN + 1))
    spread[:, : min(len(banked), SPAN)] = banked[:SPAN].T
    spread[:, SPAN] = banked[SPAN:].sum(0) + won
    return spread


def by_boldness(rules: Rules, bonuses: int, boldness: Array, opened: bool = True) -> Array:
    """Play for the average of exp(boldness * steps): bold above 0, and careful below."""
    least = floor(rules, opened)
    stakes = Stakes(
        lambda banked: np.expm1(boldness * np.minimum(banked, SPAN)) / boldness,
        wipe=-steps(rules.target) / 2,
        floor=least,
    )
    return _spread(
        rules, bonuses, stakes, max(min(reach(rules, bonuses), SPAN), _rows(rules, least))
    )


@lru_cache(maxsize=4)
def average(rules: Rules, bonuses: int, opened: bool = True) -> Array:
    spread: Array = by_boldness(rules, bonuses, np.array([1e-9]), opened)[0]
    return spread


def by_goal(rules: Rules, bonuses: int, goals: Array, prizes: Array | float) -> Array:
    """Play for steps up to a goal, and for a prize of so many steps on reaching it."""
    room = None if turn.room(rules, 0) is None else goals
    stakes = Stakes(
        lambda banked: np.minimum(banked, goals) + np.where(banked >= goals, prizes, 0),
        wipe=-steps(rules.target),
        floor=floor(rules),
        room=room,
    )
    return _spread(rules, bonuses, stakes, _rows(rules, max(goals.max(), stakes.floor)))


@lru_cache(maxsize=4)
def _chase(rules: Rules, bonuses: int) -> Array:
    goal = reach(rules, bonuses)
    stakes = Stakes(lambda banked: np.where(banked >= goal, 1.0, 0.0), win=1)
    solution = Solution(rules, stakes, _rows(rules, goal), bonuses=bonuses, rough=True)
    chances = np.maximum(solution.throw[goal::-1, rules.dice, 0], 1e-300)
    # Further goals get rarer at the rate that the last half has settled to.
    rate = (chances[goal] / chances[goal // 2]) ** (1 / (goal - goal // 2))
    return np.concatenate([chances, chances[goal] * rate ** np.arange(1, SPAN * 10), [0]])


def chase(rules: Rules, bonuses: int, need: Array, opened: Array | bool = True) -> Array:
    """The best chance of banking `need` steps in one turn."""
    least = np.where(opened, max(floor(rules), 1), floor(rules, False))
    chances: Array = _chase(rules, bonuses).take(np.maximum(need, least).astype(int), mode="clip")
    return chances


class Penalty(NamedTuple):
    """The penalty for zeros in a row, in steps."""

    cost: int
    share: float  # of all turns that end in a zero, those that pay it
    handicaps: Array  # by the count of zeros so far: what that will cost, on average


@lru_cache(maxsize=4)
def penalty(rules: Rules) -> Penalty:
    """A wipe is taken to cost half the target."""
    cost = steps(turn.zero_penalty(rules, rules.target // 2, third=True, opening=False))
    if not rules.three_zeros_penalty or not cost:
        return Penalty(0, 0, np.zeros(ZEROS_FOR_PENALTY))
    zero_turns = average(rules, 0)[0]
    any_throw = rules.three_zeros_any_throw
    zero = max(zero_turns if any_throw else zero_chance(rules.dice, rules), 1e-9)
    fined = zero**ZEROS_FOR_PENALTY / sum(zero**n for n in range(ZEROS_FOR_PENALTY))
    handicaps = [0.0]
    while len(handicaps) < ZEROS_FOR_PENALTY:
        handicaps.append((handicaps[-1] + fined * cost) / zero)
    return Penalty(cost, min(fined / max(zero_turns, 1e-9), 1), np.array(handicaps))
