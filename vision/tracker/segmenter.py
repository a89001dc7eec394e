"""A small net that marks hands, sleeves and cups, by their looks and by what was there before."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.reader.nets import load
from vision.reading import Array
from vision.tracker.motion import at_the_edge, changes, levels

MODELS = Path(__file__).parent / "models"
DIE = 6  # pixels across a die, in the pictures that the net is shown
CELL = 4  # of those pixels to a cell of its mask
AGES = (0, 2, 10, 25, 55, 99)  # of the thumbnails that it is shown
PALM = 8  # squares of a die's width. Anything less that no arm holds is a heap of rolling dice.
LONGEST_ROLL = 16  # thumbnails
ONE_ARM = 0.75  # the length of the mean of directions; two arms from two sides give less


def scaled(thumbnail: Array, die_width: float) -> Array:
    """So that a die is `DIE` pixels wide, with the edges drawn out to a multiple of 16."""
    width, height = (max(1, round(side * DIE / die_width)) for side in thumbnail.shape[1::-1])
    small = cv2.resize(thumbnail, (width, height), interpolation=cv2.INTER_LINEAR_EXACT)
    return cv2.copyMakeBorder(small, 0, -height % 16, 0, -width % 16, cv2.BORDER_REPLICATE)


def net_input(pictures: Sequence[Array]) -> Array:
    """The newest picture's colours, and how each older one differs from it."""
    logs = levels(pictures)
    return np.concatenate([logs[0] / np.float32(128) - 1, *changes(logs[1:], logs[:1])])


class Segmenter:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net = load(MODELS / "segmenter.onnx")

    def hands(self, past: Sequence[Array], die_width: float) -> Array:
        """A mask for the first of these thumbnails, which go back in time."""
        pictures = [scaled(past[min(age, len(past) - 1)], die_width) for age in AGES]
        self._net.setInput(net_input(pictures)[None])
        cells, pitch = self._net.forward()[0, 0], CELL * die_width / DIE
        rows, columns = (math.ceil(side / pitch) for side in past[0].shape[:2])
        mask = cv2.resize(cells[:rows, :columns], past[0].shape[1::-1]) > 0
        _, patches, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        is_hand = stats[:, cv2.CC_STAT_AREA] > PALM * die_width**2
        is_hand[at_the_edge(patches)] = True
        hands: Array = is_hand[patches] & mask
        return hands

    def side(self, past: Sequence[Array], landed: int, die_width: float) -> float | None:
        """Where the arm came from that threw the dice that `landed` at that age.

        It is in degrees clockwise from the picture's right.
        """
        border = round(die_width)
        for age in range(landed + 2, min(landed + LONGEST_ROLL, len(past))):
            others = past[0], past[min(age + 10, len(past) - 1)]
            crossing = changes(levels(others), levels([past[age]]))[0].max(0) > 0.5
            crossing[border:-border, border:-border] = False
            if crossing.sum() < 2 * border**2:
                continue
            down, right = np.nonzero(crossing & self.hands(past[age:], die_width))
            angles = np.arctan2(down - len(crossing) / 2, right - len(crossing.T) / 2)
            if len(angles) > border**2:
                mean = np.exp(1j * angles).mean()
                return float(np.angle(mean, deg=True)) if abs(mean) > ONE_ARM else None
        return None
