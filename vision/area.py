"""The part of the camera's view in which dice count."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vision.reading import Array, Die, Reading

SMALLEST = 0.1  # of the view's width and height


class AreaError(ValueError):
    """Its text is a code for what is wrong."""


@dataclass(frozen=True)
class PlayArea:
    """A rectangle, or the circle (an ellipse, if need be) inside it, in fractions of the view."""

    shape: str = "rectangle"
    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    def __post_init__(self) -> None:
        if self.shape not in ("rectangle", "circle"):
            raise AreaError("shape")
        for side in (self.left, self.top, self.right, self.bottom):
            if type(side) not in (int, float) or not 0 <= side <= 1:
                raise AreaError("side")
        if min(self.right - self.left, self.bottom - self.top) < SMALLEST - 1e-9:
            raise AreaError("size")

    @classmethod
    def from_json(cls, value: Any) -> "PlayArea":
        if not isinstance(value, dict) or not value.keys() <= vars(cls()).keys():
            raise AreaError("keys")
        return cls(**value)

    def depth(self, x: Any, y: Any) -> Any:
        """How far inside a point lies: 0 on the edge, 0.5 at the centre, negative outside."""
        across = np.abs((x - self.left) / (self.right - self.left) - 0.5)
        down = np.abs((y - self.top) / (self.bottom - self.top) - 0.5)
        return 0.5 - (np.hypot if self.shape == "circle" else np.maximum)(across, down)

    def has_at_edge(self, die: Die, frame: Array, widths: float) -> bool:
        """Is the die's centre within so many die widths of the edge, across or down?"""
        steps = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]) * widths * die.size
        return bool(self.depth(*((steps + (die.x, die.y)) / frame.shape[1::-1]).T).min() < 0)

    def cut_out(self, image: Array) -> Array:
        """The part of a picture that it spans, with black outside a circle."""
        height, width = image.shape[:2]
        top, bottom = round(self.top * height), round(self.bottom * height)
        left, right = round(self.left * width), round(self.right * width)
        part = image[top:bottom, left:right].copy()
        if self.shape == "circle":
            y, x = np.ogrid[top:bottom, left:right]
            part[self.depth((x + 0.5) / width, (y + 0.5) / height) < 0] = 0
        return part

    def within(self, reading: Reading, frame: Array) -> Reading:
        """The part of a frame's reading that counts."""

        def holds(die: Die) -> bool:
            return bool(self.depth(die.x / frame.shape[1], die.y / frame.shape[0]) > 0)

        return Reading(tuple(filter(holds, reading.dice)), tuple(filter(holds, reading.suspects)))
