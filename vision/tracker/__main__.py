"""Draws what the tracker makes of VIDEO for eight seconds, in PICTURE (a PNG).

Each die in sight is ringed, a new one in green with the likeliest way that it came; a hidden one
in grey.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import click
import cv2
import numpy as np

from vision.media.overlay import FONT
from vision.media.photo import UnreadableError
from vision.media.video import video_frames
from vision.reading import Array
from vision.tracker.placing import Rest
from vision.tracker.tracker import Tracker

WIDTH, COLUMNS = 280, 6
LENGTH = 8  # seconds
PACE = 0.4  # seconds between the frames that are drawn, besides those with a report
YELLOW = (0, 255, 255)
COLOURS = {"new": (0, 255, 0), "lying": (255, 255, 255), "hidden": (128, 128, 128)}


def draw(frame: Array, title: str, rest: Rest | None) -> Array:
    scale = WIDTH / frame.shape[1]
    picture = cv2.resize(frame, (WIDTH, max(1, round(len(frame) * scale))))
    for each in rest.placings if rest else ():
        die, state = each.die, "new" if rest and each in rest.new else each.state
        x, y = round(die.x * scale), round(die.y * scale)
        if state in COLOURS:
            cv2.circle(picture, (x, y), round(die.size * scale), COLOURS[state])
        if state == "new":
            way, chance = max(each.came.items(), key=lambda item: item[1])
            way = "knocked" if each.came["knocked"] > 0.5 else way
            label = f"{die.face}{'?' * bool(die.doubt)} {way[0]}{chance:.1f}"
            cv2.putText(picture, label, (x + 8, y - 6), FONT, 0.4, YELLOW)
    title += f" cover {rest.cover}" if rest else ""
    return cv2.putText(picture, title, (4, 14), FONT, 0.45, YELLOW)


def sheet(tracker: Tracker, frames: Iterable[tuple[float, Array]], start: float) -> Array:
    pictures, drawn_at = list[Array](), start - PACE
    for time, frame in frames:
        rest = tracker.update(frame, time)
        if time > start + LENGTH:
            break
        if time >= drawn_at + PACE or (rest and time > drawn_at and pictures):
            pictures.append(draw(frame, f"{time:.2f} {tracker.phase}", rest))
            drawn_at = time
    if not pictures:
        raise click.UsageError("The video ends before then.")
    pictures += [np.zeros_like(pictures[0])] * (-len(pictures) % COLUMNS)
    return np.vstack(
        [np.hstack(pictures[n : n + COLUMNS]) for n in range(0, len(pictures), COLUMNS)]
    )


@click.command(help=__doc__)
@click.argument("video", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("picture", type=click.File("xb"))
@click.option("--start", default=0.0, help="In seconds.")
def main(video: Path, picture: BinaryIO, start: float) -> None:
    try:
        drawn = sheet(Tracker(), video_frames(video), start)
    except UnreadableError as error:
        raise click.UsageError(f"{video} cannot be read: {error}.") from None
    picture.write(cv2.imencode(".png", drawn)[1].tobytes())


if __name__ == "__main__":
    main()
