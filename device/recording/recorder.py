"""`--record`: keeps each game's recording, each rest's picture, and the frames around movement."""

import json
import logging
import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from device.eye import Eye
from device.recording.shelf import Shelf
from scorekeeper.game.moves import Correct
from scorekeeper.table import recording
from scorekeeper.table.events import Amended, Event
from scorekeeper.table.table import Table
from vision.media import photo
from vision.reading import Array
from vision.tracker.placing import Rest
from vision.tracker.tracker import Tracker

log = logging.getLogger(__name__)
WAITING_PICTURES = 4  # more are dropped: a stalled card costs a picture, never a move
IDLE_FRAMES = 2.0  # seconds between the frames that are kept of a still table


class Recorder:
    """Writes on its own thread, and stays within `limit` bytes."""

    def __init__(self, folder: Path, table: Table, limit: int) -> None:
        self._shelf, self._table = Shelf(folder, limit), table
        self._file: str | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._room = threading.Semaphore(WAITING_PICTURES)
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()
        self._stops = [
            recording.follow(table, lambda entry: self._jobs.put(partial(self._write, entry))),
            table.subscribe(self._note_correction),
        ]

    def close(self) -> None:
        for stop in self._stops:
            stop()
        self._jobs.put(None)
        self._thread.join(timeout=5)

    def note_frame(self, frame: Array, time: float, area: object) -> None:
        def write(stem: str, jpeg: bytes) -> None:
            if self._shelf.add(name := f"{stem}-frame.jpg", jpeg):
                self._write(recording.Line(time, recording.Frame(name, area)))

        if self._table.snapshot.saved:
            self._queue_picture(frame, 90, write)

    def note_rest(self, rest: Rest) -> None:
        saved = self._table.snapshot.saved
        throw = saved.game.last_throw if saved else None
        facts = {
            "game": saved and saved.id,
            "last_throw": throw and throw.id,
            "time": rest.time,
            "dice": [
                {"id": each.id, "came": each.came, **asdict(each.die)}
                for each in rest.placings
                if each.state == "lying"
            ],
        }

        def write(stem: str, jpeg: bytes) -> None:
            self._shelf.add(f"{stem}-rest.jpg", jpeg)
            self._shelf.add(f"{stem}-rest.json", json.dumps(facts).encode())

        self._queue_picture(rest.frame, 95, write)

    def _queue_picture(
        self, frame: Array, quality: int, write: Callable[[str, bytes], None]
    ) -> None:
        def job() -> None:
            self._room.release()
            write(self._shelf.next_stem(), photo.encode(frame, max(frame.shape), quality=quality))

        if self._room.acquire(blocking=False):
            self._jobs.put(job)

    def _note_correction(self, event: Event) -> None:
        if not isinstance(event, Amended) or event.how != "corrected":
            return
        saved = event.snapshot.require()
        move = saved.log.moves[-1]
        assert isinstance(move, Correct)
        facts = json.dumps({"game": saved.id, "throw": move.throw, "dice": move.dice}).encode()

        def job() -> None:
            self._shelf.add(f"{self._shelf.next_stem()}-correction.json", facts)

        self._jobs.put(job)

    def _write(self, entry: recording.Line) -> None:
        if isinstance(entry.what, recording.Opening):
            self._file = f"{self._shelf.next_stem()}-game.jsonl"
        # A recording with a hole would replay wrongly, so it ends at the first line that fails.
        name, self._file = self._file, None
        if name and self._shelf.add(name, recording.as_line(entry)):
            self._file = name

    def _run(self) -> None:
        warned = False
        while job := self._jobs.get():
            try:
                job()
            except OSError as error:
                if not warned:
                    log.warning("The recording cannot be written: %s.", error.strerror)
                warned = True


class RecordingEye(Eye):
    """Hands the recorder every frame in which something moves, and the one before."""

    def __init__(self, table: Table, tracker: Tracker, recorder: Recorder) -> None:
        super().__init__(table, tracker)
        self._recorder, self.on_rest = recorder, recorder.note_rest
        self._skipped: tuple[Array, float] | None = None
        self._kept_at = -IDLE_FRAMES

    def look(self, frame: Array, time: float) -> None:
        was_busy = self.tracker.busy
        super().look(frame, time)
        if not (was_busy or self.tracker.busy) and time - self._kept_at < IDLE_FRAMES:
            self._skipped = (frame, time)
            return
        for kept in (self._skipped, (frame, time)):
            if kept:
                self._recorder.note_frame(*kept, vars(self.tracker.area))
        self._skipped, self._kept_at = None, time
