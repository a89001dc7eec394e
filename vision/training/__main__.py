"""Trains the reader's nets from nothing: python -m vision.training LABELLED_FOLDER..."""

from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from vision.reader.nets import MODELS, Nets
from vision.reading import Array
from vision.render.paint import Rng
from vision.training import photos, samples
from vision.training.learn import Pupil, stacked
from vision.training.networks import Finder, Judge, Net
from vision.training.scenes import LabelledPicture, render

SCENES, PHOTOS, STEPS = 32, 6, 36  # in a lesson
REMEMBERED = 9500  # scenes. Rendering is slow, so their examples are used several times.
ROUNDS = (0.1, 0.4, 1)  # where each ends. The next learns from the mistakes of its nets.
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Course:
    """One net's share of each lesson: `cuts` examples from a scene, and steps of `batch`."""

    def __init__(self, net: Net, minutes: float, cut: samples.Cut, cuts: int, batch: int) -> None:
        self.pupil, self._cut, self._cuts, self._batch = Pupil(net, minutes), cut, cuts, batch
        self._examples = deque[tuple[Array, Array]](maxlen=REMEMBERED * cuts)

    def teach(self, scenes: list[LabelledPicture], rng: Rng) -> None:
        self._examples += filter(None, (self._cut(each, rng) for each in scenes * self._cuts))
        examples = list(self._examples)
        for numbers in rng.integers(len(examples), size=(STEPS, self._batch)):
            pictures, truth = stacked(examples[n] for n in numbers)
            self.pupil.learn((pictures.transpose(0, 3, 1, 2), truth))


@click.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS)
@click.option("--minutes", default=120.0, help="How long to train.")
def main(folders: tuple[Path, ...], out: Path, minutes: float) -> None:
    """Train on rendered scenes and on the YOLO-labelled JPEG photos under FOLDERS."""
    out.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    files = sorted(file for folder in folders for file in folder.rglob("*.jpg"))
    rng, seeds = np.random.default_rng(0), count()
    draft: Nets | None = None
    finder = Course(Finder(), minutes, samples.for_finder, cuts=6, batch=32)
    judge = Course(Judge(), minutes, samples.for_judge, cuts=48, batch=160)
    for end in ROUNDS:
        real = list(filter(None, map(partial(photos.load, draft), files))) if draft else []
        while judge.pupil.progress < end:
            scenes = [render(next(seeds)) for _ in range(SCENES)]
            for scene in scenes:
                if draft:
                    photos.add_false_alarms(draft, scene, rng.uniform(0.35, 0.7))
            scenes += [real[rng.integers(len(real))] for _ in range(PHOTOS) if real]
            finder.teach(scenes, rng)
            judge.teach(scenes, rng)
        finder.pupil.export(out)
        judge.pupil.export(out)
        draft = Nets(out)


if __name__ == "__main__":
    main()
