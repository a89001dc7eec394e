"""What the System page shows, and carries out what it asks for."""

import shutil
from collections.abc import Callable
from importlib import metadata
from typing import Any

from device.config import APP, Config
from device.hardware import board
from device.hardware.panel import Panel
from device.service.appliance import Appliance
from device.service.settings import CHANGEABLE, Settings
from device.speech import speaker
from scorekeeper import schema
from scorekeeper.errors import Illegal
from scorekeeper.wording import say
from web.hardware import SystemState

PIN = schema.Text("[0-9]{4,12}", "system.pin.digits")


class System:
    """`apply` is given the settings after each change. A laptop has no `appliance`."""

    def __init__(
        self,
        settings: Settings,
        panel: Panel,
        apply: Callable[[Config], None] = lambda config: None,
        appliance: Appliance | None = None,
    ) -> None:
        self._settings, self._panel = settings, panel
        self._apply, self._appliance = apply, appliance

    def _speakers(self) -> list[str]:
        """A page may choose only among these: ALSA has devices that write files."""
        present = (f"plughw:CARD={card.name}" for card in speaker.cards())
        return list(dict.fromkeys(("auto", "none", *present, self._settings.config.speaker)))

    def state(self) -> SystemState:
        config, appliance = self._settings.config, self._appliance
        return {
            "version": metadata.version(APP),
            "has_pin": config.pin is not None,
            "pin_lost": self._settings.is_pin_lost,
            "fixed": self._settings.fixed,
            "mains_hz": config.mains_hz,
            "speaker": config.speaker,
            "speakers": self._speakers(),
            "free_bytes": shutil.disk_usage(config.folder).free,
            "temperature": board.temperature(),
            "low_voltage": appliance.low_voltage if appliance else board.is_voltage_low(),
            "appliance": appliance is not None,
            "wifi": appliance.wifi.state() if appliance else None,
            "card_report": appliance.card_report() if appliance else None,
        }

    def change(self, given: dict[str, Any]) -> None:
        values = dict(schema.mapping(given, "request", CHANGEABLE))
        if "speaker" in values and values["speaker"] not in self._speakers():
            raise schema.wrong("speaker", values["speaker"], say("system.speaker.listed"))
        if "pin" in values:
            values["pin"] = None if values["pin"] in (None, "") else PIN(values["pin"], "pin")
        self._settings.check(**values)  # refuses a mistake before a press is asked for
        if values.get("pin") not in (None, self._settings.config.pin):
            self._confirm(values)
        self._settings.change(**values)
        self._apply(self._settings.config)

    def _confirm(self, change: object) -> None:
        """Refuse this change until it is sent again after a press, which the game does not get."""
        if not self._panel.has_button() or self._panel.take_press(change):
            return
        if not self._panel.is_waiting(change):
            self._panel.ask_for_press(change)
        raise Illegal(say("system.press.needed"), press=True)

    def _box(self) -> Appliance:
        if not self._appliance:
            raise Illegal(say("system.only_on_a_pi"))
        return self._appliance

    def networks(self) -> list[str]:
        return self._box().wifi.nearby()

    def join(self, name: str, password: str) -> None:
        box = self._box()
        self._confirm((name, password))
        box.join(name, password)

    def log(self) -> str:
        try:
            return self._box().log()
        except OSError as error:
            raise Illegal(say("system.refused", why=error)) from None

    def shut_down(self) -> None:
        try:
            self._box().shut_down()
        except OSError as error:
            raise Illegal(say("system.refused", why=error)) from None
