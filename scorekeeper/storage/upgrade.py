"""Brings a database of an earlier version up to date, in one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scorekeeper.errors import Malformed, Refusal, StorageError
from scorekeeper.figures.result import EDITION
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage import family
from scorekeeper.storage.connection import Damaged, plain_errors
from scorekeeper.storage.database import ENTRY, FORMAT, SCHEMA, Head, Store
from scorekeeper.storage.transcript import Transcript

Written = tuple[SavedGame, list[int]]  # with the number of the change that wrote each fact


def format_1_games(database: sqlite3.Connection, prefix: str = "") -> Iterator[Written | None]:
    """In their order. None stands for one that cannot be read."""
    with plain_errors():
        query = f"SELECT id FROM {prefix}games ORDER BY position"
        for game_id in database.execute(query).fetchall():
            query = f"SELECT {ENTRY} FROM {prefix}log WHERE game = ? ORDER BY number"
            try:
                entries = [json.loads(text) for (text,) in database.execute(query, game_id)]
                heading, *made = (entry["fact"] for entry in entries)
                yield SavedGame.restore(heading, made), [entry["version"] for entry in entries]
            except (ValueError, KeyError, TypeError, Refusal, sqlite3.DatabaseError):
                yield None


def from_format_1(database: sqlite3.Connection) -> Store:
    """Raises `Damaged`, and changes nothing, unless every game comes over."""
    with plain_errors():
        sound = database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        query = "SELECT version, current FROM head WHERE typeof(version) = 'integer'"
        if not sound or not (head := database.execute(query).fetchone()):
            raise Damaged
        database.executescript(f"""
            BEGIN; DROP TABLE head; DROP TABLE totals;
            ALTER TABLE games RENAME TO old_games; ALTER TABLE log RENAME TO old_log; {SCHEMA}
        """)
    version, current = head
    store = Store(database, Head(serial=version, version=version))
    with store.change(current, step=0):
        _put(store, format_1_games(database, "old_"), seat_regulars=True)
        if current and not store.position(current):
            raise Damaged
        database.execute("DROP TABLE old_games")
        database.execute("DROP TABLE old_log")
    return store


def from_format_2(database: sqlite3.Connection) -> None:
    """Format 3 only adds kinds of move and fields, so the number is all that changes."""
    with suppress(StorageError), plain_errors():  # on a full disk it waits for the next start
        if database.execute("PRAGMA user_version").fetchone()[0] == 2:
            database.execute(f"PRAGMA user_version={FORMAT}")


def renew_results(store: Store) -> None:
    """Work out again each result that was stored under an earlier way of counting."""

    def stale_games() -> Iterator[Written]:
        for game_id in stale:
            with suppress(Malformed):  # a game from a later version keeps its result
                yield store.transcript(game_id).replay(), store.serials(game_id)

    stale = [
        each for each in store.ids() if dict(store.result(each) or {}).get("edition") != EDITION
    ]
    if stale:
        with store.change(store.head.current, step=0):
            _put(store, stale_games(), seat_regulars=False)


def _put(store: Store, games: Iterable[Written | None], seat_regulars: bool) -> None:
    """Earlier versions noted no order of endings, but the order of their changes shows it."""
    ended_at = {}
    for written in games:
        if not written:
            raise Damaged
        saved, changes = written
        position = store.put(game := Transcript.of(saved))
        if seat_regulars:
            store.note(family.seated(store.notes, game.result, position) | family.last_game(saved))
        if saved.game.winner is not None and saved.game.turns:
            last_turn = changes[saved.game.turns[-1].id]
            if last_turn != changes[0]:  # or else it was imported whole
                ended_at[saved.id] = last_turn
    store.note_endings(sorted(ended_at, key=ended_at.__getitem__))
