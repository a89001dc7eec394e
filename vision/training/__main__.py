"""Trains the reader's nets anew: python -m vision.training LABELLED_FOLDER..."""

from collections import deque
from itertools import count
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from vision.reader.nets import MODELS, Nets
from vision.reading import Array
from vision.training import photos, samples
from vision.training.learn import Pupil, stacked
from vision.training.networks import Counter, Finder, Judge, Net
from vision.training.scenes import LabelledPicture, render

SCENES, PHOTOS, STEPS = 32, 10, 24  # in a lesson
REMEMBERED = 9500  # scenes. Rendering is slow, so their examples are used several times.
# Each net, how its examples are cut, how many come from a scene, and how many make a step.
COURSES: dict[str, tuple[type[Net], samples.Cut, int, int]] = {
    "finder": (Finder, samples.for_finder, 6, 48),
    "judge": (Judge, samples.for_judge, 48, 256),
    "counter": (Counter, samples.for_counter, 72, 256),
}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def train(name: str, shipped: Nets, real: list[LabelledPicture], minutes: float) -> Pupil:
    """The false alarms of the `shipped` nets become decoys."""
    net, cut, cuts, batch = COURSES[name]
    rng, seeds = np.random.default_rng(0), count()
    pupil, examples = Pupil(net(), minutes), deque[tuple[Array, Array]](maxlen=REMEMBERED * cuts)
    while pupil.progress < 1:
        scenes = [render(next(seeds)) for _ in range(SCENES)]
        for scene in scenes:
            photos.add_false_alarms(shipped, scene, rng.uniform(0.35, 0.7))
        scenes += [real[rng.integers(len(real))] for _ in range(PHOTOS) if real]
        examples += filter(None, (cut(each, rng) for each in scenes * cuts))
        listed = list(examples)
        for numbers in rng.integers(len(listed), size=(STEPS, batch)):
            pictures, truth = stacked(listed[n] for n in numbers)
            pupil.learn((pictures.transpose(0, 3, 1, 2), truth))
    return pupil


@click.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--net", "names", type=click.Choice(list(COURSES)), multiple=True, default=COURSES)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS)
@click.option("--minutes", default=75.0, help="How long to train each net.")
def main(folders: tuple[Path, ...], names: tuple[str, ...], out: Path, minutes: float) -> None:
    """Train on rendered scenes and on the YOLO-labelled JPEG photos under FOLDERS."""
    out.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    files = sorted(file for folder in folders for file in folder.rglob("*.jpg"))
    shipped = Nets()
    real = list(filter(None, (photos.load(shipped, file) for file in files)))
    for name in names:
        train(name, shipped, real, minutes).export(out)


if __name__ == "__main__":
    main()
