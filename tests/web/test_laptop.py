"""The routes behind the keys and the list of cameras."""

import re

import pytest

from device.hardware.pins import HOLD
from tests.device.hardware.webcams import Computer
from tests.helpers import ROOT


def test_a_key_banks_and_undoes_as_the_button_does(phone):
    def total():
        return phone.get("/api/game").json["players"][0]["total"]

    phone.post("/api/game/throw", json={"dice": [1, 1, 1, 2, 3, 4]})
    phone.post("/api/button", json={"action": "press"})
    assert total() == 1000
    assert phone.post("/api/button", json={"action": "shake"}).status_code == 400
    phone.post("/api/button", json={"action": "hold"})
    assert total() == 0


def test_a_key_is_held_for_as_long_as_the_button():
    script = (ROOT / "web/static/scoreboard/keys.js").read_text()
    assert int(re.search(r"HOLD = (\d+)", script)[1]) == HOLD * 1000


@pytest.fixture
def webcam(tmp_path, monkeypatch):
    computer = Computer("linux", tmp_path, monkeypatch)
    return str(computer.path(computer.plug_in("Webcam", 100)))


@pytest.mark.parametrize(
    "body",
    [{"camera": "http://127.0.0.1:1/video", "mains_hz": 50}, {"camera": "none", "mains_hz": 7}],
)
def test_a_refused_setting_changes_none(phone, webcam, body):
    assert phone.post("/api/system", json=body).status_code == 400
    now = phone.get("/api/system").json
    assert (now["camera"], now["mains_hz"]) == ("auto", None)
