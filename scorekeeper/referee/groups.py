"""Which of the dice on the table make up a throw: some of the new ones, and any that waited."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import exp
from typing import NamedTuple

from scorekeeper.referee import costs, faces
from scorekeeper.referee.beam import Evidence, Hypothesis, Unfinished
from scorekeeper.referee.sighting import Placing, Sighting
from scorekeeper.referee.whereabouts import NOWHERE, Whereabouts

MOST_NEW = 8  # placings of one sighting, among which the thrown ones are looked for
SPLITS = 16  # ways to part them that are tried, besides the likeliest for each number of dice
SOON = 1.3  # seconds after one throw has come to rest, within which another hardly can
SETTLING = 0.6  # seconds in which a die that seemed to have stopped often rolls on
HANDLED = ("tidied", "raised")


class Group(NamedTuple):
    """Dice that may make up a throw, or a part of one. It may have none."""

    placings: tuple[Placing, ...]
    cost: float
    others: Whereabouts  # with the new placings that are not in the group
    why: str  # the boldest assumption about those
    knocked: int | None  # the face of the one of those that was knocked
    roll_cost: float  # the part of the cost that is for the camera's doubt that they rolled

    @property
    def has_new(self) -> bool:
        return any(each.came for each in self.placings)


class Split(NamedTuple):
    estimate: float  # of its whole cost, by the camera alone
    thrown: tuple[Placing, ...]
    cost: float  # that those are dice, and were thrown
    roll_cost: float  # the part of that which is for their having been thrown


def _choices(dice: Sequence[Placing]) -> Iterator[tuple[Placing, ...]]:
    return (each for count in range(len(dice) + 1) for each in combinations(dice, count))


@lru_cache(8)
def splits(new: tuple[Placing, ...], joining: bool) -> list[Split]:
    """The likeliest choices of the ones that were thrown, the best first."""
    thrown, not_thrown = {}, {}
    for each in new:
        came = each.came
        assert came
        # A die that joins a throw may have been fetched, or be one of its own that was knocked.
        other_ways = came.put * exp(-costs.FETCHED) if joining else -came.knocked
        thrown[each.id] = costs.of(came.thrown + other_ways)
        not_thrown[each.id] = costs.of(1 + came.knocked - came.thrown * each.real)
    dice, found = sorted(new, key=lambda each: -each.real)[:MOST_NEW], []
    for chosen in _choices(dice):
        ids = {each.id for each in chosen}
        roll_cost = min(costs.together([thrown[each] for each in ids]), costs.UNSEEN_ROLL)
        cost = roll_cost + sum(costs.of(each.real) for each in chosen)
        others = costs.together([not_thrown[each] for each in not_thrown.keys() - ids])
        found.append(Split(cost + others, chosen, cost, roll_cost))
    found.sort(key=lambda each: each.estimate)
    best = {len(each.thrown): each for each in reversed(found)}
    return [each for n, each in enumerate(found) if n < SPLITS or each is best[len(each.thrown)]]


def group_of(
    split: Split, unknown: Sequence[Placing], hypothesis: Hypothesis, evidence: Evidence
) -> Group:
    """`unknown` are the placings in sight that the hypothesis has yet to account for."""
    ids, mid_throw = {each.id for each in split.thrown}, bool(split.thrown or hypothesis.unfinished)
    waiting = hypothesis.unfinished.placings if hypothesis.unfinished else ()
    thrown = len(ids) + sum(each.id in evidence.sighting.lying for each in waiting)
    rest = [each for each in unknown if each.id not in ids]
    whys = [*HANDLED, "phantom"] + ["knock"] * (mid_throw or evidence.sighting.moving)
    others, cost, why = hypothesis.whereabouts.placed(
        rest, hypothesis.game, evidence.sighting, whys, thrown
    )
    cost += split.cost + (costs.INTERRUPTED if mid_throw and why in HANDLED else 0)
    knocked = rest[0].face if why == "knock" and len(rest) == 1 else None
    return Group(split.thrown, cost, others, why, knocked, split.roll_cost)


def joined(waiting: Unfinished, new: Group, sighting: Sighting, pause: float) -> Iterator[Group]:
    """The dice that have left a throw that waits were thrown again, or else still count."""
    trouble, fixed = waiting.trouble, -waiting.paid
    if pause < SOON:  # it is one roll, however many sightings show its dice
        toppled = 0 if waiting.lacks_dice else costs.TOPPLED * max(pause - SETTLING, 0)
        trouble = min(trouble, costs.LATE + toppled)
        fixed -= max(waiting.roll_cost + new.roll_cost - costs.UNSEEN_ROLL, 0)
        new = new._replace(roll_cost=min(waiting.roll_cost + new.roll_cost, costs.UNSEEN_ROLL))
    fixed += trouble if new.placings else 0
    placings = [sighting.lying.get(each.id, each) for each in waiting.placings]
    lying = [each for each in placings if each.id in sighting.lying or not new.placings]
    away = [each for each in placings if each not in lying]
    sound = [each for each in sighting.taken(away) if not faces.is_amiss(each)]
    gone = [each for each in away if sighting.has_gone(each.id) and each.id != NOWHERE]
    # The trouble pays for one die that is thrown again, unless the doubtful one still lies there.
    paid_for = not any(map(faces.is_amiss, lying))
    # The likeliest to be thrown again come first. Among equals, each choice is tried.
    rank = {each: (each in sound, each not in gone, not each.at_edge) for each in away}
    ranks = sorted(rank[each] for each in away)
    for stay in _choices(away):
        if sorted(rank[each] for each in stay) != ranks[len(away) - len(stay) :]:
            continue
        needless = len(sound) - sum(each in sound for each in stay)
        cost = costs.MORE_AGAIN * max(needless - paid_for, 0)
        if stay:
            none_amiss = len(away) - len(stay) == needless
            lifted = none_amiss and any(each in gone for each in stay)
            cost += costs.LIFTED_EARLY if lifted else costs.STILL_HIDDEN
        elif not lying and needless < waiting.size:
            cost = costs.ALL_AGAIN if needless else 0
        yield new._replace(placings=(*lying, *stay, *new.placings), cost=new.cost + fixed + cost)
