"""Where the picture moves and where it has changed, whatever the light. It is all thumbnails."""

import math
from collections import deque

import cv2
import numpy as np

from vision.reader.nets import shrink
from vision.reading import Array

PIXELS = 160 * 120  # of a thumbnail
FAINTEST = 6  # levels of `LEVELS`, by which a few pixels must change together
NOISIEST = 14  # the same in the noisiest picture
ABOVE_NOISE = 2  # times the most that changes in a quiet frame
LATELY = 150  # frames, of which at least one in eight is quiet
STILL = 0.11  # seconds; longer than a slow camera shows one frame
KEPT = 40  # thumbnails, which span a throw
LEVELS = (90 * np.log1p(np.arange(256) / 16)).astype(np.uint8)  # so a shadow only subtracts
_BESIDE, _JOINED = np.ones((3, 3), np.uint8), np.ones((7, 7), np.uint8)


class Glance:
    """A frame, its thumbnail, and the detail left when shadows and flicker are out."""

    def __init__(self, frame: Array, time: float) -> None:
        scale = math.sqrt(PIXELS / frame.shape[0] / frame.shape[1])
        width, height = (max(8, round(side * scale)) for side in frame.shape[1::-1])
        self.frame, self.time, self.thumbnail = frame, time, shrink(frame, width, height)
        logs = cv2.LUT(self.thumbnail, LEVELS)
        self._detail = cv2.addWeighted(logs, 1, cv2.blur(logs, (7, 7)), -1, 128)
        plain = np.full_like(logs, 128)
        self._low = cv2.min(cv2.erode(self._detail, _BESIDE), plain)
        self._high = cv2.max(cv2.dilate(self._detail, _BESIDE), plain)

    def gains(self, other: "Glance") -> Array:
        """The detail that it has and the other lacks, though a camera may sway by a pixel."""
        brighter = cv2.subtract(self._detail, other._high)
        darker = cv2.subtract(other._low, self._detail)
        return cv2.blur(cv2.cvtColor(cv2.max(brighter, darker), cv2.COLOR_BGR2GRAY), (3, 3))

    def differs(self, other: "Glance") -> Array:
        return cv2.max(self.gains(other), other.gains(self))


class Motion:
    """Follows one unbroken stream. It keeps the thumbnails of each movement, and of its end."""

    def __init__(self, frame: Array, time: float) -> None:
        self.now = self._last_kept = Glance(frame, time)
        self._recent = deque([self.now])
        self.kept = deque([(time, self.now.thumbnail)], KEPT)
        self.moving: Array = np.zeros(self.now.thumbnail.shape[:2], bool)
        self._peaks, self._noise = deque[int](maxlen=LATELY), float(FAINTEST)

    @property
    def before(self) -> Glance:
        """A moment ago. What looks the same now lies still."""
        return self._recent[0]

    def add(self, frame: Array, time: float) -> None:
        self.now = Glance(frame, time)
        self._recent.append(self.now)
        while time - self._recent[1].time >= STILL:
            self._recent.popleft()
        change = self.now.differs(self.before)
        self._peaks.append(int(change.max()))
        quiet = sorted(self._peaks)[len(self._peaks) // 8] if len(self._peaks) > 8 else 0
        self._noise = min(max(ABOVE_NOISE * quiet, FAINTEST), NOISIEST)
        was_moving, self.moving = self.moving.any(), change > self._noise
        moves = bool(self.moving.any())
        changed = moves if self._last_kept is self.before else self.has_changed(self._last_kept)
        if changed or (was_moving and not moves):
            self.kept.append((time, self.now.thumbnail))
            self._last_kept = self.now

    def has_changed(self, since: Glance) -> bool:
        return bool(self.now.differs(since).max() > self._noise)

    def patches(self, since: Glance) -> tuple[bool, bool]:
        """Whether something rolls, and whether something that has come since then lies still.

        Whatever is joined to the picture's edge and moves is an arm, which is neither.
        """
        changed = (self.now.gains(since) > self._noise) | self.moving
        count, patches = cv2.connectedComponents(cv2.dilate(changed.view(np.uint8), _JOINED))
        moves = np.bincount(patches[self.moving], minlength=count) > 0
        inside = np.ones(count, bool)
        at_the_edge = np.concatenate([*patches[[0, -1]], *patches.T[[0, -1]]])
        inside[0] = inside[at_the_edge] = False
        return bool((inside & moves).any()), bool((inside & ~moves).any())
