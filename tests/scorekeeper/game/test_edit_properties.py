"""What holds for any edit of any game: no change goes unannounced, and an undo restores all."""

import json
import random
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper import Illegal, Rules
from scorekeeper.game.log import Log
from scorekeeper.game.moves import (
    Bank,
    Correct,
    HandOver,
    Pick,
    SetScore,
    SetTurn,
    Stray,
    ThrowDice,
    Undo,
)
from scorekeeper.game.saved import SavedGame
from scorekeeper.table.table import Table
from scorekeeper.view.preview import preview
from scorekeeper.view.state import sheet
from tests.scorekeeper.game.test_properties import assert_sound
from tests.scorekeeper.rules.mixes import any_dice, any_rules

SEEDS = st.integers(0, 2**32)


def next_move(game, rng):
    if rng.random() < 0.05 and game.room is None:
        return SetScore(rng.randrange(0, 1000, 50))
    if game.can_bank and rng.random() < 0.4:
        return Bank()
    return ThrowDice(any_dice(rng, rng.choice(sorted(game.next_sizes))))


def played_on(log, rng, moves):
    for _ in range(moves):
        if log.game.winner is None:
            log = log.play(next_move(log.game, rng))
    return log


def any_edit(log, rng):
    """An edit, and the turn that it is about."""
    game = log.game
    turn = rng.choice(game.all_turns)
    edits = [
        SetScore(rng.choice([0, 300, game.rules.target]), turn.id),
        SetTurn(rng.randrange(len(game.players)), turn.id),
    ]
    for throw in rng.sample(turn.throws, min(len(turn.throws), 2)):
        edits += [Correct(any_dice(rng, len(throw.dice)), throw.id)]
        edits += [HandOver(throw.id), Stray(throw.id)]
    marks = [mark for mark in log.marks if mark.verdict and mark.turn == turn.id]
    return rng.choice(edits + [Pick(mark.throw, rng.randrange(2)) for mark in marks]), turn


def rows(saved):
    """Each turn as the score sheet shows it."""
    return {
        turn["id"]: (
            turn["player"],
            [t["dice"] for t in turn["throws"]],
            turn["points"],
            turn["penalty"],
        )
        for turn in sheet(saved)["turns"]
    }


def check_edit(table, edit, turn):
    before = table.snapshot.saved
    try:
        old, new, version = table.preview(before.id, edit)
    except Illegal:
        with pytest.raises(Illegal):
            table.play(edit)
        assert table.snapshot.saved is before
        return
    shown = preview(old.game, new.game, edit, version)
    assert table.snapshot.saved is before
    after = table.play(edit, version=version).saved

    old_rows, new_rows = rows(before), rows(after)
    changed = {each for each in old_rows | new_rows if old_rows.get(each) != new_rows.get(each)}
    assert changed - {turn.id, *turn.move_ids} <= set(shown["other_turns"])
    assert [each["after"] for each in shown["totals"]] == [p.total for p in after.game.players]
    assert shown["winner_changes"] == (before.game.winner != after.game.winner)
    assert all(each >= turn.id for each in changed) or isinstance(edit, Stray | Pick)
    if isinstance(edit, Correct | SetScore):
        assert all(old_rows[each][0] == new_rows[each][0] for each in old_rows.keys() & new_rows)

    undone = after.play(Undo())
    assert (undone.game, undone.log.marks) == (before.game, before.log.marks)
    stored = SavedGame.from_json(json.loads(json.dumps(after.to_json())))
    assert (stored.game, stored.log.marks) == (after.game, after.log.marks)
    assert not stored.log.refused  # or a backup of it could not be imported


@pytest.mark.slow
@settings(max_examples=60)
@given(seed=SEEDS, players=st.integers(1, 5))
def test_an_edit_does_what_its_preview_shows_and_no_more_and_can_be_undone(seed, players):
    rng = random.Random(seed)
    with closing(Table()) as table:
        table.start(list("ABCDE"[:players]), any_rules(rng))
        for _ in range(6):
            for _ in range(rng.randint(1, 10)):
                if table.snapshot.game.winner is None:
                    table.play(next_move(table.snapshot.game, rng))
            check_edit(table, *any_edit(table.snapshot.saved.log, rng))
            assert_sound(table.snapshot.game, rng)


@given(seed=SEEDS, count=st.integers(2, 6))
def test_after_a_turn_is_given_the_later_ones_follow_in_seat_order_with_their_points(seed, count):
    rng = random.Random(seed)
    log = played_on(Log.begin(list("ABCDEF"[:count]), Rules(target=100_000)), rng, 30)
    before = log.game.all_turns
    place = rng.randrange(len(before))
    player = (before[place].player.id + rng.randrange(1, count)) % count
    after = log.play(SetTurn(player, before[place].id)).game.all_turns
    assert after[:place] == before[:place]
    assert [turn.player.id for turn in after[place:]] == [
        (player + step) % count for step in range(len(before) - place)
    ]
    assert [(t.throws, t.points) for t in after] == [(t.throws, t.points) for t in before]


@given(seed=SEEDS, ending=st.sampled_from(["finish_round", "one_more_turn", "first"]))
def test_a_score_set_later_gives_the_game_that_it_would_have_given_in_its_turn(seed, ending):
    rng = random.Random(seed)

    def played(scores):
        log = Log.begin(["Ann", "Bob", "Cy"], Rules(target=2000, ending=ending))
        for points in scores:
            log = log.play(SetScore(points)) if log.game.winner is None else log
        return log

    scores = [rng.randrange(0, 900, 50) for _ in range(rng.randint(1, 15))]
    log = played(scores)
    scores = scores[: len(log.moves)]
    for _ in range(3):
        turn = rng.choice(log.game.turns).id
        scores[turn - 1] = rng.randrange(0, 2500, 50)
        log, expected = log.play(SetScore(scores[turn - 1], turn)), played(scores).game
        assert (log.game.players, log.game.winner) == (expected.players, expected.winner)
        assert log.game.winner is not None or log.game.current == expected.current
