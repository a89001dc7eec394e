"""The voice and the speaker together, and why they are silent when they are."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from device.speech import espeak, speaker
from device.speech.sound import SpeechError
from device.speech.speaker import NoSpeaker, Speaker
from device.speech.voice import Voice
from scorekeeper.calls.box import SpeechReport
from scorekeeper.wording import say

log = logging.getLogger(__name__)


class Output:
    """`setting` is "auto", "none" or an ALSA device. `fault` is from the last thing tried."""

    def __init__(self, setting: str, data: Path) -> None:
        self.voice = Voice(data)
        self.use(setting)

    def use(self, setting: str) -> None:
        self._speaker, self._setting, self._had_usb = Speaker(setting), setting, False
        self.fault: str | None = None
        self._is_absent = False  # whether that fault is only that there is no speaker

    def check(self) -> None:
        """Try the speaker and the voice, with nothing to be heard."""
        with self._noting_faults():
            self._speaker.check()
            espeak.check()  # even with a natural voice, it says what has no clip yet

    def say(self, text: str, volume: int, stop: Event) -> None:
        with self._noting_faults():
            sound = self.voice.sound(text).at_volume(volume)
            if not stop.is_set():
                self._speaker.play(sound, stop)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        self._had_usb = self._had_usb or self._has_usb()
        try:
            yield
            self.fault = None
        except SpeechError as error:
            if self.fault != str(error):
                log.info("%s", error)
            self.fault, self._is_absent = str(error), isinstance(error, NoSpeaker)
        except Exception as error:  # or the thread would die, and the doctor would not know
            log.exception("Speech failed; the game goes on.")
            self.fault = say("speech.fault.unforeseen", why=repr(error))
            self._is_absent = False

    def _has_usb(self) -> bool:
        return self._setting == "auto" and any(card.usb for card in speaker.cards())

    def report(self) -> SpeechReport:
        """A speaker is optional: to lack one is a fault only if there was one, or it is named."""
        device, fault = self._speaker.device, self.fault
        if self._setting == "none":
            return SpeechReport(True, say("speech.state.none"))
        if self._had_usb and not self._has_usb():
            return SpeechReport(False, say("speech.fault.unplugged"))
        if fault:
            never_had_one = self._setting == "auto" and not self._had_usb and not device
            return SpeechReport(never_had_one and self._is_absent, fault)
        if not device:
            return SpeechReport(True, say("speech.state.looking"))
        if self.voice.fault:
            return SpeechReport(
                False, say("speech.fault.names", fault=self.voice.fault), speaking=True
            )
        key = "speech.state.default" if device == speaker.DEFAULT else "speech.state.device"
        return SpeechReport(True, say(key, voice=self.voice.name, device=device), speaking=True)


def examine(setting: str, data: Path) -> SpeechReport:
    """For the doctor, when no scorekeeper is running."""
    output = Output(setting, data)
    if setting != "none":
        output.check()
    return output.report()
