"""Sets the natural voice up in the background, as `tenk voice` does, for the Voice page."""

import threading
from pathlib import Path

from device.speech import install
from device.speech.sound import SpeechError
from device.speech.voice import natural_voice
from scorekeeper.calls.style import stored
from scorekeeper.errors import Illegal
from scorekeeper.wording import say
from web.hardware import VoiceState


class NaturalVoice:
    def __init__(self, data: Path) -> None:
        self._data, self._lock = data, threading.Lock()
        self._step: str | None = None
        self._progress: float | None = None
        self._fault: str | None = None

    def state(self) -> VoiceState:
        step = self._step  # first: once it is None, the rest is final
        return {
            "installed": natural_voice(self._data, stored(self._data).language) is not None,
            "step": step,
            "progress": self._progress if step else None,
            "fault": self._fault,
        }

    def set_up(self) -> None:
        """Asking again while it is under way does nothing."""
        with self._lock:
            if not self._step:
                self._step, self._progress, self._fault = say("speech.natural.begun"), None, None
                threading.Thread(target=self._install, name="natural voice", daemon=True).start()

    def remove(self) -> None:
        with self._lock:
            if self._step:
                raise Illegal(say("speech.natural.busy"))
            try:
                install.remove(self._data)
            except (SpeechError, OSError) as error:
                raise Illegal(say("speech.natural.failed", why=error)) from None
            self._fault = None

    def _install(self) -> None:
        def show(step: str) -> None:
            self._step = step

        def progress(made: int, count: int) -> None:
            self._progress = made / count

        try:
            install.install(install.usual_voice(self._data), self._data, show, progress)
        except (SpeechError, OSError) as error:
            self._fault = say("speech.natural.failed", why=error)
        finally:
            self._step = None
