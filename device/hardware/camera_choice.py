"""The cameras that are attached, and the one that was chosen on the Camera page."""

import logging
import os
import re
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from device import files
from device.config import Config
from device.hardware.picamera import PiCamera, has_module
from scorekeeper.errors import Illegal, Malformed, StorageError
from scorekeeper.wording import say
from vision.media import webcam
from vision.media.webcam import Camera, CameraError, Focusable, Webcam, webcams
from vision.reading import Array
from web.hardware import CameraList

log = logging.getLogger(__name__)


def is_address(name: str) -> bool:
    """Also one that is mistyped, since it may hold a password all the same."""
    is_here = name.startswith("/dev/") or os.path.exists(name)
    return bool(re.search(r"://|[@?=]", name)) and not is_here


def _positions(value: Any) -> dict[str, float]:
    if not isinstance(value, dict) or not all(type(each) is float for each in value.values()):
        raise ValueError("those are not lens positions")
    return value


def open_webcam(camera_id: str, device: str, folder: Path) -> Webcam:
    """At the focus that was last set for it."""
    file = folder / "webcam-focus.json"
    positions: dict[str, float] = files.recall(file, _positions, usual={}, damaged={})

    def remember(position: float) -> None:
        try:
            files.store(file, {**positions, camera_id: position})
        except OSError as error:
            log.warning("The focus will be forgotten at the next start: %s.", error.strerror)

    return Webcam(device, positions.get(camera_id), remember)


def _attached() -> dict[str, str]:
    """Each camera's name, by its id."""
    module = {"pi": say("camera.choice.pi")} if has_module() else {}
    return module | {each.id: each.name for each in webcams()}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("that is no camera")
    return value


class CameraChoice:
    """The choice is "auto", "none" or a camera's id. A camera named in the settings overrides it.

    Nothing is opened unless it is chosen. "auto" is a Pi's ribbon camera, if one is fitted.
    An id is only ever looked up among the attached cameras, so no page can open an address.
    """

    def __init__(self, config: Config) -> None:
        self._config, self._file = config, config.folder / "camera.json"
        self._chosen = files.recall(self._file, _text, usual="auto", damaged="none")
        self._saving, self._must_ask = threading.Lock(), webcam.needs_permission()
        self._in_use: _InUse | None = None
        self.mains_hz = config.mains_hz  # a change takes effect at once

    @property
    def chosen(self) -> str:
        """What may be shown of it."""
        setting = self._config.camera
        if setting == "auto":
            return self._chosen
        return "stream" if is_address(setting) else setting

    def listing(self) -> CameraList:
        fixed, in_use = self._config.camera != "auto", self._in_use
        return {
            "chosen": self.chosen,
            "in_use": in_use.id if in_use and in_use.is_sending else None,
            "fixed": fixed,
            "cameras": [] if fixed else [{"id": k, "name": v} for k, v in _attached().items()],
        }

    def check(self, camera: object) -> None:
        if camera == self.chosen:
            return
        if camera not in ("auto", "none", *_attached()):
            raise Malformed(say("camera.choice.unknown"), field="camera")
        if self._config.camera != "auto":
            raise Illegal(say("camera.choice.fixed"))

    def choose(self, camera: object) -> None:
        self.check(camera)
        if camera == self.chosen:
            return
        with self._saving:
            try:
                files.store(self._file, camera)
            except OSError as error:
                raise StorageError(say("camera.choice.unsaved", why=error.strerror)) from error
            self._chosen = str(camera)

    def ask_permission(self) -> None:
        """Call on the main thread, now and then. Asking opens a camera, so it awaits the choice."""
        if self._must_ask and self.chosen not in ("auto", "none"):
            for each in webcams():
                if each.id == self.chosen:
                    self._must_ask = False
                    webcam.ask_permission(each.device)

    def open(self) -> Camera:
        """The chosen camera. If it is absent no other stands in, since that looks elsewhere."""
        chosen = self.chosen
        if chosen == "none":
            raise CameraError("switched_off")
        try:
            return self._use("pi" if chosen == "auto" else chosen, chosen)
        except CameraError as error:
            if chosen == "auto" and error.trouble in ("no_library", "no_module"):
                raise CameraError("unchosen" if webcams() else "absent") from None
            raise

    def _use(self, camera_id: str, chosen: str) -> Camera:
        mains_hz = self.mains_hz

        def is_wanted() -> bool:
            return self.chosen in (chosen, camera_id) and self.mains_hz == mains_hz

        with ExitStack() as stack:
            camera = _InUse(self._open_by_id(camera_id), camera_id, is_wanted)
            stack.callback(camera.close)
            camera.read()  # only a delivered frame proves that a camera works
            stack.pop_all()
        self._in_use = camera
        return camera

    def _open_by_id(self, camera_id: str) -> Focusable:
        if camera_id == "pi":
            return PiCamera(self._config.folder, self.mains_hz)
        for each in webcams():
            if each.id == camera_id:
                return open_webcam(each.id, each.device, self._config.folder)
        raise CameraError("chosen_absent")


class _InUse:
    """An open camera, which stops once it is no longer wanted."""

    def __init__(self, camera: Focusable, camera_id: str, is_wanted: Callable[[], bool]) -> None:
        self._camera, self._is_wanted = camera, is_wanted
        self.id, self.motorised = camera_id, camera.motorised
        self.is_sending = False

    def read(self) -> Array:
        if not self._is_wanted():
            raise CameraError("changing")
        frame = self._camera.read()
        self.is_sending = True
        return frame

    def focus(self) -> bool:
        return self._camera.focus()

    def close(self) -> None:
        self.is_sending = False
        self._camera.close()
