"""A physics table, a camera over it and a room around it, all chosen by one seed."""

from collections.abc import Iterator

import numpy as np

from vision.area import PlayArea
from vision.reader.search import Reader
from vision.reading import Array
from vision.render.room import ROOMS, Room
from vision.training.table.camera import Camera
from vision.training.table.hands import Scenes
from vision.training.table.manners import any_manners
from vision.training.table.people import PhysicsTable
from vision.training.table.scene import FPS, Scene, any_rig, slanted

BUSY = 0.15  # the chance of a patterned cloth
TRIES = 20


class Studio:
    """`retries` counts the dice, cloths and lamps that were changed because the test throw failed.

    The Camera page has an owner do the same.
    """

    def __init__(self, seed: int, reader: Reader, width: int = 480, slant: bool = False) -> None:
        self.rng = rng = np.random.default_rng(seed)
        rig = slanted(any_rig(rng), rng) if slant else any_rig(rng)
        self.table = PhysicsTable(rig, rng, any_manners(rng, rng.uniform(0, 7)))
        self.room = Room(rng.choice(ROOMS, rng.choice([0, 0, 1, 2, 3]), replace=False), seed)
        self.time, self.scene = 0.0, Scene((), ())
        test = Scene(tuple(self.table.any_layout()), ())
        for self.retries in range(TRIES):  # noqa: B007, B020
            self.camera = Camera(rig, rng, width, BUSY)
            reading = reader.read(Room(self.room.mix, seed).film(self.camera.film(test, test), 0))
            if reading.sure and reading.faces == sorted(cube.face for cube in test.cubes):
                break
        outline = self.camera.pixel(rig.outline * [*rig.floor, 1.2]) / self.camera.shape[::-1]
        sides = np.r_[outline.min(0), outline.max(0)].clip(0, 1).tolist()
        self.area = PlayArea("circle" if rig.tray == "round" else "rectangle", *sides)

    def film(self, scenes: Scenes) -> Iterator[tuple[float, Array]]:
        for scene in scenes:
            picture = self.camera.film(scene, self.scene)
            self.time, self.scene = self.time + 1 / FPS, scene
            yield self.time, self.room.film(picture, self.time)
