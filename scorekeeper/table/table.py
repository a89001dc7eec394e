"""The one owner of the game: commands go in under a private lock, and typed events come out."""

import random
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.errors import Illegal, Malformed, StorageError
from scorekeeper.game.log import Log
from scorekeeper.game.moves import (
    MAX_ID,
    Adjust,
    Move,
    Pick,
    Playing,
    Undo,
    checked,
    is_about_the_past,
)
from scorekeeper.game.names import Seated, check_players
from scorekeeper.game.saved import SavedGame
from scorekeeper.referee.answers import kept_legal
from scorekeeper.referee.sighting import Sighting
from scorekeeper.rules.house import Rules
from scorekeeper.storage.archive import Archive
from scorekeeper.storage.backup import Backup
from scorekeeper.storage.merge import Imported
from scorekeeper.table import events
from scorekeeper.table.commands import CameraNews, Command, Hold, Pause, Play, Press, See
from scorekeeper.table.live import LiveGame
from scorekeeper.table.obey import obey
from scorekeeper.table.publisher import Listener
from scorekeeper.table.snapshot import CameraFault, Phase, Snapshot, question_id
from scorekeeper.wording import say


class Table:
    """The games in `folder`, or in memory alone without one. Any thread may call in.

    Times are seconds on `clock`, which a replay replaces. Close it to free the folder.
    """

    def __init__(
        self,
        folder: Path | None = None,
        clock: Callable[[], float] = time.monotonic,
        backups: Path | None = None,
        date: Callable[[], float] = time.time,
    ) -> None:
        self._lock, self.clock, self._date = threading.RLock(), clock, date
        self.folder = Path(folder) if folder else None
        self.archive = Archive(folder, backups)
        self._live = LiveGame(self.archive, folder, clock())
        self._publisher = self._live.publisher

    @property
    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot

    def close(self) -> None:
        with self._lock:
            self.archive.close()

    def answers_within(self, seconds: float) -> bool:
        """False if some command hangs."""
        if answers := self._lock.acquire(timeout=seconds):
            self._lock.release()
        return answers

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Tell `listener` how things stand, and then of every event. Returns how to stop.

        It runs under the lock, so it should only put the event on a queue.
        """
        publisher = self._publisher

        def unsubscribe() -> None:
            with self._lock:
                publisher.listeners = tuple(x for x in publisher.listeners if x is not listener)

        with self._lock:
            publisher.listeners += (listener,)
            listener(events.StatusChanged(self.snapshot))
        return unsubscribe

    def picture(self, throw: int | None) -> bytes | None:
        """The camera's picture of a throw in this game, or of the dice in question."""
        return self._live.picture(throw)

    # Which game is on the table.

    def start(
        self,
        players: object,
        rules: Rules | None = None,
        version: int | None = None,
        shuffle: bool = False,
        head_starts: Sequence[int] = (),
    ) -> Snapshot:
        """With `shuffle`, a random player starts. The order round the table stays.

        `head_starts` are the players' totals to begin with, in the order of `players`.
        """
        seats = check_players(players)
        first = random.randrange(len(seats)) if shuffle else 0
        started = datetime.fromtimestamp(self._date(), UTC).isoformat(timespec="seconds")
        log = Log.begin(seats[first:] + seats[:first], rules)
        for seat, points in enumerate(head_starts):
            if points >= log.game.rules.target:
                raise Malformed(say("table.head_start", name=seats[seat].name), field="head_starts")
            if points:
                log = log.play(checked(Adjust((seat - first) % len(seats), points)))
        saved = SavedGame(uuid.uuid4().hex, started, log)
        with self._lock:
            self._publisher.check_version(version, self._current)
            self.archive.save(saved, saved.id)
            return self._put_on_table(saved, paused=False)

    def rematch(
        self, version: int | None = None, rotate: bool = False, shuffle: bool = False
    ) -> Snapshot:
        """With `rotate`, the first turn passes to the next seat."""
        with self._lock:
            game = self.snapshot.require().game
            seats = [Seated(player.name, computer=player.computer) for player in game.players]
            if rotate:
                seats.append(seats.pop(0))
            return self.start(seats, game.rules, version, shuffle)

    def resume(self, game_id: str) -> Snapshot:
        with self._lock:
            if game_id == self._current:
                return self.pause(False)
            saved = self.archive.load(game_id)
            self.archive.save(saved, saved.id)
            return self._put_on_table(saved, paused=False, resumed=True)

    def delete(self, game_id: str) -> None:
        with self._lock:
            on_table = game_id == self._current
            self.archive.delete(game_id, None if on_table else self._current)
            if on_table:
                self._put_on_table(None, self._live.state.paused)
            else:
                self._publisher.history_changed(game_id)

    def restore(self, backup: Backup) -> Imported:
        """Add what the backup has and the archive lacks, while play goes on."""

        def show(game_id: str, on_table: SavedGame | None) -> None:
            if on_table:
                self._put_on_table(on_table, self._live.state.paused, resumed=True)
            else:
                self._publisher.history_changed(game_id)

        return self.archive.restore(backup, self._lock, show)

    def amend(self, game_id: str, move: Move, version: int | None = None) -> tuple[SavedGame, int]:
        """Put right a game, whether or not it is still on the table. Gives the new version too."""
        with self._lock:
            if game_id == self._current:
                return self.tap(move, version).require(), self.snapshot.version
            saved = self.archive.load(game_id)
            self._publisher.check_version(version, game_id)
            saved = _amended(saved, move)
            self.archive.save(saved, self._current)
            self._publisher.history_changed(game_id)
            return saved, self.snapshot.version

    def preview(self, game_id: str, move: Move) -> tuple[Log, Log, int]:
        """A game as it is, as `amend` would leave it, and the version. Nothing is changed."""
        with self._lock:
            state, snapshot = self._live.state, self.snapshot
        if not snapshot.saved or game_id != snapshot.saved.id:
            saved = self.archive.load(game_id)
            return saved.log, _amended(saved, move).log, snapshot.version
        before, after = snapshot.saved.log, obey(state, Play(move), self.clock()).state.log
        return before, after or before, snapshot.version

    # Play in that game.

    def play(self, *made: Move, version: int | None = None) -> Snapshot:
        """Make each move in turn. `version` is the one that their sender saw."""
        commands = [Play(checked(move)) for move in made]
        with self._lock:
            self._publisher.check_version(version, self._current)
            for command in commands:
                self.command(command)
            return self.snapshot

    def tap(self, move: Move, version: int | None = None) -> Snapshot:
        """A person's move, which may not play a computer's turn for it."""
        with self._lock:
            game = self.snapshot.game
            if isinstance(move, Playing) and game and (refusal := game.computers_turn):
                raise Illegal(refusal)
            return self.play(move, version=version)

    def answer(self, question: int, answer: int) -> Snapshot:
        """The first answer wins. It counts even if play has gone on meanwhile."""
        with self._lock:
            throw = question - question_id(self._current or "", 0)
            if not 0 < throw <= MAX_ID or _is_superseded(self._live.state.log, throw):
                raise Illegal(say("log.settled"))
            return self.command(Play(Pick(throw, answer)))

    def see(self, phase: Phase, sighting: Sighting | None = None) -> None:
        """Called for every frame, with a sighting when the dice have come to rest."""
        state = self._live.state
        if sighting or phase != state.phase or self.clock() >= state.remind_at:
            self.command(See(phase, sighting))

    def press(self) -> None:
        self.command(Press())

    def hold(self) -> None:
        self.command(Hold())

    def pause(self, paused: bool) -> Snapshot:
        return self.command(Pause(paused))

    def camera(self, fault: CameraFault | None) -> None:
        self.command(CameraNews(fault))

    def command(self, command: Command) -> Snapshot:
        """The one way in for all of play. Only a `Play` raises; other refusals are published."""
        with self._lock:
            if self._live.carry_out(command, self.clock()).rematch:
                self._rematch_by_button()
            return self.snapshot

    def _rematch_by_button(self) -> None:
        try:
            self.rematch()
        except StorageError as refusal:
            self._live.refuse(Press(), refusal)

    @property
    def _current(self) -> str | None:
        return self.snapshot.saved.id if self.snapshot.saved else None

    def _put_on_table(
        self, saved: SavedGame | None, paused: bool, resumed: bool = False
    ) -> Snapshot:
        return self._live.become(saved, self.clock(), paused, resumed)


def _is_superseded(log: Log | None, question: int) -> bool:
    """Its dice were typed in, thrown again or asked about anew: an answer would add them twice."""
    verdict = log.verdicts.get(question) if log else None
    return verdict is not None and verdict.standing == "clear" and not verdict.explanation.steps


def _amended(past: SavedGame, move: Move) -> SavedGame:
    if not is_about_the_past(move):
        raise Illegal(say("table.only_amendments"))
    log = past.log.play(checked(move))
    return past.continued(log if isinstance(move, Undo) else kept_legal(log))
