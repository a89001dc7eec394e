"""A small net that maps hands, cups and dice, by their looks and by what was there before."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.reader.nets import load
from vision.reading import Array
from vision.tracker.motion import LEVELS

MODELS = Path(__file__).parent / "models"
DIE = 6  # pixels across a die, in the pictures that the net is shown
CELL = 4  # of those pixels to a cell of its maps
AGES = (0, 1, 3, 10, 35, 95)  # of the thumbnails that it is shown
# Its maps: of arms with all that they hold, fingers on the table, cups, and dice in each state.
KINDS = ("hand", "touch", "cup", "lying", "rolling", "knocked", "held", "raised")
HAND = KINDS.index("hand")
# Two planes of `net_input` are passed on as maps: what has changed in 1 and in 10 thumbnails.
CHANGES = tuple(2 + AGES.index(age) for age in (1, 10))
_HOW_MUCH = np.tanh(np.arange(256, dtype=np.float32) / 30)


def scaled(thumbnail: Array, die_width: float) -> Array:
    """So that a die is `DIE` pixels wide, with the edges drawn out to a multiple of 16."""
    width, height = (max(1, round(side * DIE / die_width)) for side in thumbnail.shape[1::-1])
    small = cv2.resize(thumbnail, (width, height), interpolation=cv2.INTER_LINEAR_EXACT)
    return cv2.copyMakeBorder(small, 0, -height % 16, 0, -width % 16, cv2.BORDER_REPLICATE)


def in_cells(plane: Array) -> Array:
    return cv2.resize(plane, None, None, 1 / CELL, 1 / CELL, cv2.INTER_AREA)


def squared_distances(shape: tuple[int, ...], place: Array) -> Array:
    """In die widths, from a place in the net's picture to each cell of a map of this shape."""
    rows, columns = (CELL * (np.arange(side) + 0.5) for side in shape)
    squares: Array = ((rows[:, None] - place[1]) ** 2 + (columns - place[0]) ** 2) / DIE**2
    return squares


def levels(picture: Array) -> Array:
    """The logarithms of its three colours, as planes."""
    return np.array(cv2.split(cv2.LUT(picture, LEVELS)))


def net_input(logs: Sequence[Array]) -> Array:
    """The newest `levels`, and how each older one differs: in all, in hue, and by being darker."""
    now = logs[0]
    gaps = np.array(logs[1:], np.int16) - now
    most, least = gaps.max(1), gaps.min(1)
    amounts = np.concatenate([now, np.maximum(most, -least), 2 * (most - least), -most])
    planes = amounts.clip(0, 255).astype(np.uint8)
    seen = cv2.LUT(planes.reshape(len(planes), -1), _HOW_MUCH).reshape(planes.shape)
    seen[:3] = now / np.float32(128) - 1
    return seen


class Segmenter:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net = load(MODELS / "segmenter.onnx")

    def maps(self, past: Sequence[Array]) -> Array:
        """Of the newest of these `levels`: the chance of each of the `KINDS`, and `CHANGES`."""
        seen = net_input([past[min(age, len(past) - 1)] for age in AGES])
        self._net.setInput(seen[None])
        chances = 1 / (1 + np.exp(-self._net.forward()[0].clip(-9, 9)))
        return np.array([*chances, *(in_cells(seen[each]) for each in CHANGES)])
