"""What the referee is told: where dice lie and how they came there, but not which die is which."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal

from scorekeeper.errors import Malformed
from scorekeeper.rules.dice import FACES, Dice
from scorekeeper.schema import Real, Text, Whole
from scorekeeper.wording import say

SURE = 0.99  # the chance of a face, above which no reading can add to it

Trouble = Literal["cocked", "cut off", "covered", "unclear"]
Chance = Annotated[float, Real(0, 1)]
Seconds = Annotated[float, Real(-1e12, 1e12)]


@dataclass(frozen=True)
class Came:
    """The chance of each way in which a die may have come to its place."""

    rolled: Chance = 0.0
    cup: Chance = 0.0  # from under an upturned one
    put: Chance = 0.0  # pushed or set down, or there all along
    knocked: Chance = 0.0  # a part of `rolled`: it lay elsewhere, and was struck
    raised: Chance = 0.0  # it lies on a hand

    @property
    def thrown(self) -> float:
        return self.rolled + self.cup


@dataclass(frozen=True)
class Placing:
    """A die in one place. Once it has been moved or thrown, it is another placing."""

    id: Annotated[int, Whole(0, 2**62)]
    chances: tuple[Chance, ...]  # of the six faces
    came: Came | None = None  # given once, in the first sighting that has it
    state: Literal["lying", "hidden", "gone"] = "lying"
    struck: Chance = 0.0  # that it was knocked away, if it is out of sight
    real: Chance = 1.0  # that it is a die at all
    doubt: Trouble | None = None
    where: Annotated[str, Text("[a-z_]{0,24}", "input.code")] = ""  # such as top_left
    at_edge: bool = False  # of the picture or the play area

    def __post_init__(self) -> None:
        if len(self.chances) != len(FACES):
            raise Malformed(say("recording.six_chances"))

    @cached_property
    def face(self) -> int:
        return self.chances.index(max(self.chances)) + 1

    @cached_property
    def looks(self) -> tuple[int, Trouble | None, float]:
        """A reading that leaves this as it was is no news."""
        return self.face, self.doubt, min(max(self.chances), SURE)

    @property
    def is_raised(self) -> bool:
        return bool(self.came and self.came.raised > 0.5)

    @property
    def is_on_the_table(self) -> bool:
        """By the camera alone: it is a die, and not one that has just been seen on a hand."""
        return self.real > 0.5 and not self.is_raised

    @cached_property
    def again(self) -> "Placing":
        """As later sightings have it."""
        return replace(self, came=None) if self.came else self


def certainly(face: int) -> tuple[float, ...]:
    return tuple(float(each == face) for each in FACES)


def faces_of(placings: Iterable[Placing]) -> Dice:
    return tuple(sorted(each.face for each in placings))


@dataclass(frozen=True)
class Sighting:
    """The table at one moment. A placing that it leaves out has gone."""

    time: Seconds
    placings: tuple[Placing, ...]
    side: Annotated[float, Real(-360, 360)] | None = None  # of the throwing arm, in degrees
    cover: Chance = 0.0  # the share of the table on which a hand may be hiding new dice
    moving: bool = False  # a hand is at work, or a die is still on its way
    idle: Seconds = 0.0  # for which nothing has changed
    lost: Chance = 0.0  # that a die of the last throw rolled out of view
    picture: Annotated[bytes | None, lambda *_: None] = field(default=None, repr=False)

    @cached_property
    def lying(self) -> dict[int, Placing]:
        return {each.id: each for each in self.placings if each.state == "lying"}

    @cached_property
    def hidden(self) -> frozenset[int]:
        return frozenset(each.id for each in self.placings if each.state == "hidden")

    @cached_property
    def struck(self) -> dict[int, float]:
        return {each.id: each.struck for each in self.placings if each.struck}

    @cached_property
    def new(self) -> tuple[Placing, ...]:
        return tuple(each for each in self.lying.values() if each.came)

    @cached_property
    def thrown(self) -> tuple[Placing, ...]:
        """The new dice that, by the camera alone, were probably thrown."""
        return tuple(each for each in self.new if each.came and each.came.thrown > 0.5)

    def has_gone(self, placing: int) -> bool:
        return placing not in self.lying and placing not in self.hidden

    def was_struck(self, placing: int) -> bool:
        return self.struck.get(placing, 0) > 0.5

    def taken(self, placings: Iterable[Placing]) -> list[Placing]:
        """Those that are out of sight, and were not knocked away."""
        return [p for p in placings if p.id not in self.lying and not self.was_struck(p.id)]

    def again(self) -> "Sighting":
        """The same table, with nothing new on it."""
        return replace(self, placings=tuple(each.again for each in self.placings))

    def then(self, later: "Sighting") -> "Sighting":
        """The two as one sighting, with the latest readings and the time of the last new die.

        A die that has gone out of sight meanwhile still counts, unless a new one may be that die.
        """
        placings = {p.id: replace(p, state="gone") for p in self.placings if p.struck}
        placings |= {each.id: each for each in later.placings}
        for old in self.lying.values():
            may_have_moved = later.has_gone(old.id) or old.doubt  # a tumbling die looks cocked
            replaced = later.was_struck(old.id) or (later.new and may_have_moved)
            covered = later.cover and old.id in later.hidden and not old.is_raised
            if old.id not in later.lying and (old.is_on_the_table or covered) and not replaced:
                placings[old.id] = old
        came = {each.id: each.came for each in self.placings}
        return replace(
            later,
            time=later.time if later.new else self.time,
            placings=tuple(replace(p, came=came.get(p.id, p.came)) for p in placings.values()),
            side=later.side if self.side is None else self.side,
            cover=later.cover if later.new else min(self.cover, later.cover),
            lost=later.lost if later.new else max(self.lost, later.lost),
        )
