"""Does a die look as it did in another frame, whatever the light?"""

import cv2
import numpy as np

from vision.reading import Array, Die

DRIFT = 0.2  # die widths by which a die may move between two frames, and still be found
SWAY = 0.018  # of the picture's shorter side, by which a camera on a desk arm swings
SAME = 0.85  # correlation, which a die that lies still in steady light exceeds
ALIKE = 0.8  # a die that has turned by 15 degrees scores about 0.7
SLIDING = 0.75  # one that slides a little as it settles
FAINTEST = 1 / 6  # of a die's contrast: no lamp or shadow takes it so low
SIDE = 15  # pixels across a die in the patches that are compared


class Template:
    """A die's pattern in one frame."""

    def __init__(self, frame: Array, die: Die) -> None:
        sway = SWAY * min(frame.shape[:2]) / die.size
        self._size, self._reach = die.size, round(SIDE * min(max(DRIFT, sway), 2 * DRIFT))
        inner = slice(self._reach, -self._reach)
        self._pattern = self._patch(frame, die.x, die.y)[inner, inner].ravel()
        self._contrast = cv2.norm(self._pattern) + 1

    def _patch(self, frame: Array, x: float, y: float) -> Array:
        """With all that is broader than a pip taken out, such as a shadow's edge."""
        side, step = SIDE + 2 * self._reach, self._size / SIDE / 2
        warp = np.array([[step, 0, x - step * side], [0, step, y - step * side]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(frame, warp, (2 * side,) * 2, None, flags, cv2.BORDER_REPLICATE)
        patch = cv2.pyrDown(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)).astype(np.float32)
        return cv2.subtract(cv2.GaussianBlur(patch, (3, 3), 0.6), cv2.blur(patch, (SIDE // 2,) * 2))

    def find(self, frame: Array, x: float, y: float) -> tuple[float, float, float]:
        """The best likeness near that place, from -1 to 1, and where it is."""
        patch, shifts = self._patch(frame, x, y), 2 * self._reach + 1
        windows = np.ndarray((shifts, shifts, SIDE, SIDE), np.float32, patch, 0, patch.strides * 2)
        windows = windows.reshape(-1, SIDE**2)
        own, theirs = self._contrast, np.sqrt(np.einsum("ij,ij->i", windows, windows)) + 1
        # Video compression leaves a faint ghost where a die lay, with the very same pattern.
        scale = np.maximum(own * theirs, FAINTEST * np.maximum(own, theirs) ** 2)
        likenesses = windows @ self._pattern / scale
        best, step = int(likenesses.argmax()), self._size / SIDE
        down, across = (shift - self._reach for shift in divmod(best, shifts))
        return float(likenesses[best]), x + across * step, y + down * step
