"""The settings file."""

import re

import pytest

from device.config import Config, parse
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


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b"prot = 1", "'prot'.*did you mean 'port'"),
        (b"[gpio]\nbuton = 4", "'buton'"),
        (b"port = 70000", "port"),
        (b"pin = 1234", "pin must be"),
        (b"[gpio]\nled = 17", "gpio.button and gpio.led"),
        (b"[gpio]\nled = true", "gpio.led"),
        (b"port = 1\ncamera = pi", "line 2"),
        (b"port = 1\n# Zo\xeb", "Line 2"),
    ],
)
def test_a_mistake_names_its_line_or_key(text, named):
    with pytest.raises(Malformed, match=named):
        parse(text)
