"""Pi cameras on a fake, and the loop that survives their failures."""

import gc
import os
import sys
import threading
from contextlib import ExitStack, closing
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest

from device.config import Config
from device.eye import Eye
from device.hardware import camera_choice, cameras, picamera
from device.hardware.picamera import USUAL_FOCUS, PiCamera
from device.service import camera_loop as loop
from scorekeeper.table.snapshot import NO_CAMERA
from tests.device.hardware import fakes
from tests.helpers import eventually
from vision.media.webcam import CameraError, Trouble
from vision.tracker.tracker import Tracker


@pytest.fixture
def plug_in(monkeypatch):
    def plug(model="imx219", speed=40):
        fake = fakes.picamera2(model, speed)
        monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=fake))
        return fake

    monkeypatch.setitem(sys.modules, "libcamera", fakes.LIBCAMERA)
    monkeypatch.setattr(camera_choice, "webcams", list)
    monkeypatch.setattr(PiCamera, "failed_opens", 0)
    return plug


@pytest.mark.parametrize("model", fakes.MODULES)
def test_each_module_gives_its_whole_view_in_bgr_within_a_zeros_memory(plug_in, tmp_path, model):
    fake = plug_in(model)
    with closing(PiCamera(tmp_path, mains_hz=60)) as camera:
        frame, [opened] = camera.read(), fake.opened
    width, height = opened.sensor_resolution
    assert (opened.view, frame[0, 0].tolist(), fake.claimed) == ((width, height), [0, 0, 255], None)
    assert frame.shape[1] / frame.shape[0] == pytest.approx(width / height, abs=0.01)
    assert opened.controls["AeFlickerPeriod"] == 8333


def lens(fake):
    controls = fake.opened[-1].controls
    assert controls["AfMode"] == fakes.MANUAL
    return controls["LensPosition"]


def test_over_a_plain_tray_it_starts_at_once_and_a_sweep_changes_nothing(plug_in, tmp_path):
    fake = plug_in("imx708")
    fake.sharp_at = None
    with closing(PiCamera(tmp_path)) as camera:
        camera.read()
        assert (lens(fake), fake.opened[0].seconds) == (USUAL_FOCUS, pytest.approx(1 / 15, 0.01))
        assert not camera.focus()
        assert (lens(fake), fake.opened[0].seconds) == (USUAL_FOCUS, pytest.approx(7.33, 0.01))
        camera.read()


def test_a_focus_that_worked_outlasts_a_failed_one_and_a_restart(plug_in, tmp_path):
    fake = plug_in("imx708")
    with closing(PiCamera(tmp_path)) as camera:
        assert camera.focus()
        fake.sharp_at = None
        assert (camera.focus(), lens(fake)) == (False, 3.25)
    PiCamera(tmp_path).close()
    assert lens(fake) == 3.25


def test_the_exposure_is_short_and_spares_white_dice(plug_in, tmp_path):
    fake = plug_in()
    PiCamera(tmp_path).close()
    controls = fake.opened[-1].controls
    assert controls["AeExposureMode"] == fakes.SHORT
    assert controls["AeConstraintMode"] == fakes.HIGHLIGHT


def test_pictures_go_on_after_a_sweep_that_never_ends(plug_in, tmp_path):
    fake = plug_in("imx708")
    with closing(PiCamera(tmp_path)) as camera:
        fake.stalled.set()
        assert not camera.focus()
        fake.stalled.clear()
        assert (camera.read().shape, lens(fake)) == ((720, 1280, 3), USUAL_FOCUS)


@pytest.mark.parametrize("damage", [b"", b"\0\0\0", b"NaN", b"325.0", b'"3"', b"\xff"])
def test_a_damaged_focus_file_gives_the_usual_focus(plug_in, tmp_path, damage):
    fake = plug_in("imx708")
    (tmp_path / "focus.json").write_bytes(damage)
    PiCamera(tmp_path).close()
    assert lens(fake) == USUAL_FOCUS


def test_a_busy_camera_says_so_and_cannot_use_up_the_descriptors(plug_in, tmp_path, monkeypatch):
    def descriptors():
        gc.collect()
        return len(os.listdir("/dev/fd"))

    plug_in()
    monkeypatch.setattr(picamera, "MOST_FAILED_OPENS", 3)
    with closing(PiCamera(tmp_path)):
        before = descriptors()
        for words in ["module_unopened.*busy"] * 3 + ["module_given_up"] * 20:
            with pytest.raises(CameraError, match=words):
                PiCamera(tmp_path)
        assert descriptors() <= before + 3 + 1  # pytest holds the last failure


def test_a_camera_that_does_not_start_is_freed(plug_in, tmp_path):
    fake = plug_in()
    fake.memory = 1e6
    with pytest.raises(CameraError, match="memory"):
        PiCamera(tmp_path)
    assert (len(fake.opened), fake.claimed) == (1, None)


def test_picamera2_built_for_another_numpy_is_explained(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError) as caught:
        PiCamera(tmp_path)
    assert "size changed); run the installer again" in cameras.fault_of(caught.value).text


def test_every_trouble_has_its_own_words_and_only_absence_is_no_fault():
    faults = {each: cameras.fault_of(CameraError(each, "{x}")) for each in get_args(Trouble)}
    assert len({fault.text for fault in faults.values()}) == len(faults)
    harmless = [trouble for trouble, fault in faults.items() if not fault.expected]
    assert harmless == ["absent", "switched_off"]


@pytest.fixture
def run(table, reader, monkeypatch):
    monkeypatch.setattr(loop, "RETRY", 0.02)
    with ExitStack() as stack:

        def start(opener, eye=None):
            running = loop.CameraLoop(opener, eye or Eye(table, Tracker(reader)), table)
            running.start()
            stack.callback(running.stop)
            return running

        yield start


def test_a_camera_that_appears_late_then_hangs_is_reported_once_and_reopened(
    plug_in, run, table, caplog
):
    fake = plug_in()
    fake.attached = False
    run(cameras.opener(Config(), bool))
    eventually(lambda: NO_CAMERA.text in caplog.text)
    fake.attached = True
    eventually(lambda: table.snapshot.status.activity == "waiting")
    fake.stalled.set()
    eventually(lambda: len(fake.opened) > 3)
    assert "stopped sending" in eventually(lambda: table.snapshot.status.camera_fault).text
    fake.stalled.clear()
    eventually(lambda: table.snapshot.status.activity == "waiting")
    assert (caplog.text.count(NO_CAMERA.text), caplog.text.count("stopped sending")) == (1, 1)
    fake.attached = False
    fake.stalled.set()
    eventually(lambda: "unplugged" in caplog.text)
    assert eventually(lambda: table.snapshot.status.camera_fault).expected


@pytest.mark.slow
def test_the_silence_of_a_sweep_is_no_fault(plug_in, run, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr(loop, "SILENT", 1.0)
    fake = plug_in("imx708", speed=4)
    fake.sharp_at = None
    eye = SimpleNamespace(look=lambda *_: None, tracker=Tracker())
    running = run(cameras.opener(Config(data=str(tmp_path)), bool), eye)
    eventually(running.refocus)
    eventually(lambda: running.focus == "failed")
    fake.sharp_at = 4.0
    running.refocus()
    eventually(lambda: running.focus == "found")
    assert (lens(fake), len(fake.opened), caplog.text) == (4.0, 1, "")


def test_a_driver_that_never_returns_is_given_up(run, table, monkeypatch):
    monkeypatch.setattr(loop, "SILENT", 0.2)
    monkeypatch.setattr(loop, "STUCK", 0.6)
    frame, release, opened = np.zeros((48, 64, 3), np.uint8), threading.Event(), []

    def opener():
        opened.append(reads := [])

        def read():
            reads.append(None)
            release.wait(60 if len(opened) == 1 and len(reads) > 3 else 0.01)
            return frame

        return SimpleNamespace(read=read, close=list)

    run(opener)
    eventually(lambda: len(opened) == 2 and table.snapshot.status.camera_fault is None)
    release.set()


def test_a_new_mains_frequency_reaches_the_camera_in_use(plug_in, run, tmp_path):
    fake, config = plug_in(), Config(camera="pi", data=str(tmp_path))
    choice = camera_choice.CameraChoice(config)
    eye = SimpleNamespace(look=lambda *_: None, tracker=Tracker())
    run(cameras.opener(config, bool, choice), eye)
    eventually(lambda: fake.opened)
    choice.mains_hz = 50
    eventually(lambda: fake.opened[-1].controls.get("AeFlickerPeriod") == 10_000)


def test_the_newest_frame_wins(run):
    made, seen, busy = [], [], threading.Event()

    def read():
        threading.Event().wait(0.002)
        made.append(len(made))
        return np.full(1, made[-1])

    def look(frame, time):
        seen.append(int(frame[0]))
        busy.wait()

    run(
        lambda: SimpleNamespace(read=read, close=list),
        SimpleNamespace(look=look, tracker=Tracker()),
    )
    eventually(lambda: seen and len(made) > seen[0] + 50)
    busy.set()
    eventually(lambda: len(seen) > 1)
    assert seen[1] >= seen[0] + 49
