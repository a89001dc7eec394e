"""A phone's stream as the camera, through the real FFmpeg."""

import json
from contextlib import closing

import numpy as np
import pytest

from device.config import Config
from device.hardware import cameras
from tests.device.hardware.mjpeg import CameraApp
from tests.helpers import Server, eventually, tenk
from vision.media import stream
from vision.media.webcam import CameraError


def grey(level, size=(48, 64)):
    return np.full((*size, 3), level, np.uint8)


def opened(address):
    return closing(cameras.opener(Config(camera=address), bool)())


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_a_dropped_stream_goes_on_with_no_fault_and_no_half_frame(monkeypatch):
    monkeypatch.setattr(stream, "STEADY", 0)
    picture = np.tile(np.arange(40, 200, dtype=np.uint8)[:, None, None], (1, 160, 3))
    picture[:, ::8] = 255
    with CameraApp(picture) as app, opened(app.url) as camera:
        frames = [camera.read()]
        app.drop()
        while app.connections < 2:
            frames.append(camera.read())
    assert all(np.array_equal(frame, frames[0]) for frame in frames)


def test_a_large_picture_is_scaled_down_and_the_address_may_be_typed_loosely():
    with (
        CameraApp(grey(90, (1920, 1080))) as app,
        opened(f" {app.url.replace('http', 'HTTP')} ") as camera,
    ):
        assert camera.read().shape == (1280, 720, 3)


def test_a_phone_that_is_turned_is_not_stretched():
    with CameraApp(grey(90, (48, 64)), repeat=0.01) as app, opened(app.url) as camera:
        assert camera.read().shape == (48, 64, 3)
        app.show(grey(200, (64, 48)))
        eventually(lambda: camera.read().mean() > 150)
        assert camera.read().shape == (64, 48, 3)


def test_a_frozen_stream_is_a_fault_until_it_moves_however_often_it_is_opened(monkeypatch):
    monkeypatch.setattr(stream, "FROZEN", 0)
    with CameraApp(grey(90), repeat=0.01) as app:
        opener = cameras.opener(Config(camera=app.url), bool)
        with closing(opener()) as camera:
            camera.read()
        for _ in range(2):
            with closing(opener()) as camera, pytest.raises(CameraError, match="stream_frozen"):
                camera.read()
        app.show(grey(91))
        with closing(opener()) as camera:
            assert camera.read().mean() == 91


@pytest.mark.parametrize("mistake", [("s3cret", "wr0ng"), ("/video", "/?pwd=wr0ng")])
def test_a_wrong_address_is_explained_and_not_quoted(mistake):
    with CameraApp(grey(90)) as app, pytest.raises(CameraError) as caught:
        opened(app.url.replace(*mistake))
    assert (caught.value.trouble, caught.value.detail) == ("stream_unopened", "")


@pytest.mark.slow
def test_the_server_outlasts_the_app_and_never_shows_its_password(tmp_path):
    def fault():
        return server.get("/api/status")["camera_fault"]

    with CameraApp(grey(90)) as app:
        (tmp_path / "settings").write_text(f'speaker = "none"\ncamera = "{app.url}"')
        options = ("--config", tmp_path / "settings", "--data", tmp_path)
        with Server("serve", *options) as server:
            eventually(lambda: fault() is None)
            app.running = False
            assert "stream" in eventually(fault)
            paths = ("/healthz", "/api/cameras", "/api/camera", "/api/system", "/camera")
            shown = [str(server.get(path)) for path in paths]
            app.show(grey(91))
            app.running = True
            eventually(lambda: fault() is None)
            shown.append(server.stop())
    assert "The camera is working." in shown[-1]
    assert "s3cret" not in json.dumps(shown)


@pytest.mark.slow
def test_a_mistyped_address_is_refused_and_not_quoted(tmp_path):
    options = ("--host", "127.0.0.1", "--port", 0, "--data", tmp_path)
    ran = tenk("serve", "--camera", "ann:s3cret@127.0.0.1/video", *options)
    assert (ran.returncode, "s3cret" in ran.stdout + ran.stderr) == (1, False)
    assert "must begin with http://" in ran.stderr
