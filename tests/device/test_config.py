"""The settings file."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from device.config import Config, Gpio, parse, parse_hotspot
from scorekeeper import Malformed
from tests.helpers import ROOT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_works(encoding):
    config = parse("# Zoë\r\nport = 9000\r\n[gpio]\r\nled = false\r\n".encode(encoding))
    assert (config.port, config.gpio.led, config.gpio.button) == (9000, False, 17)


def test_the_installed_file_works_as_it_is_and_with_every_line_switched_on():
    text = (ROOT / "device/pi/ten-thousand.toml").read_text()
    assert parse(text.encode()) == Config(data="/var/lib/ten-thousand")
    assert parse(re.sub(r"(?m)^# (\w+ = )", r"\1", text).encode()).pin == "2468"
    assert [each.name for each in fields(Config) + fields(Gpio) if each.name not in text] == []


def test_the_undo_button_is_off_until_it_is_given_a_pin():
    assert Gpio().pins == {"button": 17, "led": 27, "buzzer": 22}
    gpio = parse(b"[gpio]\nundo_button = 27\nled = false").gpio
    assert gpio.pins == {"button": 17, "undo_button": 27, "buzzer": 22}


def test_a_webcam_may_be_named_by_a_bare_number():
    assert parse(b"camera = 2").camera == "2"


@pytest.mark.parametrize(
    ("named", "folder"), [(None, None), ("/mnt/a", Path("/mnt/a")), ("old", Path("/games/old"))]
)
def test_the_backup_folder_does_not_depend_on_where_the_program_starts(named, folder):
    assert Config(data="/games", backups=named).backup_folder == folder


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b"prot = 1", "'prot'.*did you mean 'port'"),
        (b"[gpio]\nbuton = 4", "'buton'"),
        (b"port = 70000", "port"),
        (b"pin = 1234", "pin must be"),
        (b"[gpio]\nled = 17", "gpio.button and gpio.led"),
        (b"[gpio]\nled = true", "gpio.led"),
        (b"[gpio]\nled = 0", "gpio.led"),
        (b"[gpio]\nundo_button = 22", "gpio.undo_button and gpio.buzzer"),
        (b'[gpio]\nbuzzer_kind = "loud"', "'passive' or 'active'"),
        (b"mains_hz = 55", "mains_hz must be 50 or 60"),
        (b'hosts = "dice"', "hosts must be a list of names"),
        (b'hosts = ["Dice"]', "Each of hosts must be a host name in lower case"),
        (b"backups = true", "backups must be a folder's path"),
        (b'[hotspot]\npassword = "short"', "password must be 8 to 63"),
        (b'[hotspot]\nname = "Cabin"', "'password'"),
        (
            b'[hotspot]\npassword = "12345678"\nname = "%s"' % ("é" * 17).encode(),
            "name must be 1 to 32",
        ),
        (b"port = 1\ncamera = pi", "line 2"),
        (b"port = 1\n# Zo\xeb", "Line 2"),
    ],
)
def test_a_mistake_names_its_line_or_key(text, named):
    with pytest.raises(Malformed, match=named):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        b'camera = ["rtsp://ann:s3cret@192.168.1.20/"]',
        b'host = "rtsp://ann:s3cret@192.168.1.20/"',
        b"camera = rtsp://ann:s3cret@192.168.1.20/",
        b'pin = "s3cret"',
        b'hotspot = "s3cret"',
        b'[hotspot]\npassword = "s3cret"',
        b'[hotspot]\npasword = "s3cret-s3cret"',
    ],
)
def test_a_mistake_never_quotes_what_may_be_a_password(text):
    for read in (parse, parse_hotspot) if b"hotspot" in text else (parse,):
        with pytest.raises(Malformed) as caught:
            read(text)
        assert "s3cret" not in str(caught.value)
