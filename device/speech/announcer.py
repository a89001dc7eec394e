"""Says the table's calls in turn, on a thread of its own, so that no move ever waits."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from device.speech import clips, speaker
from device.speech.output import Output
from scorekeeper.calls.box import SpeechReport
from scorekeeper.calls.caller import Call, recap
from scorekeeper.calls.listening import listen
from scorekeeper.calls.style import remembered
from scorekeeper.table.table import Table
from scorekeeper.view.news import word_for_zero
from scorekeeper.wording import say

RETRY = 1.5  # seconds between tries of a failed speaker while calls wait
RECHECK = 30  # seconds between tries while no call waits, unless a sound card comes or goes
KEPT = 20  # seconds that a call waits for a failed speaker; after that it would only confuse
MOST_WAITING = 100  # over three minutes of banks: only a script plays that fast
SAMPLE_TIMEOUT = 12  # seconds for a sample's clips, and again for its sound


@dataclass(eq=False)
class _Queued:
    call: Call
    since: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)  # said, or no longer wanted


class Announcer:
    """`setting` is "auto", "none" or an ALSA device. The table only ever adds to its queue."""

    def __init__(self, table: Table, setting: str, data: Path) -> None:
        self._table, self._output = table, Output(setting, data)
        self._setting = setting
        self._changed = threading.Condition()
        self._waiting: deque[_Queued] = deque(maxlen=MOST_WAITING)  # the first may be playing
        self._closing = threading.Event()
        self._prepared: tuple[object, Future[None]] | None = None
        self._stop_listening = listen(table, self.hear)
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop_listening()
        self._closing.set()
        self._drop(lambda queued: True)
        self._thread.join(timeout=5)
        self._output.voice.close()

    def use(self, setting: str) -> None:
        """Change to another speaker."""
        if setting != self._setting:
            self._output.use(setting)
            self._setting = setting
            self.restyle()

    @property
    def _has_speaker(self) -> bool:
        return self._setting != "none"

    @property
    def _is_on(self) -> bool:
        return self._has_speaker and remembered(self._table.archive).on

    def report(self) -> SpeechReport:
        if not self._thread.is_alive():
            return SpeechReport(False, say("speech.fault.stopped"))
        if self._has_speaker and not self._is_on:
            return SpeechReport(True, say("speech.state.off"))
        return self._output.report()

    def hear(self, found: Sequence[Call]) -> None:
        """Queue these. Older calls are dropped, except the lasting ones, such as a bank."""
        self._add([_Queued(call) for call in found if call.aloud])

    def announce(self, text: str) -> None:
        """Say this after the calls that are waiting. Any later call replaces it."""
        if self._is_on:
            with self._changed:
                self._waiting.append(_Queued(Call(text)))
                self._changed.notify()

    def restyle(self) -> None:
        """The family has changed how it likes the score called."""
        self._drop(lambda queued: not self._is_on)

    def sample(self, text: str) -> SpeechReport:
        """Say this as a call would be said, and wait to tell how that went."""
        if self._is_on:
            wait([self._prepare()], SAMPLE_TIMEOUT)
            self._add([queued := _Queued(Call(text))])
            queued.done.wait(2 * RETRY if self._output.fault else SAMPLE_TIMEOUT)
        return self.report()

    def _add(self, calls: list[_Queued]) -> None:
        if calls and self._is_on:
            with self._changed:
                self._drop(lambda queued: not queued.call.lasting)
                self._waiting.extend(calls)

    def _drop(self, unwanted: Callable[[_Queued], bool]) -> None:
        with self._changed:
            for queued in list(filter(unwanted, self._waiting)):
                self._waiting.remove(queued)
                queued.done.set()
            self._changed.notify()

    def _prepare(self) -> Future[None]:
        """Have this game's names and numbers recorded, whenever they or the voice change."""
        game, style = self._table.snapshot.game, remembered(self._table.archive)
        voice = self._output.voice
        voice.language = style.language
        names = [style.said(each.name) for each in game.players] if game else []
        names += [each.said for each in style.names]
        texts = [word_for_zero(style.zero), *clips.with_names(names, style.language)]
        texts += clips.numbers_for(game) if game else []
        natural = voice.natural
        wanted = texts, natural.folder if natural else None
        if not (prepared := self._prepared) or prepared[0] != wanted:
            prepared = self._prepared = wanted, voice.prepare(texts)
        return prepared[1]

    def _run(self) -> None:
        output, known, checked, was_silent = self._output, None, 0.0, True
        while not self._closing.is_set():
            if self._is_on:
                self._prepare()
                now, present = time.monotonic(), (self._setting, speaker.cards())
                retry_is_due = output.fault and (self._waiting or now > checked + RECHECK)
                if present != known or retry_is_due:
                    known, checked = present, now
                    output.check()
            if output.fault:
                was_silent = True
                self._drop(lambda queued: time.monotonic() > queued.since + KEPT)
                self._closing.wait(RETRY)
                continue
            if was_silent:
                was_silent = False
                self._recap()
            if queued := self._next():
                self._say(queued)

    def _recap(self) -> None:
        """A speaker that has just come on says how the game stands, unless calls are waiting."""
        style = remembered(self._table.archive)
        with self._changed:
            if style.on and self._has_speaker and not self._waiting:
                self._waiting.extend(map(_Queued, recap(self._table.snapshot, style)))

    def _next(self) -> _Queued | None:
        with self._changed:
            if not self._waiting and not self._closing.is_set():
                self._changed.wait(RETRY)
            return self._waiting[0] if self._waiting else None

    def _say(self, queued: _Queued) -> None:
        """It stays at the head of the queue until it has been said whole, or is replaced."""
        style = remembered(self._table.archive)
        self._output.voice.language = style.language
        self._output.say(queued.call.text, style.volume, queued.done)
        if not self._output.fault:
            self._drop(lambda each: each is queued)
