"""The reader's accuracy and speed on a labelled folder, beside a baseline reader's.

The folder's labels.csv has the columns file, faces (such as 1145) and, optionally, tier.
"""

import csv
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from tests.benchmarks.common import load_baseline
from vision.media import overlay, photo
from vision.reader.nets import MODELS
from vision.reader.search import Reader

CELL, COLUMNS = 480, 4
MEGAPIXELS = (0.3, 2, 12)  # every eighth photo is also timed at these sizes


def timed(work, image):
    """Milliseconds of CPU time, which other programs do not add to."""
    start = time.process_time()
    work(image)
    return (time.process_time() - start) * 1000


def labelled(folder):
    with (folder / "labels.csv").open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            yield folder / row["file"], sorted(map(int, row["faces"])), row.get("tier") or "all"


def cell(image, reading, caption):
    marked = overlay.draw(image, reading, codes=True)
    scale = CELL / max(image.shape[:2])
    small = cv2.resize(marked, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    tile = np.zeros((CELL + 24, CELL, 3), np.uint8)
    tile[24 : 24 + small.shape[0], : small.shape[1]] = small
    cv2.putText(tile, caption, (4, 17), overlay.FONT, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
    return tile


def contact_sheet(cells):
    cells = cells + [np.zeros_like(cells[0])] * (-len(cells) % COLUMNS)
    return np.vstack([np.hstack(cells[n : n + COLUMNS]) for n in range(0, len(cells), COLUMNS)])


def costs(reader, textbook, image, reading):
    """Milliseconds for a photo, for the same at a known size of dice, and for the baseline."""
    size = median(die.size for die in reading.dice) if reading.dice else None
    works = reader.read, partial(reader.read, size=size), textbook or (lambda _: None)
    return [timed(work, image) for work in works]


def resized(image, pixels):
    scale = (pixels / image.shape[0] / image.shape[1]) ** 0.5
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def print_times(times, compared):
    print(f"OpenCV {cv2.__version__}, one core, medians")
    for pictures, rows in times.items():
        whole, known, theirs = np.median(rows, axis=0)
        ratios = f"; baseline {theirs:.1f} ms; ratios {whole / theirs:.2f} and {known / theirs:.2f}"
        print(f"{pictures}: {whole:.1f} ms, or {known:.1f} at a known size{ratios * compared}")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--baseline", type=click.Path(exists=True), help="A file with read(image) -> faces.")
@click.option("--sheet", help="Write the wrong and unsure photos to this picture.")
@click.option("--skip", multiple=True, help="Hold aside the files whose names start with this.")
@click.option("--models", type=click.Path(exists=True, path_type=Path), default=MODELS)
def main(folder, baseline, sheet, skip, models):
    cv2.setNumThreads(1)
    reader, textbook = Reader(models), baseline and load_baseline(baseline)
    groups, misses, times = defaultdict(list), [], defaultdict(list)
    for path, faces, tier in labelled(folder):
        if path.name.startswith(skip):
            continue
        image = photo.decode(path.read_bytes())
        reading, plain = reader.read(image), textbook and textbook(image)
        times["As they are"].append(costs(reader, textbook, image, reading))
        right = reading.faces == faces
        for source in (path.stem.rsplit("-", 1)[0], "~all"):
            groups[tier, source].append(
                (right, reading.sure, reading.sure and not right, plain == faces)
            )
        if not (right and reading.sure):
            verdict = "unsure" if right else "WRONG, sure" if reading.sure else "WRONG, unsure"
            misses.append(cell(image, reading, f"{path.name} {''.join(map(str, faces))} {verdict}"))
        if len(times["As they are"]) % 8 == 1:
            for megapixels in MEGAPIXELS:
                other = resized(image, megapixels * 1e6)
                row = costs(reader, textbook, other, reader.read(other))
                times[f"At {megapixels} megapixels"].append(row)

    print(f"{'tier':6}{'source':13} photos  right   sure  sure but wrong  baseline right")
    for (tier, source), rows in sorted(groups.items()):
        right, sure, silent, plain = np.sum(rows, axis=0)
        share = f"  {right / len(rows):.1%} right, {sure / len(rows):.1%} sure" * (source == "~all")
        print(
            f"{tier:6}{source.lstrip('~'):13}{len(rows):7}{right:7}{sure:7}{silent:16}"
            f"{plain if textbook else '-':>16}{share}"
        )
    print_times(times, bool(textbook))
    if sheet and misses:
        cv2.imwrite(sheet, contact_sheet(misses))


if __name__ == "__main__":
    main()
