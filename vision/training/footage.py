"""Records a table as the tracker would keep it, with the truth about hands and dice."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.render.room import ROOMS, Room
from vision.tracker.motion import Motion
from vision.tracker.scene import IN_PLACE
from vision.tracker.watcher import CELL, DIE, WAYS, scaled

CANVAS = 112, 144  # pixels down and across, within which every shot fits
# What the net also learns to map, though nobody asks: it then learns the rest sooner.
KINDS = ("hand", "touch", "cup", "lying", "rolling", "knocked", "held", "raised", "covered", "lost")
RADII = {
    "cup": 1.5,
    "covered": 1,
    "lost": 1,
    "touch": 0.7,
}  # of a spot on those maps, in die widths. A die's is 0.45.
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


class Take(NamedTuple):
    """One table's shots: the thumbnails that `Motion` keeps, as the watcher sees them."""

    shots: Array
    pauses: Array  # in seconds, before each
    maps: Array  # of the `KINDS`, from 0 to 255
    places: Array  # each one's x, y, way, whether it was struck, and its weight in the loss
    throws: Array  # the truth for the last three of the watcher's maps


@dataclass
class Lying:
    """One die in one place, with the times at which it came, first showed and went."""

    die: TrueDie
    came: float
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
                self._lying[number] = Lying(first, time)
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
        """Where the dice are, where some were, and anywhere."""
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


def _true_maps(
    frame: Frame, truth: Truth, zoom: float, shift: Array, shape: tuple[int, ...]
) -> Array:
    rows, columns = (-(-side // CELL) for side in shape)
    warp = np.column_stack([np.eye(2), shift]) * zoom
    hands = cv2.warpAffine(frame.hands, warp, (columns * CELL, rows * CELL))
    hands = cv2.resize(hands, (columns, rows), interpolation=cv2.INTER_AREA)
    maps = {kind: np.zeros(hands.shape) for kind in KINDS} | {"hand": hands}
    down, across = CELL * (np.arange(rows)[:, None] + 0.5), CELL * (np.arange(columns) + 0.5)
    for kind, place in truth.spots():
        x, y = (place + shift) * zoom
        away = ((down - y) ** 2 + (across - x) ** 2) / (DIE * RADII.get(kind, 0.45)) ** 2
        in_sight = 255 - hands if kind in ("lying", "rolling", "knocked") else 255
        maps[kind] = np.maximum(maps[kind], np.exp(-away / 2) * in_sight)
    return np.array(list(maps.values()), np.uint8)


def _frames_used(rng: Rng) -> Iterator[bool]:
    """A slow camera gives every other frame, and a slow computer loses some in a row."""
    halved, losing = rng.random() < 0.08, rng.random() < 0.25
    while True:
        yield from [True, *[False] * halved] * rng.integers(3, 14)
        yield from [False] * losing * rng.integers(1, 6)


def _shifts(rng: Rng) -> Iterator[Array]:
    """In die widths. At some tables the tray is pushed, or the camera is knocked."""
    shift, reach = np.zeros(2), rng.uniform(0.2, 1) * (rng.random() < 0.15)
    while True:
        yield from [shift] * rng.integers(10, 120)
        yield from np.linspace(shift, shift := rng.normal(0, reach, 2), rng.integers(2, 12))


def record(frames: Iterator[Frame], die_size: float, rng: Rng) -> Take:
    """In any room, from any moment on, and with the size of the dice a little misjudged."""
    mix = rng.choice(ROOMS, rng.choice([0, 0, 0, 1, 2, 3]), replace=False)
    room = Room(mix, int(rng.integers(2**30)))
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 99))]  # for a stream's flaws
    first = next(frames := islice(frames, int(rng.integers(40)) * (rng.random() < 0.33), None))
    size = first.hands.shape[::-1]
    zoom = min(DIE / die_size / rng.uniform(0.85, 1.25), CANVAS[1] / size[0])  # frame to shot
    truth, motion = Truth(die_size, first.time), Motion(room.film(first.picture, 0), first.time)
    truth.follow(first)
    shots, last = [], first.time - 9
    for frame, used, widths in zip(frames, _frames_used(rng), _shifts(rng), strict=False):
        truth.follow(frame)
        picture, shift = frame.picture, widths * die_size
        if shift.any():
            picture = cv2.getRectSubPix(picture, size, ((np.array(size) - 1) / 2 - shift).tolist())
        if used:
            motion.add(room.film(picture, frame.time), frame.time)
        if motion.kept[-1][0] > last:
            jpeg = cv2.imencode(".jpg", motion.now.thumbnail, quality)[1]
            thumbnail = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
            shot = scaled(thumbnail, DIE / zoom * len(thumbnail) / len(picture))
            places = truth.places(rng)
            places[:, :2] = (places[:, :2] + shift) * zoom
            maps = _true_maps(frame, truth, zoom, shift, shot.shape[1:])
            shots.append((shot, frame.time - last, maps, places, truth.throw()))
            last = frame.time
    return Take(*map(np.array, zip(*shots, strict=True)))
