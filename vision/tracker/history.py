"""A small net that tells from the last seconds at one place how a die came there, or went."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.reader.nets import load
from vision.reading import Array
from vision.tracker.segmenter import CHANGES, DIE, KINDS, MODELS, squared_distances

WAYS = ("rolled", "cup", "put", "raised")  # in which a die comes to lie somewhere
RADII = np.array([0.35, 0.8, 1.6, 3.5, 12])  # in die widths, within which the maps are summed
REACH = 0.6 * DIE  # half the side of the square that is taken for a die
STEPS = 96  # mapped thumbnails, which span many seconds of play
PAUSE = 1.0  # seconds. Longer gaps between thumbnails are shortened to this.
TRACES = len(RADII) * (len(KINDS) + len(CHANGES) + 1) + 2


class Past(NamedTuple):
    """The kept thumbnails, from the newest back. Places are in the pixels of its `pictures`."""

    ages: Array  # in seconds
    pictures: Sequence[Array]  # as the segmenter saw them
    maps: Array

    def unlike_now(self, place: Array) -> Array:
        """How much the place differs in each from the newest, against its own contrast."""
        x, y = place.clip(0, self.pictures[0].shape[:0:-1])
        rows, columns = (slice(max(round(at - REACH), 0), round(at + REACH)) for at in (y, x))
        logs = np.array([each[:, rows, columns] for each in self.pictures], np.float32)
        logs -= logs.mean((2, 3), keepdims=True)
        unlike: Array = (logs - logs[0]).std((1, 2, 3)) / (logs[0].std() + 2)
        return unlike

    def traces(self, place: Array) -> Array:
        """The net's input: for each thumbnail, how much of each kind of thing is near the place."""
        away = squared_distances(self.maps.shape[2:], place)
        weights = np.exp(np.maximum(-away.reshape(-1, 1) / 2 / RADII**2, -20), dtype=np.float32)
        near = (self.maps.reshape(-1, len(weights)) @ weights).reshape(len(self.maps), -1)
        in_view = np.broadcast_to(weights.sum(0), (len(near), len(RADII)))
        ages = np.diff(self.ages, prepend=0).clip(max=PAUSE).cumsum()
        rows = np.column_stack([near, in_view, self.unlike_now(place), ages])
        steps = np.minimum(np.arange(STEPS), len(rows) - 1)
        traces: Array = np.log1p(rows[steps].T, dtype=np.float32)
        return traces[:, None]


class History(NamedTuple):
    came: dict[str, float]  # the chance of each of the `WAYS`, if a die lies at the place
    bare: float  # the chance that none does
    struck: float  # the chance that one has just been knocked away from it


class Historian:
    """One thread may use an instance at a time."""

    def __init__(self) -> None:
        self._net = load(MODELS / "history.onnx")

    def tell(self, past: Past, place: Array) -> History:
        self._net.setInput(past.traces(place)[None])
        *ways, bare, struck = np.exp(self._net.forward().ravel().clip(-30, 30)).tolist()
        came = {way: odds / sum(ways) for way, odds in zip(WAYS, ways, strict=True)}
        return History(came, bare / (bare + sum(ways)), struck / (1 + struck))
