"""The settings that the System page changes. Each has one home.

That is the settings file if the file gives it a value, and otherwise the data folder.
"""

import threading
from dataclasses import replace
from typing import Any

from device import files
from device.config import Config
from scorekeeper import schema
from scorekeeper.errors import Illegal, StorageError
from scorekeeper.wording import say

FILE = "settings.json"
CHANGEABLE = {"pin": None, "mains_hz": None, "speaker": "auto"}  # with their defaults


def _chosen(stored: object) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for name, value in schema.mapping(stored, "settings", CHANGEABLE).items():
        match value:
            case {"was": was, "is": then}:  # up to version 0.3, with the file's value at the time
                chosen[name] = then if was == CHANGEABLE[name] else CHANGEABLE[name]
            case _:
                chosen[name] = value
    Config(**chosen)  # refuses a damaged value
    return chosen


class Settings:
    """`config` is what holds now, and `fixed` names what the settings file gives.

    If the page's choices cannot be read, there may have been a PIN among them: `is_pin_lost`.
    """

    def __init__(self, from_file: Config) -> None:
        self._store, self._lock = from_file.folder / FILE, threading.Lock()
        self.fixed = [
            name for name, usual in CHANGEABLE.items() if getattr(from_file, name) != usual
        ]
        chosen = files.recall(self._store, _chosen, usual=dict[str, Any](), damaged=None)
        self.is_pin_lost = chosen is None and "pin" not in self.fixed
        self._chosen = chosen or {}
        self.config = replace(from_file, **self._not_fixed(self._chosen))

    def _not_fixed(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name not in self.fixed}

    @property
    def warning(self) -> str | None:
        return say("system.pin.lost") if self.is_pin_lost else None

    def check(self, **values: Any) -> Config:
        """What would hold after this change, unless it is refused."""
        config = replace(self.config, **values)
        for name in self.fixed:
            if getattr(config, name) != getattr(self.config, name):
                raise Illegal(say("system.settings.fixed"), field=name)
        if self.is_pin_lost and values and "pin" not in values:
            raise Illegal(say("system.pin.lost"))
        return config

    def change(self, **values: Any) -> None:
        with self._lock:
            config = self.check(**values)
            if chosen := self._not_fixed(values):
                try:
                    files.store(self._store, self._chosen | chosen)
                except OSError as error:
                    raise StorageError(say("system.not_saved", why=error.strerror)) from None
                self._chosen |= chosen
                self.config, self.is_pin_lost = config, False
