"""How a device becomes the owner's, and stays so; and where each setting lives."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from device import config as settings_file
from device.cli.main import tenk
from device.service.settings import Settings
from scorekeeper.errors import Illegal
from tests.device.service.test_system import change
from tests.helpers import eventually, moves, totals
from tests.web.conftest import guest

GAME = {"players": ["Ann"]}


def owns(device):
    return device.get("/api/system").status_code == 200


def ask(device):
    return device.post("/api/unlock")


def restarted(device, machine):
    """The same device, with its cookie, at a server that has started again."""
    again = guest(machine)
    again.set_cookie("tenk", device.get_cookie("tenk").value)
    return again


def forget_pin(config, *options):
    assert not CliRunner().invoke(tenk, ["forget-pin", "--data", config.data, *options]).exit_code


@pytest.fixture
def claimed(pi):
    """The owner's phone, on a Pi that it has claimed."""
    phone = guest(pi.connect())
    assert ask(phone).status_code == 200
    return phone


def test_a_new_pi_is_claimed_aloud_by_the_first_that_asks_and_by_no_onlooker(pi):
    machine = pi.connect()
    onlooker, first = guest(machine, "192.168.1.21"), guest(machine)
    assert onlooker.get("/api/system").json["way"] == "claim"
    assert (ask(first).status_code, pi.said) == (200, ["A device has just become the owner's."])
    assert ask(onlooker).json["press"]
    assert (owns(first), owns(onlooker)) == (True, False)
    assert onlooker.post("/api/games", json=GAME).status_code == 200


def test_an_upgraded_pi_with_a_pin_cannot_be_claimed(pi, config):
    (config.folder / "settings.json").write_text('{"pin": {"was": null, "is": "2468"}}')
    phone = guest(pi.connect())
    assert (ask(phone).status_code, owns(phone)) == (401, False)
    phone.post("/api/unlock", json={"pin": "2468"})
    assert owns(restarted(phone, pi.connect()))


def test_an_owner_outlasts_a_restart_until_forget_pin(pi, config, claimed):
    assert owns(restarted(claimed, pi.connect()))
    forget_pin(config)
    again = restarted(claimed, pi.connect())
    assert again.get("/api/system").json["way"] == "claim"


@pytest.mark.parametrize("damage", ['{"secret": "', "[]", "{}", '{"secret": ""}', '{"other": 1}'])
def test_a_key_that_cannot_be_read_leaves_the_pi_shut(pi, config, claimed, damage):
    (config.folder / "owner.json").write_text(damage)
    assert restarted(claimed, pi.connect()).get("/api/system").json["way"] == "press"


def test_the_wired_button_confirms_the_one_device_that_asked(pi, claimed):
    second, third = guest(claimed, "192.168.1.21"), guest(claimed, "192.168.1.22")
    assert ask(second).json["press"]
    assert "another device" in ask(third).json["error"]
    second.post("/api/button", json={"action": "press"})
    assert ask(second).json["press"]
    pi.press()
    eventually(lambda: pi.panel.state()["buttons"][0]["heard"])
    assert [ask(each).status_code for each in (third, second)] == [409, 200]
    assert [owns(each) for each in (claimed, second, third)] == [True, True, False]


def test_a_players_bank_or_a_test_press_confirms_nobody(pi, table, claimed):
    table.start(["Ann"])
    lurker = guest(claimed, "192.168.1.21")
    ask(lurker)
    table.play(*moves("111234"))
    pi.press()
    eventually(lambda: totals(table.snapshot.game) == [1000])
    assert ask(lurker).json["press"]
    claimed.post("/api/panel/buttons", json={"testing": True})
    pi.press()
    eventually(lambda: pi.panel.state()["buttons"][0]["heard"])
    assert (ask(lurker).status_code, owns(lurker)) == (409, False)


def test_a_new_pin_ends_it_for_all_the_others_and_the_old_one_brings_none_back(claimed):
    change(claimed, pin="2468")
    other = guest(claimed, "192.168.1.21")
    other.post("/api/unlock", json={"pin": "2468"})
    assert owns(other)
    for pin in ("1357", "2468", None):
        assert change(claimed, pin=pin).status_code == 200
        assert (owns(claimed), owns(other)) == (True, False)


def test_a_new_pin_in_the_file_ends_it_too(connect):
    phone = guest(connect(pin="2468"))
    phone.post("/api/unlock", json={"pin": "2468"})
    owned = [owns(restarted(phone, connect(pin=pin))) for pin in ("2468", "1111", "2468")]
    assert owned == [True, False, False]


def test_a_pin_in_the_file_is_never_off(connect):
    refused = change(connect(pin="2468"), pin=None)
    assert (refused.status_code, "settings file" in refused.json["error"]) == (409, True)
    for pin in ("2468", "1111", "2468"):
        assert guest(connect(pin=pin)).post("/api/games", json=GAME).status_code == 401


def test_the_file_is_the_home_of_what_it_gives_and_the_page_of_the_rest(config):
    Settings(config).change(pin="2468", mains_hz=50)
    settings = Settings(replace(config, mains_hz=60))
    assert (settings.config.pin, settings.config.mains_hz) == ("2468", 60)
    with pytest.raises(Illegal, match="settings file"):
        settings.change(mains_hz=50)


def test_the_pages_choices_of_version_0_3_open(config):
    stored = {"pin": {"was": "2468", "is": None}, "speaker": {"was": "auto", "is": "none"}}
    (config.folder / "settings.json").write_text(json.dumps(stored))
    from_file = replace(config, pin="2468")
    assert Settings(from_file).config == replace(from_file, speaker="none")


@pytest.mark.parametrize(
    "stored",
    ["", "[]", '{"pin": "24', '{"pin": 2468}', '{"pim": "2468"}', '{"pin": {"was": null}}'],
)
def test_settings_that_cannot_be_read_stay_shut_and_say_so(connect, config, caplog, stored):
    (config.folder / "settings.json").write_text(stored)
    assert change(connect(), mains_hz=50).status_code == 409  # it would store "no PIN" unasked
    machine = connect()
    phone = guest(machine)
    assert [phone.post("/api/games", json=GAME).status_code, ask(phone).status_code] == [401, 401]
    assert "may have held a PIN" in phone.get("/").text
    assert "2468" not in caplog.text
    change(machine, pin=None)
    assert phone.post("/api/games", json=GAME).status_code == 200


def test_a_pi_whose_settings_cannot_be_read_is_not_claimable(pi, config):
    (config.folder / "settings.json").write_text('{"pin": "24')
    assert guest(pi.connect()).get("/api/system").json["way"] == "press"
    forget_pin(config)
    assert guest(pi.connect()).get("/api/system").json["way"] == "claim"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_forget_pin_clears_it_in_both_places_and_no_other_setting(config, tmp_path, encoding):
    (file := tmp_path / "settings.toml").write_text('port = 81\r\n pin="2468"\r\n', encoding)
    Settings(config).change(pin="1357", mains_hz=50)
    forget_pin(config, "--config", str(file))
    now = Settings(replace(settings_file.load(file), data=config.data)).config
    assert now == replace(config, port=81, mains_hz=50)
