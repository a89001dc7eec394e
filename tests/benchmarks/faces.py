"""How often a face is the true one, by the chance that the reader gave it, on rendered scenes."""

from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np

from vision.reader.nets import MODELS
from vision.reader.search import Reader
from vision.training import scenes

UNSEEN = 10**9  # far beyond the seeds of any training run
BANDS = (0, 0.01, 0.1, 0.3, 0.7, 0.9, 0.99, 1)


def chances_and_truths(reader, count):
    """For each face of each real die that was read or suspected: its chance, and was it on top?"""
    rows = []
    for scene in map(scenes.render, range(UNSEEN, UNSEEN + count)):
        if not len(scene.dice):
            continue
        reading = reader.read(scene.image, scene.dice[0, scenes.SIZE])
        for die in reading.dice + reading.suspects:
            for x, y, size, face in scene.dice[:, :4]:
                if np.hypot(die.x - x, die.y - y) < size / 3:
                    rows += zip(die.chances, np.arange(1, 7) == face, strict=True)
    return np.array(rows).T


@click.command(help=__doc__)
@click.option("--count", default=400, help="The number of scenes.")
@click.option("--models", type=click.Path(exists=True, path_type=Path), default=MODELS)
def main(count, models):
    cv2.setNumThreads(1)
    chances, truths = chances_and_truths(Reader(models), count)
    print(f"{truths.sum():.0f} dice\nchance         faces    said    true")
    for low, high in pairwise(BANDS):
        band = (chances > low) & (chances <= high)
        said, true = chances[band].mean(), truths[band].mean()
        print(f"{low:4} to {high:4}{band.sum():8}{said:8.2%}{true:8.2%}")


if __name__ == "__main__":
    main()
