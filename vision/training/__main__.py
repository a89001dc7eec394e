"""Trains the reader's nets from nothing: python -m vision.training LABELLED_FOLDER..."""

import itertools
import os
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vision.reader.nets import MODELS, Nets
from vision.training import photos, samples
from vision.training.learn import DEVICE, Lesson, Pupil
from vision.training.networks import Finder, Judge
from vision.training.scenes import LabelledPicture, render

SCENES, PHOTOS = 32, 6  # in a lesson
WINDOWS, CROPS = 6, 48  # examples for the finder and for the judge that are cut from each
STEPS = 12 if DEVICE == "cuda" else 36  # for each lesson
ROUNDS = (0.1, 0.4, 1)  # where each ends. The next learns from the mistakes of its nets.
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@dataclass
class Lessons(Dataset[dict[str, Lesson]]):
    """Examples for each net by its name. With a draft of the nets, its mistakes are among them."""

    real: list[LabelledPicture]
    draft: Nets | None = None

    def __getitem__(self, number: int) -> dict[str, Lesson]:
        rng = np.random.default_rng([number, 1])
        scenes = [render(number * SCENES + n) for n in range(SCENES)]
        if self.draft:
            for scene in scenes:
                photos.add_false_alarms(self.draft, scene, rng.uniform(0.35, 0.7))
        if self.real:
            scenes += [self.real[n] for n in rng.integers(len(self.real), size=PHOTOS)]
        windows = [samples.for_finder(scene, rng) for scene in scenes * WINDOWS]
        crops = [crop for scene in scenes * CROPS if (crop := samples.for_judge(scene, rng))]
        return {
            name: [torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)]
            for name, examples in (("finder", windows), ("judge", crops))
        }


@click.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS)
@click.option("--minutes", default=90.0, help="How long to train.")
@click.option("--cores", type=click.IntRange(1), default=os.cpu_count())
def main(folders: tuple[Path, ...], out: Path, minutes: float, cores: int) -> None:
    """Train on rendered scenes and on the YOLO-labelled JPEG photos under FOLDERS."""
    out.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    files = sorted(file for folder in folders for file in folder.rglob("*.jpg"))
    pupils = {"finder": Pupil(Finder()), "judge": Pupil(Judge())}
    lessons, numbers, began = Lessons([]), itertools.count(), time.monotonic()
    for end in ROUNDS:
        stream = DataLoader(lessons, batch_size=None, sampler=numbers, num_workers=cores - 1)
        for count, lesson in enumerate(stream):
            if (progress := (time.monotonic() - began) / 60 / minutes) > end:
                break
            losses = [pupil.learn(lesson[name], STEPS, progress) for name, pupil in pupils.items()]
            if count % 50 == 0:
                print(f"{progress:.0%}, lesson {count}: {losses[0]:.3f}, {losses[1]:.3f}", flush=True)
        for name, pupil in pupils.items():
            pupil.export(out / f"{name}.onnx")
        if end < 1:
            draft = Nets(out)
            real = DataLoader(files, None, collate_fn=partial(photos.load, draft), num_workers=cores - 1)
            lessons = Lessons(list(filter(None, real)), draft)


if __name__ == "__main__":
    main()
