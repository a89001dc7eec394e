"""A Raspberry Pi camera module, through Picamera2."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from device import files
from vision.media.webcam import FRAME_RATE, CameraError
from vision.reading import Array

log = logging.getLogger(__name__)
HEIGHT = 720
CAPTURE_WAIT = 2.0  # seconds; without one, a camera that has stopped blocks for ever
FOCUS_WAIT = 12.0  # over a plain tray, a Module 3 sweeps for 7.3 s before it gives up
USUAL_FOCUS = 2.5  # dioptres: 40 cm, the height that the guide gives
# Picamera2 leaks a file descriptor whenever its constructor fails. Trying for ever would use them
# all up within an hour, and no phone could connect.
MOST_FAILED_OPENS = 100


def _dioptres(value: object) -> float:
    if not isinstance(value, float) or not 0 <= value <= 35:
        raise ValueError("that is no lens position")
    return value


def _library() -> Any:
    try:
        from picamera2 import Picamera2
    except ModuleNotFoundError:
        raise CameraError("no_library") from None
    except (ImportError, ValueError) as error:  # ValueError: built for another numpy
        raise CameraError("bad_library", error) from None
    return Picamera2


def _modules() -> list[int]:
    """Their places in Picamera2's list, which is what it opens by. It lists webcams too."""
    cameras = _library().global_camera_info()
    return [place for place, info in enumerate(cameras) if "/usb" not in info["Id"]]


def has_module() -> bool:
    try:
        return bool(_modules())
    except CameraError:
        return False


class PiCamera:
    """A motorised lens is held still, since one that hunts as hands pass would blur the dice.

    It starts at the last focus that worked, which is kept in `folder`.
    """

    failed_opens = 0  # in this process

    def __init__(self, folder: Path, mains_hz: int | None = None) -> None:
        if not (modules := _modules()):
            raise CameraError("no_module")
        if PiCamera.failed_opens >= MOST_FAILED_OPENS:
            raise CameraError("module_given_up")
        self._file = folder / "focus.json"
        self._position = files.recall(self._file, _dioptres, usual=USUAL_FOCUS, damaged=USUAL_FOCUS)
        try:
            self._camera = _library()(modules[0])
        except Exception as error:
            PiCamera.failed_opens += 1
            raise CameraError("module_unopened", error.__cause__ or error) from None
        try:
            self._start(mains_hz)
        except Exception as error:
            self.close()
            raise CameraError("module_unstarted", repr(error)) from error

    def _start(self, mains_hz: int | None) -> None:
        camera = self._camera
        # Half the sensor's size is the mode that sees it whole. Left alone, Picamera2 picks a
        # cropped one, and listing `sensor_modes` takes more memory than a Zero 2 W may have.
        width, height = camera.sensor_resolution
        size = (round(HEIGHT * width / height / 32) * 32, HEIGHT)
        camera.configure(
            camera.create_video_configuration(
                main={"size": size, "format": "RGB888"},  # which is B, G, R in memory
                sensor={"output_size": (width // 2, height // 2)},
                buffer_count=4,
                controls={"FrameRate": FRAME_RATE},
            )
        )
        self._shorten_exposure()
        if mains_hz and "AeFlickerPeriod" in camera.camera_controls:
            camera.set_controls({"AeFlickerMode": 1, "AeFlickerPeriod": 500_000 // mains_hz})
        self.motorised = "AfMode" in camera.camera_controls
        if self.motorised:
            self._hold_lens()
        camera.start()

    def _shorten_exposure(self) -> None:
        """Left alone it reaches 66 ms over dark felt, which smears dice and burns out pips."""
        from libcamera import controls

        wanted = {
            "AeExposureMode": controls.AeExposureModeEnum.Short,
            "AeConstraintMode": controls.AeConstraintModeEnum.Highlight,
        }
        offered = self._camera.camera_controls
        self._camera.set_controls({name: wanted[name] for name in wanted if name in offered})

    def _hold_lens(self) -> None:
        from libcamera import controls

        manual = controls.AfModeEnum.Manual
        self._camera.set_controls({"AfMode": manual, "LensPosition": self._position})

    def focus(self) -> bool:
        """Sweep once. If that finds nothing, the lens goes back."""
        try:
            if not self._camera.autofocus_cycle(wait=FOCUS_WAIT):
                return False
            self._position = float(self._camera.capture_metadata(wait=CAPTURE_WAIT)["LensPosition"])
        except TimeoutError:
            self._camera.cancel_all_and_flush()  # or every capture would queue behind it
            return False
        finally:
            self._hold_lens()
        try:
            files.store(self._file, self._position)
        except OSError as error:
            log.warning("The focus will be forgotten at the next start: %s.", error.strerror)
        return True

    def read(self) -> Array:
        try:
            frame: Array = self._camera.capture_array("main", wait=CAPTURE_WAIT)
        except TimeoutError:
            raise CameraError("module_stopped") from None
        return frame

    def close(self) -> None:
        """A timed-out capture stays queued and would block `close`, so it is cancelled first."""
        with suppress(Exception):  # a camera that has failed may fail again here
            self._camera.cancel_all_and_flush()
            self._camera.close()
