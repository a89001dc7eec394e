"""Records a table as the tracker would keep it, with the truth about hands and dice."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.render.room import ROOMS, Room
from vision.tracker.motion import Motion
from vision.tracker.watcher import CELL, DIE, FIRST_PAUSE, scaled
from vision.training.truth import Frame, Truth

CANVAS = 112, 144  # pixels down and across, within which every shot fits
# What the net also learns to map, though nobody asks: it then learns the rest sooner.
KINDS = ("hand", "touch", "cup", "lying", "rolling", "knocked", "held", "raised", "covered", "lost")
# Of a spot on those maps, in die widths. A die's is 0.45.
RADII = {"cup": 1.5, "covered": 1, "lost": 1, "touch": 0.7}


class Take(NamedTuple):
    """One table's shots: the thumbnails that `Motion` keeps, as the watcher sees them."""

    shots: Array
    pauses: Array  # in seconds, before each
    maps: Array  # of the `KINDS`, from 0 to 255
    places: Array  # each one's x, y, way, whether it was struck, and its weight in the loss
    throws: Array  # the truth for the last three of the watcher's maps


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
        before, shift = shift, rng.normal(0, reach, 2)
        yield from np.linspace(before, shift, rng.integers(2, 12))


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
    shots, last = [], first.time - FIRST_PAUSE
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
