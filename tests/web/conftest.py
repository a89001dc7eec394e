"""The application on Flask's test client."""

from contextlib import ExitStack

import pytest

from device.config import Config, Gpio
from device.hardware.camera_choice import CameraChoice
from device.hardware.panel import Panel
from device.service.owners import Owners
from device.service.settings import Settings
from device.service.system import System
from device.service.viewfinder import Viewfinder
from vision.tracker.tracker import Tracker
from web.app import create_app
from web.context import Context
from web.stream import Streams


def guest(client, address="192.168.1.20"):
    """Another device, on the same server as this one."""
    other = client.application.test_client()
    other.environ_base["REMOTE_ADDR"] = address
    return other


@pytest.fixture
def connect(table, reader, tmp_path):
    def client(address="http://192.168.1.5:8000/", pin=None, **options):
        """It is on the machine itself, and so the owner's."""
        no_pins = Gpio(button=False, led=False, buzzer=False)
        config = Config(pin=pin, data=str(tmp_path), gpio=no_pins)
        panel, settings = options.pop("panel", Panel(table, config, stack)), Settings(config)
        options.setdefault("system", System(settings, panel))
        options.setdefault("owners", Owners(settings, panel, print, claimable=False))
        context = Context(
            table,
            Streams(table),
            Viewfinder(table, reader, Tracker(reader), tmp_path, options.pop("loop", None)),
            CameraChoice(Config(data=str(tmp_path))),
            panel,
            lambda: {"alive": True, "checks": []},
            lambda: address,
            **options,
        )
        return create_app(context).test_client()

    with ExitStack() as stack:
        yield client


@pytest.fixture
def phone(connect):
    client = connect()
    client.post("/api/games", json={"players": ["Ann", "Bob"]})
    return client
