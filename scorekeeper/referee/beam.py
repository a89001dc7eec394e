"""The beam: the few likeliest hypotheses about the latest play. The table goes by the first."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import NamedTuple

from scorekeeper.game.moves import Explanation
from scorekeeper.game.play import apply
from scorekeeper.game.state import Game
from scorekeeper.referee import costs
from scorekeeper.referee.seats import Seats
from scorekeeper.referee.sighting import Placing, Sighting
from scorekeeper.referee.whereabouts import Whereabouts

PLAYED = 30  # candidates that are played out after each sighting or press


class Evidence(NamedTuple):
    """A sighting, and what is known about it that is the same for every hypothesis."""

    sighting: Sighting
    before: Sighting
    pressed: bool  # as they rolled
    steady: float  # the chance that people keep to their seats
    forgetful: bool  # a press has been forgotten in this game
    snatched: bool  # the new dice were taken up again before the hand had ever left


class Unfinished(NamedTuple):
    """A throw that waits for a die."""

    placings: tuple[Placing, ...]
    size: int  # that it will have if another die comes; if it lacks dice, the least
    roll_cost: float = 0  # what the camera's doubt that its dice rolled has cost so far
    side: float | None = None
    cover: float = 0  # the least since they came
    lost: float = 0  # the chance that a die rolled out of the picture
    retried: bool = False  # a die of it has been thrown again
    paid: float = 0  # the part of its hypothesis's cost that is worked out anew with each sighting
    trouble: float = 0  # what it will cost for good, if another die does come

    @property
    def lacks_dice(self) -> bool:
        return len(self.placings) < self.size


@dataclass(frozen=True)
class Hypothesis:
    game: Game
    whereabouts: Whereabouts
    cost: float = 0
    explanations: tuple[Explanation, ...] = ()  # one for each move that may still be revised
    throw: int | None = None  # the id of the last throw that the camera saw
    seats: Seats = field(default_factory=Seats)
    unfinished: Unfinished | None = None
    landed: float = -inf  # when it, or the unfinished one, came to rest

    @cached_property
    def score(self) -> Hashable:
        """All that the players would notice. Hypotheses with the same score need no mark."""
        game = self.game
        keeps = tuple((keep.next, keep.points) for keep in game.keeps)
        turn = (len(game.turns), game.current, game.turn_points, game.offer, keeps)
        return game.players, game.winner, turn

    @cached_property
    def future(self) -> Hashable:
        """All that later play can tell apart."""
        game = self.game
        players = tuple(turn.player.id for turn in game.all_turns)
        turn = (game.current, game.next_sizes, game.can_bank)
        throw = self.unfinished
        waiting = throw and (throw.size, *(each.id for each in throw.placings))
        return players, turn, self.whereabouts.dice, waiting

    def unknown(self, sighting: Sighting) -> list[Placing]:
        """The placings in sight that it has yet to account for."""
        waiting = {each.id for each in self.unfinished.placings} if self.unfinished else set()
        ids = sighting.lying.keys() - self.whereabouts.known - waiting
        return [sighting.lying[each] for each in sorted(ids)]

    def parts_from(self, other: "Hypothesis") -> int | None:
        """The place of the first move that the two explain differently."""
        pairs = enumerate(zip(self.explanations, other.explanations, strict=True))
        return next((n for n, (a, b) in pairs if a is not b and a.steps != b.steps), None)


Beam = tuple[Hypothesis, ...]


class Candidate(NamedTuple):
    """One way in which a hypothesis might go on. Most are dropped before they are played."""

    parent: Hypothesis
    explanation: Explanation
    cost: float  # on top of its parent's
    changes: Mapping[str, object]  # to the fields of its parent, other than the game

    @property
    def total(self) -> float:
        return self.parent.cost + self.cost

    def played(self, move_id: int) -> Hypothesis:
        game = self.parent.game
        for step in self.explanation.steps:
            game = apply(game, step, move_id)
        explanations = (*self.parent.explanations, self.explanation)
        changes = {"game": game, "cost": self.total, "explanations": explanations, **self.changes}
        if self.explanation.dice:
            changes["throw"] = move_id
        return replace(self.parent, **changes)  # type: ignore[arg-type]


Explain = Callable[[Beam], list[Candidate]]  # lists the explanations of one sighting or press


def takes_real_dice(game: Game) -> bool:
    return game.winner is None and not game.player.computer


def advance(candidates: list[Candidate], move_id: int) -> Beam:
    """Play out the cheapest candidates. Each close hypothesis goes on, so that its mark does."""
    candidates = sorted(candidates, key=lambda each: each.total)
    least, played, parents = candidates[0].total, list[Hypothesis](), set[int]()
    for each in candidates:
        is_heir = each.total < least + costs.VERY_CLEAR and id(each.parent) not in parents
        if is_heir or (each.total < least + costs.BEAM and len(played) < PLAYED):
            played.append(each.played(move_id))
            parents.add(id(each.parent))
    return ranked(played, lambda each: (each.future, each.score))


def ranked(hypotheses: Iterable[Hypothesis], key: Callable[[Hypothesis], Hashable] = id) -> Beam:
    """The cheapest hypothesis for each key, the best first, with costs counted from the best's."""
    cheapest: dict[Hashable, Hypothesis] = {}
    for each in sorted(hypotheses, key=lambda each: each.cost):
        cheapest.setdefault(key(each), each)
    least = min(each.cost for each in cheapest.values())
    return tuple(replace(h, cost=h.cost - least) if least else h for h in cheapest.values())
