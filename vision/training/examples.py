"""Cuts the examples for the tracker's two nets from footage."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.tracker import segmenter
from vision.tracker.history import STEPS, WAYS, Past
from vision.tracker.segmenter import CELL, DIE, KINDS, Segmenter, levels
from vision.training.footage import Lying, Take

SIDE = 80  # pixels across an example for the segmenter
RESTARTS = 0.03  # the share of examples in which the camera began after the die had come
LATELY = 2.5  # seconds. A die that has been in sight for longer counts as put there.


def _decoded(shot: Array) -> Array:
    return np.asarray(cv2.imdecode(shot, cv2.IMREAD_COLOR))


def _before_a_jolt(now: Array, rng: Rng) -> Array:
    """The table, if the camera has just begun, perhaps in the dark, or has been knocked."""
    dark = (now * rng.uniform(0, 0.5)).astype(np.uint8)
    return (now, dark, np.roll(now, rng.integers(-8, 9, 2), (0, 1)))[rng.integers(3)]


def _cut(picture: Array, left: int, top: int, side: int) -> Array:
    """A square of it, mirrored at the edges if it is too small."""
    part = picture[top : top + side, left : left + side]
    margins = 0, side - len(part), 0, side - part.shape[1]
    return cv2.copyMakeBorder(part, *margins, cv2.BORDER_REFLECT)


def maps(take: Take, rng: Rng) -> tuple[Array, Array]:
    """The segmenter's input for a part of one shot, and the truth."""
    now = rng.integers(len(take.shots))
    if rng.random() < 0.3 and (rolled := [d for d in take.dice if d.way in ("rolled", "knocked")]):
        landed = rolled[rng.integers(len(rolled))].came
        now = np.clip(landed - rng.integers(7), 0, len(take.shots) - 1)
    ages = np.array(segmenter.AGES) * rng.uniform(0.6, 1.4)
    pictures = [_decoded(take.shots[max(now - round(age), 0)]) for age in ages]
    if rng.random() < 0.04:
        pictures[rng.integers(1, len(ages)) :] = [_before_a_jolt(pictures[0], rng)] * len(ages)
    top, left = rng.integers(np.subtract(pictures[0].shape[:2], SIDE).clip(0) // CELL + 1)
    colours = rng.permutation(3) if rng.random() < 0.25 else np.s_[:]  # not skin alone
    parts = [_cut(each, left * CELL, top * CELL, SIDE)[..., colours] for each in pictures]
    truth = _cut(take.maps[now].transpose(1, 2, 0), left, top, SIDE // CELL).transpose(2, 0, 1)
    return segmenter.net_input([*map(levels, parts[: len(ages)])]), truth / np.float32(255)


def _moments(take: Take, die: Lying, rng: Rng) -> Iterator[int]:
    """Shots at which the tracker may ask about this die's place: in sight, hidden and gone."""
    lying = range(die.came, die.went or len(take.shots))
    shown = [n for n in range(max(lying.start - 1, 0), lying.stop) if _shows(take, die, n)]
    for wait in (0.45, 0.2, 0.03) if shown else ():
        yield shown[min(rng.geometric(wait), len(shown)) - 1]
    if hidden := [n for n in lying if shown and n > shown[0] and n not in shown]:
        yield rng.choice(hidden)
    for wait in (0.25, 0.06, *[0.15] * 2 * die.struck) if die.went else ():
        yield min(lying.stop + rng.geometric(wait), len(take.shots)) - 1


def _shows(take: Take, die: Lying, now: int) -> bool:
    maps = take.maps[now][KINDS.index("lying") :]
    column, row = (min(max(int(die.place[n] / CELL), 0), maps.shape[2 - n] - 1) for n in (0, 1))
    return bool(maps[:, row, column].max() > 90)


def _way(take: Take, near: list[Lying], now: int) -> int:
    """In which the die came that is at a place now, if any is."""
    for die in reversed(near):
        if die.came - 1 <= now < (die.went or len(take.shots)):
            shown = next((n for n in range(die.came, now) if _shows(take, die, n)), now)
            is_old = take.times[now] - take.times[shown] > LATELY and die.way != "raised"
            return WAYS.index("put" if is_old else die.way.replace("knocked", "rolled"))
    return len(WAYS)


def traces(take: Take, net: Segmenter, rng: Rng) -> Iterator[tuple[Array, Array]]:
    """The history net's input for places where dice come and go, and the truth."""
    shots, times = [levels(_decoded(shot)) for shot in take.shots], [*take.times, take.times[-1]]
    seen = np.array([net.maps(shots[now::-1]) for now in range(len(shots))])
    for die in (each for each in take.dice if each.way != "raised" or rng.random() < 0.3):
        near = [each for each in take.dice if math.dist(each.place, die.place) < DIE / 2]
        for now in _moments(take, die, rng):
            first, way = max(now - STEPS + 1, 0), _way(take, near, now)
            struck = any(each.struck and first < (each.went or 0) <= now for each in near)
            if die.came < now < (die.went or 0) and rng.random() < RESTARTS:
                first, way, struck = int(rng.integers(die.came, now)) + 1, WAYS.index("put"), False
            kept = np.s_[now : first - 1 if first else None : -1]
            time = times[now] + rng.random() ** 3 * (times[now + 1] - times[now])
            past = Past(time - np.array(times[kept]), shots[kept], seen[kept])
            place = die.place + rng.normal(0, 0.5, 2)
            yield past.traces(place).astype(np.float16), np.array([way, struck])
