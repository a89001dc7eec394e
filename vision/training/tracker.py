"""Trains the tracker's two nets on simulated footage, and replaces their models.

HANDS is a folder of photos, each of a raised hand on a pale ground.
"""

from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from vision.render.paint import Rng
from vision.tracker.segmenter import MODELS, Segmenter
from vision.training import examples, films, networks
from vision.training.footage import Take
from vision.training.learn import Pupil, stacked


def train_segmenter(takes: list[Take], minutes: float, rng: Rng) -> Pupil:
    pupil = Pupil(networks.Segmenter(), minutes)
    while pupil.progress < 1:
        pupil.learn(stacked(examples.maps(takes[n], rng) for n in rng.choice(len(takes), 32)))
    return pupil


def train_history(takes: list[Take], minutes: float, rng: Rng) -> Pupil:
    """It learns from the maps of the segmenter that is installed, mistakes and all."""
    segmenter = Segmenter()
    cut = stacked(each for take in takes for each in examples.traces(take, segmenter, rng))
    pupil = Pupil(networks.History(), minutes)
    while pupil.progress < 1:
        chosen = rng.integers(len(cut[0]), size=256)
        pupil.learn([part[chosen] for part in cut])
    return pupil


@click.command(help=__doc__)
@click.argument("hands", type=click.Path(exists=True, path_type=Path))
@click.option("--tables", default=2000)
@click.option("--minutes", default=28.0, help="For the segmenter. The history net gets a fifth.")
def main(hands: Path, tables: int, minutes: float) -> None:
    cv2.setNumThreads(0)
    with Pool() as pool:
        takes = pool.map(partial(films.film, photos=sorted(hands.glob("*.jpg"))), range(tables))
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    train_segmenter(takes, minutes, rng).export(MODELS)
    train_history(takes, minutes / 5, rng).export(MODELS)


if __name__ == "__main__":
    main()
