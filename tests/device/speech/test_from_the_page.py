"""The owner sets the natural voice up on the Voice page."""

import threading

import pytest

from device.speech import clips, install
from device.speech.natural import NaturalVoice
from tests.helpers import eventually
from tests.web.conftest import connect, guest  # noqa: F401

PATH = "/api/speech/natural"


@pytest.fixture
def owner(connect, studio, tmp_path, monkeypatch):  # noqa: F811
    """The usual voice is the studio's, so that nothing is downloaded."""
    monkeypatch.setattr(clips.os, "fsync", lambda _: None)
    monkeypatch.setattr(install, "usual_voice", lambda _: str(studio))
    return connect(natural_voice=NaturalVoice(tmp_path))


def set_up(phone):
    assert phone.post(PATH, json={"wanted": True}).status_code == 200
    eventually(lambda: not phone.get(PATH).json["step"], 60)
    return phone.get(PATH).json


def test_only_the_owner_is_offered_it(owner):
    assert 'id="natural"' in owner.get("/speech").text
    assert 'id="natural"' not in guest(owner).get("/speech").text
    assert guest(owner).post(PATH, json={"wanted": True}).status_code == 401


@pytest.mark.slow
def test_a_failure_is_shown_a_second_try_works_and_it_can_be_removed(owner, studio, tmp_path):
    model = studio / "en_XX-test-low.onnx"
    model.write_text("cut short")
    failed = set_up(owner)
    assert not failed["installed"]
    assert "INVALID_PROTOBUF" in failed["fault"]
    model.write_text("a model")
    assert set_up(owner) == {"installed": True, "step": None, "progress": None, "fault": None}
    assert not owner.post(PATH, json={"wanted": False}).json["installed"]
    assert not (tmp_path / "voice").exists()


def test_while_it_is_set_up_it_is_neither_begun_again_nor_removed(owner, monkeypatch):
    begun, finish = [], threading.Event()
    monkeypatch.setattr(install, "install", lambda *_: (begun.append(1), finish.wait(30)))
    for _ in range(2):
        assert owner.post(PATH, json={"wanted": True}).json["step"]
    assert owner.post(PATH, json={"wanted": False}).status_code == 409
    finish.set()
    eventually(lambda: not owner.get(PATH).json["step"])
    assert begun == [1]
