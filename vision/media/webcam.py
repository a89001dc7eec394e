"""Frames from a USB webcam, and what every camera has in common."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import cv2
import numpy as np

from vision.reading import Array

WEBCAM_SIZE = (1280, 720)
FRAME_RATE = 15  # all that the tracker needs; a webcam's own 30 or 60 would each be decoded
FROZEN_FRAMES = 150  # identical frames in a row: a real sensor's noise never repeats that long
FOCUS_FRAMES = 45  # in which a webcam's autofocus settles, before its lens is held
BY_ID = Path("/dev/v4l/by-id")  # on Linux, the paths that stay the same from boot to boot
BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
UNLIKELY = re.compile(r"integrated|built.?in|internal|facetime|macbook|front|virtual", re.I)

Trouble = Literal[
    "absent",
    "unchosen",
    "switched_off",
    "changing",
    "chosen_absent",
    "unopened",
    "not_allowed",
    "no_frames",
    "frozen",
    "bad_address",
    "no_ffmpeg",
    "stream_unopened",
    "stream_stopped",
    "stream_frozen",
    "no_library",
    "bad_library",
    "no_module",
    "module_unopened",
    "module_given_up",
    "module_unstarted",
    "module_stopped",
]


class CameraError(Exception):
    """The camera is absent or has failed. `detail` is a device's name, or a driver's own words."""

    def __init__(self, trouble: Trouble, detail: object = "") -> None:
        super().__init__(trouble, str(detail))
        self.trouble, self.detail = trouble, str(detail)


class Camera(Protocol):
    """An open camera. Opening one, or reading from it, may raise `CameraError`."""

    def read(self) -> Array:
        """Wait for the next BGR frame."""

    def close(self) -> None: ...


@runtime_checkable
class Focusable(Camera, Protocol):
    """A camera whose lens may have a motor."""

    motorised: bool

    def focus(self) -> bool:
        """Focus once and hold the lens there. False if there was nothing to focus on."""


class Attached(NamedTuple):
    id: str  # stays the same when other cameras come and go
    name: str
    device: str  # the path or number that opens it just now


def webcams() -> list[Attached]:
    """Those that are least likely to look at the table, as above a screen, come last."""
    found = []
    if sys.platform == "linux":
        for path in sorted(BY_ID.glob("*-video-index0")):
            name = path.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ")
            found.append(Attached(str(path), name, str(path)))
    else:
        from cv2_enumerate_cameras import enumerate_cameras

        for each in enumerate_cameras(BACKENDS.get(sys.platform, cv2.CAP_ANY)):
            found.append(Attached(each.path or each.name, each.name, str(each.index)))
    return sorted(found, key=lambda each: bool(UNLIKELY.search(each.name)))


def needs_permission() -> bool:
    return sys.platform == "darwin"


def ask_permission(device: str) -> None:
    """Call on the main thread: only there can OpenCV have macOS ask for the camera."""
    if needs_permission() and device.isdecimal():
        cv2.VideoCapture(int(device), cv2.CAP_AVFOUNDATION).release()


class Webcam:
    """A USB camera, by path or number.

    Its lens is held still, since one that hunts as hands pass would blur the dice: at `position`,
    or else wherever its autofocus first settles. `remember` is given each that `focus` finds.
    """

    def __init__(
        self,
        device: str,
        position: float | None = None,
        remember: Callable[[float], None] = lambda position: None,
    ) -> None:
        self._device, self._remember = device, remember
        backend = BACKENDS.get(sys.platform, cv2.CAP_ANY)
        self._capture = cv2.VideoCapture(int(device) if device.isdecimal() else device, backend)
        self._last: Array = np.empty(0)
        self._repeats = 0
        if not self._capture.isOpened():
            raise CameraError("unopened" if sys.platform == "linux" else "not_allowed", device)
        self._set_format()
        self.motorised = self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._frames_until_held = FOCUS_FRAMES if self.motorised and position is None else 0
        if self.motorised and position is not None:
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._capture.set(cv2.CAP_PROP_FOCUS, position)

    def _set_format(self) -> None:
        """On Linux a new size resets the rate. On Windows a new size or rate resets the format."""
        mjpeg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        size_and_rate = [
            (cv2.CAP_PROP_FRAME_WIDTH, WEBCAM_SIZE[0]),
            (cv2.CAP_PROP_FRAME_HEIGHT, WEBCAM_SIZE[1]),
            (cv2.CAP_PROP_FPS, FRAME_RATE),
        ]
        in_order = [*size_and_rate, mjpeg] if sys.platform == "win32" else [mjpeg, *size_and_rate]
        for setting, value in in_order:
            self._capture.set(setting, value)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)

    def focus(self) -> bool:
        """A webcam does not tell whether its autofocus found anything."""
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._frames_until_held = FOCUS_FRAMES
        while self._frames_until_held:
            self.read()
        if (position := self._capture.get(cv2.CAP_PROP_FOCUS)) >= 0:
            self._remember(position)
        return True

    def read(self) -> Array:
        delivered, frame = self._capture.read()
        if not delivered:
            raise CameraError("no_frames", self._device)
        self._repeats = self._repeats + 1 if np.array_equal(frame[::16], self._last) else 0
        self._last = frame[::16]
        if self._repeats >= FROZEN_FRAMES:
            raise CameraError("frozen", self._device)
        if self._frames_until_held:
            self._frames_until_held -= 1
            if not self._frames_until_held:
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        return frame

    def close(self) -> None:
        if self.motorised:  # the camera keeps the setting, and the next video call would be blurred
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._capture.release()
