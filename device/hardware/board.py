"""Whether this is a Raspberry Pi, and its own sensors, which the kernel lists by name."""

import os
from contextlib import suppress
from pathlib import Path

SENSORS = Path("/sys/class/hwmon")
MODEL = Path("/sys/firmware/devicetree/base/model")


def is_installed() -> bool:
    """Only the systemd unit sets this, so a laptop is never switched off from a phone."""
    return os.environ.get("TENK_APPLIANCE") == "1"


def is_pi() -> bool:
    with suppress(OSError):
        return is_installed() or MODEL.read_bytes().startswith(b"Raspberry Pi")
    return False


def _read(sensor: str, value: str) -> int | None:
    for folder in SENSORS.glob("*"):
        with suppress(OSError, ValueError):
            if (folder / "name").read_text().strip() == sensor:
                return int((folder / value).read_text())
    return None


def temperature() -> int | None:
    """The processor's, in degrees Celsius."""
    thousandths = _read("cpu_thermal", "temp1_input")
    return None if thousandths is None else round(thousandths / 1000)


def is_voltage_low() -> bool | None:
    """The kernel renews this every two seconds."""
    alarm = _read("rpi_volt", "in0_lcrit_alarm")
    return None if alarm is None else bool(alarm)
