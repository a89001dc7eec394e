"""Games and notes in SQLite. SQLite checks its pages' structure, and each line has a checksum."""

import json
import sqlite3
import threading
import uuid
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, TypedDict

from scorekeeper.errors import NotFound
from scorekeeper.figures.result import Result
from scorekeeper.schema import Text, Whole
from scorekeeper.storage import order
from scorekeeper.storage.connection import Damaged, connect, plain_errors
from scorekeeper.storage.transcript import Transcript, compact
from scorekeeper.wording import say

DATABASE = "games.sqlite"
FORMAT = 3
SCHEMA = Path(__file__).with_name("schema.sql").read_text() + f"PRAGMA user_version={FORMAT};"
ENTRY = "CAST(coalesce(entry, '') AS BLOB)"  # bytes, whatever damage has made of it
HEAD, ENDED = "head", "ended"  # keys of notes
Count = Annotated[int, Whole(0, 2**62)]
GameId = Annotated[str, Text("[0-9a-f]{32}", "input.game_id")]


@dataclass(frozen=True)
class Head:
    """The note that every change rewrites. `owner` tells this family's backups from another's."""

    owner: Annotated[str, Text("[0-9a-f]{8}", "input.code")] = field(
        default_factory=lambda: uuid.uuid4().hex[:8]
    )
    serial: Count = 0  # rises with every change
    version: Count = 0  # rises with every change to a game
    current: GameId | None = None  # the game on the table
    games: Count = 0
    moves: Count = 0


class _Listing(TypedDict):
    facts: int
    size: int
    check: int  # of all its lines in the log
    result: Result


def _line(key: str, serial: int, fact: str) -> bytes:
    body = f"{key}\t{serial}\t{fact}".encode(errors="surrogatepass")
    return b"\x1e%08x\t%s\n" % (zlib.crc32(body), body)


def _value(line: bytes) -> Any:
    checksum, _, body = line[1:-1].partition(b"\t")
    if checksum != b"%08x" % zlib.crc32(body):
        raise Damaged
    return json.loads(body.rpartition(b"\t")[2])


def create(path: Path | None, head: Head | None = None) -> "Store":
    store = Store(connect(path, setup=f"PRAGMA page_size=8192; BEGIN; {SCHEMA}"), head or Head())
    with store.change(None, step=0):
        return store


def has_our_tables(database: sqlite3.Connection) -> bool:
    query = "SELECT type, name, tbl_name, sql FROM sqlite_master"
    with plain_errors(), closing(connect(None, setup=SCHEMA)) as model:
        return database.execute(query).fetchall() == model.execute(query).fetchall()


class Store:
    """One database. Any thread may call in; hold `lock` to make several calls as one."""

    def __init__(self, database: sqlite3.Connection, first_head: Head | None = None) -> None:
        self._db, self.lock = database, threading.RLock()
        rows = self._rows(f"SELECT key, {ENTRY} FROM notes")
        notes = {key: _value(line) for key, line in rows}
        if not (head := Head(**notes.pop(HEAD)) if HEAD in notes else first_head):
            raise Damaged
        self.head = head
        self.notes: Mapping[str, Any] = notes  # replaced whole, so it is read without the lock

    def close(self) -> None:
        with self.lock:
            self._db.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.lock, plain_errors():
            return self._db.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> Any:
        return next((row[0] for row in self._rows(query, *values)), None)

    def check(self) -> None:
        """Raise `Damaged` unless every page is sound and every line is as it was written."""
        if not has_our_tables(self._db) or self._one("PRAGMA integrity_check(1)") != "ok":
            raise Damaged
        if len(ids := self.ids()) != self.head.games:
            raise Damaged
        for game_id in ids:
            self._log(game_id)

    def ids(self) -> list[str]:
        """In the order in which the games began."""
        return [each for (each,) in self._rows("SELECT id FROM games ORDER BY position")]

    def ids_by_ending(self) -> list[str]:
        """The same, but a game that was resumed stands where it ended."""
        return order.rearranged(self.ids(), self.notes.get(ENDED, ()))

    def ids_begun_at(self, started: str) -> list[str]:
        query = "SELECT id FROM games WHERE instr(entry, CAST(? AS BLOB)) ORDER BY position"
        return [each for (each,) in self._rows(query, compact(started))]

    def position(self, game_id: str | None) -> int:
        """0 for a game that is not here."""
        return self._one("SELECT position FROM games WHERE id = ?", game_id) or 0

    def results(self, limit: int, before: int | None = None) -> list[tuple[int, Result]]:
        """Newest first, each with its position. Pass the last as `before` for the next page."""
        query = f"SELECT position, {ENTRY} FROM games WHERE position < ? ORDER BY 1 DESC LIMIT ?"
        rows = self._rows(query, 2**62 if before is None else before, limit)
        return [(position, _value(line)["result"]) for position, line in rows]

    def result(self, game_id: str | None) -> Result | None:
        listing = self._listing(game_id)
        return listing["result"] if listing else None

    def _listing(self, game_id: str | None) -> _Listing | None:
        line = self._one(f"SELECT {ENTRY} FROM games WHERE id = ?", game_id)
        return None if line is None else _value(line)

    def _log(self, game_id: str) -> tuple[bytes, Result]:
        with self.lock:
            listing = self._listing(game_id)
            rows = self._rows(f"SELECT {ENTRY} FROM log WHERE game = ? ORDER BY number", game_id)
        if not listing:
            raise NotFound(say("storage.no_such_game"))
        if zlib.crc32(lines := b"".join(row for (row,) in rows)) != listing["check"]:
            raise Damaged
        return lines, listing["result"]

    def transcript(self, game_id: str) -> Transcript:
        lines, result = self._log(game_id)
        facts = [line.rpartition(b"\t")[2].decode() for line in lines.splitlines()]
        return Transcript(facts, result)

    def transcripts(self) -> Iterator[Transcript]:
        """Oldest first. Moves and deletions can go on in between."""
        for game_id in self.ids():
            with suppress(NotFound):
                yield self.transcript(game_id)

    def serials(self, game_id: str) -> list[int]:
        """Of the change that last wrote each fact of a game."""
        return [int(line.split(b"\t")[2]) for line in self._log(game_id)[0].splitlines()]

    @contextmanager
    def change(self, current: str | None, step: int = 1) -> Iterator[None]:
        """One transaction, which raises the version by `step` and names the game on the table."""
        with self.lock:
            head, notes = self.head, self.notes
            serial, version = head.serial + 1, head.version + step
            self.head = replace(head, serial=serial, version=version, current=current)
            try:
                with plain_errors(), self._db:
                    yield
                    self._write_note(HEAD, vars(self.head))
            except BaseException:
                self.head, self.notes = head, notes
                raise

    def _write_note(self, key: str, value: object) -> None:
        query = "INSERT INTO notes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET entry = ?2"
        self._rows(query, key, _line(key, self.head.serial, compact(value)))

    def note(self, notes: Mapping[str, object]) -> None:
        """Inside `change`: write those of these notes that say something new."""
        if news := self.news_in(notes):
            for key, value in news.items():
                self._write_note(key, value)
            self.notes = {**self.notes, **news}

    def news_in(self, notes: Mapping[str, object]) -> dict[str, Any]:
        as_stored = json.loads(compact(notes))
        return {key: value for key, value in as_stored.items() if value != self.notes.get(key)}

    def note_endings(self, ids: Sequence[str]) -> None:
        """Inside `change`: these games ended in this order."""
        before = self.ids_by_ending()
        if (after := order.rearranged(before, ids)) != before:
            self.note({ENDED: after})

    def put(self, game: Transcript, near: int | None = None) -> int:
        """Inside `change`: store a game, and give its position.

        A new game goes on top of the history, or else last in the second that `near` is in.
        """
        if position := self.position(game.id):
            self.remove(game.id)
        head, facts, position = self.head, game.facts, position or self._free_position(game, near)
        log = b"".join(_line(f"{game.id}/{n}", head.serial, fact) for n, fact in enumerate(facts))
        size, check = sum(map(len, facts)), zlib.crc32(log)
        listing = _Listing(facts=len(facts), size=size, check=check, result=game.result)
        line = _line(f"listed/{game.id}", head.serial, compact(listing))
        self._rows("INSERT INTO log VALUES (?, 0, ?)", game.id, log)
        self._rows("INSERT INTO games VALUES (?, ?, ?)", position, game.id, line)
        self.head = replace(head, games=head.games + 1, moves=head.moves + len(facts) - 1)
        return position

    def _free_position(self, game: Transcript, near: int | None) -> int:
        low, high = order.position_at(game.result["started"]), 2**62
        if near is not None:
            low = near - near % order.PER_SECOND
            high = low + order.PER_SECOND - 1
        query = "SELECT max(position) FROM games WHERE position BETWEEN ? AND ?"
        taken: int = self._one(query, low, high) or low
        return taken + 1

    def remove(self, game_id: str) -> None:
        """Inside `change`: forget a game."""
        if not (old := self._listing(game_id)):
            raise NotFound(say("storage.no_such_game"))
        self._rows("DELETE FROM log WHERE game = ?", game_id)
        self._rows("DELETE FROM games WHERE id = ?", game_id)
        head = self.head
        self.head = replace(head, games=head.games - 1, moves=head.moves - old["facts"] + 1)
