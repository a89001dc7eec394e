"""The routes for past games."""

from contextlib import closing

import pytest

from scorekeeper.game.saved import SavedGame
from scorekeeper.table.table import Table
from tests.helpers import ZERO, moves
from tests.scorekeeper.storage.games import backup_of, fill, game


def test_the_list_comes_in_pages_with_every_game_once(phone):
    phone.post("/api/import", data=backup_of(*map(game, range(45))))
    page = phone.get("/api/games").json
    listed = page["games"]
    while page["next"]:
        page = phone.get(f"/api/games?before={page['next']}").json
        listed += page["games"]
    older = [game(number)["id"] for number in reversed(range(45))]
    assert [each["id"] for each in listed] == [page["current"], *older]


def test_an_import_plays_again_only_the_games_that_differ_here(phone, monkeypatch):
    phone.post("/api/games", json={"players": ["Cy"]})
    file = phone.get("/api/export.json").data
    phone.post("/api/game/throw", json={"dice": [1, 1, 1, 2, 3, 4]})
    played, restore = [], SavedGame.restore

    def noted(heading, made):
        played.append(heading["players"])
        return restore(heading, made)

    monkeypatch.setattr(SavedGame, "restore", noted)
    assert phone.post("/api/import", data=file).json == {"added": 0}
    assert played == [["Cy"]]


def test_an_import_of_rules_alone_says_so(phone):
    file = backup_of(family={"rules": [{"name": "Gran's", "rules": {"target": 5000}}]})
    answers = [phone.post("/api/import", data=file).json for _ in range(2)]
    assert answers == [{"added": 0, "remarks": ["Added one set of named rules."]}, {"added": 0}]


def test_a_record_is_told_with_the_turn_that_broke_it(phone, table):
    table.play(*moves("111234 bank"))
    table.start(["Bob"])
    saved = table.play(*moves(f"{ZERO} 123456 bank")).saved
    feats = phone.get(f"/api/games/{saved.id}/records").json
    assert [(each["kind"], each["turn"]) for each in feats["records"]] == [("best_turn", 2)]
    assert feats["solo"] == {"turns": 2, "best": None, "text": "2 turns so far."}
    assert phone.get("/api/stats").json["records"][0]["player"] == "Bob"


class TestAfterARecovery:
    @pytest.fixture
    def table(self, tmp_path):
        fill(tmp_path)
        (tmp_path / "games.sqlite").write_bytes(b"")
        Table(tmp_path).close()  # and nobody looked
        with closing(Table(tmp_path)) as table:
            yield table

    def test_the_report_lasts_until_a_page_has_shown_it(self, connect, table, tmp_path):
        assert "1 could be recovered" in connect().get("/history").text
        table.close()
        with closing(Table(tmp_path)) as later:
            assert later.archive.warning is None
