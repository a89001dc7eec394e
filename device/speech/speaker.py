"""Finds the speaker, and plays sound on it with ALSA's aplay."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from device.speech.sound import Sound, SpeechError
from scorekeeper.wording import say

PROGRAM = "aplay"
CARDS = Path("/proc/asound")
GRACE = 3.0  # seconds beyond a sound's length, after which the speaker counts as hung
LEAD_IN = 0.05  # seconds of silence, for speakers that swallow the start of a sound
DEFAULT = "default"


@dataclass(frozen=True)
class Card:
    name: str
    usb: bool


def cards() -> list[Card]:
    """Those that can play. A webcam's microphone is a card too."""
    found = []
    for folder in sorted(CARDS.glob("card[0-9]*")):
        with suppress(OSError):  # unplugged as we looked
            if any(folder.glob("pcm*p")):
                found.append(Card((folder / "id").read_text().strip(), (folder / "usbid").exists()))
    return found


def _has_sound_server() -> bool:
    """On a desktop, the default device is the one that its user has chosen."""
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return bool(runtime and any(Path(runtime, n).exists() for n in ("pipewire-0", "pulse/native")))


class NoSpeaker(SpeechError):
    """There is nothing to play on, as opposed to a speaker that fails."""


class Speaker:
    """Opened anew for each sound, so one that is plugged in again just works."""

    def __init__(self, setting: str) -> None:
        self._setting = setting
        self._stuck: subprocess.Popen[bytes] | None = None
        self.device: str | None = None  # the one that last played a sound

    def _devices(self) -> list[str]:
        """A Pi's default is its HDMI or headphone socket, whether or not anything is in it."""
        if self._setting != "auto":
            return [self._setting]
        usb = [f"plughw:CARD={card.name}" for card in cards() if card.usb]
        return [DEFAULT, *usb] if _has_sound_server() else [*usb, DEFAULT]

    def check(self) -> None:
        self.play(Sound.silence(0))

    def play(self, sound: Sound, stop: threading.Event | None = None) -> None:
        """Returns when it has been heard, or once `stop` is set. Raises SpeechError."""
        if sys.platform != "linux":
            raise NoSpeaker(say("speech.fault.not_linux"))
        if not shutil.which(PROGRAM):
            raise NoSpeaker(say("speech.fault.no_aplay"))
        sound = Sound.joined([Sound.silence(LEAD_IN, sound.rate), sound])
        faults = []
        for device in self._devices():
            try:
                fault = self._play_on(device, sound, stop or threading.Event())
            except OSError as error:
                fault = SpeechError(say("speech.fault.failed", device=device, why=error.strerror))
            if not fault:
                self.device = device
                return
            faults.append(fault)
        raise faults[0]

    def _play_on(self, device: str, sound: Sound, stop: threading.Event) -> SpeechError | None:
        """What went wrong, if anything. aplay gets files, since a pipe to it could block."""
        hung = SpeechError(say("speech.fault.hung", device=device))
        if self._stuck and self._stuck.poll() is None:  # the last aplay could not even be killed
            return hung
        with (  # in memory, so that a full disk does not silence the box
            open(os.memfd_create("call"), "w+b") as wav,
            open(os.memfd_create("log"), "w+b") as log,
        ):
            wav.write(sound.wav())
            wav.seek(0)
            command = [PROGRAM, "--quiet", f"--device={device}"]
            process = subprocess.Popen(
                command, stdin=wav, stdout=log, stderr=log, env={**os.environ, "LC_ALL": "C"}
            )
            deadline = time.monotonic() + sound.seconds + GRACE
            while process.poll() is None:
                if stop.wait(0.02) or time.monotonic() > deadline:
                    self._end(process)
                    return None if stop.is_set() else hung
            log.seek(0)
            said = log.read(4096).decode(errors="replace").strip()
        return self._explained(device, said) if process.returncode else None

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        process.kill()
        try:
            process.wait(1)
        except subprocess.TimeoutExpired:
            self._stuck = process

    def _explained(self, device: str, said: str) -> SpeechError:
        nodes = list(Path("/dev/snd").glob("pcm*p"))
        if nodes and not any(os.access(node, os.W_OK) for node in nodes):
            return SpeechError(say("speech.fault.closed"))
        if self._setting == "auto" and device == DEFAULT and "busy" not in said:
            return NoSpeaker(say("speech.fault.no_speaker"))
        why = said.rpartition(": ")[2] or "?"
        return SpeechError(say("speech.fault.failed", device=device, why=why))
