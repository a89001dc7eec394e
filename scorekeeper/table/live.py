"""The game on the table: carries out a command, stores what it comes to, and publishes it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scorekeeper.errors import Refusal
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage.archive import Archive
from scorekeeper.storage.pictures import Pictures
from scorekeeper.table import events
from scorekeeper.table.changes import events_since, pictured_moves
from scorekeeper.table.commands import Command, Play, See
from scorekeeper.table.obey import obey
from scorekeeper.table.publisher import News, Publisher
from scorekeeper.table.snapshot import Snapshot
from scorekeeper.table.state import Result, TableState


class LiveGame:
    """Only the table changes it, under its lock."""

    def __init__(self, archive: Archive, folder: Path | None, now: float) -> None:
        self._archive = archive
        saved = archive.current()
        self._pictures = Pictures(folder, saved)
        self.publisher = Publisher(Snapshot(archive.version, saved))
        state = TableState().with_game(saved.log if saved else None, now)
        self.state = replace(state, restarted=bool(saved and saved.game.winner is None))
        self._show(self.publisher.snapshot, lambda _: ())

    def picture(self, throw: int | None) -> bytes | None:
        question = self.publisher.snapshot.status.question
        return self._pictures.by_throw.get(throw or (question.throw if question else 0))

    def become(self, saved: SavedGame | None, now: float, paused: bool, resumed: bool) -> Snapshot:
        """Change to a game that is stored already, or to none."""
        state = self.state.with_game(saved.log if saved else None, now)
        self.state = replace(state, paused=paused)
        self._pictures.clear()
        snapshot = self.publisher.game_changed(saved)
        return self._show(
            replace(snapshot, status=replace(snapshot.status, question=None)),
            lambda shown: [events.Started(shown, resumed) if saved else events.Cleared(shown)],
        )

    def carry_out(self, command: Command, now: float) -> Result:
        """Only a `Play` raises; other refusals are published."""
        self.publisher.publish([events.Commanded(self.publisher.snapshot, command, now)])
        try:
            result = obey(self.state, command, now)
            self._commit(result, command)
            return result
        except Refusal as refusal:
            if isinstance(command, Play):
                raise
            return self.refuse(command, refusal)

    def refuse(self, command: Command, refusal: Refusal) -> Result:
        """Tell the whole table, since the button and the camera cannot be answered."""
        result = Result(self.state.after_failed(command), str(refusal))
        self._announce(result, command, None)
        return result

    def _commit(self, result: Result, command: Command) -> None:
        before, after = self.state, result.state
        if after.log and before.log and after.log is not before.log:
            saved = self.publisher.snapshot.require().continued(after.log)
            self._archive.save(saved, saved.id, lambda: self._announce(result, command, saved))
        else:
            self._announce(result, command, None)

    def _announce(self, result: Result, command: Command, saved: SavedGame | None) -> None:
        """`saved` is the game, if the command has changed it."""
        before, snapshot = self.state, self.publisher.snapshot
        if saved and before.log:
            snapshot = self.publisher.game_changed(saved)
            seen = command.sighting if isinstance(command, See) else None
            # Dice whose ruling was put off, or is made anew after an edit, keep their picture.
            waited = before.memory and before.memory.put_off and before.memory.put_off.picture
            picture = (seen.picture or waited) if seen else (waited or self.picture(None))
            ruled = seen or waited or isinstance(command, Play)
            new = pictured_moves(before.log, saved.log) if ruled else ()
            self._pictures.follow(saved, dict.fromkeys(new, picture) if picture else {})
        self.state = result.state
        if text := result.prompt.text if result.prompt else result.refusal:
            snapshot = replace(snapshot, status=snapshot.status.saying(text))
        self._show(snapshot, lambda shown: _events(before, result, shown))

    def _show(self, snapshot: Snapshot, news: News) -> Snapshot:
        return self.publisher.show(snapshot, self.state, self._pictures.by_throw, news)


def _events(before: TableState, result: Result, shown: Snapshot) -> Iterator[events.Event]:
    if before.log and result.state.log is not before.log:
        yield from events_since(before.log, shown)
    if result.refusal:
        yield events.Refused(shown, result.refusal)
    if result.prompt:
        yield events.Prompted(shown, result.prompt)
