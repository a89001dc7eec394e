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

STRAGGLER = 0.3  # seconds after the others, in which one more die may yet be read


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
    rest: Rest | None = None
    dice: list[Placing] = []
    told, spent = 0, 0.0  # the id of the last placing that was told, and the time that it took

    def reading(shown: Rest) -> FileReading:
        unseen = mean(each.came["rolled"] for each in dice) < 0.5
        return FileReading(file, shown.frame, as_reading(dice), spent, shown.time, unseen)

    for seconds, frame in hold_last(frames):
        start = time.perf_counter()
        news = tracker.update(frame, seconds)
        lying = {each.id for each in news.placings if each.state == "lying"} if news else None
        taken = lying is not None and not {each.id for each in dice} <= lying
        if rest and dice and (taken or (not rest.moving and seconds - rest.time > STRAGGLER)):
            yield reading(rest)
            told, dice = dice[-1].id, []
        if news:
            rest, dice = news, [each for each in news.last_group if each.id > told]
            spent = (time.perf_counter() - start) * 1000
    if rest and dice:
        yield reading(rest)
