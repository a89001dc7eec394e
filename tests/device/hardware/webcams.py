"""Stand-ins for OpenCV's webcams on Linux, Windows and macOS, each with its system's traps."""

import sys
import threading
import time
from dataclasses import dataclass
from types import SimpleNamespace

import cv2
import numpy as np

from vision.media import webcam

SYSTEMS = ("linux", "win32", "darwin")
SHARP = 40.0  # the lens position at which the tray is in focus


@dataclass
class Device:
    name: str
    level: int  # of its grey picture, or 0 if it sends none
    motorised: bool = False
    noisy: bool = True
    users: int = 0
    opened: bool = False  # ever, or asked for
    autofocus: bool = True
    position: float = 0.0
    mjpeg: bool = False
    rate: float = 30
    width: float = 640


class Computer:
    def __init__(self, system, folder, monkeypatch, seconds_a_frame=0):
        self.system, self.devices, self.seconds_a_frame = system, [], seconds_a_frame
        self.allowed = system != "darwin"
        self.folder = folder / "by-id"
        self.folder.mkdir()
        monkeypatch.setattr(webcam, "BY_ID", self.folder)
        monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr(cv2, "VideoCapture", lambda *given: Capture(self, *given))
        listing = SimpleNamespace(enumerate_cameras=self._enumerate)
        monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", listing)

    def _enumerate(self, backend):
        return [
            SimpleNamespace(index=number, name=each.name, path=rf"\\?\usb#{each.name}&0")
            for number, each in enumerate(self.devices)
        ]

    def path(self, device):
        return self.folder / f"usb-{device.name.replace(' ', '_')}-video-index0"

    def plug_in(self, *given, **options):
        """It takes the first number, and the others move up."""
        self.devices.insert(0, device := Device(*given, **options))
        self.path(device).touch()
        return device

    def unplug(self, device):
        self.devices.remove(device)
        self.path(device).unlink()


class Capture:
    """It stays "opened" whatever becomes of the camera."""

    def __init__(self, computer, source, backend):
        assert backend == webcam.BACKENDS[computer.system]
        self.computer, self.count = computer, 0
        allowed = computer.allowed
        if threading.current_thread() is threading.main_thread():
            computer.allowed = True  # macOS asks its user, who agrees a moment later
        named = {str(computer.path(each)): each for each in computer.devices}
        if wanted := (named | dict(enumerate(computer.devices))).get(source):
            wanted.opened = True
        self.device = wanted if allowed else None
        if self.device:
            assert not self.device.users, "a second capture would stop the first"
            self.device.users += 1

    def isOpened(self):
        return self.device is not None

    def set(self, setting, value):
        device, windows = self.device, self.computer.system == "win32"
        if setting == cv2.CAP_PROP_FOURCC:
            device.mjpeg = value == cv2.VideoWriter.fourcc(*"MJPG")
        elif setting == cv2.CAP_PROP_FRAME_WIDTH:
            device.width = value if device.mjpeg or windows else 640
            device.mjpeg = device.mjpeg and not windows
            device.rate = device.rate if windows else 30
        elif setting == cv2.CAP_PROP_FPS:
            device.rate, device.mjpeg = value, device.mjpeg and not windows
        elif setting == cv2.CAP_PROP_AUTOFOCUS and device.motorised:
            device.autofocus = bool(value)
        elif setting == cv2.CAP_PROP_FOCUS and not device.autofocus:
            device.position = value
        else:
            return False
        return True

    def get(self, setting):
        return self.device.position if setting == cv2.CAP_PROP_FOCUS else -1.0

    def read(self):
        device = self.device
        time.sleep(self.computer.seconds_a_frame)
        if not device.level or device not in self.computer.devices:
            return False, None
        if device.motorised and device.autofocus:
            device.position = min(SHARP, device.position + 2)
        self.count += 1
        frame = np.full((72, 128, 3), device.level, np.uint8)
        frame[0, 0] = self.count % 2 if device.noisy else 0
        return True, frame

    def release(self):
        if self.device:
            self.device.users -= 1
            self.device = None
