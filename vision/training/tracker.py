"""Trains the tracker's two nets on footage of the physics table, and replaces their models.

HANDS is a folder of photos, each of a raised hand on a pale ground.
"""

from collections import deque
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from vision.reading import Array
from vision.render.paint import Rng
from vision.tracker.segmenter import MODELS
from vision.training import examples, footage
from vision.training.footage import Take
from vision.training.learn import Pupil, stacked
from vision.training.networks import Arrival, Segmenter

REMEMBERED = 20_000  # clips. Cutting them is slow, so each is used about three times.


def train_segmenter(takes: list[Take], minutes: float, rng: Rng) -> Pupil:
    pupil = Pupil(Segmenter(), minutes)
    while pupil.progress < 1:
        pupil.learn(stacked(examples.hands(takes[n], rng) for n in rng.choice(len(takes), 32)))
    return pupil


def train_arrival(takes: list[Take], minutes: float, rng: Rng) -> Pupil:
    pupil, clips = Pupil(Arrival(), minutes), deque[tuple[Array, int]](maxlen=REMEMBERED)
    while pupil.progress < 1:
        clips += examples.clips(takes[rng.integers(len(takes))], rng)
        for numbers in rng.integers(len(clips), size=(2, 64)) if clips else ():
            pupil.learn(stacked((examples.varied(clips[n][0], rng), clips[n][1]) for n in numbers))
    return pupil


@click.command(help=__doc__)
@click.argument("hands", type=click.Path(exists=True, path_type=Path))
@click.option("--tables", default=2000)
@click.option("--minutes", default=35.0, help="For the arrival net. The segmenter gets a third.")
def main(hands: Path, tables: int, minutes: float) -> None:
    cv2.setNumThreads(0)
    with Pool() as pool:
        takes = pool.map(partial(footage.film, photos=sorted(hands.glob("*.jpg"))), range(tables))
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    train_segmenter(takes, minutes / 3, rng).export(MODELS)
    train_arrival(takes, minutes, rng).export(MODELS)


if __name__ == "__main__":
    main()
