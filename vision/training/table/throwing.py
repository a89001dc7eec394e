"""The ways to throw at the physics table: from a fist, an open hand or a cup."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision.reading import Array
from vision.render.die import spin
from vision.render.paint import Rng
from vision.training.table.hands import Hands, Scenes, toward
from vision.training.table.manners import TALL_CUPS, Manners
from vision.training.table.physics import GRAVITY, Physics
from vision.training.table.scene import Cube, Cup, Grip, Rig

DICE = 6
HEAP = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (-1, 0), (-1, 1)]) * 1.35 - [0, 0.6]
REHEARSALS = 8  # of a throw, to find one that is as careful as it should be


class Throwing(Hands):
    """`notes` name what has happened, until somebody clears them."""

    def __init__(self, rig: Rig, rng: Rng, manners: Manners) -> None:
        super().__init__(rig, rng, manners)
        self._physics = Physics(rig, rng, DICE)
        self.notes: list[str] = []

    def _inclined(self, manner: str) -> bool:
        inclined = self.manners.inclined(manner, self._rng)
        self.notes += [manner] * inclined
        return inclined

    def _clearing(self) -> Array:
        """A place with room for a heap of dice."""
        others = np.array([cube.place[:2] for cube in self.cubes.values()] + [(99, 99)])
        return self._free_place(
            lambda spot: min(*np.hypot(*(others - spot).T), *self._rig.floor - np.abs(spot))
        )

    def _heap(self, numbers: Sequence[int], centre: Array) -> dict[int, Array]:
        """Places for these dice, as close to the centre as they can lie."""
        taken, places = [cube.place[:2] for cube in self.cubes.values()], {}
        for number in numbers:
            spots = centre[:2] + self._rng.normal(0, 1.6, (80, 2))
            gaps = np.linalg.norm(spots[:, None] - np.array([*taken, (99, 99)]), axis=2).min(1)
            fit = [spot for spot in spots[gaps > 1.25] if self._rig.holds(spot, 0.8)]
            taken.append(min(fit or [centre[:2]], key=lambda spot: np.hypot(*spot - centre[:2])))
            places[number] = np.array([*taken[-1], 0.5])
        return places

    def _upturn_bowl(self, numbers: Sequence[int]) -> Scenes:
        centre = self._clearing()
        yield from self._move(centre, 4, "cup")
        yield from self.wait(self._rng.uniform(0.2, 0.6))
        for number in numbers:
            place = self._free_place(lambda spot: -float(np.hypot(*(spot - centre[:2]))))
            self.cubes[number] = Cube(number, place, self._flat(), came="cup")

    def _slam_cup(self, numbers: Sequence[int]) -> Scenes:
        centre, rng = self._clearing(), self._rng
        first = rng.uniform(0, np.pi)
        for share in self._path(np.array([*centre[:2], Cup.HEIGHT / 2]), "claw"):
            self._cup_angle = first + (np.pi - first) * share
            yield self._scene()
        yield from self.wait(rng.uniform(0.2, 1))
        for number, place in self._heap(numbers, centre).items():
            self.cubes[number] = Cube(number, place, self._flat(), came="cup")
        if rng.random() < 0.7:
            yield from self._move(centre, rng.uniform(3.5, 7), "claw", rng.uniform(0.15, 0.4))

    def throw(self, numbers: Sequence[int]) -> Scenes:
        """Take these dice, and throw them. It ends with the frame in which the last has stopped."""
        kind = self.manners.throw
        yield from self.take(numbers)
        if len(numbers) > 1 and self._inclined("fumble"):
            yield from self._roll(numbers[:1], "fist", gentle=True)
            yield from self.wait(self._rng.uniform(0.2, 1.2))
            yield from self.take(numbers[:1], "pinch")
        yield from self.leave() if kind in ("cup", "pour", *TALL_CUPS) else self._pause()
        self._held = {}
        if kind in ("cup", "slam"):
            yield from self._upturn_bowl(numbers) if kind == "cup" else self._slam_cup(numbers)
        else:
            yield from self._roll(numbers, kind, self._inclined("gentle"))

    def toss(self) -> Scenes:
        """The tray is jerked up, and all its dice jump from where they lie."""
        yield from self.leave()
        rng = self._rng
        speeds = {n: np.array([*rng.normal(0, 8, 2), rng.uniform(25, 80)]) for n in self.cubes}
        for cubes in self._physics.roll(list(self.cubes.values()), speeds, rng.uniform(6, 25)):
            self.cubes = {cube.number: cube for cube in cubes}
            yield self._scene()

    def _roll(self, numbers: Sequence[int], kind: str, gentle: bool) -> Scenes:
        rng, rig = self._rng, self._rig
        self._held, self._both_hands = {}, kind == "two hands"
        start = toward(self.manners.side) * rig.floor * rng.uniform(0.3, 0.95)
        if rig.tray == "none" and rng.random() < 0.5:  # from outside the view
            start += toward(self.manners.side) * 5
        height = rng.uniform(rig.wall + 1.2, 5.5)
        if gentle:
            start, height = self._clearing()[:2], rng.uniform(1.7, 2.8)
        grips: dict[str, Grip] = {"pour": "cup", "palm": "palm", "tip": "claw"}
        grip = grips.get(kind, "fist")
        lift = 0.8 if grip == "palm" else -0.6
        heap = rng.permutation(HEAP) @ spin(rng.uniform(0, 7))[:2, :2] + rng.normal(0, 0.5, 2)
        if grip == "palm":
            heap = heap * self.manners.spread - toward(self.manners.side) * self.manners.ahead
        offsets = {n: np.array([*spot, lift]) for n, spot in zip(numbers, heap, strict=False)}
        if grip == "palm":
            self._held = {number: (offsets[number], self._flat()) for number in numbers}
        tower = rig.tower is not None and not gentle
        if rig.tower is not None and tower:
            start = rig.tower
        for share in self._path(np.array([*start, height]), grip):
            self._cup_angle = 0.4 + 1.5 * share**3 if kind == "tip" else None
            yield self._scene()
        if kind == "palm":
            yield from self.wait(rng.uniform(0.2, 0.9))
        for _ in range(rng.integers(3, 7) if kind in ("shake", "two hands") else 0):
            yield from self._move(start + rng.normal(0, 1, 2), height, grip, 0.13)
        aim = rng.normal(0, 0.25, 2) * rig.floor - start
        force = self.manners.force * rng.uniform(0.7, 1.3) * (0.2 if kind == "drop" else 1)
        if rig.tray == "none":  # gently enough for most dice to stay in view
            force = min(force, float(np.hypot(*aim) + 2) / np.sqrt(2 * height / GRAVITY) / 2.6)
        way, hand = aim / np.hypot(*aim), np.array([*start, height])
        if tower:
            self._held = {}
            yield from self._move(start * 1.2, 7, "open", 0.4)
            hand, force = np.array([*start + way * 2.2, 1.5]), min(force, 28)
        speeds = self._speeds(numbers, way * force * (0.15 if gentle else 1))
        for number in numbers:
            turn = self._held[number][1] if number in self._held else self._flat()
            self.cubes[number] = Cube(number, hand + offsets[number], turn, "rolling", "thrown")
        self._held = {}
        stays = rng.random() < self.manners.stays
        after = np.array([*start * rng.uniform(0.9, 1.6), height]) if stays else self._outside()
        empty = grip if kind in ("pour", "tip") else "open"
        withdrawing = self._path(after, empty, rng.uniform(0.4, 0.9))
        for cubes in self._flight(speeds):
            self.cubes = {cube.number: cube for cube in cubes}
            next(withdrawing, None)
            yield self._scene()
        self._both_hands = False

    def _speeds(self, numbers: Sequence[int], speed: Array) -> dict[int, Array]:
        scatter = 3 + np.hypot(*speed) / 8
        return {n: np.array([*speed + self._rng.normal(0, scatter, 2), 0]) for n in numbers}

    def _flight(self, speeds: dict[int, Array]) -> Iterator[list[Cube]]:
        """Careful people aim away from the keepers and the edge, but for a share of the throws."""
        rng, cubes = self._rng, list(self.cubes.values())
        if not self.manners.rates:
            return self._physics.roll(cubes, speeds, rng.uniform(12, 35))
        clumsy, keepers = self.manners.clumsy, [c for c in cubes if c.number not in speeds]
        wanted = self.manners.inclined("trouble", rng) or bool(clumsy and keepers)
        for _ in range(REHEARSALS):
            flight = list(self._physics.roll(cubes, speeds, rng.uniform(12, 35)))
            moved = [cube for cube in flight[-1] if cube not in cubes]
            astray = not clumsy and any(map(self.is_astray, moved))
            if wanted == (astray or any(cube.came == "knocked" for cube in moved)):
                break
            if not wanted or (clumsy and keepers):  # nearer to the open cloth, or to a keeper
                thrown = [cube for cube in cubes if cube.number in speeds]
                aim = keepers[rng.integers(len(keepers))].place if wanted else self._clearing()
                gap = aim - np.mean([cube.place for cube in thrown], 0)
                shift = gap * [0.2, 0.2, 0]
                cubes = [replace(c, place=c.place + shift) if c in thrown else c for c in cubes]
                speeds = self._speeds(list(speeds), gap[:2] * rng.uniform(1.5, 4 + 8 * wanted))
        return iter(flight)

    def is_astray(self, cube: Cube) -> bool:
        return cube.cocked or not self._rig.holds(cube.place)
