"""What people do at the physics table between throws: keep, fidget and pass the dice on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reading import Array
from vision.render.die import lean, spin
from vision.render.paint import Rng
from vision.training.table.hands import Scenes, toward
from vision.training.table.manners import HABITS, any_manners
from vision.training.table.scene import Arm, Cube
from vision.training.table.throwing import DICE, HEAP, Throwing


class PhysicsTable(Throwing):
    def _by_the_edge(self) -> Array:
        way = toward(self.manners.side + self._rng.choice([0, 1.2, -1.2]))
        return self._free_place(lambda spot: float(spot @ way))

    def any_layout(self) -> list[Cube]:
        """A full set, lying anywhere. The table stays empty."""
        for number in range(DICE):
            self._put(number, self._free_place(lambda spot: 0), self._flat())
        layout, self.cubes = list(self.cubes.values()), {}
        return layout

    def keep(self, keepers: Sequence[int], habit: str) -> Scenes:
        self._cup_angle = None
        for number in keepers if habit != "leave" else ():
            turn = self._flat() if self._rng.random() < 0.1 else self.cubes[number].turn
            if habit == "slide":
                yield from self._push(number, self._by_the_edge(), "point")
                continue
            yield from self.take([number], "pinch")
            if habit == "set down":
                place = self._by_the_edge()
                yield from self._move(place, 1.2, "pinch")
                self._held = {}
                self._put(number, place, turn)
                yield from self.wait(0.1)
        yield from self.leave() if habit == "lift" else self._pause()

    def dither(self, others: Sequence[int], habit: str) -> Scenes:
        """Perhaps carry aside one of the dice that will be thrown after all."""
        if habit in ("slide", "set down") and self._inclined("undecided"):
            yield from self.keep(others[:1], habit)
            yield from self.wait(self._rng.uniform(0.3, 1.2))

    def sweep(self, side: float) -> Scenes:
        """Push the dice into a heap before the player at that side, a handful at a stroke."""
        heap = toward(side) * (self._rig.floor - 2.6).clip(0) * 0.7
        left = [cube for cube in self.cubes.values() if self._rig.holds(cube.place)]
        while left:
            behind = toward(self.manners.side) * self._rng.uniform(0.5, 3)
            cubes = [cube for cube in left if np.linalg.norm(cube.place - left[0].place) < 2.5]
            yield from self._move(left[0].place[:2] + behind, 1.2, "claw")
            for share in self._path(np.array([*heap + behind, 1.2]), "claw", 0.5):
                for cube in cubes:
                    place = cube.place + ([*heap + HEAP[cube.number], 0.5] - cube.place) * share
                    self.cubes[cube.number] = Cube(cube.number, place, cube.turn, "held")
                yield self._scene()
            for cube in cubes:
                self._put(cube.number, self.cubes[cube.number].place, cube.turn)
                left.remove(cube)
        yield from self.leave()

    def hand_over(self, side: float) -> Scenes:
        """Pick the dice up, and put them down before the player at that side."""
        numbers = list(self.cubes)
        yield from self.take(numbers)
        yield from self._pause()
        for number in numbers:
            place = self._free_place(lambda spot: float(spot @ toward(side)))
            yield from self._move(place, 1.2, "claw")
            self._put(number, place, self._flat())
        self._held = {}
        yield from self.leave()

    def _heap_up(self, side: float) -> Scenes:
        """Pick the dice up, and open the hand on the cloth before the player at that side."""
        rng, turns = self._rng, {number: cube.turn for number, cube in self.cubes.items()}
        yield from self.take(list(turns))
        centre, shaken = (
            toward(side) * (self._rig.floor - 2.4).clip(0) * rng.uniform(0.3, 1),
            rng.random() < 0.5,
        )
        self._held = {}
        hand = centre + toward(self.manners.side + rng.normal(0, 0.5)) * rng.uniform(0, 3.5)
        yield from self._move(hand, rng.uniform(1.2, 2.5), rng.choice(["claw", "fist"]))
        yield from self._move(hand, 2, rng.choice(["claw", "open"]), rng.uniform(0.05, 0.3))
        for number, place in self._heap(list(turns), centre).items():
            turn = self._flat() if shaken else spin(rng.uniform(0, 7)) @ turns[number]
            self._put(number, place, turn)
        yield from self._move(hand, rng.uniform(2, 4), "open", rng.uniform(0.1, 0.4))
        yield from self.leave()
        yield from self.wait(rng.uniform(0, 1))

    def pass_on(self, side: float) -> Scenes:
        """At the end of a turn."""
        self._cup_angle = None
        if self._inclined("heap"):
            yield from self._heap_up(side)
        elif (way := self._rng.random()) < 0.45:
            yield from self.sweep(side) if way < 0.3 else self.hand_over(side)
        yield from self.leave()
        yield from self.wait(0.5)

    def _twiddle(self, cube: Cube) -> Scenes:
        """The fingertips turn a die over and over, in plain sight, and leave it on any face."""
        rng, grip = self._rng, self._rng.choice(["pinch", "claw", "point"])
        behind = [*toward(self.manners.side + rng.normal(0, 0.7)) * rng.uniform(0.3, 1.5), 0.6]
        near = cube.place[:2] + rng.normal(0, 1, 2)
        to = self._free_place(lambda spot: -float(np.hypot(*(spot - near))))
        yield from self._move(cube.place + behind, 1.1, grip)
        turn, speed = cube.turn, rng.uniform(0.1, 0.5)
        for share in self._path(to + behind, grip, rng.uniform(0.4, 2)):
            turn = lean(rng.normal(speed, speed, 2)) @ turn
            place = cube.place + (to - cube.place) * share + rng.normal(0, 0.07, 3)
            self.cubes[cube.number] = Cube(cube.number, place, turn, "held")
            yield self._scene()
        self._put(cube.number, to, self._flat())
        yield from self.wait(rng.uniform(0, 0.8))

    def fidget(self) -> Scenes:
        """Something that is no throw. Only a twiddle changes a face for good."""
        rng, kind = self._rng, self._rng.choice(self.manners.fidgets)
        lying = [cube for cube in self.cubes.values() if self._rig.holds(cube.place)]
        if not lying:
            return
        cube, self._cup_angle = lying[rng.integers(len(lying))], None
        self.notes.append(str(kind))
        if kind == "point":
            for each in lying[:3]:
                yield from self._move(each.place, 1.6, "point")
                yield from self.wait(0.2)
        elif kind == "sort":
            beside = self._free_place(lambda spot: -float(np.hypot(*(spot - lying[0].place[:2]))))
            yield from self._push(cube.number, beside, "pinch")
        elif kind == "turn over":
            for tip in (np.pi / 2, -np.pi / 2):
                yield from self._push(cube.number, cube.place, "pinch", tip)
                yield from self.wait(0.4)
            self._put(cube.number, cube.place, cube.turn)
        elif kind == "twiddle":
            yield from self._twiddle(cube)
        elif kind == "reach across":
            yield from self.leave()
            own, self.manners = self.manners, any_manners(rng, rng.uniform(0, 7))
            yield from self._move(-self._outside() * 0.5, 7, "open")
            yield from self.leave()
            self.manners = own
        else:
            for _ in range(4 if kind == "wave" else 1):
                yield from self._move(cube.place + rng.normal(0, 2, 3), rng.uniform(2, 7), "open")
            yield from self.wait(rng.uniform(0, 0.8))
        yield from self._pause()

    def rest_an_arm(self, resting: bool) -> None:
        """Somebody else's fingers lie at the edge of the view."""
        side = self.manners.side + self._rng.uniform(1.5, 4.7)
        place = np.array([*self._edge(side) * 1.02, 2])
        arm = Arm(self.manners.person + 7, place, side + np.pi, "claw")
        self._resting_arm = arm if resting else None

    def _neighbours(self) -> Scenes:
        """One may point at the dice, and one may lay a whole hand in view until the next throw."""
        rng, own = self._rng, self.manners
        if own.rates:
            self._resting_arm = None
        for manner in filter(self._inclined, ("kibitz", "rest")):
            yield from self.leave()
            self.manners = any_manners(rng, own.side + rng.uniform(1.5, 4.7))
            edge = self._edge(self.manners.side)
            if manner == "rest":
                yield from self._move(edge - toward(self.manners.side) * rng.random(), 1.5, "claw")
                self._resting_arm, self._arm = self._arm, None
            else:
                yield from self._move(edge * rng.uniform(0, 0.7), 2, "point")
                yield from self.wait(rng.uniform(0.3, 1.2))
                yield from self.leave()
            self.manners = own

    def look(self) -> Scenes:
        """The thrower uncovers the dice, and everyone reads them."""
        rng = self._rng
        yield from self.wait(rng.uniform(0, 0.8) * self.manners.stays)
        if self.manners.throw not in ("cup", "slam") and rng.random() < self.manners.stays:
            side = self.manners.side
            yield from self._move(self._edge(side) * 1.15 + toward(side), 3, "fist")
        else:
            yield from self.leave()
        yield from self.wait(rng.uniform(0.6, 1.1))
        yield from self._neighbours()

    def astray(self) -> list[int]:
        """The dice that are cocked or have left the tray."""
        return [cube.number for cube in self.cubes.values() if self.is_astray(cube)]


def any_play(table: PhysicsTable, rng: Rng, throws: int, dice: int = DICE) -> Scenes:
    """Throws and keeps with no regard for the rules, for training. It may begin in mid-turn."""
    lying = table.any_layout()[: rng.choice([0, dice, dice])]
    table.cubes = {cube.number: cube for cube in lying}
    in_play = list(range(min(rng.choice([1, 1, 2, 3, 4, 5]), dice) if lying else dice))
    yield from table.wait(rng.uniform(0, 0.6))
    for _ in range(throws):
        if table.cubes and rng.random() < 0.05:
            yield from table.toss()
            yield from table.wait(rng.uniform(0.3, 1))
        yield from table.throw(in_play)
        yield from table.look()
        if table.astray() and rng.random() < 0.5:
            yield from table.throw(table.astray())
            yield from table.look()
        while rng.random() < 0.5:
            yield from table.fidget()
        kept = int(rng.choice([1, 2, 3, max(len(in_play) - 1, 1), dice]))
        in_play = sorted(in_play, key=lambda number: number in table.astray())
        if kept < len(in_play) and not set(in_play[:kept]) & set(table.astray()):
            yield from table.keep(in_play[:kept], str(rng.choice([*HABITS, "set down", "slide"])))
            in_play = in_play[kept:]
        elif len(in_play) > 1 or rng.random() < 0.5:
            side = rng.uniform(0, 7)
            yield from table.pass_on(side)
            table.manners = replace(table.manners, person=int(rng.integers(2**30)), side=side)
            in_play = list(range(dice))
