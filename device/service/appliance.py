"""What only the installed service does: it has no screen, and the machine is its own.

device/pi/ten-thousand.rules gives it the powers that this needs.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from device.config import Config
from device.hardware import board
from device.service import network, programs
from device.service.wifi import Wifi
from device.speech import speaker
from scorekeeper.wording import joined, say

log = logging.getLogger(__name__)
CARD_REPORT = Path("/boot/firmware/ten-thousand.txt")  # device/pi/vendor-data writes it
LOG_LINES = 5000
POLL = 1.5  # seconds, so that no report of a low voltage is missed
LISTENING = 600  # seconds after a start or a join; a router that restarts at night wakes nobody
LEVEL = "90%"  # Linux starts a USB speaker at -20 dB, which a table of players cannot hear
INPUTS = ("mic", "line", "sidetone", "capture")  # turned up, these would howl


def spoken_address(config: Config, address: str) -> str:
    numbers = joined(address.split("."), say("system.aloud.dot"))
    if config.hotspot and address == network.HOTSPOT_ADDRESS:
        name = config.hotspot.name
        return say("system.aloud.hotspot", name=name, numbers=numbers, port=config.port)
    name = socket.gethostname().partition(".")[0]
    return say("system.aloud.ready", name=name, numbers=numbers, port=config.port)


class Appliance:
    def __init__(
        self,
        config: Config,
        announce: Callable[[str], None],
        run: Callable[..., str] = programs.run,
    ) -> None:
        self._config, self._announce, self._run = config, announce, run
        self._closing = threading.Event()
        self._announced: str | None = None
        self._listened_to_until = time.monotonic() + LISTENING
        self._speakers: list[speaker.Card] = []
        self.wifi = Wifi(run)
        self.low_voltage: bool | None = None  # at any time since the start

    def start(self) -> None:
        threading.Thread(target=self._watch, name="appliance", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _watch(self) -> None:
        while not self._closing.wait(POLL):
            self.look_round()

    def look_round(self) -> None:
        """Note a low voltage, turn up a speaker that has come, and say a new address."""
        self.low_voltage = self.low_voltage or board.is_voltage_low()
        known, self._speakers = self._speakers, [card for card in speaker.cards() if card.usb]
        for card in self._speakers:
            if card not in known:
                self._turn_up(card)
        address = network.lan_address()
        if address and address != self._announced and time.monotonic() < self._listened_to_until:
            self._announced = address
            self._announce(spoken_address(self._config, address))

    def _turn_up(self, card: speaker.Card) -> None:
        mixer = ("amixer", "--card", card.name)
        try:
            for line in self._run(*mixer, "scontrols").splitlines():
                control = line.removeprefix("Simple mixer control ")
                if not any(word in control.lower() for word in INPUTS):
                    with suppress(OSError):  # not every control is a volume
                        self._run(*mixer, "sset", control, "playback", LEVEL, "unmute")
        except OSError as error:
            log.warning("The speaker's level stays as it was. %s", error)

    def join(self, name: str, password: str) -> None:
        self.wifi.join(name, password)
        self._listened_to_until = time.monotonic() + LISTENING

    def shut_down(self) -> None:
        self._run("systemctl", "poweroff")

    def log(self) -> str:
        units = ("--unit", "ten-thousand*", "--unit", "NetworkManager")
        return self._run("journalctl", *units, f"--lines={LOG_LINES}", "--output=short-iso")

    def card_report(self) -> str | None:
        """How the last install from the card went."""
        try:
            return CARD_REPORT.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return None
