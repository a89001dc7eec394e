"""Trains the tracker's net on simulated footage, and replaces its model. It needs a GPU.

HANDS is a folder of photos, each of a raised hand on a pale ground.
"""

from collections import deque
from functools import partial
from itertools import islice
from multiprocessing import Pool
from pathlib import Path
from threading import Thread

import click
import cv2
import numpy as np
import torch

from vision.tracker.watcher import MODELS
from vision.training import films
from vision.training.lanes import batches
from vision.training.learn import DEVICE, Pupil
from vision.training.networks import Watcher

FIRST = 1_000_000  # of the seeds. Those below are for fitting and measuring.
KEPT = 5500  # takes, of some 7 MB each


@click.command(help=__doc__)
@click.argument("hands", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default=MODELS)
@click.option("--tables", default=12_000, help="They are filmed while the net learns.")
@click.option("--lanes", default=64, help="Takes that it learns from side by side.")
@click.option("--minutes", default=45.0)
def main(hands: Path, out: Path, tables: int, lanes: int, minutes: float) -> None:
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    film = partial(films.film, photos=sorted(hands.glob("*.jpg")))
    with Pool() as pool:
        filmed = pool.imap(film, range(FIRST, FIRST + tables))
        loaded = ([torch.as_tensor(part, device=DEVICE) for part in take] for take in filmed)
        takes = deque(islice(loaded, lanes), KEPT)
        Thread(target=takes.extend, args=[loaded], daemon=True).start()
        pupil, lessons = Pupil(Watcher(), minutes), batches(takes, lanes, np.random.default_rng(0))
        while pupil.progress < 1:
            pupil.learn(next(lessons))
    pupil.export(out)


if __name__ == "__main__":
    main()
