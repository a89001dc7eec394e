"""An installed Pi, whose programs and pins are stood in for."""

from contextlib import ExitStack, closing

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.config import Config
from device.hardware import button
from device.hardware.panel import Panel
from device.service import wifi
from device.service.appliance import Appliance
from device.service.owners import Owners
from device.service.settings import Settings
from device.service.system import System
from tests.device.service.fake_pi import FakePi
from tests.web.conftest import connect  # noqa: F401

ODD_NAME, ODD_PASSWORD = " --Zoë's: $(id); \\ ", ' "a" `b` & %s\\n '


@pytest.fixture
def config(tmp_path):
    return Config(data=str(tmp_path))


@pytest.fixture
def pi(connect, table, config, monkeypatch):  # noqa: F811
    """A FakePi. Each `connect` starts it afresh, and `press` presses its button."""
    monkeypatch.setattr(wifi, "GOODBYE", 0)
    monkeypatch.setattr(button, "CHATTER", 0)
    pi = FakePi(**{"Home": "home password", ODD_NAME: ODD_PASSWORD, "Cafe": ""})
    with closing(MockFactory(pin_class=MockPWMPin)) as pins, ExitStack() as stack:
        panel = Panel(table, config, stack, pins)

        def press():
            pins.pin(17).drive_low()
            pins.pin(17).drive_high()

        def start():
            settings = Settings(config)
            system = System(settings, panel, pi.applied.append, Appliance(config, print, pi.run))
            owners = Owners(settings, panel, pi.said.append, claimable=True)
            return connect(system=system, owners=owners, panel=panel)

        pi.applied, pi.said, pi.press, pi.panel, pi.connect = [], [], press, panel, start
        yield pi
