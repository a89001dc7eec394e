"""What the reader hands on: plain data about the dice in one picture."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Flaw = Literal["cocked", "cut off", "covered", "unclear"]


@dataclass(frozen=True)
class Die:
    """A top face. Lengths are in pixels of the picture that was read."""

    face: int
    x: float
    y: float
    size: float
    confidence: float
    doubt: Flaw | None = None
    chances: tuple[float, ...] = (1 / 6,) * 6  # of faces 1 to 6, given that this is a die
    tilt: tuple[float, float] = (0, 0)  # of the face from the camera, as x and y in radians

    def distance(self, other: "Die") -> float:
        """In die widths, which hold at any camera height."""
        return math.hypot(self.x - other.x, self.y - other.y) * 2 / (self.size + other.size)


@dataclass(frozen=True)
class Reading:
    """The dice in a picture. An empty table has no dice and is sure."""

    dice: tuple[Die, ...] = ()
    suspects: tuple[Die, ...] = ()  # probably not dice, but too like them to score without asking

    @property
    def faces(self) -> list[int]:
        return sorted(die.face for die in self.dice)

    @property
    def sure(self) -> bool:
        return not self.suspects and not any(die.doubt for die in self.dice)

    def to_json(self) -> dict[str, Any]:
        def described(die: Die) -> dict[str, Any]:
            return {
                "face": die.face,
                "x": round(die.x, 1),
                "y": round(die.y, 1),
                "size": round(die.size, 1),
                "confidence": round(die.confidence, 3),
                "doubt": die.doubt,
            }

        return {
            "dice": [described(die) for die in self.dice],
            "suspects": [described(die) for die in self.suspects],
            "sure": self.sure,
        }
