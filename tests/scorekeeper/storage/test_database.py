"""Nothing acknowledged is lost to a restart, a full disk, a second owner or another release."""

import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from scorekeeper import Illegal, Rules
from scorekeeper.errors import StorageError
from scorekeeper.game.moves import Bank, ThrowDice, Undo
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage import archive, upgrade
from scorekeeper.storage import folder as folders
from scorekeeper.storage.backup import Backup
from scorekeeper.storage.database import FORMAT
from scorekeeper.storage.folder import read_store
from scorekeeper.table.table import Table
from tests.helpers import ZERO, dice, moves, record, seats, totals
from tests.scorekeeper.storage.games import (
    SAMPLES,
    backup_of,
    carry,
    fill,
    game,
    ids,
    power_cut,
    released,
)

FINISHED = "0d9be191b4794b20ade878d6b2bad3ff"  # in the sample of format 1
IN_PLAY = "799250b302f84edd9fec7c341fdd4c7c"


def test_a_restart_resumes_in_mid_turn_with_undo_and_the_version(tmp_path):
    before = fill(tmp_path)
    with closing(Table(tmp_path)) as table:
        assert (table.snapshot.saved, table.snapshot.version) == (before.saved, before.version)
        after = table.play(Undo(), Undo())
        assert (after.game.turn_points, after.version) == (1000, before.version + 2)


def test_a_steal_survives_a_restart(tmp_path):
    fill(tmp_path, script="111234 234", steal=True)
    with closing(Table(tmp_path)) as table:
        assert table.play(ThrowDice(dice("523"))).game.turn_points == 1050


def test_one_games_rules_never_leak_into_the_next(table):
    table.start(["Ann"], Rules.from_json({"opening_score": 500, "points": {"run": 50}}))
    table.start(["Ann"])
    assert totals(table.play(*moves("122346 bank 123456 bank")).game) == [3100]


def test_a_stale_move_is_refused(table):
    version = table.start(["Ann"]).version
    table.play(ThrowDice(dice("111234")), version=version)
    with pytest.raises(Illegal, match="moved on"):
        table.play(Bank(), version=version)


def test_a_second_owner_is_refused_until_the_first_lets_go(tmp_path):
    with closing(Table(tmp_path)), pytest.raises(StorageError, match="already using"):
        Table(tmp_path)
    Table(tmp_path).close()


def test_a_move_that_comes_after_the_stop_is_refused_and_is_no_damage(tmp_path):
    table = Table(tmp_path)
    before = table.start(["Ann"]).saved
    table.close()
    for late in (lambda: table.play(*moves("111234")), table.archive.book):
        with pytest.raises(StorageError, match="stopping"):
            late()
    with closing(Table(tmp_path)) as table:
        assert (table.archive.warning, table.snapshot.saved) == (None, before)


def test_a_full_disk_refuses_the_move_and_keeps_the_game(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.start(["Ann"])
        table.archive._store._db.execute("PRAGMA max_page_count = 1")  # SQLite's own "disk full"
        with pytest.raises(StorageError, match="disk is full"):  # noqa: PT012
            for _ in range(500):
                kept = table.play(*moves(ZERO))
        assert table.snapshot.saved is kept.saved
        assert table.archive.load(kept.saved.id) == kept.saved
        table.archive._store._db.execute("PRAGMA max_page_count = 100000")
        assert table.play(*moves("111234")).version == kept.version + 1
    with closing(Table(tmp_path)) as table:
        assert table.archive.warning is None


@pytest.mark.parametrize("newer", [FORMAT + 1, FORMAT + 4, 253])
def test_a_database_from_a_newer_version_is_refused_untouched(tmp_path, newer):
    fill(tmp_path)
    path = tmp_path / "games.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {newer}")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer version"):
        Table(tmp_path)
    assert path.read_bytes() == before


def test_a_database_of_format_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(released(tmp_path))) as database:
        (version,) = database.execute("SELECT version FROM head").fetchone()
    with closing(Table(tmp_path)) as table:
        finished, current = (saved.game for saved in table.archive.games())
        assert (table.archive.warning, table.snapshot.version) == (None, version)
        assert (totals(finished), finished.winner) == ([2000, 1500], 0)
        assert [player.name for player in current.players] == ["Bob", "Annie", "Cy"]
        assert len(table.archive.regulars()) == 5
        assert totals(table.play(*moves("12346 bank")).game) == [1200, 200, 0]
    with closing(Table(tmp_path)) as table:
        assert (table.archive.warning, totals(table.snapshot.game)) == (None, [1200, 200, 0])


def test_format_1_keeps_the_moves_that_a_cut_left_in_its_write_ahead_file(tmp_path):
    (live := tmp_path / "live").mkdir()
    with closing(sqlite3.connect(released(live))) as database:
        with database:
            database.execute(appended(FINISHED, 6, 6, '{"move":"undo"}'))
        folder = power_cut(live, tmp_path / "cut")
    with closing(Table(folder)) as table:
        assert (table.archive.warning, table.archive.load(FINISHED).game.winner) == (None, None)


def test_reading_format_1_for_an_export_leaves_it_as_it_is(tmp_path):
    before = (path := released(tmp_path)).read_bytes()
    store, warning = read_store(tmp_path)
    with closing(store):
        assert (store.ids(), store.head.current, warning) == ([FINISHED, IN_PLAY], IN_PLAY, None)
    assert path.read_bytes() == before


def appended(game_id, first, last, fact):
    return f"""WITH n(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM n WHERE i < {last})
        INSERT INTO log SELECT '{game_id}', i,
        '{{"game":"{game_id}","number":' || i || ',"version":1,"fact":{fact}}}' FROM n"""


def test_a_game_that_no_longer_replays_keeps_every_move_and_travels(tmp_path, table):
    released(tmp_path, appended(FINISHED, 6, 7, '{"move":"bank"}'))
    with closing(Table(tmp_path)) as old:
        saved = old.archive.load(FINISHED)
        assert (old.archive.warning, len(saved.log.moves), [*saved.log.refused]) == (
            None,
            7,
            [6, 7],
        )
        assert carry(old, table) == 2
    assert table.archive.load(FINISHED) == saved


@pytest.mark.slow
def test_a_released_game_of_more_than_50000_moves_opens_and_travels(tmp_path, table):
    released(tmp_path, appended(FINISHED, 6, 50_001, '{"move":"undo"}'))
    with closing(Table(tmp_path)) as old:
        assert (old.archive.warning, carry(old, table)) == (None, 2)
    assert table.archive._store.head.moves == old.archive._store.head.moves > 50_001


def test_a_game_takes_no_more_than_a_backup_can_hold(table, monkeypatch):
    monkeypatch.setattr(archive, "MAX_SIZE", 4000)
    log = record()
    crowd = seats((0, "Ann"), *((None, "🎲" * 38 + str(number)) for number in range(19)))
    with pytest.raises(Illegal, match="too long"):
        table.archive.save(
            SavedGame("a" * 32, "2026-01-01", type(log)(log.start, (crowd,) * 4, log.game)), None
        )
    assert table.archive.results(5) == []


@pytest.mark.parametrize("year", [2001, 2090], ids=["a right clock", "a clock that is behind"])
def test_imported_games_go_by_their_dates_and_under_tonights(table, year):
    tonight = table.start(["Ann"]).saved.id
    later, earlier = (game(n, f"{year}-0{3 - n}-01T20:00:00+00:00") for n in (1, 2))
    for each in [later, earlier] if year < 2026 else [earlier, later]:
        table.restore(Backup(backup_of(each)))
    next_game = table.rematch().saved.id
    listed = [result["id"] for _, result in table.archive.results(9)]
    assert listed == [next_game, tonight, later["id"], earlier["id"]]


def test_games_keep_their_order_though_the_clock_was_wrong(tmp_path, table):
    years = (2026, 1970, 2090, 2001)
    games = [game(number, f"{year}-01-01T20:00:00+00:00") for number, year in enumerate(years)]
    order = [each["id"] for each in games]
    with closing(Table(tmp_path)) as imported:
        imported.restore(Backup(backup_of(*games)))
        assert ids(imported) == order
    (tmp_path / "games.sqlite").unlink()
    with closing(Table(tmp_path)) as rebuilt:
        assert ids(rebuilt) == order


def test_a_migration_keeps_the_order_though_the_clock_was_wrong(tmp_path):
    date = "json_set(entry, '$.fact.started', '1970-01-01T00:01:00+00:00')"
    released(tmp_path, f"UPDATE log SET entry = {date} WHERE game = '{IN_PLAY}' AND number = 0")
    with closing(Table(tmp_path)) as table:
        assert ids(table) == [FINISHED, IN_PLAY]


def test_a_migration_that_is_cut_short_leaves_format_1_whole(tmp_path, monkeypatch):
    def contents():
        with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database:
            return [*database.execute("PRAGMA user_version"), *database.iterdump()]

    def cut(*_):
        raise KeyboardInterrupt

    released(tmp_path)
    before = contents()
    monkeypatch.setattr(upgrade.Store, "note_endings", cut)
    with pytest.raises(KeyboardInterrupt):
        Table(tmp_path)
    assert contents() == before


@pytest.mark.parametrize("name", ["migrated.sqlite", "recovered.sqlite"])
@pytest.mark.parametrize(("played_since", "count"), [(True, 4), (False, 2)])
def test_what_a_killed_start_of_0_2_left_hides_no_game(tmp_path, name, played_since, count):
    shutil.copy(SAMPLES / "games-2.sqlite", tmp_path / name)
    if played_since:
        released(tmp_path)
    for _ in range(2):
        with closing(Table(tmp_path)) as table:
            assert (len(ids(table)), table.archive.warning) == (count, None)
            assert (table.snapshot.saved.id == IN_PLAY) is played_since


def test_the_reserve_is_given_up_when_the_disk_fills_and_taken_again(tmp_path, monkeypatch):
    with closing(Table(tmp_path)) as table:
        table.start(["Ann"])
        with monkeypatch.context() as patch:
            patch.setattr(folders.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
            table.play(*moves("111234"))
        assert "nearly full" in table.archive.warning
        assert not (tmp_path / "reserve").exists()
        table.play(Bank())
        assert table.archive.warning is None
        assert (tmp_path / "reserve").stat().st_size == folders.RESERVE
