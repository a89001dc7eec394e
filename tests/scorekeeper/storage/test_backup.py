"""Export and import: whatever we write comes back, and nothing else does harm."""

import json
import tracemalloc
from contextlib import closing

import pytest

from scorekeeper import Malformed, Rules
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage import archive, backup
from scorekeeper.storage.backup import Backup
from scorekeeper.table.table import Table
from scorekeeper.wording import translated
from tests.helpers import ZERO, moves
from tests.scorekeeper.storage.games import SAMPLES, backup_of, carry, exported, game

SAMPLE = (SAMPLES / "backup-1.json").read_bytes()


@pytest.fixture
def other():
    with closing(Table()) as table:
        yield table


def logs(table):
    return sorted((saved.log.moves for saved in table.archive.games()), key=repr)


def test_a_backup_of_format_1_imports_and_exports_the_same_and_twice_adds_nothing(table):
    assert table.restore(Backup(SAMPLE)).games == 2
    version = table.snapshot.version
    assert (table.restore(Backup(SAMPLE)).games, table.snapshot.version) == (0, version)
    ours, released = json.loads(exported(table).decode("ascii")), json.loads(SAMPLE)
    assert ours["current"] == released["current"]
    assert [*map(SavedGame.from_json, ours["games"])] == [
        *map(SavedGame.from_json, released["games"])
    ]


def test_a_game_that_went_on_elsewhere_is_brought_up_to_date(table, other):
    table.start(["Ann"])
    carry(table, other)
    other.play(*moves("111234"))
    assert (carry(other, table), table.snapshot.game.turn_points) == (1, 1000)


def test_a_game_that_went_on_differently_stays_two_however_often_it_travels(table, other):
    table.start(["Ann"])
    carry(table, other)
    for _ in range(4):
        table.play(*moves("122346 bank"))
        other.play(*moves("522346 bank"))
        assert [carry(other, table), carry(table, other), carry(other, table)] == [1, 1, 0]
        assert len(logs(table)) == 2
        assert logs(table) == logs(other)
    assert (table.snapshot.game.player.total, other.snapshot.game.player.total) == (400, 200)


def test_twenty_branches_of_one_game_are_all_kept_once(table):
    branches = [game(made=[{"move": "score", "points": 50 * n}]) for n in range(20)]
    for added in (1, 0):
        assert [table.restore(Backup(backup_of(each))).games for each in branches] == [added] * 20


def test_an_import_tells_of_a_second_copy_and_of_rules_that_come_alone(table, other):
    table.start(["Ann"])
    carry(table, other)
    other.archive.name_rules("Gran's", Rules(target=5000))
    imported = table.restore(Backup(exported(other)))
    assert (imported.games, imported.remarks()) == (0, ["Added one set of named rules."])
    other.archive.remember("cup", True)
    assert "preferences" in table.restore(Backup(exported(other))).remarks()[0]
    table.play(*moves("122346"))
    other.play(*moves("522346"))
    assert table.restore(Backup(exported(other))).remarks() == [
        "One game went on differently here, so it is now kept twice."
    ]
    assert table.restore(Backup(exported(other))).remarks() == []


def test_a_second_copy_is_known_under_any_id(table):
    """Version 0.2 chose its id in another way."""
    ours, theirs = ([{"move": "score", "points": points}] for points in (50, 100))
    table.restore(Backup(backup_of(game(1, made=ours), game(77, made=theirs))))
    assert table.restore(Backup(backup_of(game(1, made=theirs)))).games == 0


def test_a_released_game_of_over_4_mb_imports_and_travels_on(table, other, monkeypatch):
    monkeypatch.setattr(archive, "MAX_SIZE", 100)
    made = [{"move": "throw", "dice": [2, 2, 3, 3, 4, 6]}] * 10
    assert table.restore(Backup(backup_of(game(made=made)))).games == 1
    assert (carry(table, other), len(other.resume(game()["id"]).game.turns)) == (1, 10)


def test_like_games_with_their_own_ids_are_different_games(table):
    assert table.restore(Backup(backup_of(*map(game, range(40))))).games == 40


def test_a_game_deleted_during_an_export_leaves_a_backup_that_imports(table):
    table.start(["Ann"])
    current = table.start(["Bob"]).saved.id
    pieces = table.archive.export()
    begun = [next(pieces) for _ in range(2)]
    table.delete(current)
    file = Backup("".join([*begun, *pieces]).encode())
    assert (len(list(file.games())), file.current) == (1, None)


def test_our_own_export_is_refused_once_a_move_is_mangled(table):
    table.start(["Ann"])
    table.play(*moves(f"111234 bank {ZERO}"))
    with pytest.raises(Malformed, match="Game 1 .* Move 1 cannot be played"):
        Backup(exported(table).replace(b"[1,1,1,2,3,4]", b"[1,1,1]"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a Ten Thousand backup"),
        (b"\x89PNG\r\n", "not a Ten Thousand backup"),
        (b'["ten-thousand-backup"]', "not a Ten Thousand backup"),
        (b'{"name": "a package"}', "not a Ten Thousand backup"),
        (b'{"games": []}', "not a Ten Thousand backup"),
        (SAMPLE[:-20], "cut short"),
        (SAMPLE + b"{}", "is damaged"),
        (SAMPLE.replace(b"Bob", b"B\xf6b"), "is damaged"),
        (SAMPLE.replace(b'"format": 1', b'"format": 4'), "newer version"),
        (SAMPLE.replace(b'"current"', b'"curent"'), "did you mean 'current'"),
        (SAMPLE.replace(b"[2,2,3,4,6]", b"[2,2,3,4,7]"), "Game 2"),
        (SAMPLE.replace(b"[2,2,3,4,6]", b"[2,2]"), "Game 2"),
        (backup_of(game(), game()), "one game twice"),
        (backup_of(game(), current="b" * 32), "not among its games"),
        (backup_of(games={}), "no list of games"),
        (backup_of(game(made=[{"move": "undo"}] * 50_001)), "50,000 moves"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_before_anything_is_stored(data, reason):
    with pytest.raises(Malformed, match=reason):
        Backup(data)


@pytest.mark.parametrize(
    "place",
    [
        lambda junk: b'"games": [' + junk + b"]",
        lambda junk: b'"games": [{"moves": [' + junk + b"]}]",
        lambda junk: b'"games": [{"rules": [' + junk + b"]}]",
        lambda junk: b'"current": [' + junk + b"]",
    ],
    ids=["games", "moves", "rules", "current"],
)
@pytest.mark.parametrize("junk", [b"[],", b"[", b"1", b'"\xf0\x9f\x8e\xb2'], ids=repr)
def test_ten_megabytes_of_junk_are_refused_in_little_memory(monkeypatch, place, junk):
    body = junk + b"x" * 10**7 if junk.startswith(b'"') else junk * (10**7 // len(junk))
    data = b'{"kind": "ten-thousand-backup", "format": 2, ' + place(body) + b"}"
    monkeypatch.setattr(backup, "MAX_TOKENS", 5000)  # the benchmark has the real limit
    tracemalloc.start()
    try:
        with pytest.raises(Malformed, match="larger than any"):
            Backup(data)
        assert tracemalloc.get_traced_memory()[1] < 12 * 2**20
    finally:
        tracemalloc.stop()


def test_the_limits_on_the_file_and_its_games_are_named(monkeypatch):
    monkeypatch.setattr(backup, "MAX_GAMES", 1)
    with pytest.raises(Malformed, match="at most 1 games"):
        Backup(SAMPLE)
    monkeypatch.setattr(backup, "MAX_BYTES", 2**20)
    with pytest.raises(Malformed, match="at most 1 MB"):
        Backup(SAMPLE + b" " * 2**20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_backup_saved_again_by_an_editor_imports(table, other, encoding):
    text = json.dumps(json.loads(SAMPLE), indent=2, ensure_ascii=False, sort_keys=True)
    text = text.replace("\n", "\r\n").replace("{", "{" + " " * 300_000, 1)
    assert table.restore(Backup(text.encode(encoding))).games == other.restore(Backup(SAMPLE)).games
    assert list(table.archive.games()) == list(other.archive.games())


def test_a_game_that_was_changed_or_cut_out_in_the_file_is_remarked_on(table, other):
    for players in (["Cy"], ["Di"], ["Ann", "Bob"]):
        table.start(players)
    table.play(*moves("111234 bank 155234 bank"))
    file = json.loads(exported(table))
    assert Backup(json.dumps(file, indent=2, sort_keys=True).encode()).altered == set()
    del file["games"][0], file["games"][-1]["moves"][-1]
    changed, missing = other.restore(Backup(json.dumps(file).encode())).remarks()
    assert changed.startswith("One game was changed after the backup was made")
    assert ("Ann and Bob" in changed, "Di" in changed) == (True, False)
    assert missing == "One game has been cut out of the backup."


@pytest.mark.parametrize("name", ["backup-1.json", "backup-2.json", "rolling-2.json"])
def test_no_released_backup_is_taken_for_a_changed_one(name):
    sample = Backup((SAMPLES / name).read_bytes())
    assert (sample.altered, sample.games_missing) == (set(), 0)


def test_a_backup_that_is_cut_anywhere_says_so_in_the_readers_language():
    for length in range(1, len(SAMPLE.rstrip()), 7):
        with pytest.raises(Malformed, match="cut short") as caught:
            Backup(SAMPLE[:length])
    assert "bricht mittendrin ab" in translated(caught.value, "de")


@pytest.mark.parametrize("name", ["Grandma's", "G" * 40, "Ours (2)"])
def test_swapping_backups_after_a_clash_of_names_settles_at_once(table, other, name):
    table.archive.name_rules(name, Rules(target=2000))
    other.archive.name_rules(name, Rules(target=3000))
    for _ in range(3):
        carry(table, other)
        carry(other, table)
    for each in (table, other):
        assert sorted(rules.target for rules in each.archive.named_rules().values()) == [2000, 3000]


def test_a_forgotten_regular_stays_so_through_imports_and_edits_until_they_play(table, other):
    def regulars(of):
        return sorted(each.name for each in of.archive.regulars())

    past = table.start(["Ann", "Bob"]).saved.id
    table.play(*moves("111234 bank"))
    carry(table, other)
    other.start(["Bob", "Cy"])
    table.start(["Ann"])
    table.archive.forget_regular("Bob")
    carry(other, table)
    table.amend(past, *moves("fix:111235"), None)
    with closing(Table()) as new_card:
        carry(table, new_card)
        assert regulars(table) == regulars(new_card) == ["Ann", "Cy"]
    table.start(["Bob"])
    assert regulars(table) == ["Ann", "Bob", "Cy"]
