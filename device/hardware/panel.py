"""Joins the buttons, the light and the buzzer to the table, and lets a page try them."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any, NamedTuple

from device.config import Config
from device.hardware.button import ButtonWatch
from device.hardware.pins import open_parts
from device.hardware.signals import Signals
from scorekeeper.table.table import Table
from web.hardware import PanelState

log = logging.getLogger(__name__)
TEST = 20.0  # seconds; a page that is left open must not keep the button from the game
AFTER_TEST = 4.0  # seconds in which one more press, once all have been heard, is still a test
CONFIRMS = 30.0  # seconds from asking for a press until it no longer confirms anything
PRESSED = "button-pressed"  # an empty file in the data folder


class _Asked(NamedTuple):
    """A press that is wanted to confirm something."""

    what: object
    at: float
    between_turns: bool


class Panel:
    """All that it opens is closed with `stack`."""

    def __init__(
        self,
        table: Table,
        config: Config,
        stack: ExitStack,
        factory: Any = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._table, self._pins, self._clock = table, config.gpio.pins, clock
        self._ever_pressed = config.folder / PRESSED
        self.opened = open_parts(config.gpio, config.folder, stack, factory)
        self._parts, self.faults = self.opened
        for fault in self.faults:
            log.warning("%s%s", fault, "" if "button" in self._parts else " Bank on the page.")
        self._lock, self._test_ends = threading.RLock(), -float("inf")
        self._asked: _Asked | None = None
        self._heard: set[str] = set()
        self._stuck: set[str] = set()

        self._signals = Signals(self._parts.get("led"), self._parts.get("buzzer"))
        stack.callback(self._signals.close)
        stack.callback(table.subscribe(self._signals.show))
        actions = {
            "button": (table.press, None if "undo_button" in self._parts else table.hold),
            "undo_button": (table.hold, None),
        }
        self._buttons = [name for name in actions if name in self._parts]
        warn = partial(self._signals.cue, "about to undo")
        for name in self._buttons:
            is_a_test = partial(self._is_a_test, name)
            watch = ButtonWatch(self._parts[name], *actions[name], is_a_test, warn)
            stack.enter_context(closing(watch))

    def is_wired(self) -> bool:
        """Whether there may be a button: a pin with nothing wired to it opens just as well."""
        return bool(self._buttons)

    def has_button(self) -> bool:
        """Only a press proves that."""
        return self.is_wired() and self._ever_pressed.exists()

    def _is_a_test(self, name: str) -> bool:
        with suppress(OSError):
            self._ever_pressed.touch(exist_ok=False)
        game = self._table.snapshot.game
        with self._lock:
            is_a_bank = self._asked and self._asked.between_turns and game and game.can_bank
            if is_a_bank or not self.is_waiting():
                return False
            self._heard.add(name)
            if len(self._heard) == len(self._buttons):
                self._test_ends = min(self._test_ends, self._clock() + AFTER_TEST)
        self._signals.cue("throw")
        return True

    def test_buttons(self, testing: bool) -> None:
        with self._lock:
            self._asked = None
            self._test_ends = self._clock() + TEST if testing else -float("inf")
            if testing:
                self._heard = set()
                self._stuck = {name for name in self._buttons if self._parts[name].is_pressed}

    def ask_for_press(self, what: object, between_turns: bool = False) -> None:
        """The next press confirms this, and the game does not get it.

        With `between_turns`, a press that could bank stays the game's and confirms nothing.
        """
        with self._lock:
            self.test_buttons(True)
            self._asked = _Asked(what, self._clock(), between_turns)

    def is_waiting(self, what: object = None) -> bool:
        """For any press, or for one to confirm this."""
        asked = self._asked
        is_for_it = what is None or (asked is not None and asked.what == what)
        return is_for_it and self._clock() < self._test_ends

    def take_press(self, what: object) -> bool:
        """Whether this has been confirmed. A press counts once."""
        with self._lock:
            asked = self._asked
            if not (asked and asked.what == what and self._heard):
                return False
            self.test_buttons(False)
            return self._clock() < asked.at + CONFIRMS

    def test_signals(self) -> None:
        self._signals.cue("win")

    def state(self) -> PanelState:
        return {
            "buttons": [
                {
                    "name": name,
                    "pin": self._pins[name],
                    "stuck": name in self._stuck,
                    "heard": name in self._heard,
                }
                for name in self._buttons
            ],
            "signals": {
                name: self._pins[name] for name in ("led", "buzzer") if name in self._parts
            },
            "faults": self.faults,
            "testing": self.is_waiting(),
        }
