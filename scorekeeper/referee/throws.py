"""Lists the explanations of one sighting: no throw, a throw, or a throw that is not finished."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import combinations
from math import exp, inf
from typing import NamedTuple

from scorekeeper.game.moves import Explanation
from scorekeeper.referee import costs, faces, turns
from scorekeeper.referee.beam import (
    Beam,
    Candidate,
    Evidence,
    Hypothesis,
    Unfinished,
    takes_real_dice,
)
from scorekeeper.referee.sighting import Placing
from scorekeeper.referee.whereabouts import NOWHERE, THERE_ALL_ALONG, Aside, Die, Whereabouts

MOST_NEW = 8  # placings of one sighting, among which the thrown ones are looked for
TIE = 0.01  # the cost that keeps a throw in the place in the log that it already has
HANDFUL = 3  # dice that show a table to use a cup, if none of them rolled
HANDLED = ("tidied", "raised")
SPLITS = 12  # ways to part them that are tried


class Group(NamedTuple):
    """Dice that may make up a throw, or a part of one."""

    placings: tuple[Placing, ...]
    cost: float
    others: Whereabouts  # with the new placings that are not in the group
    why: str  # the boldest assumption about those
    cup: bool
    knocked: int | None  # the face of the one that was knocked


def explain(beam: Beam, evidence: Evidence) -> list[Candidate]:
    """Every way in which the hypotheses might go on, but for those that are sure to be dropped."""
    candidates: list[Candidate] = []
    for hypothesis in beam:
        limit = min((each.total for each in candidates), default=inf) + costs.BEAM
        candidates += _candidates(hypothesis, evidence, limit - hypothesis.cost)
    return candidates


@lru_cache(8)
def _splits(
    placings: tuple[Placing, ...], cup: bool, joining: bool
) -> list[tuple[tuple[Placing, ...], float]]:
    """The likeliest choices of the ones that were thrown, and what it costs that those were."""
    thrown, not_thrown = {}, {}
    for each in placings:
        came = each.came or THERE_ALL_ALONG
        from_cup = (
            (came.cup + came.put * exp(-costs.UNSEEN_CUP))
            if cup
            else came.cup * exp(-costs.FIRST_CUP)
        )
        fetched = came.put * exp(-costs.FETCHED) if joining else 0
        thrown[each.id] = costs.of(came.rolled + from_cup + fetched)
        not_thrown[each.id] = costs.of(1 + came.knocked - (came.rolled + came.cup) * each.real)
    new = sorted((each for each in placings if each.came), key=lambda each: -each.real)[:MOST_NEW]
    choices = []
    for chosen in (c for count in range(1, len(new) + 1) for c in combinations(new, count)):
        cost = costs.together([thrown[each.id] for each in chosen])
        cost += sum(costs.of(each.real) for each in chosen)
        ids = {each.id for each in chosen}
        others = costs.together([not_thrown[each.id] for each in new if each.id not in ids])
        choices.append((cost + others, chosen, cost))
    likeliest = sorted(choices[:-1], key=lambda each: each[0])[:SPLITS] + choices[-1:]
    return [
        ((), 0.0),
        *((chosen, cost) for _, chosen, cost in sorted(likeliest, key=lambda each: each[0])),
    ]


def _candidates(hypothesis: Hypothesis, evidence: Evidence, budget: float) -> Iterator[Candidate]:
    game, sighting, waiting = hypothesis.game, evidence.sighting, hypothesis.unfinished
    known = hypothesis.whereabouts.known | {
        each.id for each in (waiting.placings if waiting else ())
    }
    unknown = tuple(each for each in sighting.lying.values() if each.id not in known)
    reread = faces.reread(hypothesis.whereabouts, evidence.before, sighting)
    throws = _Throws(hypothesis, evidence)
    for thrown, cost in _splits(unknown, hypothesis.cup, bool(waiting)):
        ways = [*HANDLED, "phantom"] + ["knock"] * bool(thrown or waiting)
        rest = [each for each in unknown if each not in thrown]
        others, placing, why = hypothesis.whereabouts.placed(rest, game, sighting, ways)
        cost += placing + reread + costs.INTERRUPTED * (why in HANDLED and bool(thrown or waiting))
        if thrown and cost >= budget:
            continue
        unseen = sum(each.came.cup - each.came.rolled for each in thrown if each.came) > 0
        cup = hypothesis.cup or (unseen and len(thrown) >= HANDFUL)
        knocked = rest[0].face if why == "knock" and len(rest) == 1 else None
        group = Group(thrown, cost, others, why, cup, knocked)
        found = [_stray(hypothesis, group, evidence)] if thrown else []
        if waiting:
            found += [c for each in _joined(waiting, group, evidence) for c in throws.of(each)]
        elif not thrown:
            found = [Candidate(hypothesis, Explanation(why), cost, {"whereabouts": others})]
        elif takes_real_dice(game):
            found += throws.of(group._replace(cost=cost + costs.TOO_SOON * evidence.soon))
        budget = min([budget, *(each.cost + costs.BEAM for each in found)])
        yield from found


def _stray(hypothesis: Hypothesis, group: Group, evidence: Evidence) -> Candidate:
    """The dice rolled, but were no throw of the game."""
    game, sighting, count = hypothesis.game, evidence.sighting, len(group.placings)
    if game.winner is not None:
        why, cost = "after_the_end", costs.AFTER_THE_END
    elif not game.all_turns and count < game.rules.dice - 1 and not hypothesis.unfinished:
        why, cost = "roll_off", costs.ROLL_OFF * (count - 1)
    elif count == 1 and not hypothesis.unfinished and group.others.may_drop_one(game, sighting):
        why, cost = "fumble", costs.FUMBLE
    else:
        why, cost = "stray", costs.STRAY
    whereabouts = group.others.placed(group.placings, game, sighting, ["tidied"])[0]
    return Candidate(hypothesis, Explanation(why), group.cost + cost, {"whereabouts": whereabouts})


def _joined(waiting: Unfinished, new: Group, evidence: Evidence) -> Iterator[Group]:
    """The dice that have left a throw that waits were thrown again, or else still count."""
    sighting = evidence.sighting
    trouble = min(waiting.trouble, costs.LATE) if evidence.soon else waiting.trouble
    fixed = trouble * bool(new.placings) - waiting.paid
    placings = [sighting.lying.get(each.id, each) for each in waiting.placings]
    lying = [each for each in placings if each.id in sighting.lying]
    taken = [each for each in placings if each not in lying and not sighting.was_struck(each.id)]
    sound = [each for each in taken if not each.doubt]

    def group(old: Sequence[Placing], cost: float) -> Group:
        return new._replace(placings=(*old, *new.placings), cost=new.cost + fixed + cost)

    if not new.placings or lying == placings:
        yield group(placings, 0)
        return
    again = costs.MORE_AGAIN * max(len(sound) - 1, 0)
    if not lying and len(sound) < waiting.size:
        again = costs.ALL_AGAIN * bool(sound)
    yield group(lying, again)
    for kept in {len(each): each for each in (placings, lying + sound) if each != lying}.values():
        gone = any(sighting.has_gone(each.id) and each.id != NOWHERE for each in kept)
        yield group(kept, costs.LIFTED_EARLY if gone else costs.STILL_HIDDEN)


class _Throws:
    """What a group of dice may be to one hypothesis: a whole throw, or one that waits for a die."""

    def __init__(self, hypothesis: Hypothesis, evidence: Evidence) -> None:
        self.hypothesis, self.evidence, self.sighting = hypothesis, evidence, evidence.sighting
        waiting = hypothesis.unfinished
        self.side = waiting.side if waiting and waiting.side is not None else self.sighting.side
        self.throwers = cache(partial(turns.throwers, hypothesis, evidence, self.side))

    def of(self, group: Group) -> list[Candidate]:
        waiting, count, cover = self.hypothesis.unfinished, len(group.placings), self.sighting.cover
        has_new = any(each.came for each in group.placings)
        is_news = has_new or self.evidence.deferred
        sizes = waiting.sizes if waiting else range(self.hypothesis.game.rules.dice + 1)
        if waiting and has_new:
            lacks_dice = len(waiting.placings) < waiting.size
            sizes = range(waiting.size, sizes.stop if lacks_dice else waiting.size + 1)
        elif waiting:
            cover = min(cover, waiting.cover)  # a hand that comes later hides none of them
            touched = any(each.id not in self.sighting.lying for each in group.placings)
            if not is_news and (touched or self.sighting.new):  # only another die can end it now
                return [self._waiting(group, waiting, "no_throw")]
        placings = tuple(replace(each, came=None) for each in group.placings)
        whole, waits = [], dict[str, Unfinished]()
        for size in range(max(count, sizes.start), sizes.stop):
            why, trouble = "again" if size == count else "fetch", _trouble(placings, size, cover)
            for thrower in self.throwers(size):
                aside = group.others.aside(thrower.game, size, self.sighting)
                paid = thrower.cost + aside.cost + trouble
                if why not in waits or paid < waits[why].paid:
                    waits[why] = Unfinished(placings, size, sizes, self.side, cover, paid, trouble)
                extra = trouble * (size > count) + TIE * (not is_news)
                guesses = faces.guesses(placings, size)
                whole += [self._whole(group, each, thrower, aside, extra) for each in guesses]
        if self.evidence.deferring and waits:  # meanwhile it costs what its likeliest outcome would
            outcomes = [c.cost - group.cost for c in whole] + [w.paid for w in waits.values()]
            whole, waits = [], {why: w._replace(paid=min(outcomes)) for why, w in waits.items()}
        return whole + [
            self._waiting(group, each, why if is_news else "no_throw")
            for why, each in waits.items()
        ]

    def _waiting(self, group: Group, throw: Unfinished, why: str) -> Candidate:
        changes = {"unfinished": throw, "whereabouts": group.others, "cup": group.cup}
        return Candidate(self.hypothesis, Explanation(why), group.cost + throw.paid, changes)

    def _whole(
        self, group: Group, guess: faces.Guess, thrower: turns.Thrower, aside: Aside, extra: float
    ) -> Candidate:
        others = {"tidied": "set_down", "knock": "knock", "phantom": "phantom"}.get(group.why)
        why = guess.why or aside.why or others or ("next_player" if thrower.passes else "throw")
        taken = Explanation(why, passes=True)
        if takes_real_dice(thrower.game):
            dice = tuple(sorted(face for _, face in guess.dice))
            face = guess.face if guess.why else group.knocked if why == "knock" else None
            taken = Explanation(why, dice, aside.keep, thrower.passes, False, face, thrower.player)
        thrown = (Die(placing, face, kept=False, moved=False) for placing, face in guess.dice)
        changes = {
            "whereabouts": group.others.after(aside, thrown, self.sighting),
            "seats": thrower.seats,
            "unfinished": None,
            "cup": group.cup,
        }
        cost = group.cost + guess.cost + thrower.cost + aside.cost + extra
        return Candidate(self.hypothesis, taken, cost, changes)


def _trouble(placings: Sequence[Placing], size: int, cover: float) -> float:
    """The cost that these dice are not yet the whole of a throw of this size."""
    if len(placings) == size:
        return min(map(faces.thrown_again, placings))
    more = costs.MORE_LOST * (size - len(placings) - 1)
    return min(costs.LOST + more, costs.HIDDEN + costs.of(cover) + more / 2)
