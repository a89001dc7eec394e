"""A placing: a die lay at this place, from one reading until another. Which die, it cannot say."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vision.area import PlayArea
from vision.reading import Array, Die, Flaw, Reading
from vision.tracker.template import Template

State = Literal["lying", "hidden", "gone"]
COVERED = 0.05  # the say of a reading of a die that is partly covered
SURELY = 0.99  # a chance
SETTLING = 0.6  # seconds after it came, in which a die may yet slide, or topple onto another face
BRIEFLY = 3.0  # seconds in which a die can hardly have been taken and thrown again
TURNED = 3.0  # die widths from its place, at which fingers that turn a die may leave it
TOGETHER = 1.5  # seconds within which the dice of one throw come to rest


def realness(die: Die) -> float:
    """The reader's chance that it is a die at all."""
    return min(die.confidence / max(die.chances), 1)


class Placing:
    """`die` has the latest place, and the chances of all its readings until one was sure."""

    def __init__(
        self, number: int, die: Die, came: dict[str, float], frame: Array, time: float
    ) -> None:
        self.id, self.die, self.since = number, die, time
        self.came = came  # the chance of each way in which it may have come
        self.forget()
        self.show(time)
        self.read(die, frame, time)

    def forget(self) -> None:
        """All its readings so far."""
        self._sums: Array = np.zeros(7)  # of each face's chance, and of the chance of a die
        self._doubts: Counter[Flaw | None] = Counter()

    def read(self, die: Die, frame: Array, time: float) -> None:
        """One clear reading outweighs many that are blurred or in a shadow."""
        if self.state == "hidden" and die.doubt == "covered" and die.face != self.die.face:
            return  # too little shows to tell which die it is
        if not self.is_sure(time):  # a later look may catch it as fingers tip it
            say = (COVERED if die.doubt == "covered" else 1) / (1.03 - die.confidence) ** 2
            self._sums = self._sums + say * np.array([*die.chances, realness(die)])
            self._doubts[die.doubt] += say  # type: ignore[assignment]
        *chances, self.real = (self._sums / self._sums[:6].sum()).clip(0, 1).tolist()
        self.die = replace(
            die,
            face=int(np.argmax(chances)) + 1,
            confidence=self.real * max(chances),
            doubt=self._doubts.most_common(1)[0][0],
            chances=tuple(chances),
        )
        # A finger that came to rest on the die would stand for it when it has gone.
        if time == self.since or die.doubt != "covered":
            self.template = Template(frame, die)
        self.show(time)

    def is_sure(self, time: float) -> bool:
        return time - self.since > SETTLING and self.die.confidence > SURELY and not self.die.doubt

    def is_just_thrown(self, time: float) -> bool:
        return time - self.since < BRIEFLY and self.thrown > 0.5

    def show(self, time: float) -> None:
        self.state: State = "lying"
        self.until = time
        self.struck = 0.0  # the chance that it was knocked away, once it is out of sight

    @property
    def thrown(self) -> float:
        return self.came["rolled"] + self.came["cup"]


@dataclass(frozen=True)
class Rest:
    """What a reading has shown. Its placings are copies, which later frames do not change."""

    time: float
    frame: Array
    area: PlayArea
    placings: tuple[Placing, ...]
    side: float | None  # that the arm came from: degrees clockwise from the picture's right
    cover: float  # the share of the play area in which a hand may be hiding new dice
    lost: float  # the chance that a die of the last throw rolled out of view
    moving: bool  # a hand is at work, or a die is still on its way
    began: float  # the stream, or its part since a gap
    idle: float = 0  # seconds for which nothing has changed

    @property
    def new(self) -> list[Placing]:
        return [each for each in self.placings if each.since == self.time]

    @property
    def last_group(self) -> list[Placing]:
        """The dice in sight that came last: a throw, or else some that were not on the table."""
        lying = [each for each in self.placings if each.state == "lying" and each.real > 0.5]
        away = [each.die for each in self.placings if each.state != "lying" and each.real > 0.5]

        def is_fresh(each: Placing) -> bool:
            moved = (die.face == each.die.face or die.distance(each.die) < TURNED for die in away)
            return each.thrown > 0.5 or not (each.came["raised"] > 0.5 or any(moved))

        times = [each.since for each in lying if each.since > self.began and is_fresh(each)]
        first = min((time for time in times if time > max(times) - TOGETHER), default=math.inf)
        return [each for each in lying if first <= each.since < first + TOGETHER]


def as_reading(placings: list[Placing]) -> Reading:
    ordered = sorted(placings, key=lambda each: (each.die.face, each.die.x))
    dice = tuple(each.die for each in ordered if each.real > 0.5)
    return Reading(dice, tuple(each.die for each in ordered if each.real <= 0.5))
