"""Whatever is done to the files, the table opens, and a loss is never silent."""

import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import pytest

from scorekeeper import Rules
from scorekeeper.errors import StorageError
from scorekeeper.storage import folder as folders
from scorekeeper.storage.archive import Archive
from scorekeeper.storage.backup import Backup
from scorekeeper.table.table import Table
from tests.benchmarks.damage import trials
from tests.helpers import ZERO, moves, totals
from tests.scorekeeper.storage.games import (
    backup_of,
    exported,
    fill,
    game,
    only_the_database,
    power_cut,
    released,
)


def reopened(folder):
    """The warning, the games, and the one on the table."""
    with closing(Table(folder)) as table:
        return table.archive.warning, list(table.archive.games()), table.snapshot.saved


@pytest.fixture(scope="module")
def thirty_games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thirty")
    return folder, fill(folder, games=30)


DAMAGE = {  # and how many games the damaged file alone must still give
    "header": (lambda data: bytes(8192) + data[8192:], 0),
    "schema": (lambda data: data[:100] + b"\xff" * 4000 + data[4100:], 0),
    "index page": (lambda data: data[:16384] + b"\x55" * 8192 + data[24576:], 0),
    "cut short": (lambda data: data[: len(data) * 3 // 4], 0),
    "another face": (lambda data: data.replace(b"[1,1,1,2,3,4]", b"[1,1,5,2,3,4]", 1), 29),
    "another total": (lambda data: data.replace(b'"total":1000', b'"total":9000'), 0),
    "replaced": (lambda data: b"not a database at all" * 100, 0),
    "emptied": (lambda data: b"", 0),
    **{
        f"byte {at}": (lambda data, at=at: data[:at] + bytes([data[at] ^ 255]) + data[at + 1 :], 0)
        for at in (18, 19, 47, 60, 61)
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("alone", [False, True], ids=["with its backups", "alone"])
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_database_is_set_aside_and_recovered(tmp_path, thirty_games, kind, alone):
    (damage, fewest), (source, before) = DAMAGE[kind], thirty_games
    path = shutil.copytree(source, tmp_path, dirs_exist_ok=True) / "games.sqlite"
    if alone:
        only_the_database(tmp_path)
    path.write_bytes(damaged := damage(path.read_bytes()))
    (tmp_path / "damaged-1.sqlite").write_text("an earlier one")
    with closing(Table(tmp_path)) as table:
        assert "damaged-2.sqlite" in table.archive.warning
        scores = [totals(saved.game) for saved in table.archive.games()]
        if alone:
            assert (len(scores) >= fewest, "missing" in table.archive.warning) == (True, True)
            assert all(each == [1000, 0] for each in scores)
        else:
            assert (scores, table.snapshot.saved) == ([[1000, 0]] * 30, before.saved)
            assert "missing" not in table.archive.warning
        assert table.start(["Cy"]).version > before.version
        table.archive.warning_shown()
    assert (tmp_path / "damaged-2.sqlite").read_bytes() == damaged
    assert (tmp_path / "damaged-1.sqlite").read_text() == "an earlier one"
    assert reopened(tmp_path)[0] is None


@pytest.mark.slow
def test_seeded_damage_to_any_file_loses_nothing(tmp_path):
    assert {trial.outcome for trial in trials(tmp_path, 20, games=4)} == {"sound", "recovered"}


def test_a_damaged_copy_of_the_table_is_reported_once(tmp_path):
    before = fill(tmp_path).saved
    os.truncate(tmp_path / "table.json", 50)
    warning, _, current = reopened(tmp_path)
    assert ("spare copy" in warning, current, reopened(tmp_path)[0]) == (True, before, None)


def test_a_lock_full_of_zeros_stops_nothing(tmp_path):
    before = fill(tmp_path)
    (tmp_path / "lock").write_bytes(bytes(4096))
    assert reopened(tmp_path) == (None, [before.saved], before.saved)


@pytest.mark.parametrize("victim", ["games.sqlite", "games.sqlite-wal"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + b"?" * 512 + data[len(data) // 2 + 512 :],
        lambda data: b"",
    ],
    ids=["halved", "garbled", "emptied"],
)
def test_damage_after_a_power_cut_loses_no_move(tmp_path, victim, damage):
    with closing(Table(tmp_path / "live")) as table:
        table.start(["Ann"])
        last = table.play(*moves("111234 bank " * 5 + "122346 bank " * 5)).saved
        folder = power_cut(tmp_path / "live", tmp_path / "cut")
    (folder / victim).write_bytes(damage((folder / victim).read_bytes()))
    warning, games, current = reopened(folder)
    assert (games, current) == ([last], last)
    assert "wal" not in victim or "1 could be recovered" in warning


def test_a_game_that_only_the_tables_copy_has_keeps_its_place(tmp_path):
    with closing(Table(tmp_path / "live")) as table, table.archive._backups._rolling:
        table.start(["Ann"])
        games = [table.play(*moves("123456")).saved, table.start(["Bob"]).saved]
        table.archive._store._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        path = power_cut(tmp_path / "live", tmp_path / "cut") / "games.sqlite"
    path.write_bytes(path.read_bytes().replace(b"[1,2,3,4,5,6]", b"[1,2,3,4,5,5]"))
    assert reopened(path.parent)[1] == games


def test_what_is_lost_is_counted(tmp_path):
    fill(tmp_path, script="111234 bank 123456 bank")
    with closing(Table(tmp_path)) as table:
        table.archive.back_up()
        kept = table.start(["Cy"]).saved
    shutil.rmtree(tmp_path / "backups")
    path = tmp_path / "games.sqlite"
    path.write_bytes(path.read_bytes().replace(b"[1,2,3,4,5,6]", b"[1,2,3,4,5,5]"))
    warning, games, current = reopened(tmp_path)
    assert (games, current) == ([kept], kept)
    assert "One game is missing. 4 moves are missing in all." in warning


def test_recovery_keeps_the_game_in_play_and_not_the_one_imported_last(tmp_path):
    with closing(Table(tmp_path)) as table:
        mine = table.start(["Ann"]).saved
        table.restore(Backup(backup_of(game())))
    (tmp_path / "games.sqlite").write_bytes(b"")
    warning, games, current = reopened(tmp_path)
    assert ("2 could be recovered" in warning, games[1], current) == (True, mine, mine)


def test_a_deleted_game_stays_deleted_unless_it_was_imported_again(tmp_path):
    with closing(Table(tmp_path)) as table:
        gone, back, kept = (table.start([name]).saved for name in ("Ann", "Bob", "Cy"))
        table.resume(back.id)
        short = Backup(backup_of(back.to_json()))
        table.play(*moves("111234 bank"))
        table.archive.back_up()
        table.delete(gone.id)
        table.delete(back.id)
        table.restore(short)
    for _ in range(2):
        (tmp_path / "games.sqlite").unlink()
        with closing(Table(tmp_path)) as table:
            assert {saved.id: saved for saved in table.archive.games()} == {
                back.id: back,
                kept.id: kept,
            }
            table.archive.back_up()


def test_the_backup_and_the_tables_copy_give_back_everything(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.archive.name_rules("Gran's", Rules(target=5000))
        for _ in range(3):
            table.start(["Zoë", "Bob"])
            table.play(*moves("111234 bank"))
        table.archive.back_up()
        table.play(*moves(ZERO))
        table.archive.remember("cup", True)
        table.rematch()
        before, cut = exported(table), power_cut(tmp_path, tmp_path / "cut")
    for name in ("games.sqlite", "games.sqlite-wal"):
        (cut / name).write_bytes(b"")
    with closing(Table(cut)) as table:
        assert "4 could be recovered" in table.archive.warning
        assert "missing" not in table.archive.warning
        assert exported(table) == before


def test_damage_that_shows_in_play_is_exported_as_far_as_it_goes_and_asks_for_a_restart(tmp_path):
    fill(tmp_path, script="111234 bank 123456")
    fill(tmp_path)
    with closing(Table(tmp_path)) as table:
        table.archive.back_up()
        sound = {file: file.read_bytes() for file in (tmp_path / "backups").iterdir()}
        with table.archive._store._db as database:
            database.execute(
                "UPDATE log SET entry = CAST(replace(entry, '4,5,6', '4,5,5') AS BLOB)"
            )
        assert [len(saved.log.moves) for saved in table.archive.games()] == [3]
        assert "restart the scorekeeper" in table.archive.warning
        table.archive.remember("cup", True)
        table.archive.back_up()
        assert {file: file.read_bytes() for file in (tmp_path / "backups").iterdir()} == sound
    warning, games, _ = reopened(tmp_path)
    assert ("2 could be" in warning, [len(saved.log.moves) for saved in games]) == (True, [3, 3])


def test_a_damaged_database_of_format_1_gives_its_whole_games(tmp_path):
    released(tmp_path, "UPDATE log SET entry = replace(entry, '4,5,6]', '4,5,7]')")
    warning, games, current = reopened(tmp_path)
    assert ("1 could be recovered" in warning, "may be missing" in warning) == (True, True)
    assert (games, current.id[:4]) == ([current], "7992")


@pytest.mark.parametrize("renames", range(3))
def test_a_cut_while_the_new_database_takes_its_place_loses_nothing(tmp_path, monkeypatch, renames):
    fill(tmp_path, games=2)
    (tmp_path / "games.sqlite").write_bytes(b"junk")
    left, rename = iter(range(renames)), Path.rename

    def failing(path, target):
        if path.exists() and next(left, None) is None:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Path, "rename", failing)
        Archive(tmp_path).close()
    assert len(reopened(tmp_path)[1]) == 2


def test_another_database_put_in_its_place_is_taken_as_it_is(tmp_path):
    fill(tmp_path / "ours", games=3)
    theirs = fill(tmp_path / "theirs").saved
    shutil.copy(tmp_path / "theirs/games.sqlite", tmp_path / "ours")
    assert reopened(tmp_path / "ours") == (None, [theirs], theirs)
    (tmp_path / "ours/games.sqlite").write_bytes(b"junk")
    assert reopened(tmp_path / "ours")[1] == [theirs]


def test_the_doctor_sees_damage_and_changes_nothing(tmp_path):
    folders.inspect(tmp_path)
    fill(tmp_path)
    folders.inspect(tmp_path)
    os.truncate(tmp_path / "games.sqlite", 0)
    with pytest.raises(StorageError, match="start the scorekeeper"):
        folders.inspect(tmp_path)
    assert not list(tmp_path.glob("damaged*"))
