"""Records a table as the tracker would keep it, with the truth about hands and dice."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.render.room import ROOMS, Room
from vision.tracker.motion import Motion
from vision.tracker.scene import IN_PLACE
from vision.tracker.segmenter import DIE, KINDS, in_cells, scaled, squared_distances

RADII = {"cup": 1.5, "touch": 0.7}  # of a spot on the maps, in die widths. A die's is 0.45.


class TrueDie(NamedTuple):
    place: Array
    face: int
    state: str  # "lying", "rolling", "held" or "raised"
    way: str  # in which it came: one of the history net's, or "knocked"


class Frame(NamedTuple):
    """Places are in the picture's pixels."""

    time: float
    picture: Array
    hands: Array  # from 0 to 255
    dice: dict[int, TrueDie]
    spots: list[tuple[str, Array]]  # of cups, and of fingers that touch the table


@dataclass
class Lying:
    """One die in one place. Its times are numbers of shots."""

    place: Array  # in the pixels of a shot
    way: str
    came: int
    went: int | None = None
    struck: bool = False  # it went because it was knocked away


@dataclass
class Take:
    """One table's shots: the thumbnails that `Motion` keeps, as the segmenter sees them."""

    shots: list[Array] = field(default_factory=list)  # as JPEG, which also adds a stream's flaws
    times: list[float] = field(default_factory=list)
    maps: list[Array] = field(default_factory=list)  # the true ones, from 0 to 255
    dice: list[Lying] = field(default_factory=list)


def _true_maps(frame: Frame, hands: Array, zoom: float) -> Array:
    maps = {kind: np.zeros(hands.shape) for kind in KINDS} | {"hand": hands}
    dice = frame.dice.values()
    knocked = [
        ("knocked", die.place) for die in dice if (die.state, die.way) == ("rolling", "knocked")
    ]
    for kind, place in (*frame.spots, *knocked, *((die.state, die.place) for die in dice)):
        away = squared_distances(hands.shape, place * zoom) / RADII.get(kind, 0.45) ** 2
        in_sight = 255 - hands if kind in ("lying", "rolling", "knocked") else 255
        maps[kind] = np.maximum(maps[kind], np.exp(-away / 2) * in_sight)
    return np.array(list(maps.values()), np.uint8)


def _frames_used(rng: Rng) -> Iterator[bool]:
    """A slow camera gives every other frame, and a slow computer loses some in a row."""
    halved, losing = rng.random() < 0.08, rng.random() < 0.25
    while True:
        yield from [True, *[False] * halved] * rng.integers(3, 14)
        yield from [False] * losing * rng.integers(1, 6)


def record(frames: Iterator[Frame], die_size: float, rng: Rng) -> Take:
    """In any room, and with the size of the dice a little misjudged."""
    mix = rng.choice(ROOMS, rng.choice([0, 0, 0, 1, 2]), replace=False)
    room, take = Room(mix, int(rng.integers(2**30))), Take()
    zoom = DIE / die_size / rng.uniform(0.85, 1.25)  # from a frame's pixels to a shot's
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(90, 99))]
    motion: Motion | None = None
    lying: dict[int, tuple[TrueDie, Lying]] = {}
    for frame, used in zip(frames, _frames_used(rng), strict=False):
        now, time = len(take.shots), frame.time
        for number, (old, each) in list(lying.items()):
            new = frame.dice.get(number)
            moved = math.dist(new.place, old.place) / die_size if new else math.inf
            if not new or moved > IN_PLACE or new.face != old.face:
                each.went, each.struck = now, bool(new and new.way == "knocked")
                del lying[number]
        for number, die in frame.dice.items():
            in_view = (die.place > 0).all() and (die.place < frame.picture.shape[1::-1]).all()
            if number not in lying and die.state in ("lying", "raised") and in_view:
                lying[number] = die, Lying(die.place * zoom, die.way, now)
                take.dice.append(lying[number][1])
        if not motion:
            motion = Motion(room.film(frame.picture, time), time)
        elif used:
            motion.add(room.film(frame.picture, time), time)
        if motion.kept[-1][0] == time:
            thumbnail = motion.now.thumbnail
            width = DIE / zoom * len(thumbnail) / len(frame.picture)
            hands = scaled(cv2.resize(frame.hands, thumbnail.shape[1::-1]), width)
            take.shots.append(cv2.imencode(".jpg", scaled(thumbnail, width), quality)[1])
            take.times.append(time)
            take.maps.append(_true_maps(frame, in_cells(hands), zoom))
    return take
