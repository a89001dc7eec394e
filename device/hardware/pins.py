"""Opens the GPIO header, whatever its chip's number, and the parts wired to it."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import gpiozero
from gpiozero.tones import Tone

from device.config import Gpio
from device.hardware import board
from scorekeeper.wording import say

HEADER_CHIPS = (b"pinctrl-rp1", b"pinctrl-bcm2711", b"pinctrl-bcm2835")  # Pi 5; 4; 3 and Zero 2 W
GET_CHIP_INFO = 0x8044B401  # fills in a name and a label of 32 bytes each, and a count of lines
HOLD = 1.5  # seconds
BOUNCE = 0.02  # seconds; under lgpio a press shorter than this vanishes


class PinError(Exception):
    """The pins cannot be used. The message says how to put that right."""


class _NoHeader(PinError):
    """That is a fault only on a Pi."""


class _Passive(gpiozero.TonalBuzzer):  # type: ignore[misc]
    def play(self, pitch: int | None) -> None:
        super().play(pitch and Tone(frequency=pitch))
        if not pitch:  # lgpio stops wherever the wave is, and a high pin would heat the coil
            self.pwm_device.off()


class _Active(gpiozero.Buzzer):  # type: ignore[misc]
    def play(self, pitch: int | None) -> None:
        self.value = bool(pitch)


def _button(gpio: Gpio, **where: Any) -> Any:
    return gpiozero.Button(bounce_time=BOUNCE, hold_time=HOLD, **where)


def _buzzer(gpio: Gpio, **where: Any) -> Any:
    return _Active(**where) if gpio.buzzer_kind == "active" else _Passive(octaves=3, **where)


# How to open the part on each pin of `Gpio`.
MAKERS: dict[str, Callable[..., Any]] = {
    "button": _button,
    "undo_button": _button,
    "led": lambda gpio, **where: gpiozero.LED(**where),
    "buzzer": _buzzer,
}


class Parts(NamedTuple):
    devices: dict[str, Any]  # gpiozero's, by their names in `Gpio`; only those that opened
    faults: list[str]


def _header_chip(numbers: list[int]) -> int:
    """Asks the kernel, not lgpio: a chip closed there just before can leave every button dead."""
    import fcntl

    for number in numbers:
        with suppress(OSError), open(f"/dev/gpiochip{number}", "r+b", buffering=0) as chip:
            if fcntl.ioctl(chip, GET_CHIP_INFO, bytes(68))[32:64].rstrip(b"\0") in HEADER_CHIPS:
                return number
    raise _NoHeader(say("pins.no_header"))


def _lgpio_factory(scratch: Path) -> Any:
    """Importing lgpio makes a pipe in the working directory."""
    before = os.getcwd()
    os.chdir(scratch)
    try:
        from gpiozero.pins.lgpio import LGPIOFactory
    finally:
        with suppress(PermissionError):  # then no relative path worked there either
            os.chdir(before)
    return LGPIOFactory


def _factory(chip: int | None, scratch: Path, stack: ExitStack) -> Any:
    """None leaves the choice to gpiozero, for someone who has named a factory such as the mock."""
    if gpiozero.Device.pin_factory or os.environ.get("GPIOZERO_PIN_FACTORY"):
        return None
    numbers = sorted(int(path.name[8:]) for path in Path("/dev").glob("gpiochip[0-9]*"))
    if not numbers:
        raise _NoHeader(say("pins.none"))
    chip = _header_chip(numbers) if chip is None else chip
    try:
        factory = _lgpio_factory(scratch)(chip)
    except ImportError:
        raise PinError(say("pins.no_lgpio")) from None
    except Exception as error:  # lgpio's errors have no common base
        raise PinError(say("pins.unopened", why=error)) from error
    stack.callback(factory.close)
    return factory


def open_parts(gpio: Gpio, scratch: Path, stack: ExitStack, factory: Any = None) -> Parts:
    """Whatever opens, held until `stack` closes. One part's fault does not stop the others."""
    parts = Parts({}, [])
    try:
        factory = factory or (_factory(gpio.chip, scratch, stack) if gpio.pins else None)
    except PinError as error:
        return Parts({}, [] if isinstance(error, _NoHeader) and not board.is_pi() else [str(error)])
    for name, pin in gpio.pins.items():
        try:
            device = MAKERS[name](gpio, pin=pin, pin_factory=factory)
            parts.devices[name] = stack.enter_context(device)
        except Exception as error:  # "GPIO busy" is outside gpiozero's own errors
            why = str(error) or type(error).__name__
            parts.faults.append(say("pins.taken", name=name, pin=pin, why=why))
    return parts
