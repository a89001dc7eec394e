"""The System page's routes, its settings, and what an installed Pi does by itself."""

import json
import re
from dataclasses import replace
from importlib import metadata

import pytest

from device.config import Hotspot
from device.hardware import board
from device.service import appliance, network
from device.service.appliance import Appliance
from device.service.settings import Settings
from device.speech import speaker
from tests.device.service.conftest import ODD_NAME, ODD_PASSWORD
from tests.device.service.fake_pi import FakePi
from tests.helpers import eventually, moves, totals
from tests.web.conftest import guest


def change(phone, **values):
    return phone.post("/api/system", json=values)


def joined(phone, **network):
    assert phone.post("/api/system/wifi", json=network).status_code == 200
    eventually(lambda: not phone.get("/api/system").json["wifi"]["joining"])
    return phone.get("/api/system").json["wifi"]


def test_a_laptop_is_offered_and_does_nothing_of_a_pi(connect):
    phone = connect()
    state = phone.get("/api/system").json
    assert state["version"] == metadata.version("ten-thousand")
    assert (state["appliance"], state["wifi"], board.is_installed()) == (False, None, False)
    assert phone.post("/api/system/shutdown").status_code == 409
    assert phone.post("/api/system/wifi", json={"name": "Home"}).status_code == 409
    assert phone.get("/api/system/log").status_code == 409


def test_a_new_pin_holds_after_a_restart_and_is_never_read_back(connect):
    answer = change(connect(), pin="0246").json
    assert answer["has_pin"]
    assert "0246" not in json.dumps({**answer, "free_bytes": 0})
    assert guest(connect()).post("/api/games", json={"players": ["Ann"]}).status_code == 401


def test_without_the_pin_nothing_is_done_or_given_away(pi):
    change(pi.connect(), pin="2468")
    pi.commands.clear()
    phone = guest(pi.connect())
    for path in ("", "/wifi", "/shutdown"):
        assert phone.post(f"/api/system{path}", json={"name": "Cafe"}).status_code == 401
    for path in ("/wifi", "/log"):
        assert phone.get(f"/api/system{path}").status_code == 401
    assert pi.commands == []
    assert phone.get("/api/system/log", headers={"X-Pin": "2468"}).text == "A line of the log\n"
    assert phone.post("/api/system/shutdown", headers={"X-Pin": "2468"}).status_code == 200
    assert pi.commands[-1] == ("systemctl", "poweroff")


@pytest.mark.parametrize(
    "mistake",
    [
        {"pin": "123"},
        {"pin": 2468},
        {"pin": False},
        {"pin": "٢٤٦٨"},
        {"mains_hz": 55},
        {"speaker": "file:/tmp/sound"},
        {"speaker": ["auto"]},
        {"data": "/tmp"},
    ],
    ids=str,
)
def test_a_mistake_is_named_and_changes_nothing(pi, config, mistake):
    answer = change(pi.connect(), **{"mains_hz": 50, **mistake})
    assert answer.status_code == 400
    assert next(iter(mistake)) in answer.json["error"]
    assert (Settings(config).config, pi.applied) == (config, [])


def test_the_speaker_and_the_mains_are_taken_up_at_once(pi, config, monkeypatch):
    monkeypatch.setattr(speaker, "cards", lambda: [speaker.Card("Boom", True)])
    assert change(pi.connect(), speaker="plughw:CARD=Boom", mains_hz=60).json["mains_hz"] == 60
    assert pi.applied == [replace(config, speaker="plughw:CARD=Boom", mains_hz=60)]


def test_once_a_button_is_known_its_press_confirms_one_change_and_banks_nothing(pi, table):
    pi.press()
    eventually(lambda: pi.panel.has_button() and table.snapshot.status.refusals)
    table.start(["Ann"])
    table.play(*moves("111234"))
    phone = pi.connect()
    assert change(phone, mains_hz=50).status_code == 200
    assert [change(phone, pin="2468").json["press"] for _ in range(2)] == [True, True]
    pi.press()
    eventually(lambda: pi.panel.state()["buttons"][0]["heard"])
    assert change(phone, pin="1357").json["press"]  # not what the press was for
    pi.press()
    eventually(lambda: change(phone, pin="1357").status_code == 200)
    assert totals(table.snapshot.game) == [0]
    assert not pi.panel.state()["testing"]
    assert phone.post("/api/system/wifi", json={"name": "Cafe"}).json["press"]


@pytest.mark.parametrize(("name", "password"), [(ODD_NAME, ODD_PASSWORD), ("Cafe", "")])
def test_a_network_is_joined_with_its_name_and_password_as_typed(pi, name, password):
    phone = pi.connect()
    assert phone.get("/api/system/wifi").json["nearby"] == ["Home", ODD_NAME, "Cafe"]
    assert joined(phone, name=name, password=password)["name"] == name
    assert re.fullmatch(r"[a-z0-9-]+", pi.profiles[pi.active]["connection.id"])  # it names a file


def test_a_wrong_password_is_not_kept_or_logged_and_the_old_network_returns(pi, caplog):
    state = joined(pi.connect(), name=ODD_NAME, password="not the password")
    assert state == {"name": "Home", "joining": None, "failed": ODD_NAME}
    assert list(pi.profiles) == ["first"]
    assert "Secrets were required" in caplog.text
    assert "not the password" not in caplog.text


@pytest.mark.parametrize(
    ("field", "value"),
    [("name", ""), ("name", "é" * 17), ("name", "a\nb"), ("name", "\ud800"), ("password", "short")],
    ids=ascii,
)
def test_a_network_that_cannot_exist_is_refused(pi, field, value):
    answer = pi.connect().post("/api/system/wifi", json={"name": "Home", field: value})
    assert (answer.status_code, answer.json["field"], pi.commands) == (400, field, [])


def test_the_box_says_each_new_address_once(config, monkeypatch):
    addresses = [None, "192.168.1.5", None, "192.168.1.5", "10.42.0.1"]
    monkeypatch.setattr(network, "lan_address", iter(addresses).__next__)
    monkeypatch.setattr(appliance.socket, "gethostname", lambda: "dice")
    said = []
    box = Appliance(
        replace(config, hotspot=Hotspot("12345678", "Cabin")), said.append, FakePi().run
    )
    for _ in addresses:
        box.look_round()
    home, cabin = said
    assert "dice dot local, colon 8000. Or 192 dot 168 dot 1 dot 5, colon 8000." in home
    assert "called Cabin. Then open 10 dot 42 dot 0 dot 1," in cabin


def test_long_after_its_start_it_says_an_address_only_after_a_join(config, monkeypatch):
    monkeypatch.setattr(network, "lan_address", lambda: "192.168.1.5")
    said = []
    with monkeypatch.context() as patch:
        patch.setattr(appliance, "LISTENING", 0)
        box = Appliance(config, said.append, FakePi().run)
    box.look_round()
    assert said == []
    box.join("Home", "home password")
    box.look_round()
    assert len(said) == 1


def test_a_usb_speaker_is_turned_up_once_and_its_microphone_is_not(config, monkeypatch):
    cards = [speaker.Card("vc4hdmi", False), speaker.Card("Boom", True)]
    monkeypatch.setattr(speaker, "cards", lambda: cards)
    pi = FakePi()
    box = Appliance(config, print, pi.run)
    box.look_round()
    box.look_round()
    assert [each[2:5] for each in pi.commands if "sset" in each] == [("Boom", "sset", "'PCM',0")]


def test_a_moment_of_low_voltage_is_remembered(config, tmp_path, monkeypatch):
    monkeypatch.setattr(board, "SENSORS", tmp_path)
    assert (board.temperature(), board.is_voltage_low()) == (None, None)
    for folder, name in (("hwmon0", "cpu_thermal"), ("hwmon1", "rpi_volt")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "name").write_text(f"{name}\n")
    (tmp_path / "hwmon0/temp1_input").write_text("51608\n")
    box, seen = Appliance(config, print, FakePi().run), []
    for alarm in "010":
        (tmp_path / "hwmon1/in0_lcrit_alarm").write_text(f"{alarm}\n")
        box.look_round()
        seen.append(box.low_voltage)
    assert (board.temperature(), seen) == (52, [False, True, True])
