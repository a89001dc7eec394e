"""A small net that tells from the last seconds at one place how a die came there, or went."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.reader.nets import load
from vision.reading import Array
from vision.tracker.motion import KEPT, levels
from vision.tracker.segmenter import CELL, CHANGES, DIE, KINDS, MODELS

WAYS = ("rolled", "cup", "put", "raised")  # in which a die comes to lie somewhere
RADII = np.array(
    [0.35, 0.8, 1.6, 3.5, 12]
)  # die widths around a place, within which maps are summed
TRACES = len(RADII) * (len(KINDS) + len(CHANGES) + 1) + 2


class Past(NamedTuple):
    """The kept thumbnails, from the newest back."""

    ages: Array  # in seconds
    thumbnails: Sequence[Array]
    maps: Array  # the segmenter's
    die_width: float  # in a thumbnail's pixels, as `x` and `y` are

    def unlike_now(self, x: float, y: float) -> Array:
        """How much the place differs in each from the newest, against its own contrast."""
        left, top, right, bottom = (
            max(round(at + way * 0.6 * self.die_width), int(way > 0))
            for way in (-1, 1)
            for at in np.minimum((x, y), self.thumbnails[0].shape[1::-1])
        )
        logs = levels([each[top:bottom, left:right] for each in self.thumbnails]).astype(np.float32)
        logs -= logs.mean((2, 3), keepdims=True)
        unlike: Array = (logs - logs[0]).std((1, 2, 3)) / (logs[0].std() + 2)
        return unlike

    def traces(self, x: float, y: float) -> Array:
        """The net's input: for each thumbnail, how much of each kind of thing is near the place."""
        rows, columns = (CELL / DIE * (np.arange(side) + 0.5) for side in self.maps.shape[2:])
        away = (rows[:, None] - y / self.die_width) ** 2 + (columns - x / self.die_width) ** 2
        weights = np.exp(np.maximum(-away.reshape(-1, 1) / 2 / RADII**2, -20), dtype=np.float32)
        near = (self.maps.reshape(-1, len(weights)) @ weights).reshape(len(self.maps), -1)
        in_view = np.broadcast_to(weights.sum(0), (len(near), len(RADII)))
        rows = np.column_stack([near, in_view, self.unlike_now(x, y), self.ages])
        steps = np.minimum(np.arange(KEPT), len(rows) - 1)
        return np.log1p(rows[steps].T, dtype=np.float32)[:, None]


class History(NamedTuple):
    came: dict[str, float]  # the chance of each of the `WAYS`, if a die lies at the place
    bare: float  # the chance that none does
    struck: float  # the chance that one has just been knocked away from it


class Historian:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net = load(MODELS / "history.onnx")

    def tell(self, past: Past, x: float, y: float) -> History:
        self._net.setInput(past.traces(x, y)[None])
        *ways, bare, struck = np.exp(self._net.forward().ravel().clip(-30, 30)).tolist()
        came = {way: odds / sum(ways) for way, odds in zip(WAYS, ways, strict=True)}
        return History(came, bare / (bare + sum(ways)), struck / (1 + struck))
