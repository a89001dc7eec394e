"""Opens the camera that the settings name, and plays a video file as if it were one."""

import time
from collections.abc import Callable
from pathlib import Path

from device.config import Config
from device.hardware.camera_choice import CameraChoice, is_address, open_webcam
from device.pictures import why_unreadable
from scorekeeper.table.snapshot import NO_CAMERA, CameraFault
from scorekeeper.wording import say
from vision.media import stream
from vision.media.photo import UnreadableError
from vision.media.video import video_frames
from vision.media.webcam import Camera, CameraError, ask_permission
from vision.reading import Array

Opener = Callable[[], Camera]
HELD_FRAME = 0.1  # seconds between repeats of a video's first or last frame


class VideoCamera:
    """Shows its first frame until `may_start`, then plays in real time and holds the last."""

    def __init__(self, path: Path, may_start: Callable[[], bool]) -> None:
        self._frames, self._may_start = video_frames(path), may_start
        self._frame = next(self._frames)[1]
        self._began: float | None = None

    def read(self) -> Array:
        if self._began is None and self._may_start():
            self._began = time.monotonic()
        elif self._began is not None and (upcoming := next(self._frames, None)):
            due, self._frame = upcoming
            time.sleep(max(0.0, self._began + due - time.monotonic()))
        else:
            time.sleep(HELD_FRAME)
        return self._frame

    def close(self) -> None:
        self._frames.close()


def fault_of(error: Exception) -> CameraFault:
    """What the players are told when a camera raises this."""
    if isinstance(error, CameraError):
        if error.trouble == "absent":
            return NO_CAMERA
        text = say(f"camera.trouble.{error.trouble}", detail=error.detail)
        return CameraFault(text, expected=error.trouble != "switched_off")
    if isinstance(error, UnreadableError):
        return CameraFault(why_unreadable(error))
    why = error if isinstance(error, OSError) else repr(error)
    return CameraFault(say("camera.failed", why=why))


def opener(
    config: Config, game_exists: Callable[[], bool], choice: CameraChoice | None = None
) -> Opener | None:
    """How to open the configured camera. Call it on the main thread.

    A video that cannot be played, or a mistyped address, is refused at once.
    """
    name = config.camera
    if name == "none":
        return None
    if name in ("auto", "pi"):
        choice = choice or CameraChoice(config)
        choice.ask_permission()
        return choice.open
    if is_address(name):
        address, repeats = stream.tidy(name), stream.Repeats()
        return lambda: stream.Stream(address, repeats)
    if name.isdecimal() or (name.startswith("/dev/") and not Path(name).is_file()):
        ask_permission(name)
        return lambda: open_webcam(name, name, config.folder)
    path = Path(name).absolute()
    VideoCamera(path, game_exists).close()
    return lambda: VideoCamera(path, game_exists)
