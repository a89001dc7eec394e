"""Looks back from one reading over the last seconds: at hands, and how dice came and went."""

import math
from collections.abc import Sequence
from statistics import median_high

from vision.reading import Array, Die
from vision.tracker.arrival import Arrivals, clip, last_shown
from vision.tracker.motion import Motion
from vision.tracker.placing import Placing
from vision.tracker.segmenter import Segmenter

FLIGHT = 8  # thumbnails from when dice leave the hand until most have stopped
LONG_AGO = 30  # thumbnails
STRIKES = 0.7  # seconds before most have stopped, from which they can knock a die away
BLOW, UNSEEN_BLOW = 0.9, 0.15  # the chance of one, if a die goes then: in the open, or under a hand
REACH = 2.5  # die widths from a hand, beyond which it cannot have put a die down
UNSEEN_ROLL = 0.45  # the chance of a roll that no frame shows, if a die has come with no hand near
PLAINLY = 0.95  # a chance of a roll that no hand overrules
IN_THE_FINGERS = 0.99  # that it was only turned, if it shows where one lay and is still held


class Review:
    """An age is a number of thumbnails before the reading's."""

    def __init__(
        self, motion: Motion, die_size: float, segmenter: Segmenter, arrivals: Arrivals
    ) -> None:
        self._times, self._past = motion.past()
        self._segmenter, self._arrivals = segmenter, arrivals
        self._zoom = motion.now.thumbnail.shape[1] / motion.now.grey.shape[1]
        self._width = die_size * self._zoom
        self._ages: dict[Die, int] = {}
        self._hands: dict[int, Array] = {}

    def _spot(self, die: Die) -> tuple[float, float, float]:
        return die.x * self._zoom, die.y * self._zoom, self._width

    def _age(self, die: Die) -> int:
        """At which it came to rest, or into sight."""
        if die not in self._ages:
            self._ages[die] = last_shown(self._past, *self._spot(die))
        return self._ages[die]

    def hands(self, age: int) -> Array:
        if age not in self._hands:
            self._hands[age] = self._segmenter.hands(self._past[age:], self._width)
        return self._hands[age]

    def hides(self, die: Die, age: int = 0, reach: float = 0.8) -> bool:
        """Is a hand over any part of it, or within that `reach` in die widths?"""
        x, y, width = self._spot(die)
        left, top, right, bottom = (
            max(round(at + way * reach * width), 0) for way in (-1, 1) for at in (x, y)
        )
        return bool(self.hands(age)[top:bottom, left:right].any())

    def was_there_before(self, die: Die) -> bool:
        """Did its place look the same long ago, as the corner of a tray or a print does?"""
        olds = self._past[:LONG_AGO:-LONG_AGO] or self._past[-1:]
        return any(last_shown([self._past[0], old], *self._spot(die)) for old in olds)

    def came_at(self, die: Die) -> float:
        return self._times[self._age(die)]

    def came(self, die: Die, unseen: Sequence[Die] = ()) -> dict[str, float]:
        """What the net says, checked against where the hands were. `unseen` dice have just gone."""
        age = self._age(die)
        came = self._arrivals.came(clip(self._past, age, *self._spot(die)))
        ages = range(age + 1, min(age + 4, len(self._past)), 2)
        rolled = 0.0  # the chance that is moved from its having been put there
        if came["put"] > 0.5 and ages and not any(self.hides(die, each, REACH) for each in ages):
            rolled = came["put"] * UNSEEN_ROLL
        elif came["rolled"] < PLAINLY and any(die.distance(each) < REACH for each in unseen):
            rolled = -came["rolled"] * IN_THE_FINGERS * all(self.hides(die, n) for n in (0, *ages))
        return came | {"put": came["put"] - rolled, "rolled": came["rolled"] + rolled}

    def side(self, thrown: Sequence[Die]) -> float | None:
        return self._segmenter.side(self._past, median_high(map(self._age, thrown)), self._width)

    def struck(self, old: Placing, thrown: Sequence[Die]) -> float:
        """The chance that these dice knocked it away, by when and how it was last seen."""
        if old.state == "lying" or old.came["raised"] > 0.2:
            return 0
        landed = median_high(map(self._age, thrown))
        if old.went <= self._times[min(landed + FLIGHT, len(self._times) - 1)]:
            return 0
        seen = min(sum(time > old.until for time in self._times), len(self._times) - 1)
        left = max(seen - last_shown(self._past[seen::-1], *self._spot(old.die)) - 1, 0)
        early = min(self._times[landed] - STRIKES - self._times[left], 3)
        under_a_hand = self.hides(old.die, max(left - 1, 0))
        return (UNSEEN_BLOW if under_a_hand else BLOW) / (1 + math.exp(early / 0.1))
