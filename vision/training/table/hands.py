"""Hands at the physics table: how they move, take and push. Each action yields a scene a frame."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision.reading import Array
from vision.render.die import lean, spin
from vision.render.paint import Rng
from vision.training.table.arm import palm_width
from vision.training.table.manners import Manners
from vision.training.table.scene import FPS, Arm, Cube, Cup, Grip, Rig, Scene

APART = 1.45  # die widths between centres, at which dice cannot touch
Scenes = Iterator[Scene]


def toward(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


class Hands:
    """`cubes` are the dice on the table, by number. The others are in a hand, or set aside."""

    def __init__(self, rig: Rig, rng: Rng, manners: Manners) -> None:
        self._rig, self._rng, self.manners = rig, rng, manners
        self.cubes: dict[int, Cube] = {}
        self._held: dict[int, tuple[Array, Array]] = {}  # each one's offset from the grip, and turn
        self._arm: Arm | None = None
        self._resting_arm: Arm | None = None
        self._both_hands = False
        self._cup_angle: float | None = None  # of a tall cup in the hand: 0 upright, pi upturned

    def _scene(self) -> Scene:
        arms, held, cup = [self._resting_arm] if self._resting_arm else [], [], None
        if arm := self._arm:
            arm = replace(arm, place=arm.place + self._rng.normal(0, self.manners.tremor, 3))
            for number, (offset, turn) in self._held.items():
                held.append(Cube(number, arm.place + offset, turn, "held", "put"))
                held[-1] = replace(held[-1], came="raised") if offset[2] > 0 else held[-1]
            if self._cup_angle is not None:
                forward = toward(arm.heading) * np.sin(self._cup_angle)
                cup = Cup(arm.person, arm.place, np.array([*forward, np.cos(self._cup_angle)]))
                grip = toward(arm.heading + arm.person % 3 - 1) * (1 + arm.person % 2)
                arm = replace(arm, place=arm.place - [*grip, 0.1 - arm.person % 5 // 4])
            arms.append(arm)
            if self._both_hands:
                beside = [*toward(arm.heading + np.pi / 2) * 2.5, 0.1]
                arms.append(Arm(arm.person + 1, arm.place + beside, arm.heading - 0.5, arm.grip))
        return Scene((*self.cubes.values(), *held), tuple(arms), cup)

    def _outside(self) -> Array:
        reach = np.hypot(*self._rig.view) + palm_width(self.manners.person) * 1.3
        return np.array([*toward(self.manners.side + self._rng.normal(0, 0.12)) * reach, 4])

    def _edge(self, side: float) -> Array:
        """Where the view ends on that side."""
        edge: Array = toward(side) / np.abs(toward(side) / self._rig.view).max()
        return edge

    def _path(self, to: Array, grip: Grip, seconds: float | None = None) -> Iterator[float]:
        """Move the hand as people do, smoothly from rest to rest. Yields the share that is done."""
        start = self._arm.place if self._arm else self._outside()
        seconds = seconds or 0.2 + float(np.linalg.norm(to - start)) / 70
        frames = max(1, round(seconds * self.manners.pace * FPS))
        shoulder = toward(self.manners.side + 0.15) * (self._rig.view[0] + 22)
        for done in np.arange(1, frames + 1) / frames:
            share = 10 * done**3 - 15 * done**4 + 6 * done**5
            place = start + (to - start) * share
            heading = float(np.arctan2(*(place[:2] - shoulder)[::-1]))
            self._arm = Arm(self.manners.person, place, heading, grip)
            yield share

    def _move(self, to: Array, height: float, grip: Grip, seconds: float | None = None) -> Scenes:
        for _ in self._path(np.array([*to[:2], height]), grip, seconds):
            yield self._scene()

    def _free_place(self, wanted: Callable[[Array], float]) -> Array:
        """Of many places where a die fits, the one that is most wanted."""
        spots = self._rng.uniform(-1, 1, (60, 2)) * self._rig.floor
        others = np.array([cube.place[:2] for cube in self.cubes.values()] + [(99, 99)])
        gaps = np.linalg.norm(spots[:, None] - others, axis=2).min(1)
        free = [spot for spot in spots[gaps > APART] if self._rig.holds(spot, 0.8)]
        return np.array([*max(free or [spots[gaps.argmax()]], key=wanted), 0.5])

    def _flat(self) -> Array:
        quarters = self._rng.integers(4, size=2) * np.pi / 2
        tipped = lean(np.array([quarters[0], 0])) @ lean(np.array([0, quarters[1]]))
        return spin(self._rng.uniform(0, 7)) @ tipped

    def _put(self, number: int, place: Array, turn: Array) -> None:
        self.cubes[number] = Cube(number, place, turn)

    def wait(self, seconds: float) -> Scenes:
        for _ in range(round(seconds * self.manners.pace * FPS)):
            yield self._scene()

    def leave(self) -> Scenes:
        if self._arm:
            yield from self._move(self._outside(), 4, self._arm.grip)
        self._arm, self._held, self._both_hands, self._cup_angle = None, {}, False, None

    def _pause(self) -> Scenes:
        if self._rng.random() > self.manners.stays:
            yield from self.leave()
            yield from self.wait(self._rng.uniform(0, 0.5))

    def take(self, numbers: Sequence[int], grip: Grip = "claw") -> Scenes:
        """A claw takes all the dice that it covers, and a pinch one at a time."""
        reach, self._cup_angle = 2.2 if grip == "claw" else 0.1, None
        for number in numbers:
            if (first := self.cubes.get(number)) is None:
                continue
            if self._rig.holds(first.place, -1):
                yield from self._move(first.place, 1.2, grip)
                yield from self.wait(self._rng.uniform(0.05, 0.2))
            for cube in [self.cubes[each] for each in numbers if each in self.cubes]:
                if np.linalg.norm(cube.place - first.place) < reach:
                    del self.cubes[cube.number]
            self._held = {number: (np.array([0, 0, -0.7]), first.turn)}

    def _push(self, number: int, to: Array, grip: Grip, tip: float = 0) -> Scenes:
        cube, twist = self.cubes[number], self._rng.normal(0, 0.3)
        yield from self._move(cube.place, 1.1, grip)
        for share in self._path(to + [0, 0, 0.6], grip, self._rng.uniform(0.25, 0.5)):
            turn = spin(twist * share) @ lean(np.array([tip * share, 0])) @ cube.turn
            self.cubes[number] = Cube(number, cube.place + (to - cube.place) * share, turn, "held")
            yield self._scene()
        self._put(number, to, self.cubes[number].turn)
