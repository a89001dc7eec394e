"""What each end of a turn is worth: in points, for the lead, or for the chance of winning."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from scorekeeper.coach import strategies
from scorekeeper.coach.cases import steps
from scorekeeper.coach.chances import after_turn
from scorekeeper.coach.position import Position
from scorekeeper.coach.solver import SIZES, Array, Solution, Stakes, reach
from scorekeeper.rules import turn
from scorekeeper.rules.dice import STEP
from scorekeeper.rules.house import Rules

TIE_BREAK = 1e-13  # a step's worth, so that a game which is as good as decided is played for points
LOST = -1e-9  # the worth of banking a total that has lost
HEAD_STARTS = np.array([0, 3, 7, 14, 28, 56, 112, 224])  # steps; those between are interpolated


def for_points(rules: Rules, total: int, zeros: int, floor: int) -> Stakes:
    """The turn's points, less any wipe or penalty."""
    opening, failed, later = (fine for _, fine in _zeros_after(rules, total, zeros, "zero"))
    room = turn.room(rules, total)
    return Stakes(
        lambda banked: banked * STEP,
        lambda risked: -np.where(risked, later, np.where(_all_dice(rules), opening, failed)),
        wipe=-max(total, 0),
        floor=steps(floor),
        room=None if room is None else room // STEP,
    )


def for_lead(floor: int) -> Stakes:
    """The chance of banking at least so many points."""
    return Stakes(np.ones_like, win=1, floor=steps(floor))


def _all_dice(rules: Rules) -> Array:
    """By dice and column: is it a throw of them all?"""
    return np.asarray(np.arange(SIZES) == rules.dice)[:, None]


def _zeros_after(
    rules: Rules, total: int, zeros: int, outcome: turn.Outcome
) -> list[tuple[int, int]]:
    """The count of zeros and the penalty, for each throw at which a turn may end so.

    Those are a first throw of all the dice, a first throw of fewer, and a later throw.
    """
    after_a_score, _ = turn.count_zeros(zeros, "scored", rules, first=True)
    at_first = turn.count_zeros(zeros, outcome, rules, first=True)
    later = turn.count_zeros(after_a_score, outcome, rules, first=False)
    return [
        (count, turn.zero_penalty(rules, total, third=third, opening=opening))
        for (count, third), opening in ((at_first, True), (at_first, False), (later, False))
    ]


@lru_cache(maxsize=2)
def _head_starts(rules: Rules) -> Array:
    """By steps and dice: the steps by which an offer beats a fresh turn, on average."""
    plain = replace(rules, last_die_bonus=False, last_die_tries=1)  # an offer is no last die
    stakes = Stakes(lambda banked: banked, floor=strategies.floor(rules))
    worth = Solution(plain, stakes, min(reach(plain), strategies.SPAN), rough=True).throw[..., 0]
    gains: Array = (worth - worth[0, rules.dice]).clip(0)
    gains[:, 0] = 0
    return gains


def _with_offer(
    after: Position, offer: turn.Offer | None, worth: Callable[[Position, Array], Array]
) -> Callable[[Array], Array]:
    """Stakes from a `worth` by steps at risk. An offer counts as the next player's head start."""
    taker, *others = after.scores
    if not (offer and others and turn.may_take(offer, after.rules, taker.opened)):
        return lambda rows: worth(after, rows.ravel())[:, None, None]
    nearest = min(after.least_to_go, 1)  # a head start alone does not finish, or take the lead

    def ahead(head_start: int) -> Position:
        score = taker._replace(to_go=max(taker.to_go - head_start, nearest))
        return replace(after, scores=(score, *others))

    def offered(rows: Array) -> Array:
        risked = rows.ravel()
        known = np.array([worth(ahead(each), risked) for each in HEAD_STARTS])
        gains = _head_starts(after.rules).take(risked, axis=0, mode="clip")
        place = np.interp(gains, HEAD_STARTS, np.arange(len(known))).clip(max=len(known) - 1.001)
        low, row = place.astype(int), np.arange(len(risked))[:, None]
        below, above = known[low, row], known[low + 1, row]
        found: Array = below + (place - low) * (above - below)
        return found[..., None]

    return offered


def for_winning(position: Position, floor: int) -> Stakes:
    """For the first place. Alone, it is for the fewest turns."""
    rules, (to_go, opened, zeros) = position.rules, position.scores[0]
    last_round, total = position.least_to_go <= 0, (steps(rules.target) - to_go) * STEP

    def bank(after: Position, banked: Array) -> Array:
        chance = after_turn(after, to_go - banked, True, np.array(0))
        return np.where(last_round & (chance == 0), LOST, chance + TIE_BREAK * banked)

    def zero(after: Position, risked: Array, opening: bool) -> Array:
        counts, fines = np.array(_zeros_after(rules, total, zeros, "zero")).T
        all_dice, fewer, later = after_turn(after, to_go + fines // STEP, opened, counts)
        chance: Array = np.where(risked, later, all_dice if opening else fewer)
        return chance

    def zeros_by_dice(rows: Array) -> Array:
        steal = turn.offer_after_zero(1, 0, rules)
        worth = _with_offer(passed, steal, partial(zero, opening=True))(rows)
        if not rules.nothing_costs:
            return worth
        fewer = _with_offer(passed, steal, partial(zero, opening=False))(rows)
        return np.where(_all_dice(rules), worth, fewer)

    def wipe(after: Position) -> float:
        count, _ = _zeros_after(rules, total, zeros, "wipe")[-1]
        start = np.array(max(to_go, steps(rules.target)))
        return float(after_turn(after, start, opened, np.array(count)))

    passed = position.passed()
    take_over = turn.Offer(1, 0, "take_over") if rules.take_over else None
    return Stakes(
        _with_offer(passed, take_over, bank),
        zeros_by_dice,
        wipe=wipe(passed) if rules.four_twos_wipe else 0,
        win=1 if position.players > 1 else 0,
        floor=steps(floor),
        room=None if turn.room(rules, 0) is None else to_go,
    )
