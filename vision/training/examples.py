"""Cuts the examples for the tracker's two nets from footage, as slow or shaky cameras give it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.tracker import arrival, segmenter
from vision.tracker.segmenter import CELL, DIE
from vision.training.footage import Take

SIDE = 80  # pixels across an example for the segmenter


def _decoded(shot: Array) -> Array:
    return np.asarray(cv2.imdecode(shot, cv2.IMREAD_COLOR))


def _with_gaps(shots: Sequence[Array], rng: Rng) -> list[Array]:
    """A slow camera gives every other frame, and a slow computer loses some in a row."""
    kept = list(shots[:: 2 if rng.random() < 0.12 else 1])
    if rng.random() < 0.25:
        first = rng.integers(2, 16)
        del kept[first : first + rng.integers(1, 5)]
    return kept


def _after_a_jolt(now: Array, rng: Rng) -> list[Array]:
    """The table's past, if the camera has just begun, perhaps in the dark, or has been knocked."""
    dark = (now * rng.uniform(0, 0.5)).astype(np.uint8)
    before = (now, dark, np.roll(now, rng.integers(-8, 9, 2), (0, 1)))[rng.integers(3)]
    return [*[now] * rng.integers(1, 5), before]


def clips(take: Take, rng: Rng) -> Iterator[tuple[Array, int]]:
    """A few of each die as it comes, with the number of its way."""
    shots = [_decoded(shot) for shot in take.shots]

    def clip(thumbnails: Sequence[Array], place: Array) -> Array:
        x, y = place + rng.normal(0, 0.4, 2)
        spot = x, y, DIE * rng.uniform(0.93, 1.07)
        last = arrival.last_shown(thumbnails, *spot)
        return arrival.clip(thumbnails, last, *spot, rng.uniform(0, 360))

    for die in take.dice:
        column, row = (die.place // CELL).astype(int)
        if die.shown is None or not (
            0 <= row < len(take.hands[0]) and 0 <= column < len(take.hands[0].T)
        ):
            continue
        lying = range(die.shown, die.went or len(shots))
        in_sight = [n for n in lying if die.way == "raised" or take.hands[n][row, column] < 100]
        if not in_sight:
            continue
        for _ in range(2 if die.way in ("put", "cup") else 1):
            now = in_sight[min(rng.geometric(0.22), len(in_sight)) - 1]
            past, way = _with_gaps(shots[now::-1], rng), die.way
            if way != "raised" and rng.random() < 0.02:
                past, way = _after_a_jolt(shots[now], rng), "put"
            yield clip(past, die.place), arrival.WAYS.index(way)


def varied(clip: Array, rng: Rng) -> Array:
    """The net's input for a clip that is mirrored, in other light, and at times recoloured."""
    light = (np.arange(256) - 128) * rng.uniform(0.6, 1.3) + rng.normal(128, 25)
    rows = cv2.LUT(clip.reshape(len(clip), -1), light.clip(0, 255).astype(np.uint8))
    clip = rows.reshape(clip.shape)[:, rng.permutation(3) if rng.random() < 0.25 else np.s_[:]]
    clip = clip.swapaxes(2, 3) if rng.random() < 0.5 else clip
    return arrival.net_input(np.ascontiguousarray(clip[:, :, :: rng.choice([1, -1])]))


def hands(take: Take, rng: Rng) -> tuple[Array, Array]:
    """The segmenter's input for a part of one shot, and the truth."""
    now = rng.integers(len(take.shots))
    ages = np.array(segmenter.AGES) * rng.uniform(0.6, 1.6)
    pictures = [_decoded(take.shots[max(now - round(age), 0)]) for age in ages]
    if rng.random() < 0.04:
        jolt = _after_a_jolt(pictures[0], rng)[-1]
        pictures[rng.integers(1, len(pictures)) :] = [jolt] * len(pictures)
    top, left = rng.integers(np.subtract(pictures[0].shape[:2], SIDE).clip(0) // CELL + 1)
    colours = rng.permutation(3) if rng.random() < 0.25 else np.arange(3)  # not skin alone
    parts = [_cut(each, left * CELL, top * CELL, SIDE)[..., colours] for each in pictures]
    truth = _cut(take.hands[now], left, top, SIDE // CELL) / np.float32(255)
    return segmenter.net_input(parts[: len(ages)]), truth[None]


def _cut(picture: Array, left: int, top: int, side: int) -> Array:
    """A square of it, mirrored at the edges if it is too small."""
    part = picture[top : top + side, left : left + side]
    return cv2.copyMakeBorder(
        part, 0, side - len(part), 0, side - part.shape[1], cv2.BORDER_REFLECT
    )
