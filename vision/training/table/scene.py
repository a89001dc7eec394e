"""What is on and above the physics table at one moment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from vision.reading import Array
from vision.render.die import faces_along_axes
from vision.render.paint import Rng, log_uniform

FPS = 15
FLAT = np.cos(np.radians(12))  # a die that leans further is cocked
Grip = Literal["fist", "open", "palm", "point", "pinch", "claw", "cup"]


@dataclass(frozen=True, eq=False)
class Cube:
    """A die. While it lies still, every scene holds the same object."""

    number: int
    place: Array
    turn: Array  # from the die's own axes to the table's
    state: Literal["lying", "rolling", "held"] = "lying"
    came: Literal["thrown", "knocked", "put", "cup", "raised"] = "put"

    @cached_property
    def face(self) -> int:
        axis = np.abs(self.turn[2]).argmax()
        face = int(faces_along_axes(1, np.random.default_rng(self.number))[axis])
        return face if self.turn[2, axis] > 0 else 7 - face

    @property
    def cocked(self) -> bool:
        return bool(np.abs(self.turn[2]).max() < FLAT or self.place[2] > 0.9)


@dataclass(frozen=True)
class Arm:
    person: int
    place: Array  # of what the hand holds or touches
    heading: float
    grip: Grip


@dataclass(frozen=True)
class Cup:
    """A tall dice cup."""

    HEIGHT: ClassVar[float] = 5
    person: int  # seeds its looks
    place: Array  # of its middle
    axis: Array  # from its base to its mouth


@dataclass(frozen=True)
class Scene:
    cubes: tuple[Cube, ...]
    arms: tuple[Arm, ...]
    cup: Cup | None = None


@dataclass(frozen=True)
class Rig:
    """The furniture and the lens."""

    view: Array  # half the width and height of the table that the camera sees
    lens: Array
    tray: str  # "none", "square" or "round"
    floor: Array  # half the width and height of the place where dice count
    wall: float  # its height
    tower: Array | None  # where a dice tower stands
    slant: tuple[float, float] = (0, 0)  # how much larger things look for each die width along
    tempo: float = 1  # of rolling dice, which is slower for large ones and on a hard table

    @property
    def outline(self) -> Array:
        """Points around a floor of this shape, at a height of 1 and with half sides of 1."""
        angles = np.linspace(0, 2 * np.pi, 48)
        circle = np.column_stack([np.cos(angles), np.sin(angles), np.ones(48)])
        return circle if self.tray == "round" else np.sign(circle)

    def holds(self, place: Array, margin: float = 0) -> bool:
        shares = np.abs(place[:2]) / (self.floor - margin)
        return bool((np.hypot(*shares) if self.tray == "round" else shares.max()) < 1)


def any_rig(rng: Rng, narrowest: float = 13, widest: float = 24) -> Rig:
    view = log_uniform(rng, narrowest, widest) * np.array([1, 0.75]) / 2
    lens = np.array([*rng.normal(0, 0.15, 2) * view, max(16, view[0] * rng.uniform(2, 4))])
    tray = ("none", "square", "square", "round")[rng.integers(4)]
    floor = view - 0.6 if tray == "none" else view * rng.uniform(0.8, 0.95)
    if tray == "round":
        floor = np.full(2, floor[1])
    tower = floor * [rng.choice([-1, 1]), 0] if rng.random() < 0.1 else None
    return Rig(view, lens, tray, floor, rng.uniform(1.2, 2.6), tower)


def slanted(rig: Rig, rng: Rng) -> Rig:
    """With the lens up to 22 degrees from straight above."""
    angle, way = rng.uniform(0, np.radians(22)), rng.uniform(0, 2 * np.pi)
    along = np.array([np.cos(way), np.sin(way)])
    lens = np.array([*along * np.tan(angle) * rig.lens[2], rig.lens[2]])
    across, down = along * np.sin(angle) * np.cos(angle) / rig.lens[2]
    floor = rig.floor * (1 - np.hypot(across, down) * np.hypot(*rig.view))  # so it stays in view
    return replace(rig, lens=lens, floor=floor, slant=(across, down))
