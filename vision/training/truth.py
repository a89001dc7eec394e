"""The truth about simulated dice, as the watcher is to tell it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.tracker.scene import IN_PLACE
from vision.tracker.watcher import WAYS

PLACES = 24  # that the net is asked about in each shot
LATELY = 2.5  # seconds. A die that has been in sight for longer counts as put there.
THROWN = ("rolled", "cup")


class TrueDie(NamedTuple):
    place: Array
    face: int
    state: str  # "lying", "rolling", "held" or "raised"
    way: str  # one of the `WAYS`


class Frame(NamedTuple):
    """Places are in the picture's pixels."""

    time: float
    picture: Array
    hands: Array  # from 0 to 255
    dice: dict[int, TrueDie]
    spots: list[tuple[str, Array]]  # of cups, and of fingers that touch the table
    side: float  # of whoever is playing, in radians


@dataclass
class Lying:
    """One die in one place, with the times at which it first showed, and went."""

    die: TrueDie
    showed: float = math.inf
    went: float = math.inf
    struck: bool = False  # it went because it was knocked away


class Truth:
    """Follows the dice from frame to frame. Those that lie in the first count as put there."""

    def __init__(self, die_size: float, start: float) -> None:
        self._size, self._start, self._side = die_size, start, 0.0
        self._lying: dict[int, Lying] = {}
        self._gone: list[Lying] = []
        self._in_view: dict[int, Array] = {}  # where each die was in the frame before
        self._lost: dict[int, tuple[Array, float]] = {}  # where and when it rolled out

    def follow(self, frame: Frame) -> None:
        self._frame, time = frame, frame.time
        for number, each in list(self._lying.items()):
            new = frame.dice.get(number)
            moved = math.dist(new.place, each.die.place) / self._size if new else math.inf
            if not new or moved > IN_PLACE or new.face != each.die.face:
                each.went, each.struck = time, bool(new and new.way == "knocked")
                self._gone.insert(0, self._lying.pop(number))
        self._gone = [each for each in self._gone if each.went > time - 2 * LATELY]
        for number, die in frame.dice.items():
            if number not in self._lying and die.way in THROWN:
                self._side = frame.side
            if number not in self._lying and die.state == "lying":
                first = die._replace(way="put") if time == self._start else die
                self._lying[number] = Lying(first)
        for each in self._lying.values():
            if each.showed > time and self._shows(each.die):
                each.showed = time

        in_view = {n: die.place for n, die in frame.dice.items() if self._is_in_view(die)}
        for number in (self._in_view.keys() - in_view.keys()) & frame.dice.keys():
            if frame.dice[number].state == "rolling":
                self._lost[number] = self._in_view[number], time
        away = frame.dice.keys() - in_view.keys()
        self._lost = {n: at for n, at in self._lost.items() if n in away and at[1] > time - LATELY}
        self._in_view = in_view

    def _is_in_view(self, die: TrueDie) -> bool:
        margins = np.minimum(die.place, self._frame.hands.shape[::-1] - die.place)
        return bool(margins.min() > 0.25 * self._size)

    def _shows(self, die: TrueDie) -> bool:
        (x, y), reach = die.place, 0.25 * self._size
        face = self._frame.hands[int(y - reach) : int(y + reach), int(x - reach) : int(x + reach)]
        return self._is_in_view(die) and face.mean() < 64

    def _asked(self, number: int, die: TrueDie) -> tuple[int, float]:
        """Its way, and how much that matters: most when it has just come into sight."""
        if number not in self._lying:
            return WAYS.index(die.way), {"raised": 1, "rolling": 0.3, "held": 0.05}[die.state]
        each = self._lying[number]
        shown = self._frame.time - each.showed
        weight = 1 if 0 <= shown < 0.6 else 0.15 * (abs(shown - LATELY) > 0.5)
        return WAYS.index("put" if shown > LATELY else each.die.way), weight

    def places(self, rng: Rng) -> Array:
        """Rows as in a `Take`: where the dice are, where some were, and anywhere else."""
        frame, size, gone = self._frame, self._size, self._gone[: PLACES // 2]
        dice = [(*die.place, *self._asked(number, die)) for number, die in frame.dice.items()]
        bare = [(*each.die.place, len(WAYS), 0.15) for each in gone]
        anywhere = rng.random((PLACES, 4)) * [*frame.hands.shape[::-1], 0, 0]
        rows = np.array([*dice, *bare, *anywhere + [0, 0, len(WAYS), 0.05]][:PLACES])
        at, ways, weights = rows[:, :2], rows[:, 2], rows[:, 3]

        def near(others: Array | list[Array], widths: float) -> Array:
            gaps = np.linalg.norm(at[:, None] - np.reshape(others, (-1, 2)), axis=2)
            return np.any(gaps < widths * size, axis=1)

        weights[len(dice) :] *= ~near(at[: len(dice)], 0.7)[len(dice) :]
        weights *= np.all((at > 0) & (at < frame.hands.shape[::-1]), axis=1)
        struck = near([each.die.place for each in gone if each.struck], 0.5)
        return np.column_stack([at + rng.normal(0, size / 14, at.shape), ways, struck, weights])

    def spots(self) -> list[tuple[str, Array]]:
        """For the maps. A die that is lost is marked where it left the view."""
        frame = self._frame
        spots = [*frame.spots, *(("lost", place) for place, _ in self._lost.values())]
        for number, die in frame.dice.items():
            each = self._lying.get(number)
            spots.append((die.state, die.place))
            if (die.state, die.way) == ("rolling", "knocked"):
                spots.append(("knocked", die.place))
            unseen = each.showed > frame.time and each.die.way in THROWN if each else False
            hidden = unseen or (die.state == "rolling" and not self._shows(die))
            if hidden and self._is_in_view(die):
                spots.append(("covered", die.place))
        return spots

    def throw(self) -> list[float]:
        """Is a die lost; and the direction to the thrower, which is 0 once the throw is over."""
        time, rolling = self._frame.time, (d.state == "rolling" for d in self._frame.dice.values())
        thrown = (each for each in self._lying.values() if each.die.way in THROWN)
        recent = any(rolling) or any(time - each.showed < 1 for each in thrown)
        side = recent * math.cos(self._side), recent * math.sin(self._side)
        return [bool(self._lost), *side]
