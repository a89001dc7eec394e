"""What the pages need of the hardware. `device` provides it, and bad input raises a `Refusal`."""

from dataclasses import dataclass
from typing import Any, BinaryIO, Literal, NotRequired, Protocol, TypedDict

Focus = Literal["fixed", "ready", "sweeping", "found", "failed"]
# How a device becomes the owner's: by the PIN, by being the first to ask, or by a press of the
# button. Failing those, by `forget-pin` on a Pi's card, or not at all, as on a laptop.
WayIn = Literal["pin", "claim", "press", "card", "machine"]


class CameraState(TypedDict):
    area: dict[str, Any]
    fault: str | None
    focus: Focus
    paused: bool
    advice: NotRequired[list[str]]
    faces: NotRequired[list[int]]
    sure: NotRequired[bool]


class Viewfinder(Protocol):
    def view(self, whole: bool) -> bytes | None:
        """The newest frame as a JPEG, if there is one: all of it, or only the play area."""

    def picture(self, throw: int | None) -> bytes | None:
        """The play area at a throw of this game, or with the dice in question."""

    def state(self) -> CameraState: ...

    def set_area(self, area: object, seen: object = None) -> None:
        """`seen` is the area that its sender meant to replace."""

    def focus(self) -> None:
        """Begin a sweep of the lens."""

    def read_photo(self, file: BinaryIO) -> dict[str, Any]:
        """The reading of a photo from a phone, with a marked copy as a data URL."""


class ListedCamera(TypedDict):
    id: str
    name: str


class CameraList(TypedDict):
    chosen: str
    in_use: str | None  # the id of the camera that is sending pictures
    fixed: bool  # the settings name a camera, so there is nothing to choose
    cameras: list[ListedCamera]


class Cameras(Protocol):
    @property
    def chosen(self) -> str:
        """Such as "auto", "none", a camera's id or "stream". It is never an address."""

    def listing(self) -> CameraList: ...

    def check(self, camera: object) -> None:
        """Refuse any change but to "auto", "none" or the id of an attached camera."""

    def choose(self, camera: object) -> None: ...


class ButtonState(TypedDict):
    name: str
    pin: int
    stuck: bool  # down when the latest test began
    heard: bool  # during that test


class PanelState(TypedDict):
    buttons: list[ButtonState]
    signals: dict[str, int]  # the pins of the light and the buzzer, if they are fitted
    faults: list[str]
    testing: bool


class Panel(Protocol):
    def state(self) -> PanelState: ...

    def test_buttons(self, testing: bool) -> None:
        """For a short while, a press is only noted."""

    def test_signals(self) -> None: ...


class WifiState(TypedDict):
    """Each is a network's name."""

    name: str | None
    joining: str | None
    failed: str | None  # at the last try


class SystemState(TypedDict):
    version: str
    has_pin: bool
    pin_lost: bool  # the stored settings cannot be read, so guests are shut out
    fixed: list[str]  # what the settings file gives, and so the page cannot change
    mains_hz: int | None
    speaker: str
    speakers: list[str]
    free_bytes: int
    temperature: int | None
    low_voltage: bool | None
    appliance: bool  # an installed Pi, which has a log and can be shut down
    wifi: WifiState | None
    card_report: str | None


class Owners(Protocol):
    @property
    def pin(self) -> str | None: ...

    @property
    def guests_may_play(self) -> bool: ...

    def key(self) -> str:
        """What the owner's devices hold. Once it has been given out, there is an owner."""

    def fits(self, key: str) -> bool: ...

    def way_in(self) -> WayIn: ...

    def admit(self, device: object) -> bool:
        """Whether it may have the key with no PIN. It may want a press, as `System.change` does."""


class System(Protocol):
    def state(self) -> SystemState: ...

    def change(self, given: dict[str, Any]) -> None:
        """A refusal with `press` wants the same again, after a press of the button."""

    def networks(self) -> list[str]: ...

    def join(self, name: str, password: str) -> None:
        """Begin to join a Wi-Fi network. It may want a press, as `change` does."""

    def log(self) -> str: ...

    def shut_down(self) -> None: ...


class Clock(Protocol):
    @property
    def is_adrift(self) -> bool:
        """Whether it has no better source of the time than the owner's phone."""

    def set(self, now: float) -> None: ...


class VoiceState(TypedDict):
    installed: bool  # in the box's language
    step: str | None  # what is being done, while one is set up
    progress: float | None  # of that step, from 0 to 1, where it is known
    fault: str | None  # why the last try failed


class NaturalVoice(Protocol):
    def state(self) -> VoiceState: ...

    def set_up(self) -> None:
        """Begin to download and record the usual voice of the box's language."""

    def remove(self) -> None: ...


@dataclass(frozen=True)
class OwnNetwork:
    """The Pi's hotspot, and the page's address on it."""

    name: str
    password: str
    address: str
