"""Pictures and videos of the simulated table, for tests that need no outside data."""

import cv2

from vision.render.table import FPS, SimulatedTable


def thrown(faces, seed=0, size=46, **trouble):
    """A table on which these dice have been thrown, and its picture."""
    table = SimulatedTable(seed, size)
    list(table.throw(faces, **trouble))
    return table, next(table.wait(1))


def write_photo(path, faces):
    path.write_bytes(cv2.imencode(".jpg", thrown(faces)[1])[1].tobytes())
    return path


def write_video(path, *throws):
    """Each throw lands, lies for a second, and all but the last are picked up."""
    table = SimulatedTable(1)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (640, 480))
    for faces in throws:
        for action in (
            table.pick_up(table.dice),
            table.wait(0.7),
            table.throw(faces),
            table.wait(1),
        ):
            for frame in action:
                writer.write(frame)
    writer.release()
    return path
