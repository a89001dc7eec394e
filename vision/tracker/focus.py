"""The reader can be sure of a blurred 5, and take it for a 4 or a 1. This notices the blur."""

from collections import deque
from dataclasses import replace
from statistics import quantiles

import cv2
import numpy as np

from vision.reader.nets import cut
from vision.reading import Array, Die

BLURRED = 0.6  # of the usual sharpness
ENOUGH = 6  # clear readings, before the usual sharpness is taken as known


def sharpness(frame: Array, die: Die) -> float:
    """The share of its contrast that a pip's edge climbs in 1/23 of the die's width."""
    face = cv2.cvtColor(cut(frame, die.x, die.y, die.size)[10:-10, 10:-10], cv2.COLOR_BGR2GRAY)
    across, down = (cv2.Sobel(face, cv2.CV_32F, *way, ksize=1) for way in ((1, 0), (0, 1)))
    steepest = np.sort(cv2.magnitude(across, down), None)[-face.size // 50] / 2
    return float(steepest) / max(1, int(face.max() - face.min()))


class Focus:
    """Learns how sharp this camera's dice are, so that a lens that is evenly soft does no harm."""

    def __init__(self) -> None:
        self._seen = deque[float](maxlen=100)

    def checked(self, die: Die, frame: Array) -> Die:
        """A blurred die is unclear. The root of each chance fits how often it is then misread."""
        sharp = sharpness(frame, die)
        if not die.doubt:
            self._seen.append(sharp)
        if len(self._seen) < ENOUGH or sharp > BLURRED * quantiles(self._seen, n=3)[-1]:
            return die
        chances = np.sqrt(die.chances) / np.sqrt(die.chances).sum()
        return replace(
            die,
            chances=tuple(chances.tolist()),
            confidence=die.confidence * float(chances.max()) / max(die.chances),
            doubt=die.doubt or "unclear",
        )
