"""Films the physics table as the tracker would keep it, with the truth about hands and dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array
from vision.render.room import ROOMS, Room
from vision.tracker.motion import Motion
from vision.tracker.segmenter import CELL, DIE, scaled
from vision.training.table.camera import Camera
from vision.training.table.manners import any_manners
from vision.training.table.people import PhysicsTable, any_play
from vision.training.table.scene import FPS, Cube, Scene, any_rig, slanted
from vision.training.table.throwing import DICE

THROWS = 5  # at each table


@dataclass
class Lying:
    """One die in one place. Its times are numbers of shots."""

    place: Array  # in the pixels of a shot
    way: str
    came: int
    shown: int | None = None
    went: int | None = None


@dataclass
class Take:
    """One table's shots: the thumbnails that `Motion` keeps, as the net sees them."""

    shots: list[Array] = field(default_factory=list)  # as JPEG, which also adds a stream's flaws
    hands: list[Array] = field(default_factory=list)
    dice: list[Lying] = field(default_factory=list)


def _way(cube: Cube) -> str:
    return "rolled" if cube.came in ("thrown", "knocked") else cube.came


def film(seed: int, photos: Sequence[Path]) -> Take:
    rng = np.random.default_rng(seed)
    rig = any_rig(rng, 5.5, 34) if rng.random() < 0.2 else any_rig(rng, 13, 26)
    rig = slanted(rig, rng) if rng.random() < 0.5 else rig
    manners = any_manners(rng, rng.uniform(0, 7), rates=rng.choice([1.5, 3]))
    if rng.random() < 0.4:  # more of those that are hardest to tell from a throw or a handful
        manners = replace(manners, throw=str(rng.choice(["slam", "slam", "palm"])))
    table = PhysicsTable(rig, rng, manners)
    camera = Camera(rig, rng, 320 if rig.view[0] > 10 else 240, 0.25, photos)
    room = Room(rng.choice(ROOMS, rng.choice([0, 0, 0, 1, 2]), replace=False), seed)
    before = Scene((), ())
    motion, take = Motion(room.film(camera.film(before, before), 0), 0), Take()
    width = camera.scale * 160 / camera.shape[1] * rng.uniform(0.92, 1.2)  # of a die, as read
    zoom, kept = DIE / width * 160 / camera.shape[1], None
    lying: dict[int, tuple[Cube, Lying]] = {}
    play = any_play(table, rng, THROWS, min(DICE, int(rig.view[0])))
    for frame, scene in enumerate(play, 1):
        motion.add(room.film(camera.film(scene, before), frame / FPS), frame / FPS)
        hands = scaled(cv2.resize(camera.hands, motion.now.thumbnail.shape[1::-1]), width)
        if motion.kept[-1][1] is not kept:
            kept, quality = motion.kept[-1][1], [cv2.IMWRITE_JPEG_QUALITY, 90 + seed % 9]
            take.shots.append(cv2.imencode(".jpg", scaled(kept, width), quality)[1])
            take.hands.append(cv2.resize(hands, None, None, 1 / CELL, 1 / CELL, cv2.INTER_AREA))
        now, cubes = len(take.shots) - 1, {cube.number: cube for cube in scene.cubes}
        for number, (old, each) in list(lying.items()):
            new = cubes.get(number)
            if not new or np.linalg.norm(new.place - old.place) > 0.4 or new.face != old.face:
                each.went = now
                del lying[number]
        for number, cube in cubes.items():
            if number not in lying and cube.state != "rolling" and rig.holds(cube.place, -1):
                lying[number] = cube, Lying(camera.pixel(cube.place) * zoom, _way(cube), now)
                take.dice.append(lying[number][1])
        for number, (cube, each) in lying.items():
            steady = any(
                old is cube or np.allclose(old.place, cube.place, 0, 0.3) for old in before.cubes
            )
            x, y = each.place.clip(0, np.array(hands.shape[::-1]) - 1).astype(int)
            in_sight = each.way == "raised" or hands[y, x] < 128
            if each.shown is None and steady and in_sight and cubes[number].state != "rolling":
                each.shown = now
        before = scene
    return take
