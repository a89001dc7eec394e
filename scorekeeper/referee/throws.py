"""Lists the explanations of one sighting: no throw, a throw, or a throw that is not finished."""

from collections.abc import Iterator, Sequence
from math import inf

from scorekeeper.game.moves import Explanation
from scorekeeper.referee import costs, faces, groups, turns
from scorekeeper.referee.beam import (
    Beam,
    Candidate,
    Evidence,
    Hypothesis,
    Unfinished,
    takes_real_dice,
)
from scorekeeper.referee.groups import Group
from scorekeeper.referee.sighting import Placing
from scorekeeper.referee.whereabouts import Aside, Die

TIE = 0.01  # the cost that keeps a throw in the place in the log that it already has
LUCK = 2.5  # the most that faces and seats are expected to take off a cost


def explain(beam: Beam, evidence: Evidence) -> list[Candidate]:
    """Every way in which the hypotheses might go on, but for those that would be dropped."""
    candidates, limit = [], inf
    for hypothesis in beam:
        search = _Search(hypothesis, evidence, limit - hypothesis.cost)
        for each in search.candidates():
            candidates.append(each)
            limit = min(limit, each.total + costs.BEAM)
            search.budget = limit - hypothesis.cost
    return candidates


class _Search:
    """One hypothesis and one sighting. Whatever costs more than `budget` is passed over."""

    def __init__(self, hypothesis: Hypothesis, evidence: Evidence, budget: float) -> None:
        self.hypothesis, self.evidence, self.budget = hypothesis, evidence, budget
        self.game, self.sighting = hypothesis.game, evidence.sighting
        self.waiting = waiting = hypothesis.unfinished
        self.side = waiting.side if waiting and waiting.side is not None else self.sighting.side
        self.pause = self.sighting.time - hypothesis.landed
        self.soon = self.pause < groups.SOON
        self._throwers: dict[int, list[turns.Thrower]] = {}

    def throwers(self, size: int) -> list[turns.Thrower]:
        if size not in self._throwers:
            found = turns.throwers(self.hypothesis, self.evidence, self.side, size)
            self._throwers[size] = list(found)
        return self._throwers[size]

    def candidates(self) -> Iterator[Candidate]:
        hypothesis, evidence, waiting = self.hypothesis, self.evidence, self.waiting
        unknown = hypothesis.unknown(self.sighting)
        reread = faces.reread(hypothesis.whereabouts, evidence.before, self.sighting)
        for split in groups.splits(self.sighting.new, bool(waiting)):
            if split.estimate - LUCK - (waiting.paid if waiting else 0) > self.budget:
                break
            group = groups.group_of(split, unknown, hypothesis, evidence)
            group = group._replace(cost=group.cost + reread)
            if waiting:
                for each in groups.joined(waiting, group, self.sighting, self.pause):
                    yield from self._throws(each)
            elif not group.placings:
                changes = {"whereabouts": group.others}
                yield Candidate(hypothesis, Explanation(group.why), group.cost, changes)
            elif takes_real_dice(self.game):
                haste = costs.TOO_SOON * self.soon + costs.SNATCHED * evidence.snatched
                yield from self._throws(group._replace(cost=group.cost + haste))
            if group.placings:
                yield from self._stray(group)

    def _stray(self, group: Group) -> Iterator[Candidate]:
        """The dice rolled, but were no throw of the game."""
        game, count = self.game, len(group.placings)
        if game.winner is not None:
            why, cost = "after_the_end", costs.AFTER_THE_END
        elif not game.all_turns and count < game.rules.dice - 1 and not self.waiting:
            why, cost = "roll_off", costs.ROLL_OFF * count**2
        elif count == 1 and not self.waiting and group.others.may_drop_one(game, self.sighting):
            why, cost = "fumble", costs.FUMBLE
        else:
            why, cost = "stray", costs.STRAY
        if group.cost + cost < self.budget:
            others = group.others.placed(group.placings, game, self.sighting, ["tidied"])[0]
            yield Candidate(
                self.hypothesis, Explanation(why), group.cost + cost, {"whereabouts": others}
            )

    def _throws(self, group: Group) -> list[Candidate]:
        """What these dice may be: a whole throw, or one that waits for a die."""
        waiting, count = self.waiting, len(group.placings)
        cover, lost = self.sighting.cover, self.sighting.lost
        retried = bool(waiting and (waiting.retried or (group.has_new and not self.soon)))
        retried &= not all(each.came for each in group.placings)  # that is a fresh throw
        least_size = max(count, waiting.size if waiting else 0)
        largest = waiting.size if waiting and not waiting.lacks_dice else self.game.rules.dice
        if waiting and not group.has_new:
            # A hand that comes later hides none of them.
            cover, lost = min(cover, waiting.cover), waiting.lost
            if [p.looks for p in group.placings] == [p.looks for p in waiting.placings]:
                trouble = _trouble(group.placings, waiting.size, cover, lost, retried)
                paid = waiting.paid - waiting.trouble + trouble
                throw = waiting._replace(cover=cover, paid=paid, trouble=trouble)
                return [self._waiting(group, throw, "no_throw")]
        placings = tuple(each.again for each in group.placings)
        throw = Unfinished(placings, count, group.roll_cost, self.side, cover, lost, retried)
        whole, waits = [], dict[str, Unfinished]()
        for size in range(least_size, largest + 1):
            why = "again" if size == count else "fetch"
            trouble = _trouble(placings, size, cover, lost, retried)
            missing = trouble if size > count else 0
            least = group.cost + missing
            for thrower in self.throwers(size) if least - LUCK < self.budget else ():
                if least + thrower.cost > self.budget:
                    continue
                aside = group.others.aside(thrower.game, size, self.sighting)
                paid = thrower.cost + aside.cost + trouble
                if why not in waits or paid < waits[why].paid:
                    waits[why] = throw._replace(size=size, paid=paid, trouble=trouble)
                extra = missing if group.has_new else missing + TIE
                left = self.budget - least - thrower.cost - aside.cost
                guesses = (each for each in faces.guesses(placings, size) if each.cost < left)
                whole += [self._whole(group, each, thrower, aside, extra) for each in guesses]
        return whole + [
            self._waiting(group, each, why if group.has_new else "no_throw")
            for why, each in waits.items()
        ]

    def _landed(self, group: Group) -> float:
        return self.sighting.time if group.has_new else self.hypothesis.landed

    def _waiting(self, group: Group, throw: Unfinished, why: str) -> Candidate:
        changes = {"unfinished": throw, "whereabouts": group.others, "landed": self._landed(group)}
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
            "landed": self._landed(group),
        }
        cost = group.cost + guess.cost + thrower.cost + aside.cost + extra
        return Candidate(self.hypothesis, taken, cost, changes)


def _trouble(
    placings: Sequence[Placing], size: int, cover: float, lost: float, retried: bool
) -> float:
    """The cost that these dice are not yet the whole of a throw of this size."""
    eased = costs.RETRY if retried else 0
    if len(placings) == size:
        return min(costs.AGAIN - eased, *map(faces.thrown_again, placings))
    more = costs.MORE_LOST * (size - len(placings) - 1)
    out_of_view = min(costs.LOST - eased, costs.of(lost)) + more
    return min(out_of_view, costs.HIDDEN + costs.of(cover) + more / 2)
