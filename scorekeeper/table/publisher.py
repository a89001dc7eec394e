"""Holds the table's latest snapshot, and tells the listeners of each new one."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace

from scorekeeper.errors import Illegal
from scorekeeper.game.saved import SavedGame
from scorekeeper.table import events
from scorekeeper.table.events import Event
from scorekeeper.table.snapshot import Question, Snapshot, question_id
from scorekeeper.table.state import TableState
from scorekeeper.wording import say

logger = logging.getLogger(__name__)
Listener = Callable[[Event], None]
News = Callable[[Snapshot], Iterable[Event]]


class Publisher:
    """Only the table calls it, under its lock."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.listeners: tuple[Listener, ...] = ()
        self._first_version = snapshot.version
        self._changed_in: dict[str | None, int] = {}  # the version of each game's last change

    def check_version(self, version: int | None, game_id: str | None) -> None:
        """Changes to other games raise the version too, but make no move stale."""
        changed_in = self._changed_in.get(game_id, self._first_version)
        if version is not None and not changed_in <= version <= self.snapshot.version:
            raise Illegal(say("table.stale"), stale=True)

    def game_changed(self, saved: SavedGame | None) -> Snapshot:
        """The next version, with this game on the table. It is yet to be shown."""
        version = self._changed_in[saved.id if saved else None] = self.snapshot.version + 1
        return Snapshot(version, saved, replace(self.snapshot.status, refusal=None))

    def history_changed(self, game_id: str) -> None:
        version = self._changed_in[game_id] = self.snapshot.version + 1
        self.snapshot = replace(self.snapshot, version=version)
        self.publish([events.HistoryChanged(self.snapshot)])

    def show(
        self, snapshot: Snapshot, state: TableState, pictures: Iterable[int], news: News
    ) -> Snapshot:
        """Bring the status up to date, swap the snapshot, and publish what happened."""
        before = self.snapshot
        self.snapshot = now = _with_status(snapshot, state, tuple(pictures))
        happened = list(news(now))
        if _reading(now) not in (None, _reading(before)):
            happened.append(events.Asked(now))
        if not happened and (now.version, now.status) != (before.version, before.status):
            happened.append(events.StatusChanged(now))
        self.publish(happened)
        return now

    def publish(self, happened: Iterable[Event]) -> None:
        for event in happened:
            for listener in self.listeners:
                try:
                    listener(event)
                except Exception:  # the move is stored, and the other listeners must hear of it
                    logger.exception("A listener failed; the game goes on.")


def _reading(snapshot: Snapshot) -> object:
    """What the open question puts to the table."""
    question = snapshot.status.question
    return question and (question.id, question.offered[0].counts, question.offered[0].worth)


def _with_status(snapshot: Snapshot, state: TableState, pictures: tuple[int, ...]) -> Snapshot:
    log, question, count = state.log, snapshot.status.question, snapshot.status.questions
    if not log or log.asked is None:
        question = None
    else:
        count += not question or question.throw != log.asked
        number = question_id(snapshot.require().id, log.asked)
        question = Question(number, log.asked, log.verdicts[log.asked], log.before(log.asked))
    status = replace(
        snapshot.status,
        phase=state.phase,
        camera_fault=state.camera_fault,
        paused=state.paused,
        question=question,
        questions=count,
        press_waits=bool(state.memory and state.memory.press is not None),
        pictures=pictures,
    )
    return replace(snapshot, status=status)
