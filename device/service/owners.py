"""The key that the owner's devices hold, and the ways by which one gets it without a PIN."""

import hmac
import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Annotated

from device import files
from device.hardware.panel import Panel
from device.service.settings import Settings
from scorekeeper import schema
from scorekeeper.errors import Illegal
from scorekeeper.wording import say
from web.hardware import WayIn

log = logging.getLogger(__name__)
FILE = "owner.json"
Code = Annotated[str, schema.Text("[0-9a-f]{64}", "input.code")]


@dataclass(frozen=True)
class _Key:
    secret: Code = field(default_factory=lambda: secrets.token_hex(32))
    made_for: Code = "0" * 64  # a digest of the PIN, or of there being none


def _stored(value: object) -> _Key:
    return schema.parse(_Key, value, "key")


def _digest(secret: str, pin: str | None) -> str:
    return hmac.new(secret.encode(), (pin or "").encode(), "sha256").hexdigest()


class Owners:
    """All of the owner's devices hold one key, which is made anew whenever the PIN changes.

    `announce` says a sentence aloud. Only an installed Pi is `claimable`: any other machine has a
    screen or a terminal of its own.
    """

    def __init__(
        self,
        settings: Settings,
        panel: Panel | None,
        announce: Callable[[str], None],
        claimable: bool,
    ) -> None:
        self._settings, self._panel, self._announce = settings, panel, announce
        self._claimable, self._file = claimable, settings.config.folder / FILE
        self._lock = threading.RLock()
        # If the file cannot be read, there is an owner whose key nobody holds.
        self._key = files.recall(self._file, _stored, usual=None, damaged=_Key())
        if self._key:
            self.key()  # the PIN in the settings file may have changed

    @property
    def pin(self) -> str | None:
        return self._settings.config.pin

    @property
    def guests_may_play(self) -> bool:
        return not self.pin and not self._settings.is_pin_lost

    def key(self) -> str:
        with self._lock:
            key, pin = self._key, self.pin
            if not key or key.made_for != _digest(key.secret, pin):
                secret = _Key().secret
                key = self._key = _Key(secret, _digest(secret, pin))
                try:
                    files.store(self._file, asdict(key))
                except OSError as error:  # on a full disk, the owner must get in to delete games
                    log.warning("The owner's devices will be asked again: %s.", error.strerror)
            return key.secret

    def fits(self, key: str) -> bool:
        given = key.encode(errors="replace")
        return self._key is not None and hmac.compare_digest(given, self.key().encode())

    def way_in(self) -> WayIn:
        if self.pin:
            return "pin"
        if self._claimable and not self._key and self.guests_may_play:
            return "claim"
        if self._panel and self._panel.is_wired():
            return "press"
        return "card" if self._claimable else "machine"

    def admit(self, device: object) -> bool:
        with self._lock:
            way = self.way_in()
            if way == "press" and self._panel:
                self._wait_for_press(self._panel, device)
            elif way != "claim":
                return False
            self.key()
        self._announce(say("system.aloud.owner"))
        return True

    def _wait_for_press(self, panel: Panel, device: object) -> None:
        """A press is for one device, so a second one waits its turn."""
        if panel.take_press(device):
            return
        if not panel.is_waiting():
            panel.ask_for_press(device, between_turns=True)
            self._announce(say("system.aloud.asking"))
        if not panel.is_waiting(device):
            raise Illegal(say("system.press.taken"))
        raise Illegal(say("system.press.needed"), press=True)
