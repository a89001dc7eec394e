"""Computer players: their moves, their dice, and their thread at a real table."""

import threading
from collections import Counter
from contextlib import closing

import pytest

from scorekeeper.computer import thread
from scorekeeper.computer.play import next_move
from scorekeeper.computer.thread import Computers
from scorekeeper.errors import StorageError
from scorekeeper.game.log import Log
from scorekeeper.game.moves import Bank, KeepDice, ThrowDice, Undo
from scorekeeper.rules.house import Rules
from scorekeeper.table.table import Table
from tests.helpers import ZERO, eventually, moves, record

STRENGTHS = ("easy", "steady", "best")


def computer(strength="steady"):
    return {"name": strength.title(), "computer": strength}


def played_out(log, game_id="g"):
    """Until it is a person's turn, or the game is over."""
    while log.game.winner is None and log.game.player.computer:
        log = log.play(next_move(log.game, game_id))
    return log


def thrown(game):
    return [throw.dice for turn in game.turns if turn.player.computer for throw in turn.throws]


@pytest.mark.parametrize(
    "rules",
    [
        Rules(target=1500),
        Rules(500, True, True, True, True, True, 1500, True),
        Rules(target=1000, ending="exact", minimum_bank=300, dice=5, must_throw_hot_dice=True),
        Rules(target=2000, ending="one_more_turn", take_over=True, confirm_score=200),
        Rules(target=1500, add_to_triples=True, bank_whole_hundreds=True),
        Rules(
            0, True, target=1500, three_zeros_wipe=True, nothing_costs=500, bank_whole_hundreds=True
        ),
    ],
)
def test_every_strength_plays_a_game_to_its_end(rules):
    game = played_out(Log.begin(list(map(computer, STRENGTHS)), rules)).game
    assert game.players[game.winner].total >= rules.target


def test_the_dice_are_fair():
    log, faces = Log.begin([computer("easy")], Rules(target=100_000)), Counter()
    for game_id in "abcdef":
        faces.update(face for dice in thrown(played_out(log, game_id).game) for face in dice)
    fair = faces.total() / 6
    assert faces.total() > 8000
    assert sum((count - fair) ** 2 / fair for count in faces.values()) < 15.09  # 1% of the time


@pytest.mark.parametrize(
    ("script", "easy", "steady", "best"),
    [
        (f"{ZERO} 152344", KeepDice((1, 5)), KeepDice((1,)), KeepDice((1,))),
        (f"{ZERO} 123456", Bank(), KeepDice((1, 2, 3, 4, 5, 6)), KeepDice((1, 2, 3, 4, 5, 6))),
        ("123456 " * 3 + "bank 555234", Bank(), Bank(), KeepDice((5, 5, 5))),
    ],
)
def test_each_strength_has_its_own_way(script, easy, steady, best):
    games = [record(script, ["Ann", computer(each)]).game for each in STRENGTHS]
    assert [next_move(game, "g") for game in games] == [easy, steady, best]


@pytest.mark.parametrize("strength", STRENGTHS)
def test_none_banks_a_total_that_has_lost_or_throws_away_a_win(strength):
    def move(dice):
        return next_move(
            record(f"111234 bank {dice}", ["Ann", computer(strength)], target=1000).game, "g"
        )

    assert move("111234") != Bank()
    assert move("123456") == Bank()


def test_the_dice_differ_by_game_and_turn_but_not_by_what_the_person_did():
    def first_throw(script, game_id="g"):
        return next_move(record(script, ["Ann", computer()]).game, game_id).dice

    assert first_throw(ZERO) == first_throw("111234 bank") == first_throw(f"{ZERO} {ZERO} undo")
    assert len({first_throw(ZERO), first_throw(ZERO, "h"), first_throw(f"{ZERO} " * 3)}) == 3


@pytest.fixture
def seated(table):
    table.start(["Ann", computer()])
    return table


def until_the_persons_turn(table):
    with closing(Computers(table, pace=0)):
        eventually(lambda: not table.snapshot.game.player.computer)
    return table.snapshot.game


def test_a_computer_takes_its_turn_and_leaves_a_persons_alone(seated):
    seated.play(*moves("111234 bank"))
    game = until_the_persons_turn(seated)
    assert ([turn.player.name for turn in game.turns], game.turn) == (["Ann", "Steady"], None)


def test_one_undo_goes_back_past_a_computers_turn_which_then_throws_the_same(seated):
    seated.play(*moves("111234 bank"))
    first = until_the_persons_turn(seated)
    game = seated.play(Undo()).game
    assert (game.player.name, game.turn_points, game.turns) == ("Ann", 1000, ())
    seated.play(Bank())
    assert thrown(until_the_persons_turn(seated)) == thrown(first)


def test_it_goes_on_after_a_restart_as_it_would_have(tmp_path):
    with closing(Table(tmp_path)) as table:
        saved = table.start([computer(), "Ann"]).saved
        table.play(next_move(saved.game, saved.id))
    with closing(Table(tmp_path)) as table:
        assert until_the_persons_turn(table) == played_out(saved.log, saved.id).game


def test_it_waits_while_the_table_is_paused(seated):
    seated.play(*moves(ZERO))
    assert thread._due(seated.snapshot)
    assert not thread._due(seated.pause(True))
    with closing(Computers(seated, pace=0)):
        seated.pause(False)
        eventually(lambda: len(seated.snapshot.game.turns) == 2)


def test_it_pauses_before_it_moves_and_stops_at_once_when_closed(seated):
    version = seated.play(*moves(ZERO)).version
    Computers(seated, pace=1000).close()
    assert seated.snapshot.version == version


def test_a_move_that_cannot_be_stored_is_tried_again(seated, monkeypatch):
    seated.play(ThrowDice((2, 2, 3, 3, 4, 6)))
    save, failed = seated.archive.save, threading.Event()

    def full_once(*arguments):
        if not failed.is_set():
            failed.set()
            raise StorageError("The disk is full.")
        save(*arguments)

    monkeypatch.setattr(seated.archive, "save", full_once)
    assert len(until_the_persons_turn(seated).turns) == 2
    assert failed.is_set()
