"""Regenerates docs/demo.gif: one turn at the demo's table, as it is read and called."""

import cv2
from PIL import Image

from device.recording.replay import Replay
from scorekeeper import Rules
from tests.helpers import ROOT
from vision.media import overlay
from vision.render.table import FPS, SimulatedTable
from vision.tracker.placing import as_reading


def turn(table):
    """Frames, and None for a press of the button."""
    yield from table.wait(0.3)
    yield from table.throw([4, 4, 4, 2, 3, 6])
    yield from table.wait(1.6)
    yield from table.pick_up(table.dice[3:])
    yield from table.throw([1, 5, 3])
    yield from table.wait(1.6)
    yield None
    yield from table.wait(1.8)


def main():
    table, replay, pictures, rests = SimulatedTable(4), Replay(["Ann", "Bob"], Rules()), [], []
    table.side, replay.eye.on_rest = 90, rests.append
    shown = None
    for frame in turn(table):
        if frame is None:
            replay.table.press()
            continue
        replay.show(replay.time + 1 / FPS, frame)
        read = as_reading(rests[-1].last_group if rests and not replay.eye.tracker.busy else [])
        picture = overlay.draw(cv2.medianBlur(frame, 3), read)
        picture = cv2.copyMakeBorder(picture, 0, 56, 0, 0, cv2.BORDER_CONSTANT)
        call = replay.calls[-1]["text"]
        cv2.putText(picture, call, (16, 518), overlay.FONT, 0.9, (255,) * 3, 2, cv2.LINE_AA)
        small = cv2.resize(picture, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
        if shown is not None:  # the camera's noise would make the file ten times as large
            still = cv2.absdiff(small, shown).max(2) < 8
            small[still] = shown[still]
        shown = small
        pictures.append(Image.fromarray(small[..., ::-1]))
    palette = Image.new("RGB", (pictures[0].width, 2 * pictures[0].height))
    for row, picture in enumerate((pictures[5], pictures[-1])):
        palette.paste(picture, (0, row * picture.height))
    palette = palette.quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(ROOT / "docs/demo.gif", save_all=True, append_images=others, duration=70, loop=0)


if __name__ == "__main__":
    main()
