"""Webcams on each system, and the choice among them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from device.config import Config
from device.hardware import cameras
from device.hardware.camera_choice import CameraChoice
from scorekeeper.errors import Illegal, Malformed
from tests.device.hardware.webcams import SHARP, SYSTEMS, Computer
from vision.media.webcam import FOCUS_FRAMES, FROZEN_FRAMES, CameraError


@pytest.fixture(params=SYSTEMS)
def computer(request, tmp_path, monkeypatch):
    return Computer(request.param, tmp_path, monkeypatch)


@pytest.fixture
def config(tmp_path):
    return Config(data=str(tmp_path))


def start(config, choice=None):
    """As the scorekeeper does: the opener is made on the main thread, and used on another."""
    opener = cameras.opener(config, bool, choice)
    with ThreadPoolExecutor() as thread:
        return closing(thread.submit(opener).result())


def start_with(name, config):
    choice = CameraChoice(config)
    choice.choose(ids(choice)[name])
    return start(config, choice)


def level(frame):
    return int(frame[-1, -1, 0])


def ids(choice):
    return {each["name"]: each["id"] for each in choice.listing()["cameras"]}


def test_a_webcam_sends_mjpeg_at_720p_and_15_frames(computer, config):
    device = computer.plug_in("C920", 100)
    with start_with("C920", config):
        assert (device.mjpeg, device.width, device.rate) == (True, 1280, 15)
    assert device.users == 0


@pytest.mark.parametrize(("chosen", "trouble"), [("auto", "unchosen"), ("none", "switched_off")])
def test_no_camera_is_opened_until_it_is_chosen(computer, config, chosen, trouble):
    built_in = computer.plug_in("Integrated Camera", 50)
    tray = computer.plug_in("Webcam", 100)
    choice = CameraChoice(config)
    choice.choose(chosen)
    with pytest.raises(CameraError, match=trouble):
        start(config, choice)
    assert list(ids(choice)) == ["Webcam", "Integrated Camera"]
    assert (built_in.opened, tray.opened) == (False, False)


def test_choosing_opens_that_camera_alone_and_no_camera_closes_it(computer, config):
    tray = computer.plug_in("Webcam", 100)
    built_in = computer.plug_in("Integrated Camera", 50)
    choice = CameraChoice(config)
    choice.choose(ids(choice)["Webcam"])
    with start(config, choice) as camera:
        assert choice.listing()["in_use"] == ids(choice)["Webcam"]
        choice.choose("none")
        with pytest.raises(CameraError, match="changing"):
            camera.read()
    assert (built_in.opened, tray.users) == (False, 0)


def test_a_webcam_that_repeats_one_frame_has_frozen(computer, config):
    computer.plug_in("C920", 100, noisy=False)
    with start_with("C920", config) as camera, pytest.raises(CameraError, match="frozen"):
        [camera.read() for _ in range(FROZEN_FRAMES)]


def test_the_focus_is_held_remembered_and_given_back(computer, config):
    device = computer.plug_in("C920", 100, motorised=True)
    with start_with("C920", config) as camera:
        for _ in range(FOCUS_FRAMES):
            camera.read()
        assert (device.autofocus, device.position) == (False, SHARP)
        device.position = 5.0
        assert (camera.focus(), device.autofocus, device.position) == (True, False, SHARP)
    assert device.autofocus
    device.position = 5.0
    with start(config):
        assert (device.autofocus, device.position) == (False, SHARP)


def test_the_choice_outlasts_a_restart_and_new_numbers_and_no_other_stands_in(computer, config):
    computer.plug_in("Aaa", 100)
    wanted = computer.plug_in("Tray", 200)
    computer.plug_in("Abb", 100)
    choice = CameraChoice(config)
    choice.choose(ids(choice)["Aaa"])
    with start(config, choice) as camera:
        choice.choose(ids(choice)["Tray"])
        with pytest.raises(CameraError, match="changing"):
            camera.read()
    computer.plug_in("Acc", 50)
    with start(config) as camera:
        assert level(camera.read()) == 200
    computer.unplug(wanted)
    with pytest.raises(CameraError, match="chosen_absent"):
        start(config)


@pytest.mark.parametrize("given", ["http://127.0.0.1:1/video", "/etc/passwd", "0", 0, None, [], {}])
def test_a_page_can_name_only_an_attached_camera(tmp_path, monkeypatch, config, given):
    Computer("linux", tmp_path, monkeypatch).plug_in("Webcam", 100)
    choice = CameraChoice(config)
    with pytest.raises(Malformed, match="plugged in"):
        choice.choose(given)
    assert CameraChoice(config).chosen == "auto"


def test_the_settings_override_the_page(tmp_path, monkeypatch, config):
    Computer("linux", tmp_path, monkeypatch)
    CameraChoice(config).choose("none")
    choice = CameraChoice(Config(data=config.data, camera="rtsp://ann:s3cret@127.0.0.1/"))
    assert choice.listing() == {"chosen": "stream", "in_use": None, "fixed": True, "cameras": []}
    with pytest.raises(Illegal, match="settings"):
        choice.choose("auto")


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"a": "b"}', b"\xff"])
def test_damaged_files_cost_only_the_choice_and_the_focus(tmp_path, monkeypatch, config, damage):
    Computer("linux", tmp_path, monkeypatch).plug_in("Webcam", 100, motorised=True)
    for name in ("camera.json", "webcam-focus.json"):
        (tmp_path / name).write_bytes(damage)
    assert CameraChoice(config).chosen == "none"
    with start_with("Webcam", config) as camera:
        assert camera.focus()
