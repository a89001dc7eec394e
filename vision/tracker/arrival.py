"""A small net that watches again how a die came to its place. Lengths are a thumbnail's pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.reader.nets import load
from vision.reading import Array
from vision.tracker.motion import changes, levels
from vision.tracker.segmenter import MODELS

WAYS = ("rolled", "cup", "put", "raised")  # in which a die comes to lie somewhere
SIDE = 48  # pixels across a clip
SPAN = 11  # die widths across it
STEPS = (-3, 0, 1, 2, 3, 4, 6, 8, 11, 16, 30)  # from the last thumbnail that shows the die there
LONGEST = 50  # thumbnails that are searched for that one
PLAINLY_ROLLED = 0.98  # any other die is looked at again, mirrored and turned
COVERED = 12  # thumbnails for which a hand may have passed over it meanwhile


def last_shown(thumbnails: Sequence[Array], x: float, y: float, width: float) -> int:
    """The number of the last of these that shows the place as the first does."""
    side = (max(round(width * 1.2), 3),) * 2
    patches = [cv2.getRectSubPix(each, side, (x - 0.5, y - 0.5)) for each in thumbnails[:LONGEST]]
    logs = levels(patches).astype(np.float32)
    logs -= logs.mean((2, 3), keepdims=True)
    alike = np.flatnonzero((logs - logs[0]).std((1, 2, 3)) < 0.55 * logs[0].std() + 1)
    breaks = np.flatnonzero(np.diff(alike) > COVERED)
    return int(alike[breaks[0] if len(breaks) else -1])


def clip(
    thumbnails: Sequence[Array], last: int, x: float, y: float, width: float, turn: float = 0
) -> Array:
    """The first thumbnail and those around the `last` that shows the die, cut out around it."""
    numbers = np.clip([0, *np.add(STEPS, last)], 0, len(thumbnails) - 1)
    warp: Array = cv2.getRotationMatrix2D((x - 0.5, y - 0.5), turn, SIDE / SPAN / width)
    warp[:, 2] += SIDE / 2 - np.array([x, y])
    return levels([cv2.warpAffine(thumbnails[n], warp, (SIDE, SIDE)) for n in numbers])


def net_input(logs: Array) -> Array:
    """A clip's first picture; and how each other differs from it, and from the one before."""
    moved = changes(logs[1:], logs[:-1])[0]
    return np.concatenate([logs[0] / np.float32(128) - 1, moved, *changes(logs[1:], logs[:1])])


class Arrivals:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net = load(MODELS / "arrival.onnx")

    def came(self, logs: Array) -> dict[str, float]:
        """The chance of each of the `WAYS`, for a clip."""
        looks = []
        for view in (logs, logs.swapaxes(2, 3), logs[..., ::-1, ::-1]):
            self._net.setInput(net_input(view)[None])
            odds = np.exp(self._net.forward().ravel().clip(-30, 30))
            looks.append(odds / odds.sum())
            if looks[0][0] > PLAINLY_ROLLED:
                break
        return dict(zip(WAYS, np.mean(looks, 0).tolist(), strict=True))
