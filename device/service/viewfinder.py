"""The camera and the reader as the pages see them: the live view, set-up, and photos."""

import threading
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np

from device import files
from device.pictures import tips
from device.service import uploads
from device.service.camera_loop import CameraLoop
from scorekeeper.errors import Illegal, Malformed, StorageError
from scorekeeper.table.table import Table
from scorekeeper.wording import say
from vision.area import AreaError, PlayArea
from vision.media import photo
from vision.reader.search import Reader
from vision.reading import Array
from vision.tracker.tracker import Tracker
from web.hardware import CameraState

AREA_FILE = "play-area.json"
WIDTH = 640  # pixels of a picture's longer side


def _area(value: object) -> PlayArea:
    try:
        return PlayArea.from_json(value)
    except AreaError as error:
        raise Malformed(say(f"settings.area.{error}")) from None


class Viewfinder:
    def __init__(
        self, table: Table, reader: Reader, tracker: Tracker, folder: Path, loop: CameraLoop | None
    ) -> None:
        self._table, self._reader, self._tracker, self._loop = table, reader, tracker, loop
        self._file, self._saving = folder / AREA_FILE, threading.Lock()
        area = files.recall(self._file, _area, usual=tracker.area, damaged=None)
        tracker.area = area or tracker.area
        self._is_area_lost = area is None  # then nobody knows what guests may see

    def _frame(self) -> Array | None:
        return self._loop.frame if self._loop else None

    def _play_area(self, frame: Array | None) -> bytes | None:
        if frame is None or self._is_area_lost:
            return None
        return photo.encode(self._tracker.area.cut_out(frame), WIDTH)

    def view(self, whole: bool) -> bytes | None:
        frame = self._frame()
        return photo.encode(frame, WIDTH) if whole and frame is not None else self._play_area(frame)

    def picture(self, throw: int | None) -> bytes | None:
        """It is cut as it is served, so a smaller area covers earlier throws too."""
        jpeg = self._table.picture(throw)
        frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
        return self._play_area(frame)

    def state(self) -> CameraState:
        frame, area, status = self._frame(), self._tracker.area, self._table.snapshot.status
        state: CameraState = {
            "area": vars(area),
            "fault": None,
            "focus": self._loop.focus if self._loop else "fixed",
            "paused": status.paused,
        }
        if frame is None:
            fault = status.camera_fault
            return {**state, "fault": fault.text if fault else say("camera.no_picture")}
        reading = area.within(uploads.aside(lambda: self._reader.read(frame)), frame)
        faces = [die.face for die in reading.dice]
        advice = [say("camera.lost_area")] if self._is_area_lost else tips(frame, reading, area)
        return {**state, "advice": advice, "faces": faces, "sure": reading.sure}

    def set_area(self, area: object, seen: object = None) -> None:
        chosen = _area(area)
        with self._saving:
            if seen is not None and self._tracker.area not in (_area(seen), chosen):
                raise Illegal(say("camera.newer_area"))
            try:
                files.store(self._file, vars(chosen))
            except OSError as error:
                raise StorageError(say("camera.unsaved_area", why=error.strerror)) from error
            self._tracker.area, self._is_area_lost = chosen, False

    def focus(self) -> None:
        if not (self._loop and self._loop.refocus()):
            raise Illegal(say("camera.fixed_focus"))

    def read_photo(self, file: BinaryIO) -> dict[str, Any]:
        return uploads.read_photo(file)
