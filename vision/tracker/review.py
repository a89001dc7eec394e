"""Has each kept thumbnail mapped once, and looks back over them at a place or for an arm."""

import math
from collections import deque
from collections.abc import Sequence
from statistics import median_high

import cv2
import numpy as np

from vision.reading import Array, Die
from vision.tracker.history import STEPS, Historian, History, Past
from vision.tracker.motion import Motion, at_the_edge
from vision.tracker.segmenter import CELL, DIE, HAND, Segmenter, levels, scaled

USUAL_WIDTH = 8.0  # of a die in a thumbnail, until some have been read
MISFIT = 0.12  # the share by which that width may be out, before all is mapped again
LEAST_WIDTH = 3.5  # smaller dice would make the maps large and slow
UNLIKE = 0.55  # from this on, a place no longer looks as it does now
PALM = 8  # squares of a die's width. Anything less that no arm holds is no hand.
COVERED = 12  # thumbnails for which a hand may pass over a die that stays
LONGEST_ROLL = 16  # thumbnails
CROSSED = 16  # levels by which an arm changes the picture
ONE_ARM = 0.75  # the length of the mean of directions; two arms from two sides give less


class Review:
    """An age is a number of thumbnails before the newest."""

    def __init__(self) -> None:
        self.segmenter, self._historian = Segmenter(), Historian()
        self._width = USUAL_WIDTH
        self.clear()

    def clear(self) -> None:
        self._times = deque[float](maxlen=STEPS)
        self._pictures, self._maps = deque[Array](maxlen=STEPS), deque[Array](maxlen=STEPS)
        self._past: Past | None = None

    def follow(self, motion: Motion, die_size: float | None = None) -> None:
        """After each frame, so that little is left to do when dice stop."""
        self._zoom = motion.now.thumbnail.shape[1] / motion.now.grey.shape[1]
        width = max(die_size * self._zoom, LEAST_WIDTH) if die_size else self._width
        if abs(math.log(width / self._width)) > MISFIT:
            self._width = width
            self.clear()
        self._now, self._kept, self._past = motion.now.time, motion.kept, None
        mapped = self._times[0] if self._times else -math.inf
        for time, thumbnail in (each for each in motion.kept if each[0] > mapped):
            self._times.appendleft(time)
            self._pictures.appendleft(levels(scaled(thumbnail, self._width)))
            self._maps.appendleft(self.segmenter.maps(self._pictures))

    @property
    def past(self) -> Past:
        if self._past is None:
            ages = self._now - np.array(self._times)
            self._past = Past(ages, self._pictures, np.array(self._maps))
        return self._past

    def _place(self, die: Die) -> Array:
        return np.array([each * self._zoom * DIE / self._width for each in (die.x, die.y)])

    def history(self, die: Die) -> History:
        return self._historian.tell(self.past, self._place(die))

    def _age(self, die: Die) -> int:
        """At which it came to rest, or into sight."""
        alike = np.flatnonzero(self.past.unlike_now(self._place(die)) < UNLIKE)
        breaks = np.flatnonzero(np.diff(alike) > COVERED)
        return int(alike[breaks[0] if len(breaks) else -1])

    def hands(self, age: int = 0) -> Array:
        """A mask of the thumbnail."""
        height, width = self._kept[-1][1].shape[:2]
        pitch = CELL * self._width / DIE
        cells = self._maps[age][HAND, : math.ceil(height / pitch), : math.ceil(width / pitch)]
        mask = cv2.resize(cells, (width, height)) > 0.5
        _, patches, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        is_hand = stats[:, cv2.CC_STAT_AREA] > PALM * self._width**2
        is_hand[at_the_edge(patches)] = True
        hands: Array = is_hand[np.asarray(patches)] & mask
        return hands

    def side(self, thrown: Sequence[Die]) -> float | None:
        """Where the arm came from that threw these: degrees clockwise from the picture's right."""
        past, border = [each for _, each in reversed(self._kept)], round(self._width)
        landed, now = median_high(map(self._age, thrown)), levels(past[0])
        for age in range(landed + 2, min(landed + LONGEST_ROLL, len(past))):
            others = np.array([now, levels(past[min(age + 10, len(past) - 1)])], np.int16)
            crossing = np.abs(others - levels(past[age])).max((0, 1)) > CROSSED
            crossing[border:-border, border:-border] = False
            down, right = np.nonzero(crossing & self.hands(age))
            angles = np.arctan2(down - len(crossing) / 2, right - len(crossing.T) / 2)
            if len(angles) > border**2:
                mean = np.exp(1j * angles).mean()
                return float(np.angle(mean, deg=True)) if abs(mean) > ONE_ARM else None
        return None
