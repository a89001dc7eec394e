"""Opens a data folder: one owner at a time, an old database upgraded, a damaged one rebuilt."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from scorekeeper.errors import StorageError
from scorekeeper.storage import recovery, rolling, upgrade
from scorekeeper.storage.connection import (
    Damaged,
    connect,
    connect_to_read,
    connect_to_write,
    plain_errors,
)
from scorekeeper.storage.database import DATABASE, FORMAT, Store, create
from scorekeeper.wording import say

UNFINISHED, FINISHED = "recovering.sqlite", "recovered.sqlite"  # one that is to take its place
RESERVE = 4 * 2**20  # bytes; room for the -wal file and about a hundred games
LEFT_BY_0_2 = ("journal", "journal.old", "saved-*", "damage-found")


@contextmanager
def _usable(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(say("storage.unusable", folder=folder, why=error.strerror)) from error


def inspect(folder: Path, backups: Sequence[Path] = ()) -> str | None:
    """Raise unless the folder is writable and its games are sound. Changes no game.

    Gives the report of a recovery that no page has shown yet.
    """
    with _usable(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if not _has_history(folder, backups):
            return None
        try:
            with closing(_to_read(folder)) as store:
                return store.notes.get(recovery.REPORT)
        except Damaged:
            raise StorageError(say("storage.start_to_recover")) from None


def read_store(folder: Path, backups: Sequence[Path] = ()) -> tuple[Store, str | None]:
    """The games, whether or not another process owns them, and any warning. Writes nothing."""
    with _usable(folder):
        if not _has_history(folder, backups):
            raise StorageError(say("storage.no_games", folder=folder))
        try:
            return _to_read(folder), None
        except Damaged:
            store = recovery.rebuild(folder / DATABASE, backups, None)
            return store, store.notes[recovery.REPORT]


def open_store(folder: Path, backups: Sequence[Path], stack: ExitStack) -> Store:
    """The folder's store, held until `stack` closes."""
    path = folder / DATABASE
    with _usable(folder):
        folder.mkdir(parents=True, exist_ok=True)
        _claim(folder, stack)
        keep_reserve(folder)
        # A start that was cut short, in this version or in 0.2, may have left a whole database.
        waiting = [file for name in (FINISHED, "migrated.sqlite") for file in folder.glob(name)]
        if waiting and not path.exists():
            waiting.pop().rename(path)
        if not _has_history(folder, backups):
            create(_unfinished(folder)).close()
            (folder / UNFINISHED).rename(path)
        try:
            store = _to_write(folder)
        except Damaged:
            _recover(folder, backups)
            store = _to_write(folder)
        stack.callback(store.close)
        for file in filter(Path.exists, waiting):  # an older version may have played on beside it
            with store.change(store.head.current):
                recovery.add(store, recovery.readable_games(file))
            file.unlink()
        return store


def keep_reserve(folder: Path) -> bool:
    """A file holds some room back, and goes when the disk is full. False while it is gone."""
    reserve = folder / "reserve"
    with suppress(OSError):
        free = shutil.disk_usage(folder).free
        if free < RESERVE // 8:
            reserve.unlink()
        elif free > 2 * RESERVE and not reserve.exists():
            reserve.write_bytes(bytes(RESERVE))
    return reserve.exists()


def _has_history(folder: Path, backups: Sequence[Path] = ()) -> bool:
    names = (DATABASE, f"{DATABASE}-wal", rolling.TABLE_COPY)
    return any((folder / name).exists() for name in names) or bool(rolling.listed(backups))


def _claim(folder: Path, stack: ExitStack) -> None:
    """SQLite's own file lock is portable, and dies with the process. The file holds nothing."""
    with suppress(FileNotFoundError):
        if (folder / "lock").stat().st_size:
            os.truncate(folder / "lock", 0)
    try:
        lock = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
        stack.enter_context(closing(lock))
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        key = "in_use" if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else "unusable"
        raise StorageError(say(f"storage.{key}", folder=folder, why=error)) from error


def _format(database: sqlite3.Connection, folder: Path) -> int:
    with plain_errors():
        found: int = database.execute("PRAGMA user_version").fetchone()[0]
    if FORMAT < found < 2**16:
        raise StorageError(say("storage.newer", path=folder / DATABASE))
    if not 1 <= found <= FORMAT:
        raise Damaged
    return found


def _last_changes(folder: Path) -> list[tuple[str, int]]:
    """The owner and serial that the database must have reached. Version 0.2 put them in a name."""
    head = rolling.table_notes(folder).head
    names = (re.fullmatch(r"saved-(\w+)-(\d+)", file.name) for file in folder.glob("saved-*"))
    return [(head.owner, head.serial)] if head else [(n[1], int(n[2])) for n in names if n]


def _to_read(folder: Path) -> Store:
    """A sound database that has lost nothing. Of format 1, an upgraded copy."""
    last_changes = _last_changes(folder)  # first, as another process may be adding to them
    with ExitStack() as stack, plain_errors():
        database = stack.enter_context(closing(connect_to_read(folder / DATABASE)))
        if _format(database, folder) == 1:
            database.backup(copy := connect(None))
            return upgrade.from_format_1(copy)
        (store := Store(database)).check()
        # SQLite drops a damaged part of its -wal file without a word, and the last moves with it.
        if any(owner == store.head.owner and at > store.head.serial for owner, at in last_changes):
            raise Damaged
        stack.pop_all()
        return store


def _to_write(folder: Path) -> Store:
    with closing(connect_to_read(folder / DATABASE)) as database:
        is_old = _format(database, folder) == 1
    if not is_old:
        _to_read(folder).close()
    with ExitStack() as stack:
        database = stack.enter_context(closing(connect_to_write(folder / DATABASE)))
        store = upgrade.from_format_1(database) if is_old else Store(database)
        upgrade.from_format_2(database)
        stack.pop_all()
    with suppress(StorageError):  # on a full disk it waits for the next start
        upgrade.renew_results(store)
    for pattern in LEFT_BY_0_2:
        for file in folder.glob(pattern):
            file.unlink()
    return store


def _unfinished(folder: Path) -> Path:
    for file in folder.glob("recovering*"):
        file.unlink()
    return folder / UNFINISHED


def _recover(folder: Path, backups: Sequence[Path]) -> None:
    """The new database is whole before the old one moves, so a power cut here loses nothing."""
    path, names = folder / DATABASE, (folder / f"damaged-{number}.sqlite" for number in count(1))
    aside = next(name for name in names if not name.exists())
    with closing(recovery.rebuild(path, backups, _unfinished(folder))) as store:
        if path.exists():
            with store.change(store.head.current, step=0):
                kept = say("storage.kept_as", name=aside.name)
                store.note({recovery.REPORT: f"{store.notes[recovery.REPORT]} {kept}"})
    (folder / UNFINISHED).replace(folder / FINISHED)
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    (folder / FINISHED).rename(path)
