"""Turns a call into sound at once: from a natural voice's clips, or else with espeak-ng."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from device.speech import espeak
from device.speech.piper import Piper
from device.speech.sound import Sound, SpeechError
from device.speech.text import ungrouped
from scorekeeper.wording import ENGLISH, translated

log = logging.getLogger(__name__)


def current_link(data: Path) -> Path:
    """Leads to the natural voice in use. `tenk voice` can move it while the service runs."""
    return data / "voice" / "current"


def natural_voice(data: Path, language: str) -> Piper | None:
    """The one that is set up, if it speaks the language."""
    try:
        voice = Piper(current_link(data).resolve(strict=True))
    except OSError:
        return None
    return voice if voice.language == language else None


class Voice:
    def __init__(self, data: Path, language: str = ENGLISH) -> None:
        self.language = language
        self._data = data
        self._recorder = ThreadPoolExecutor(1, "clips")
        self._closing = threading.Event()
        self._failed: set[tuple[Path, tuple[str, ...]]] = set()  # never tried twice in one run
        self.fault: str | None = None

    def close(self) -> None:
        self._closing.set()
        self._recorder.shutdown(cancel_futures=True)

    @property
    def natural(self) -> Piper | None:
        return natural_voice(self._data, self.language)

    @property
    def name(self) -> str:
        return natural.name if (natural := self.natural) else espeak.PROGRAM

    def sound(self, text: str) -> Sound:
        """Never waits for Piper: what lacks a clip is said by espeak-ng, and recorded for later."""
        text = self._spoken(text)
        if natural := self.natural:
            with suppress(OSError):
                if joined := natural.clips.joined(text):
                    return joined
            self.prepare([text])
        return espeak.spoken(text, self.language)

    def prepare(self, texts: Sequence[str]) -> Future[None]:
        """Have the clips that these lack made in the background."""
        return self._recorder.submit(self._record, self.natural, list(map(self._spoken, texts)))

    def _spoken(self, text: str) -> str:
        return ungrouped(translated(text, self.language), self.language)

    def _record(self, natural: Piper | None, texts: Sequence[str]) -> None:
        if not natural:
            return
        missing = natural.clips.missing(texts)
        if pieces := [p for p in missing if (natural.folder, p.words) not in self._failed]:
            try:
                natural.record(pieces, self._closing)
                self.fault = None
            except SpeechError as error:
                self._failed.update((natural.folder, piece.words) for piece in pieces)
                self.fault = str(error)
                if not self._closing.is_set():
                    log.warning("%s", error)
