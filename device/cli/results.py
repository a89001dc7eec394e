"""`tenk read`: the dice in photos, and each new group of dice in videos."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from device.recording.replay import hold_last
from vision.media import overlay, photo
from vision.media.video import Video, is_video
from vision.reader.search import Reader
from vision.reading import Array, Reading
from vision.tracker.placing import Placing, Rest, as_reading
from vision.tracker.tracker import Tracker


@dataclass(frozen=True)
class FileReading:
    file: str
    image: Array
    reading: Reading
    ms: float
    t: float | None = None
    unseen: bool = False  # the dice arrived without rolling, which the product would ask about

    def to_json(self) -> dict[str, Any]:
        when = {} if self.t is None else {"t": round(self.t, 3)}
        sure = self.reading.sure and not self.unseen
        return {
            "file": self.file,
            **when,
            **self.reading.to_json(),
            "sure": sure,
            "ms": round(self.ms, 2),
        }

    def to_text(self) -> str:
        dice = self.reading.dice
        doubts = [f"the {d.face} at {d.x:.0f},{d.y:.0f} is {d.doubt}" for d in dice if d.doubt]
        doubts += [f"there may be a die at {d.x:.0f},{d.y:.0f}" for d in self.reading.suspects]
        doubts += ["not seen to roll"] * self.unseen
        when = "" if self.t is None else f" at {self.t:.2f} s"
        faces = " ".join(map(str, self.reading.faces)) or "no dice"
        return f"{self.file}{when}: {faces}" + (f" (unsure: {'; '.join(doubts)})" if doubts else "")

    def draw(self, folder: Path) -> None:
        """Write the marked picture under a name that is free, so nothing is overwritten."""
        stem = Path(self.file).stem + ("" if self.t is None else f"-{self.t:.2f}s")
        path, copy = folder / f"{stem}.jpg", 1
        while path.exists():
            copy += 1
            path = folder / f"{stem}-{copy}.jpg"
        marked = overlay.draw(self.image, self.reading)
        path.write_bytes(photo.encode(marked, max(marked.shape), quality=90))


def read_file(file: str, reader: Reader) -> Iterator[FileReading]:
    path = Path(file)
    if not is_video(path):
        image = photo.decode(path.read_bytes())
        start = time.perf_counter()
        yield FileReading(file, image, reader.read(image), (time.perf_counter() - start) * 1000)
        return
    video = Video(path)
    yield from throws(file, video.frames(), Tracker(reader))
    video.require_whole()


def throws(
    file: str, frames: Iterable[tuple[float, Array]], tracker: Tracker
) -> Iterator[FileReading]:
    """Each throw, once no more dice can be on their way, or as it last lay if some are taken."""
    told, spent = 0, 0.0  # the id of the last placing that was told
    waiting: tuple[Rest, list[Placing]] | None = None

    def reading(rest: Rest, dice: list[Placing]) -> FileReading:
        unseen = mean(each.came["rolled"] for each in dice) < 0.5
        return FileReading(file, rest.frame, as_reading(dice), spent, rest.time, unseen)

    for seconds, frame in hold_last(frames):
        start = time.perf_counter()
        rest = tracker.update(frame, seconds)
        spent = (time.perf_counter() - start) * 1000
        if not rest:
            continue
        lying = [each for each in rest.placings if each.state == "lying"]
        if waiting and not {each.id for each in waiting[1]} <= {each.id for each in lying}:
            yield reading(*waiting)
            told = waiting[1][-1].id
        new = [each for each in lying if each.id > told and each.real > 0.5]
        thrown = any(each.thrown > 0.5 for each in new)
        dice = [each for each in new if each.thrown > 0.1]
        waiting = (rest, dice) if thrown else None
        if waiting and not rest.moving:
            yield reading(*waiting)
            told, waiting = dice[-1].id, None
    if waiting:
        yield reading(*waiting)
