"""A stand-in for Picamera2 0.3.38, with the real one's time, memory and traps."""

import os
import threading
import time
from types import SimpleNamespace

import numpy as np

# Each mode's size and bits to a pixel, and the part of the sensor that it sees.
MODULES = {
    "ov5647": [
        ((640, 480), 10, (2560, 1920)),
        ((1296, 972), 10, (2592, 1944)),
        ((1920, 1080), 10, (1928, 1080)),
        ((2592, 1944), 10, (2592, 1944)),
    ],
    "imx219": [
        ((640, 480), 10, (1280, 960)),
        ((1640, 1232), 10, (3280, 2464)),
        ((1920, 1080), 10, (1920, 1080)),
        ((3280, 2464), 10, (3280, 2464)),
    ],
    "imx708": [
        ((1536, 864), 10, (3072, 1728)),
        ((2304, 1296), 10, (4608, 2592)),
        ((4608, 2592), 10, (4608, 2592)),
    ],
    "imx477": [
        ((1332, 990), 10, (2664, 1980)),
        ((2028, 1080), 12, (4056, 2160)),
        ((2028, 1520), 12, (4056, 3040)),
        ((4056, 3040), 12, (4056, 3040)),
    ],
}
RED = {"RGB888": (0, 0, 255), "BGR888": (255, 0, 0), "XBGR8888": (255, 0, 0, 255)}  # in memory
MANUAL, AUTO = 0, 1
SHORT, HIGHLIGHT = 1, 1
LIBCAMERA = SimpleNamespace(
    controls=SimpleNamespace(
        AfModeEnum=SimpleNamespace(Manual=MANUAL),
        AeExposureModeEnum=SimpleNamespace(Short=SHORT),
        AeConstraintModeEnum=SimpleNamespace(Highlight=HIGHLIGHT),
    )
)
WHOLE_SWEEP = 109  # frames that autofocus takes to give up; success is taken to need a third


class Hung(BaseException):
    """Where the real library would block for ever. No `except Exception` can hide it."""


def _misfit(wanted, size):
    """A mode that is too small counts eight times as much as one that is too large."""
    pairs = [*zip(wanted, size, strict=True), [1500 * w / h for w, h in (wanted, size)]]
    return sum(max(8 * (want - have), have - want) for want, have in pairs)


def picamera2(model="imx219", speed=1):
    """A new Picamera2 class, whose attributes say what is plugged in and how it behaves.

    Its clock, which time-outs go by, runs `speed` times as fast as the real one.
    """

    class Picamera2:
        attached = True
        sharp_at = 3.25  # dioptres, or None over a plain tray
        memory = 56e6  # bytes that buffers may take, as on a Zero 2 W that is short of them
        stalled = threading.Event()
        claimed, opened = None, []

        @classmethod
        def global_camera_info(cls):
            webcam = {"Model": "webcam", "Id": "/base/axi/usb@200000", "Num": 0}
            return [{"Model": model, "Id": "/base/soc/i2c0mux", "Num": 1}] * cls.attached + [webcam]

        def __init__(self, camera_num=0):
            assert self.global_camera_info()[camera_num]["Model"] == model, "that is the webcam"
            reading, self.notifyme_w = os.pipe()  # only `close` on an open camera frees the second
            self.notifymeread, self.is_open = os.fdopen(reading, "rb"), False
            self.controls, self.config, self.started, self._job = {}, None, False, False
            self.seconds = 0
            if Picamera2.claimed:
                busy = RuntimeError("Failed to acquire camera: Device or resource busy")
                raise RuntimeError("Camera __init__ sequence did not complete.") from busy
            Picamera2.claimed, self.is_open = self, True
            self.opened.append(self)
            self.sensor_resolution, self._depth, _ = MODULES[model][-1]
            names = ["FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod"]
            names += ["AeExposureMode", "AeConstraintMode"]
            lens = ["AfMode", "AfTrigger", "LensPosition"] * (model == "imx708")
            self.camera_controls = dict.fromkeys(names + lens)

        @property
        def sensor_modes(self):
            for size, _, _ in MODULES[model]:
                preview = {"size": (640, 480)}
                self.configure(self.create_video_configuration(preview, {"output_size": size}, 4))
            return [
                {"size": size, "bit_depth": bits, "crop_limits": (0, 0, *view)}
                for size, bits, view in MODULES[model]
            ]

        def create_video_configuration(self, main=(), sensor=(), buffer_count=6, controls=()):
            return {
                "main": {"size": (1280, 720), "format": "XBGR8888", **dict(main)},
                "sensor": dict(sensor),
                "buffer_count": buffer_count,
                "controls": {"FrameDurationLimits": (33333, 33333), **dict(controls)},
            }

        def configure(self, config):
            if self.started:
                raise RuntimeError("Camera must be stopped before configuring")
            main, sensor = config["main"], config["sensor"]
            wanted = sensor.get("output_size", main["size"])
            depth = sensor.get("bit_depth", self._depth)
            self.mode, bits, self.view = min(
                MODULES[model], key=lambda m: _misfit(wanted, m[0]) + 2000 * abs(depth - m[1])
            )
            each = np.prod(self.mode) * bits // 8 + np.prod(main["size"]) * len(RED[main["format"]])
            if each * config["buffer_count"] > self.memory:
                raise OSError(12, "Cannot allocate memory")
            self.buffers = np.ones((config["buffer_count"], each), np.uint8)
            self.config, self.controls = config, {}  # any set before are lost
            self.set_controls(config["controls"])

        def set_controls(self, controls):
            for name, value in controls.items():
                if name == "FrameRate":
                    name, value = "FrameDurationLimits", (int(1e6 / value),) * 2
                if name not in self.camera_controls:
                    raise RuntimeError(f"Control {name} is not advertised by libcamera")
                if name != "LensPosition" or self.controls.get("AfMode", MANUAL) == MANUAL:
                    self.controls[name] = value

        def start(self):
            if not self.config:
                self.configure(self.create_video_configuration({"size": (640, 480)}))
            self.started = True

        def _wait(self, frames, wait):
            """A job that times out stays queued, and all later ones wait behind it."""
            assert self.started
            assert wait is None or wait, "wait=0 gives a job, not a result"
            needed = frames * self.controls["FrameDurationLimits"][0] / 1e6
            if self.stalled.is_set() or self._job:
                needed = float("inf")
                if wait is None or wait is True:
                    raise Hung
            taken = needed if wait is None or wait is True else min(needed, wait)
            time.sleep(taken / speed)
            self.seconds += taken
            if taken < needed:
                self._job = True
                raise TimeoutError

        def autofocus_cycle(self, wait=None):
            self.set_controls({"AfMode": AUTO, "AfTrigger": 0})
            self.controls["LensPosition"] = self.sharp_at or 12.0
            self._wait(WHOLE_SWEEP // 3 if self.sharp_at else WHOLE_SWEEP, wait)
            return self.sharp_at is not None

        def capture_metadata(self, wait=None):
            self._wait(1, wait)
            return {"LensPosition": self.controls["LensPosition"]}

        def capture_array(self, name="main", wait=None):
            self._wait(1, wait)
            (width, height), pixel = self.config[name]["size"], RED[self.config[name]["format"]]
            return np.repeat(np.full((1, width, len(pixel)), pixel, np.uint8), height, 0)

        def cancel_all_and_flush(self):
            self._job = False

        def stop(self):
            if self._job:
                raise Hung
            self.started = False

        def close(self):
            if self.is_open:
                self.stop()
                self.notifymeread.close()
                os.close(self.notifyme_w)
                Picamera2.claimed, self.is_open, self.buffers = None, False, None

    return Picamera2
