"""A small net with a memory. It sees each kept thumbnail once, and tells how dice came and went."""

import math
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.reader.nets import TILE, load
from vision.reading import Array, Die
from vision.tracker.motion import LEVELS, Motion

MODELS = Path(__file__).parent / "models"
DIE = 6  # pixels across a die, in the pictures that the net is shown
CELL = 4  # of those pixels to a cell of its maps
AGES = (1, 3, 12, 60)  # of the thumbnails that each is compared with
PLANES = 4 + 3 * len(AGES)  # that `planes` gives
FIRST_PAUSE = 9  # seconds before the first thumbnail, and the most before any other
MEMORY = 32  # numbers for each cell
WAYS = ("rolled", "cup", "put", "raised", "knocked")  # in which a die comes to lie somewhere
# The net's maps, as logarithms of odds. The last two are the direction to the thrower.
MAPS = (*WAYS, "bare", "struck", "hand", "lost", "right", "down")
HAND, LOST = MAPS.index("hand"), MAPS.index("lost")

USUAL_WIDTH = 9.0  # of a die in a thumbnail, until some have been read
OVERRATED = 1.11  # narrower dice count as this much wider, which makes the pictures smaller
MISFIT = 1.11  # the factor by which the width may be wrong, before all is watched again
LEAST_WIDTH = 3.5  # smaller dice would make the maps large and slow
ONE_ARM = 0.5  # the length of the direction to the thrower, which is shorter if it is in doubt


def scaled(thumbnail: Array, die_width: float) -> Array:
    """So that a die is `DIE` pixels wide: the logarithms of its three colours, as planes."""
    width, height = (max(1, round(side * DIE / die_width)) for side in thumbnail.shape[1::-1])
    return np.array(cv2.split(cv2.LUT(cv2.resize(thumbnail, (width, height)), LEVELS)))


def planes(now: Any, older: Any, pause: Any) -> list[Any]:
    """The net's input, from arrays or PyTorch's tensors. `pause` is the seconds since the last.

    They are the picture, the pause, and how each older one differs: in shade, in hue and in all.
    """
    gaps = older - now[..., None, :, :, :]
    first, second, third = (gaps[..., colour, :, :] for colour in range(3))
    shade = first + second + third
    hue = 2 * (abs(first - second) + abs(third - second))
    change = abs(shade) + hue
    clock = now[..., :1, :, :] * 0 + pause / (pause + 0.3)
    return [now / 128 - 1, clock, *(each / (abs(each) + 60) for each in (shade, hue, change))]


class History(NamedTuple):
    came: dict[str, float]  # each way's chance, if a die lies there. Rolled includes knocked.
    bare: float  # the chance that none does
    struck: float  # the chance that one has just been knocked away from it


class Watcher:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net, self._width = load(MODELS / "watcher.onnx"), USUAL_WIDTH
        self.clear()

    def clear(self) -> None:
        self._time, self._pictures = -math.inf, deque[Array](maxlen=AGES[-1] + 1)

    def follow(self, motion: Motion, die_size: float | None = None) -> None:
        """After each frame, so that little is left to do when dice stop."""
        zoom = motion.now.thumbnail.shape[1] / motion.now.frame.shape[1]
        if die_size:
            width = max(die_size * zoom, LEAST_WIDTH)
            if width < USUAL_WIDTH:
                width = min(width * OVERRATED, USUAL_WIDTH)
            if not 1 / MISFIT < width / self._width < MISFIT:
                self._width = width
                self.clear()
        self._cells = zoom * DIE / self._width / CELL  # to a pixel of the frame
        for time, thumbnail in motion.kept:
            if time > self._time:
                self._see(scaled(thumbnail, self._width), min(time - self._time, FIRST_PAUSE))
                self._time = time

    def _see(self, picture: Array, pause: float) -> None:
        past, (height, width) = self._pictures, picture.shape[1:]
        past.appendleft(picture)
        if len(past) == 1:
            sides = np.array([height + -height % TILE, width + -width % TILE])
            self._input = np.zeros((1, PLANES, *sides), np.float32)
            self._memory: Array = np.zeros((1, MEMORY, *sides // CELL), np.float32)
        shown = np.array([past[min(age, len(past) - 1)] for age in (0, *AGES)], np.float32)
        np.concatenate(planes(shown[0], shown[1:], pause), out=self._input[0, :, :height, :width])
        self._net.setInput(self._input, "input")
        self._net.setInput(self._memory, "memory")
        maps, self._memory = self._net.forward(["maps", "remembered"])
        self.maps = maps[0, :, : -(-height // CELL), : -(-width // CELL)]

    def history(self, die: Die, put: float = 1) -> History:
        """`put` is how many times likelier that way is, for reasons that the net cannot see."""
        down, across = (
            (1 - abs(np.arange(side) - np.clip(at * self._cells - 0.5, 0, side - 1))).clip(0)
            for at, side in zip((die.y, die.x), self.maps.shape[1:], strict=True)
        )
        *ways, bare, struck = np.exp(self.maps[:HAND] @ across @ down).tolist()
        ways[WAYS.index("put")] *= put
        came = {way: odds / sum(ways) for way, odds in zip(WAYS, ways, strict=True)}
        came["rolled"] += came["knocked"]
        return History(came, bare / (bare + sum(ways)), struck / (1 + struck))

    def hands(self, shape: tuple[int, ...]) -> Array:
        """A mask of the picture, at any size."""
        return np.asarray(cv2.resize(self.maps[HAND], shape[::-1]) > 0)

    @property
    def sees_a_throw(self) -> bool:
        """Is there a place where a die has lately been thrown, more likely than not?"""
        rolled, cup, put, raised, knocked, bare = np.exp(self.maps[: len(WAYS) + 1])
        return bool((rolled + cup + knocked > put + raised + bare).any())

    @property
    def lost(self) -> float:
        """The chance that a die of the last throw rolled out of view."""
        return 1 - 1 / (1 + float(np.exp(self.maps[LOST]).sum()))

    @property
    def side(self) -> float | None:
        """Where the latest throw came from: degrees clockwise from the picture's right."""
        right, down = self.maps[-2:].mean((1, 2))
        return math.degrees(math.atan2(down, right)) if math.hypot(right, down) > ONE_ARM else None
