"""What holds in every game, under every mix of rules, and for any input to the parsers."""

import json
import random
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device import config
from scorekeeper import Malformed, Refusal, Rules
from scorekeeper.game import moves
from scorekeeper.game.moves import (
    Adjust,
    Bank,
    ChangeRules,
    Correct,
    HandOver,
    KeepDice,
    Pass,
    Seat,
    SetScore,
    SetTurn,
    Skip,
    Stray,
    ThrowDice,
    Undo,
)
from scorekeeper.game.names import Seated
from scorekeeper.game.play import apply
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage.backup import Backup
from scorekeeper.table.table import Table
from scorekeeper.view import state as view
from tests.scorekeeper.rules.mixes import any_dice, any_rules

SEEDS = st.integers(0, 2**32)


def any_move(game, rng):
    """Mostly legal."""
    thrown = any_dice(rng, rng.choice([*sorted(game.next_sizes)] * 5 + [rng.randint(1, 6)]))
    past = [throw for turn in game.all_turns for throw in turn.throws]
    old = rng.choice(past) if past else None
    seats = [Seated(each.name, each.id) for each in game.players] + [Seated(f"New {len(past)}")]
    rare = [
        Correct(any_dice(rng, len(old.dice)), old.id) if old else Correct(thrown),
        KeepDice(rng.choice(game.keeps).dice if game.keeps else thrown),
        SetScore(rng.randrange(0, 3000, 50), rng.choice([None, *(t.id for t in game.turns)])),
        SetTurn(rng.randrange(4)),
        Seat(tuple(rng.sample(seats, rng.randint(1, min(4, len(seats)))))),
        SetTurn(rng.randrange(4), rng.choice([None, *(t.id for t in game.all_turns)])),
        HandOver(rng.choice([None, old and old.id])),
        Stray(old and old.id),
        Adjust(rng.randrange(4), rng.choice([-500, 50, 1000, game.rules.target])),
        ChangeRules(any_rules(rng)),
        Skip(),
        Pass(),
        Undo(),
    ]
    return rng.choices([ThrowDice(thrown), Bank(), rng.choice(rare)], [6, 2, 3])[0]


def assert_sound(game, rng):
    """The totals are the sheet's sums, and every move that the game offers is legal."""
    by_turns = {line.entry.player.id: line.total for line in game.lines()}
    assert all(by_turns.get(each.id, 0) == each.total for each in game.players)
    assert bool(game.next_sizes) == (game.winner is None)
    offered = [ThrowDice(any_dice(rng, size)) for size in game.next_sizes]
    offered += [KeepDice(keep.dice) for keep in game.keeps[-1:]]
    offered += [Bank()] if game.can_bank else []
    for move in offered:
        apply(game, move, 0)
    if game.room is not None:
        assert game.turn_points <= game.room or not game.keeps
    if game.rules.ending in ("first", "exact"):
        assert game.winner is not None or not game.last_round


@pytest.mark.slow
@settings(max_examples=60)
@given(seed=SEEDS, players=st.integers(1, 4))
def test_undo_reload_refusal_and_a_legal_move_under_any_mix_of_rules(seed, players):
    rng = random.Random(seed)
    with closing(Table()) as table:
        table.start(list("ABCD"[:players]), any_rules(rng))
        for _ in range(50):
            before, move = table.snapshot, any_move(table.snapshot.game, rng)
            try:
                after = table.play(move)
            except Refusal:
                assert table.snapshot is before
                continue
            assert after.version == before.version + 1
            if not isinstance(move, Undo):
                assert after.saved.play(Undo()).game == before.game
            assert_sound(after.game, rng)
            assert through_json(view.state(after))["version"] == after.version
        live = table.snapshot.saved
        assert table.archive.load(live.id) == live
        assert view.sheet(SavedGame.from_json(through_json(live.to_json()))) == view.sheet(live)


@given(SEEDS)
def test_any_rules_survive_json(seed):
    rules = any_rules(random.Random(seed))
    assert Rules.from_json(through_json(rules.to_json())) == rules


def through_json(value):
    return json.loads(json.dumps(value))


def unless_refused(read, value):
    """Only the reading may be refused: whatever is then asserted of its result must hold."""
    try:
        return read(value)
    except Malformed:
        return None


KEYS = [
    "move",
    "dice",
    "kept",
    "throw",
    "turn",
    "player",
    "players",
    "points",
    "id",
    "name",
    "run",
    "target",
    "steal",
    "ending",
    "four_of_a_kind",
    "started",
    "rules",
    "moves",
]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 7)
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from([*moves.KINDS, "2x", "+50", "exact", "a" * 32, "2026-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=7) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=12,
)
OBJECTS = st.dictionaries(st.sampled_from(KEYS), JSON, max_size=2)


@settings(max_examples=150)
@given(st.sampled_from(list(moves.KINDS)), OBJECTS)
def test_a_move_is_refused_or_survives_a_round_trip(kind, fields):
    if move := unless_refused(moves.from_json, {"move": kind, **fields}):
        assert moves.from_json(through_json(moves.to_json(move))) == move


@settings(max_examples=150)
@given(OBJECTS | JSON)
def test_rules_are_refused_or_survive_a_round_trip(value):
    if rules := unless_refused(Rules.from_json, value):
        assert Rules.from_json(rules.to_json()) == rules


@given(OBJECTS, JSON)
def test_a_backup_with_a_mangled_game_is_refused_or_whole(changes, current):
    game = {"id": "a" * 32, "started": "2026-01-01", "players": ["Ann"], "rules": {}, "moves": []}
    file = {"kind": "ten-thousand-backup", "format": 1, "games": [game | changes]}
    for candidate in (file, file | {"current": current}):
        data = json.dumps(candidate).encode()
        games = unless_refused(lambda each: list(Backup(each).games()), data)
        assert games is None or len(games) == 1


@given(
    st.sampled_from(["port", "pin", "host", "hosts", "camera", "gpio", "gpio.led", "mains_hz"]),
    JSON,
)
def test_a_setting_is_refused_by_key_or_line_or_else_accepted(key, value):
    try:
        outcome = config.parse(f"{key} = {json.dumps(value)}".encode())
    except Malformed as problem:
        outcome = str(problem)
    assert isinstance(outcome, config.Config) or any(w in outcome for w in (key, "line", "end of"))
