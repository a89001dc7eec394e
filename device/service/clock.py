"""The date that games get. A Pi has no clock of its own, and on its hotspot no internet to ask."""

import time
from pathlib import Path

SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # made once the internet gave the time


class Clock:
    """It never sets the system's clock, which would take a privilege."""

    def __init__(self, is_pi: bool) -> None:
        self._is_pi = is_pi
        self._offset: float | None = None  # from the monotonic clock, which nothing resets

    @property
    def is_adrift(self) -> bool:
        return self._is_pi and not SYNCHRONISED.exists()

    def set(self, now: float) -> None:
        self._offset = now - time.monotonic()

    def now(self) -> float:
        """Seconds since 1970."""
        if self.is_adrift and self._offset is not None:
            return time.monotonic() + self._offset
        return time.time()
