"""Seeded play at two unlike tables, so that the watcher depends on the looks of neither."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, pairwise
from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array
from vision.render import table as demo
from vision.render.die import any_style
from vision.render.paint import Rng
from vision.render.tray import Hand, Piece
from vision.training.footage import Take, record
from vision.training.table.camera import Camera
from vision.training.table.manners import any_manners
from vision.training.table.people import PhysicsTable, any_play
from vision.training.table.scene import FPS, Scene, any_rig, slanted
from vision.training.table.throwing import DICE
from vision.training.truth import Frame, TrueDie

THROWS = 4  # at each table
LOW = 1.4  # die widths above the table, at which a hand touches it


def _filmed(camera: Camera, before: Scene, scene: Scene, time: float, side: float) -> Frame:
    dice = {
        cube.number: TrueDie(
            camera.pixel(cube.place + [0, 0, 0.5]),
            cube.face,
            "raised" if cube.came == "raised" else cube.state,
            "rolled" if cube.came == "thrown" else cube.came,
        )
        for cube in scene.cubes
    }
    spots = [("cup", camera.pixel(scene.cup.place))] if scene.cup else []
    for arm in scene.arms:
        if arm.grip == "cup" or (arm.place[2] < LOW and not scene.cup):
            spots.append(("cup" if arm.grip == "cup" else "touch", camera.pixel(arm.place)))
    return Frame(time, camera.film(scene, before), camera.hands, dice, spots, side)


def at_the_physics_table(rng: Rng, photos: Sequence[Path]) -> Take:
    """More varied than a family's play, and with more of what is hardest to tell apart."""
    rig = any_rig(rng, 5.5 if rng.random() < 0.25 else 13, 26)
    rig = slanted(rig, rng) if rng.random() < 0.5 else rig
    rig = replace(rig, tempo=min(rng.uniform(0.4, 1.6), 1))
    manners = any_manners(rng, rng.uniform(0, 7), rates=rng.choice([0, 1.5, 3, 3]))
    manners = replace(
        manners,
        throw=str(rng.choice(["slam", "slam", "palm"])) if rng.random() < 0.2 else manners.throw,
        fidgets=(*manners.fidgets, "sort", "twiddle", "twiddle"),
        pace=manners.pace * (rng.uniform(0.25, 0.7) if rng.random() < 0.25 else 1),
        spread=rng.uniform(0.9, 1.4),
        ahead=rng.uniform(-0.5, 3),
        clumsy=rng.random() < 0.45,
    )
    table = PhysicsTable(rig, rng, manners)
    play = any_play(table, rng, THROWS, min(DICE, int(rig.view[0])))
    camera = Camera(rig, rng, 320 if rig.view[0] > 10 else 240, 0.25, photos)
    scenes = enumerate(pairwise(chain([next(play)] * 2, play)))
    frames = (_filmed(camera, *pair, n / FPS, table.manners.side) for n, pair in scenes)
    return record(frames, camera.scale, rng)


class _DemoTable(demo.SimulatedTable):
    """It notes the truth about each frame. `way` is how the dice come that now appear."""

    def __init__(self, rng: Rng, size: float) -> None:
        super().__init__(int(rng.integers(2**30)), size, any_style(rng))
        self.frames: list[Frame] = []
        self.way = "put"
        self._numbers, self._known = count(), dict[Piece, tuple[int, TrueDie]]()

    def _frame(self, hand: Hand | None = None, rolling: Sequence[Array] = ()) -> Array:
        picture, dice, spots = super()._frame(hand, rolling), {}, []
        arms = np.zeros_like(picture)
        if hand:
            self._tray.draw_hand(arms, replace(hand, person=self.person))
        if hand and hand.cup:
            spots.append(("cup", hand.cup_centre))
        for piece in self.dice:
            number, old = self._known.get(piece, (next(self._numbers), None))
            if old and old.place is piece.place:
                die = old._replace(state="lying")
            else:
                way = "knocked" if old and self.way == "rolled" else self.way
                pushed = old and way == "put"
                die = TrueDie(piece.place, piece.face, "held" if pushed else "lying", way)
            dice[number], self._known[piece] = die, (number, die)
        for piece, (number, old) in self._known.items():
            if number not in dice and old.place is not piece.place:
                dice[number] = TrueDie(rolling[-1], 0, "rolling", "knocked")
        thrown = (each for each in rolling if not any(each is d.place for d in dice.values()))
        dice |= {-1 - n: TrueDie(place, 0, "rolling", "rolled") for n, place in enumerate(thrown)}
        if self.frames and self.way == "put":
            places = [
                {tuple(die.place) for die in each.values()} for each in (dice, self.frames[-1].dice)
            ]
            self.frames[-1].spots.extend(
                ("touch", np.array(each)) for each in places[0] ^ places[1]
            )
        hands = 255 * cv2.cvtColor(arms, cv2.COLOR_BGR2GRAY).clip(0, 1)
        time, side = len(self.frames) / demo.FPS, np.radians(self.side or 0)
        self.frames.append(Frame(time, picture, hands, dice, spots, side))
        return picture

    def play(self, rng: Rng) -> Iterator[Array]:
        for _ in range(THROWS):
            self.person, self.way = int(rng.integers(99)), "put"
            self.side = None
            yield from self.wait(rng.uniform(0.1, 0.8))
            for piece in self.dice[: rng.integers(3)]:
                hover = self.hover(rng.uniform(0, 0.6), piece.place)
                yield from (hover, self.slide(piece), self.nudge(piece))[rng.integers(3)]
                yield from self.wait(rng.uniform(0, 0.5))
            yield from self.pick_up(self.dice[rng.integers(DICE) :])
            if len(self.dice) < DICE - 1 and rng.random() < 0.5:
                faces = rng.integers(1, 7, rng.integers(1, DICE - len(self.dice))).tolist()
                yield from self.put_down(faces, rng.random() < 0.5)
            yield from self.wait(rng.uniform(0.1, 0.8))
            faces = rng.integers(1, 7, rng.choice([1, DICE - len(self.dice)])).tolist()
            self.side = rng.uniform(0, 360)
            self.way = "cup" if rng.random() < 0.25 else "rolled"
            cocked, late, knocks, poured = rng.random(4) < 0.2
            knock = (self.dice[0], int(rng.integers(1, 7))) if knocks and self.dice else None
            throw = self.throw(faces, cocked, late, knock, poured)
            yield from self.cup(faces) if self.way == "cup" else throw
            yield from self.wait(0.5)


def at_the_demo_table(rng: Rng) -> Take:
    size = rng.uniform(26, 52)
    table = _DemoTable(rng, size)
    return record((table.frames[-2] for _ in table.play(rng) if len(table.frames) > 1), size, rng)


def film(seed: int, photos: Sequence[Path]) -> Take:
    rng = np.random.default_rng(seed)
    return at_the_physics_table(rng, photos) if seed % 6 else at_the_demo_table(rng)
