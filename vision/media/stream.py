"""Frames from an MJPEG or RTSP stream, such as a phone's camera app gives."""

import os
import re
import time

import cv2
import numpy as np

from vision.media.webcam import WEBCAM_SIZE, CameraError
from vision.reading import Array

ADDRESS = re.compile(r"\s*(https?|rtsps?)(://\S.*?)\s*", re.IGNORECASE)
OPEN_TIMEOUT = 8000  # ms
READ_TIMEOUT = 3000  # ms without a frame, after which the connection counts as dropped
STEADY = 1.0  # seconds; a connection that drops sooner is not worth another try at once
FROZEN = 10.0  # seconds of identical frames: a real sensor's noise never repeats that long


def tidy(address: str) -> str:
    """As FFmpeg wants it. None of its other protocols is let through."""
    if not (parts := ADDRESS.fullmatch(address)):
        raise CameraError("bad_address")
    return parts[1].lower() + parts[2]


class Repeats:
    """Notices a frozen picture. It outlasts a connection, so that a new one is not believed."""

    def __init__(self) -> None:
        self._last: Array = np.empty(0)
        self._changed = 0.0

    def check(self, frame: Array) -> None:
        if not np.array_equal(frame, self._last):
            self._last, self._changed = frame, time.monotonic()
        elif time.monotonic() - self._changed > FROZEN:
            raise CameraError("stream_frozen")


class Stream:
    """Its address may hold a password anywhere, so no error quotes any part of it."""

    def __init__(self, address: str, repeats: Repeats) -> None:
        if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
            raise CameraError("no_ffmpeg")
        # OpenCV 4.11 alone tries RTSP over UDP first, and hangs on a source that has only TCP.
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_flags;prefer_tcp")
        self._address, self._repeats = address, repeats
        self._connect()

    def _connect(self) -> None:
        options = [
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_TIMEOUT),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, READ_TIMEOUT),
            *(cv2.CAP_PROP_N_THREADS, 1),  # each further thread would hold a frame back
        ]
        self._capture = cv2.VideoCapture(self._address, cv2.CAP_FFMPEG, options)
        self._connected = time.monotonic()
        if not self._capture.isOpened():
            raise CameraError("stream_unopened")
        # OpenCV stretches every frame to the first one's size, even once a phone has been turned.
        is_mjpeg = self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        self._gives_jpegs = is_mjpeg and self._capture.set(cv2.CAP_PROP_FORMAT, -1)
        self._newest: Array | None = self._capture.read()[1]

    def _whole_frame(self) -> Array | None:
        """A drop can tear the last frame, so each one waits until the next has arrived."""
        frame = self._newest
        delivered, self._newest = self._capture.read()
        if not delivered or frame is None:
            return None
        return cv2.imdecode(frame, cv2.IMREAD_COLOR) if self._gives_jpegs else frame

    def read(self) -> Array:
        """A dropped connection is made again at once, so that the throw in view is not lost."""
        frame = self._whole_frame()
        if frame is None and time.monotonic() - self._connected >= STEADY:
            self.close()
            self._connect()
            frame = self._whole_frame()
        if frame is None:
            raise CameraError("stream_stopped")
        self._repeats.check(frame)
        scale = max(WEBCAM_SIZE) / max(frame.shape[:2])
        if scale < 1:
            return cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return frame

    def close(self) -> None:
        self._capture.release()
