"""Turns photos with YOLO labels into scenes.

Labellers box the whole die, its top or only its pips. Their face is kept as it is; the centre
and width come from the shipped nets, so that all sources agree.
"""

from pathlib import Path

import cv2
import numpy as np

from vision.reader.nets import Nets
from vision.reading import Array
from vision.training.samples import is_clear_of_dice
from vision.training.scenes import SIZE, LabelledPicture

DIE_WIDTH = 42  # pixels; larger dice are scaled down to this


def _boxes(labels: Path, width: int, height: int) -> list[tuple[int, Array, Array]]:
    boxes = []
    for line in filter(str.strip, labels.read_text().splitlines()):
        kind, *numbers = line.split()
        points = np.array(numbers, float).reshape(-1, 2) * [width, height]
        if len(points) > 2:
            points = np.array([(points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)])
        boxes.append((int(kind) + 1, points[0], points[1]))
    return boxes


def _align(nets: Nets, image: Array, face: int, centre: Array, extent: Array) -> list[float]:
    """A row of `LabelledPicture.dice`. Its face is unknown if the nets see no die near it."""
    places = np.array([[*centre, extent.max() * scale] for scale in (0.65, 0.85, 1.1, 1.5)])
    for _ in range(3):
        verdicts = nets.judge(image, places)
        places = verdicts.places
    fit = verdicts.chances[:, face] + 0.3 * (1 - verdicts.chances[:, 0])
    fit[np.abs(places[:, :2] - centre).max(1) > 0.3 * extent.max()] = 0
    if fit.max() < 0.1:
        return [*centre, extent.max(), np.nan, np.nan, np.nan, 0]
    return [*places[fit.argmax()], face, np.nan, np.nan, 0]


def add_false_alarms(nets: Nets, scene: LabelledPicture, scale: float) -> None:
    """The finder's own mistakes are the decoys that the judge most needs to know."""
    found = nets.find(scene.image, scale)[:, :3]
    alarms = [place for place in found if is_clear_of_dice(scene, *place)]
    scene.decoys = np.vstack([scene.decoys, *alarms, *alarms])


def load(nets: Nets, photo: Path) -> LabelledPicture | None:
    image = cv2.imread(str(photo))
    if image is None or not (boxes := _boxes(photo.with_suffix(".txt"), *image.shape[1::-1])):
        return None
    dice = np.array([_align(nets, image, *box) for box in boxes], np.float32)
    scale = min(1.0, DIE_WIDTH / float(np.median(dice[:, SIZE])))
    dice[:, :3] *= scale
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scene = LabelledPicture(small, dice, np.zeros((0, 3), np.float32))
    found = nets.find(small, 0.7)
    if len(found):  # some photos hold dice that nobody labelled; they must not become decoys
        verdicts = nets.judge(small, found)
        for place in verdicts.places[verdicts.chances[:, 1:].max(1) > 0.85]:
            gaps = np.hypot(*(scene.dice[:, :2] - place[:2]).T) / scene.dice[:, SIZE]
            if gaps.min() > 0.9:
                scene.dice = np.vstack([scene.dice, [*place, np.nan, np.nan, np.nan, 0]])
    add_false_alarms(nets, scene, 0.35)
    add_false_alarms(nets, scene, 0.6)
    return scene
