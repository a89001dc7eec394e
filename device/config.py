"""The one optional settings file."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs

from scorekeeper import schema
from scorekeeper.errors import Malformed
from scorekeeper.schema import Text, Whole
from scorekeeper.wording import say

APP = "ten-thousand"
SYSTEM_FILE = Path("/etc/ten-thousand.toml")


def _pin(value: object, name: str) -> int | bool:
    return value is not False and Whole(2, 27)(value, f"gpio.{name}")


def _camera(value: object, name: str) -> str:
    """A webcam's number needs no quotes."""
    return Text(r"[^\0]+", "settings.camera")(str(value) if type(value) is int else value, name)


def _hosts(value: object, name: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise schema.wrong(name, value, say("settings.hosts"))
    host = Text(r"[a-z0-9_.:-]+", "settings.host_name")
    return tuple(host(each, say("settings.each_of", name=name)) for each in value)


def _network(value: object, name: str) -> str:
    text = Text(r"[^\x00-\x1f\x7f]+", "settings.network")(value, name)
    if len(text.encode()) > 32:
        raise schema.wrong(name, value, say("settings.network"))
    return text


Pin = Annotated[int | bool, _pin]
Folder = Annotated[str, Text(r"[^\0]+", "settings.folder")]


@dataclass(frozen=True)
class Gpio:
    """GPIO (BCM) numbers. False leaves a part out. `hardware.pins` says how each is opened."""

    button: Pin = 17
    undo_button: Pin = False
    led: Pin = 27
    buzzer: Pin = 22
    buzzer_kind: Literal["passive", "active"] = "passive"
    chip: Annotated[int, Whole(0, 255)] | None = None

    def __post_init__(self) -> None:
        schema.verify(self)
        used = list(self.pins.values())
        if twice := [f"gpio.{name}" for name, pin in self.pins.items() if used.count(pin) > 1]:
            raise Malformed(say("settings.shared_pin", names=twice))

    @property
    def pins(self) -> dict[str, int]:
        """The parts that are fitted."""
        every = {each.name: getattr(self, each.name) for each in fields(self) if each.type is Pin}
        return {name: pin for name, pin in every.items() if pin}


@dataclass(frozen=True)
class Hotspot:
    """The Wi-Fi network that the Pi offers when it finds none that it knows."""

    password: Annotated[str, Text(r"[ -~]{8,63}", "settings.password")]
    name: Annotated[str, _network] = "Ten Thousand"


@dataclass(frozen=True)
class Config:
    camera: Annotated[str, _camera] = field(default="auto", repr=False)  # may hold a password
    mains_hz: Literal[50, 60] | None = None
    speaker: Annotated[str, Text(r"[ -~]{1,100}", "settings.speaker")] = "auto"
    host: Annotated[str, Text(r"[A-Za-z0-9_.:-]+", "settings.address")] = "0.0.0.0"
    port: Annotated[int, Whole(0, 65535)] = 8000
    hosts: Annotated[tuple[str, ...], _hosts] = ()
    pin: Annotated[str, Text("[0-9]{4,12}", "settings.pin")] | None = None
    data: Folder = field(default_factory=lambda: platformdirs.user_data_dir(APP))
    backups: Folder | None = None
    gpio: Gpio = Gpio()
    hotspot: Hotspot | None = None

    def __post_init__(self) -> None:
        schema.verify(self)  # flags arrive this way

    @property
    def folder(self) -> Path:
        return Path(os.path.expanduser(self.data)).absolute()

    @property
    def backup_folder(self) -> Path | None:
        """The folder that the owner has named. A relative one lies in the data folder."""
        return self.folder / os.path.expanduser(self.backups) if self.backups else None


def decode(data: bytes) -> str:
    """Notepad may add a byte-order mark, or save as UTF-16."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise Malformed(say("settings.not_utf8", line=line)) from None


def _toml(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise Malformed(f"{error}.") from None


@contextmanager
def _quoting_nothing() -> Iterator[None]:
    """A password can land under any key, and these errors go to the log and the card."""
    try:
        yield
    except schema.Wrong as error:
        raise Malformed(error.unquoted) from None


def parse(data: bytes) -> Config:
    with _quoting_nothing():
        return schema.parse(Config, _toml(data), "settings")


def parse_hotspot(data: bytes) -> Hotspot | None:
    """Whatever else is wrong in the file: the hotspot may be the only way in to mend it."""
    given = _toml(data).get("hotspot")
    with _quoting_nothing():
        return None if given is None else schema.parse(Hotspot, given, "hotspot")


def find(path: Path | None) -> Path | None:
    """That file; or else the user's or the system's, if there is one."""
    usual = (platformdirs.user_config_path(APP) / "config.toml", SYSTEM_FILE)
    return path or next((each for each in usual if each.exists()), None)


def load(path: Path | None) -> Config:
    try:
        path = find(path)
        return parse(path.read_bytes()) if path else Config()
    except OSError as error:
        raise Malformed(
            say("settings.unreadable", file=error.filename, why=error.strerror)
        ) from None
    except Malformed as problem:
        raise Malformed(f"{path}: {problem}") from None


def remove_pin(path: Path) -> None:
    """Make a comment of the line that gives it."""
    text = re.sub(r"""(?m)^[ \t]*["']?pin["']?[ \t]*=""", r"# \g<0>", decode(path.read_bytes()))
    path.write_bytes(text.encode())
