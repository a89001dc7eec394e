"""Edits as each format stored them, and the fields that the present format may hold."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from scorekeeper.game import moves, saved
from scorekeeper.game.moves import Adjust
from scorekeeper.storage import backup, database, family
from scorekeeper.storage.backup import Backup
from scorekeeper.table.table import Table
from tests.helpers import totals
from tests.scorekeeper.storage.games import SAMPLES

# The same four games of paired edits, and a fifth with new names. Version 0.3 wrote "2-later", and
# the scores that it gave stand, wrong as the first three are.
SCORES = {
    "2-later": [[1500, 1500, 0], [1500, 0, 0], [500, 0], [4000, 0, 1000], [100, 0]],
    "3": [[1500, 100, 0], [0, 1500, 0], [0, 500], [4000, 0, 1000], [800, 400]],
}


@pytest.mark.parametrize("stored", ["games-{}.sqlite", "backup-{}.json"])
@pytest.mark.parametrize("version", SCORES)
def test_stored_edits_keep_their_scores_and_their_people(tmp_path, version, stored):
    sample, as_backup = SAMPLES / stored.format(version), SAMPLES / f"backup-{version}.json"
    if sample.suffix == ".sqlite":
        shutil.copy(sample, tmp_path / "games.sqlite")
    with closing(Table(tmp_path)) as table:
        added = table.restore(Backup(as_backup.read_bytes())).games
        assert (added, table.archive.warning) == (5 if sample == as_backup else 0, None)
        assert [totals(each.game) for each in table.archive.games()] == SCORES[version]
        game = table.play(Adjust(0, 50)).game
        assert [game.name_of(turn.player) for turn in game.turns[:2]] == ["Gran", "Dan"]
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as opened:
        assert opened.execute("PRAGMA user_version").fetchone() == (database.FORMAT,)


def parts(kind, path):
    """Each field within a type, and each value that a choice can have."""
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        for each in fields(kind):
            yield f"{kind.__name__}.{each.name}"
            yield from parts(hints[each.name], f"{kind.__name__}.{each.name}")
    elif get_origin(kind) is Literal:
        yield from (f"{path}={value}" for value in get_args(kind))
    else:
        for inner in get_args(kind):
            yield from parts(inner, path)


def stored_fields():
    kinds = (*moves.KINDS.values(), saved._Heading, family.Family, backup.Notes)
    found = {part for kind in kinds for part in parts(kind, "")}
    found |= {f"move={name}" for name in moves.KINDS} | {f"backup.{key}" for key in backup.KEYS}
    return sorted(found)


def test_nothing_new_is_stored_without_a_new_format():
    """An earlier version would call it misspelt. Raise the number, and add a list for it."""
    assert backup.FORMAT == database.FORMAT
    listed = json.loads((SAMPLES / f"fields-{backup.FORMAT}.json").read_text())
    assert sorted(set(stored_fields()) - set(listed)) == []
