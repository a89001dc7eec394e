"""Where each player reaches from, and how steadily. It is evidence of whose throw it is.

A *likelihood* here says how many times likelier some sides are than if arms came from anywhere.
"""

from cmath import phase, rect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import degrees, log, prod, radians
from statistics import NormalDist

from scorekeeper.game.state import Game

NEAR = 20  # degrees from a seat, within which every side is as likely as any other
BEYOND = NormalDist(0, 13)  # by how much more a side may differ
APART = 45  # degrees from a side, beyond which another is taken to be from another place
ELSEWHERE = 0.02  # the chance that a side is misread, or that a turn is thrown from another place
REMEMBERED = 5  # turns of each player
NEVER_CERTAIN = 0.002  # so that a table can settle down, or stop being steady


def _apart(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def _mean(sides: Sequence[float]) -> float:
    return degrees(phase(sum(rect(1, radians(side)) for side in sides)))


def _likelihood(side: float, place: float) -> float:
    peak = BEYOND.pdf(0)
    density = BEYOND.pdf(max(_apart(side, place) - NEAR, 0)) / (1 + 2 * NEAR * peak)
    return (1 - ELSEWHERE) * 360 * density + ELSEWHERE


AT_THE_SEAT = log(_likelihood(0, 0))  # the most that one side can take off a cost


@lru_cache(64)
def _usual(sides: Sequence[float]) -> float | None:
    """The middle of the cluster that holds most of them, so that an odd one does not move it."""
    clusters = ([other for other in sides if _apart(side, other) < APART] for side in sides)
    largest = max(clusters, key=len, default=[])
    return _mean(largest) if 2 * len(largest) > len(sides) else None


@dataclass(frozen=True)
class Seats:
    steady: float = 0.55  # the chance that people at this table keep to their seats
    earlier: Mapping[int, tuple[float, ...]] = field(default_factory=dict)  # a side for each turn
    player: int | None = None  # whose turn the camera saw last
    sides: tuple[float, ...] = ()  # of that turn's throws

    @classmethod
    def of(cls, game: Game, sides: Mapping[int, float | None]) -> "Seats":
        """What a game shows, given the sides of its throws by their ids."""
        seats = cls()
        for turn in game.all_turns:
            seen = tuple(side for t in turn.throws if (side := sides.get(t.id)) is not None)
            seats = replace(seats.between_turns, player=turn.player.id, sides=seen)
        return seats

    def throwing(self, player: int, side: float | None, opens: bool) -> "Seats":
        """After one more throw."""
        seats = replace(self.between_turns, player=player) if opens else self
        return seats if side is None else replace(seats, sides=(*seats.sides, side))

    def cost(self, steady: float) -> float:
        """Of the sides of the last turn. It is below 0 if they fit, and 0 where nobody is steady.

        An arm that stays put for a turn is weighed by `steady`, which is the same for every
        hypothesis, because it says nothing about whose seat that is.
        """
        at_the_seat = log(self.steady * self._for_steady + 1 - self.steady)
        return -at_the_seat - steady * log(max(self._from_one_place, 1))

    def other_than(self, player: int, side: float) -> int | None:
        """The player whose seat this side is nearest to, if that is well away from this one's."""
        usual = {each: _usual(sides) for each, sides in self.between_turns.earlier.items()}
        places = {each: place for each, place in usual.items() if place is not None}
        nearest = min(places, key=lambda each: _apart(side, places[each]), default=None)
        if nearest is None or player not in places:
            return nearest
        return nearest if _apart(places[nearest], places[player]) > 1.5 * NEAR else None

    @cached_property
    def between_turns(self) -> "Seats":
        """With what the last turn has shown."""
        if self.player is None or not self.sides:
            return self
        odds = self.steady / (1 - self.steady) * self._for_steady
        steady = min(max(odds / (1 + odds), NEVER_CERTAIN), 1 - NEVER_CERTAIN)
        own = (*self.earlier.get(self.player, ()), _mean(self.sides))[-REMEMBERED:]
        return Seats(steady, {**self.earlier, self.player: own})

    @cached_property
    def _from_one_place(self) -> float:
        """The likelihood of this turn's sides, if all come from wherever the first did."""
        sides = self.sides
        return prod(_likelihood(sides[n], _mean(sides[:n])) for n in range(1, len(sides)))

    @cached_property
    def _from_the_seat(self) -> float:
        """The likelihood of this turn's sides, if people keep to their seats."""
        if self.player is None or (place := _usual(self.earlier.get(self.player, ()))) is None:
            return self._from_one_place
        own = prod(_likelihood(side, place) for side in self.sides)
        return (1 - ELSEWHERE) * own + ELSEWHERE * self._from_one_place

    @property
    def _for_steady(self) -> float:
        """An arm that merely stays put for a turn is no evidence that people keep their seats."""
        return self._from_the_seat / max(self._from_one_place, 1)
